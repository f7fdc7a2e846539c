//! `host replay`: referees a record again, without its plugins.

use super::viewing::{self, ShowFlags};
use super::{critters_report, fire_report, output, play};
use crate::error::{Error, Result};
use crate::games::fire::Played;
use crate::games::record::{MAX_BYTES, Record};
use crate::{files, text};
use serde::Serialize;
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
    let record = Record::from_json(&files::read_text(&args.file, MAX_BYTES)?)
        .map_err(|error| Error::Failed(format!("{} {error}", args.file.display())))?;
    let checked = match &record {
        Record::Fire(games) => {
            report_fire(games, args.json);
            text::count(games.len(), "game")
        }
        Record::Critters(played) => {
            if args.json {
                output::json(&critters_report::json(&played.game));
            } else {
                output::result(critters_report::text(&played.game) + "\n");
            }
            "the world".into()
        }
    };
    if !args.json {
        output::result(format!(
            "Refereed {checked} again: the moves give the recorded result."
        ));
    }
    args.show.deliver(&record)
}

fn report_fire(games: &[Played], json: bool) {
    let rounds: Vec<&[Played]> = crate::views::rounds(games).collect();
    fn players(round: &[Played]) -> [&str; 2] {
        round[0].players.each_ref().map(String::as_str)
    }
    if json {
        #[derive(Serialize)]
        struct Json<'a> {
            seed: u64,
            players: [&'a str; 2],
            rounds: Vec<fire_report::RoundJson<'a>>,
        }
        return output::json(&Json {
            seed: games[0].seed,
            players: players(games),
            rounds: rounds.into_iter().map(fire_report::round_json).collect(),
        });
    }
    for (number, round) in (1..).zip(&rounds) {
        let Played {
            seed, round: dealt, ..
        } = round[0];
        if rounds.len() > 1 {
            output::result(format!("Match-up {number} of {}", rounds.len()));
        }
        play::print_round(players(round), round);
        output::result(format!("Seed {seed}, round {dealt}.\n"));
    }
}
