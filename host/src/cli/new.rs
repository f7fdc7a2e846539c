//! `host new`: a folder of starter files.

use super::{flags, output};
use crate::classroom::starter;
use crate::error::Result;
use crate::settings::course;
use crate::{files, text};
use serde_json::json;
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// Your username in the course. It names the folder and your files
    user: String,
    /// The game to write starter files for [default: the first]
    #[arg(long, ignore_case = true, value_parser = flags::game_names())]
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
    let is_reserved = cfg!(windows) && files::is_device_name(name);
    let folder = format!("{name}{}", if is_reserved { "_" } else { "" });
    let game = flags::game(args.game.as_deref());
    let made = starter::write(name, &*game, Path::new(&folder), Path::new(""))?;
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
    output::result(format!(
        "Wrote {} in {folder}/. They play already:\n\n    cd {folder}\n    {play}\n\nThen edit them and play again. Before you hand them in, run host check {user}.",
        text::list(&made.sources)
    ));
    Ok(())
}
