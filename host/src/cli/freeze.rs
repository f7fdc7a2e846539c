//! `host freeze`: fixes a run's field and scale, so that late work moves nobody else's grade.

use super::flags::{Json, StoredRun};
use super::output::{self, Terminal};
use crate::base::error::Result;
use crate::competition::{self, Assignment, Results};
use crate::{games, text};
use serde_json::json;

#[derive(clap::Args)]
pub struct Args {
    /// Let everyone play everyone again, at the next host compete. Grades will move
    #[arg(long)]
    undo: bool,
    #[command(flatten)]
    run: StoredRun,
    #[command(flatten)]
    json: Json,
}

pub fn run(args: &Args) -> Result<()> {
    let (out, frozen) = (args.run.out(), !args.undo);
    let game = args.run.open()?.contest.game.name;
    let mut assignment = Assignment::open(&out, game)?;
    assignment.lock(&Terminal)?;
    // Another command may have changed them while this one waited.
    let mut before = Results::open(&out, Some(game), games::all())?;
    assignment.save()?;
    competition::freeze(&mut before, &assignment, frozen)?;
    let (rounds, was) = (before.contest.rounds(), before.contest.manifest.frozen);
    let words = match (was, frozen) {
        (false, true) => format!(
            "Froze the field of {} after {}. From now on, host compete plays late entrants and resubmissions against it, and nobody else's games or grade change.",
            text::count(before.standings.len(), "player"),
            text::count(rounds, "round")
        ),
        (true, false) => "The run is no longer frozen. The next host compete plays everyone against everyone, and may move any grade.".into(),
        (true, true) => "The run is frozen already.".into(),
        (false, false) => "The run is not frozen.".into(),
    };
    let document =
        json!({"game": game, "frozen": frozen, "changed": frozen != was, "rounds": rounds});
    output::print(args.json, || document, || words);
    Ok(())
}
