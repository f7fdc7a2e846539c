//! `host replay`: referees a record again, without its plugins.

use super::output::{self, Terminal};
use super::viewing::{self, ShowFlags};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::game::record::{self, MAX_BYTES, Record};
use crate::game::{Info, report};
use crate::games::{self, custom};
use crate::languages::GameFile;
use crate::languages::game_file::ENDING;
use crate::submissions::Folder;
use crate::text;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A file that --record wrote
    file: PathBuf,
    #[command(flatten)]
    show: ShowFlags,
    /// The folder with the file of a course's own game [default: plugins/ if it exists, else the current folder]
    #[arg(long, hide_short_help = true)]
    dir: Option<PathBuf>,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    args.show.check()?;
    if let Some(page) = &args.show.html {
        viewing::refuse_same_file(&args.file, page)?;
    }
    let json = files::read_text(&args.file, MAX_BYTES)?;
    let unreadable = |error| Error::Failed(format!("{} {error}", args.file.display()));
    let mut record = Record::from_json(&json, games::all()).map_err(unreadable)?;
    if let Some(path) = matching_file(record.info, args) {
        record = Record::of_game(&json, custom::open(&path, &Terminal)?).map_err(unreadable)?;
    }
    let is_refereed = record.info.own.is_none() || record.info.file().is_some();
    if !is_refereed {
        output::note(format!(
            "Note: this was not refereed again, and its pictures are taken on trust. That needs the very {}{ENDING} that it was played with, in this folder or in --dir.",
            record.info.name
        ));
    }
    let (game, rounds) = (record.info, Vec::from_iter(record.rounds()));
    let is_heat = game.match_ups().is_none();
    if args.json && is_heat {
        output::json(&report::json(game, rounds[0]));
    } else if args.json {
        let (seed, players) = (record.games[0].deal().0, record::names(rounds[0]));
        let rounds = Vec::from_iter(rounds.iter().map(|round| report::json(game, round)));
        output::json(
            &json!({ "seed": seed, "players": players, "rounds": rounds, "refereed": is_refereed }),
        );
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
        output::result(match is_refereed {
            true => format!("Refereed {checked} again: the moves give the recorded result."),
            false => format!("Showed {checked} as recorded."),
        });
    }
    args.show.deliver(&record, &|played| played.command())
}

/// The file of the course's own game that a record was made with. One beside the record is not looked
/// for: it may have come with it, and a game's code is trusted.
fn matching_file(game: &Info, args: &Args) -> Option<PathBuf> {
    let folder = args.dir.clone().unwrap_or_else(Folder::default_path);
    let (own, path) = (game.own?, games::file_in(&folder, game.name));
    (GameFile::read(&path).ok()?.hash() == own.hash).then_some(path)
}
