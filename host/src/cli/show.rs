//! `host show`: one student's stored results, in enough detail to settle a dispute.

use super::show_report::Report;
use super::viewing::ViewFlags;
use super::{flags, output, standings_report};
use crate::competition::{Bout, Out, Results, export};
use crate::error::{Error, Result};
use crate::game::record::Record;
use crate::views::report;
use crate::{games, text};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The student's username [default: the standings, and the command that reproduces them]
    user: Option<String>,
    /// Only the games against this player, with their boards and what was printed
    #[arg(long, value_name = "NAME")]
    against: Option<String>,
    /// Only this round, with its boards and what was printed
    #[arg(long, value_name = "N")]
    round: Option<u32>,
    /// Only the playoff; --round then counts the tries at one tie
    #[arg(long)]
    playoff: bool,
    /// The folder of results
    #[arg(long, value_name = "DIR", default_value = Out::USUAL)]
    out: PathBuf,
    /// Which game, if the folder holds several [default: the one played last]
    #[arg(long, ignore_case = true, value_parser = flags::game_names())]
    game: Option<String>,
    #[command(flatten)]
    view: ViewFlags,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
    /// Not used: all that is shown comes from --out
    #[arg(long, hide_short_help = true)]
    dir: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    args.view.check()?;
    if args.dir.is_some() {
        output::note(
            "Note: --dir is not used, since all that is shown was stored with the results. --out names their folder.",
        );
    }
    let out = Out::new(&args.out);
    let results = Results::open(&out, args.game.as_deref(), games::all())?;
    let narrowed = args.against.is_some() || args.round.is_some() || args.playoff;
    let command = results.contest.command_line(&out, None);
    let entry = match &args.user {
        Some(user) => results.entry(user)?,
        None if narrowed || args.view.any() => {
            return Err(Error::Usage(
                "name the student whose games to show, as in host show beavis.".into(),
            ));
        }
        None => {
            let mut document = export::document(&results);
            document["command"] = command.clone().into();
            let text = format!(
                "{}\n\nTo reproduce this run: {command}",
                standings_report::text(&results)
            );
            if args.json {
                output::json(&document)
            } else {
                output::result(text)
            }
            return Ok(());
        }
    };
    let against = args.against.as_deref().map(|name| results.entry(name));
    let against = against.transpose()?;
    if results.unplayed > 0 {
        output::note(format!(
            "Note: this run is unfinished; it lacks {}.",
            text::count(results.unplayed, "game")
        ));
    }
    let chosen = |bout: &&Bout| {
        // By name, since a late entry and a frozen one may share one.
        let meets = |other| {
            bout.players
                .iter()
                .any(|&at| at != entry && results.contest.name(at) == results.contest.name(other))
        };
        bout.players.contains(&entry)
            && results.contest.counts_for(bout, entry)
            && against.is_none_or(meets)
            && args
                .round
                .is_none_or(|round| bout.round == round && bout.playoff == args.playoff)
            && (bout.playoff || !args.playoff)
    };
    let bouts: Vec<&Bout> = results.bouts().filter(chosen).collect();
    if narrowed && bouts.is_empty() {
        return Err(Error::Usage(format!(
            "{0} played no such game. `host show {0}` lists them all.",
            results.contest.name(entry)
        )));
    }

    let wanted = if narrowed || args.view.any() {
        &bouts[..]
    } else {
        &[]
    };
    let record = results.record(wanted)?;
    if args.view.any() {
        refuse_to_deliver(&record)?;
    }
    let student = Report::new(&results, entry, &bouts);
    if args.json {
        let mut document = student.json(&record);
        document["command"] = command.into();
        output::json(&document);
    } else {
        output::result(format!(
            "{}\n\nTo reproduce the whole run: {command}",
            student.text()
        ));
        for round in record.rounds().filter(|_| narrowed) {
            output::result(format!("\n{}", report::text(record.info, round)));
            for player in round.iter().flat_map(|played| played.players()) {
                let (name, role) = (player.name, player.role);
                for printed in &player.conduct.printed {
                    output::result(output::labelled(name, role, printed));
                }
                if player.conduct.truncated {
                    output::result(format!("{name} ({role}) printed more than was stored."));
                }
            }
        }
    }
    args.view.deliver(&record)
}

/// Refuses games that cannot be saved or watched together.
fn refuse_to_deliver(Record { info, games }: &Record) -> Result<()> {
    match games.len() {
        0 => Err(Error::Failed(
            "none of these games has been played yet. Run host compete again.".into(),
        )),
        heats @ 2.. if info.match_ups().is_none() => Err(Error::Usage(format!(
            "a record holds one {}, and this is {heats} heats. Choose one with --round N.",
            info.place
        ))),
        _ => Ok(()),
    }
}
