//! `host replay`: referees a record again, without its plugins.

use super::flags::Json;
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
use serde_json::{Value, json};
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
    #[command(flatten)]
    json: Json,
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
    output::print(
        args.json,
        || document(&record, is_refereed),
        || text(&record, is_refereed),
    );
    args.show
        .deliver(&record, &|played| played.command(), record.first_student())
}

fn document(record: &Record, is_refereed: bool) -> Value {
    let mut rounds = record
        .rounds()
        .map(|round| report::json(record.info, round));
    if record.info.match_ups().is_none() {
        return rounds.next().unwrap_or_default();
    }
    json!({
        "seed": record.games[0].deal().0,
        "players": record::names(&record.games),
        "rounds": Vec::from_iter(rounds),
        "refereed": is_refereed,
    })
}

fn text(record: &Record, is_refereed: bool) -> String {
    let (game, rounds) = (record.info, Vec::from_iter(record.rounds()));
    let mut lines = Vec::new();
    for (number, round) in (1..).zip(&rounds) {
        if rounds.len() > 1 {
            lines.push(format!("Match-up {number} of {}", rounds.len()));
        }
        lines.push(report::text(game, round));
        let (seed, dealt) = round[0].deal();
        lines.extend(
            game.match_ups()
                .map(|_| format!("Seed {seed}, round {dealt}.")),
        );
        lines.push(String::new());
    }
    let checked = match game.match_ups() {
        Some(_) => text::count(record.games.len(), "game"),
        None => format!("the {}", game.place),
    };
    lines.push(match is_refereed {
        true => format!("Refereed {checked} again: the moves give the recorded result."),
        false => format!("Showed {checked} as recorded."),
    });
    lines.join("\n")
}

/// The file of the course's own game that a record was made with. One beside the record is not looked
/// for: it may have come with it, and a game's code is trusted.
fn matching_file(game: &Info, args: &Args) -> Option<PathBuf> {
    let folder = args.dir.clone().unwrap_or_else(Folder::default_path);
    let (own, path) = (game.own?, games::file_in(&folder, game.name));
    (GameFile::read(&path).ok()?.hash() == own.hash).then_some(path)
}
