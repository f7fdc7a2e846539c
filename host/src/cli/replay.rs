//! `host replay`: referees a record again, without its plugins.

use super::output;
use super::viewing::{self, ShowFlags};
use crate::error::{Error, Result};
use crate::game::record::{self, MAX_BYTES, Record};
use crate::views::report;
use crate::{files, games, text};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A file that --record wrote
    file: PathBuf,
    #[command(flatten)]
    show: ShowFlags,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    args.show.check()?;
    if let Some(page) = &args.show.html {
        viewing::refuse_same_file(&args.file, page)?;
    }
    let record = Record::from_json(&files::read_text(&args.file, MAX_BYTES)?, games::all())
        .map_err(|error| Error::Failed(format!("{} {error}", args.file.display())))?;
    let (game, rounds) = (record.info, Vec::from_iter(record.rounds()));
    let is_heat = game.match_ups().is_none();
    if args.json && is_heat {
        output::json(&report::json(game, rounds[0]));
    } else if args.json {
        let (seed, players) = (record.games[0].deal().0, record::names(rounds[0]));
        let rounds = Vec::from_iter(rounds.iter().map(|round| report::json(game, round)));
        output::json(&json!({ "seed": seed, "players": players, "rounds": rounds }));
    } else {
        for (number, round) in (1..).zip(&rounds) {
            if rounds.len() > 1 {
                output::result(format!("Match-up {number} of {}", rounds.len()));
            }
            let (seed, dealt) = round[0].deal();
            let deal = format!("Seed {seed}, round {dealt}.\n");
            output::result(format!(
                "{}\n{}",
                report::text(game, round),
                if is_heat { "" } else { &deal }
            ));
        }
        let checked = match is_heat {
            true => format!("the {}", game.place),
            false => text::count(record.games.len(), "game"),
        };
        output::result(format!(
            "Refereed {checked} again: the moves give the recorded result."
        ));
    }
    args.show.deliver(&record, &|played| played.command())
}
