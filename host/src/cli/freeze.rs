//! `host freeze`: fixes a run's field and scale, so that late work moves nobody else's grade.

use super::flags;
use super::output::{self, Terminal};
use crate::base::error::Result;
use crate::competition::{self, Assignment, Out, Results};
use crate::{games, text};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Let everyone play everyone again, at the next host compete. Grades will move
    #[arg(long)]
    undo: bool,
    /// The folder of results
    #[arg(long, value_name = "DIR", default_value = Out::USUAL)]
    out: PathBuf,
    /// Which game, if the folder holds several [default: the one played last]
    #[arg(long, value_parser = flags::GameName)]
    game: Option<String>,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let (out, frozen) = (Out::new(&args.out), !args.undo);
    let game = Results::open(&out, args.game.as_deref(), games::all())?
        .contest
        .game
        .name;
    let mut assignment = Assignment::open(&out, game)?;
    assignment.lock(&Terminal)?;
    // Another command may have changed them while this one waited.
    let mut before = Results::open(&out, Some(game), games::all())?;
    assignment.save()?;
    competition::freeze(&mut before, &assignment, frozen)?;
    let (contest, was) = (&before.contest, before.contest.manifest.frozen);
    if let (None, Some(note)) = (&args.game, before.other_games()) {
        output::note(note);
    }
    if args.json {
        output::json(&json!({
            "game": contest.game.name, "frozen": frozen, "changed": frozen != was, "rounds": contest.rounds(),
        }));
        return Ok(());
    }
    output::result(match (was, frozen) {
        (false, true) => format!(
            "Froze the field of {} after {}. From now on, host compete plays late entrants and resubmissions against it, and nobody else's games or grade change.",
            text::count(before.standings.len(), "player"),
            text::count(contest.rounds(), "round")
        ),
        (true, false) => "The run is no longer frozen. The next host compete plays everyone against everyone, and may move any grade.".into(),
        (true, true) => "The run is frozen already.".into(),
        (false, false) => "The run is not frozen.".into(),
    });
    Ok(())
}
