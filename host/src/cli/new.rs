//! `host new`: a folder of starter files.

use super::flags;
use super::output::{self, Terminal};
use crate::base::error::Result;
use crate::base::files;
use crate::games::{self, custom};
use crate::languages::game_file;
use crate::practice::starter;
use crate::settings::course;
use crate::text;
use serde_json::json;
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// Your username in the course. It names the folder and your files
    user: String,
    /// The game to write starter files for [default: the first]. For a course's own, the path of its NAME.game.rs
    #[arg(long, value_parser = flags::GameName)]
    game: Option<String>,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    // A shell completes the name of an existing folder as ./beavis/ or .\beavis\.
    let name = args.user.trim().trim_end_matches(['/', '\\']);
    let name = name
        .strip_prefix("./")
        .or(name.strip_prefix(".\\"))
        .unwrap_or(name);
    let is_inside = starter::is_in(Path::new("."), name);
    let is_reserved = !is_inside && cfg!(windows) && files::is_device_name(name);
    let folder = match (is_inside, is_reserved) {
        (true, _) => ".".into(),
        (_, true) => format!("{name}_"),
        _ => name.to_owned(),
    };
    let path = args
        .game
        .as_deref()
        .filter(|game| game.ends_with(game_file::ENDING))
        .map(Path::new);
    let game = match path {
        Some(path) => custom::open(path, &Terminal)?,
        None => games::open(args.game.as_deref(), Path::new("."), &Terminal)?,
    };
    let course_folder = path.and_then(Path::parent).unwrap_or(Path::new(""));
    let made = starter::write(name, game.info(), Path::new(&folder), course_folder)?;
    if is_reserved {
        output::note(format!(
            "Windows reserves the name {name}, so your folder is {folder}."
        ));
    }
    if made.has_course_rules {
        output::note(format!(
            "Copied the course's {} into {folder}/.",
            course::FILE_NAME
        ));
    }
    if !made.kept.is_empty() {
        output::note(format!("Left as they were: {}.", text::list(&made.kept)));
    }
    if args.json {
        output::json(&json!({"user": made.user, "folder": folder, "sources": made.sources}));
        return Ok(());
    }
    let user = &made.user;
    let opponent = game.info().match_ups().map_or("", |_| " house");
    let play = format!("host {} {user}{opponent}", game.info().command);
    let enter = if is_inside {
        String::new()
    } else {
        format!("    cd {folder}\n")
    };
    let [they_play, them] = match made.sources.len() {
        1 => ["It plays", "it"],
        _ => ["They play", "them"],
    };
    output::result(format!(
        "Wrote {} in {folder}/. {they_play} already:\n\n{enter}    {play}\n\nThen edit {them} and play again. Before you hand {them} in, run host check {user}.",
        text::list(&made.sources)
    ));
    Ok(())
}
