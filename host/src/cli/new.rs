//! `host new`: a folder of starter files.

use super::flags::{self, Json};
use super::output::{self, Terminal};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::game::Info;
use crate::games::{self, custom};
use crate::languages::{self, USUAL, game_file};
use crate::practice::starter::{self, Starter};
use crate::settings::course::{self, Course};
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
    /// rust, python, java, c or cpp [default: the first that the course allows]
    #[arg(long)]
    language: Option<String>,
    #[command(flatten)]
    json: Json,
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
    let folder = if is_inside {
        ".".into()
    } else if is_reserved {
        format!("{name}_")
    } else {
        name.to_owned()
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
    let rules = Course::read(&Path::new(".").join(course_folder))?;
    let allowed = rules.settings(games::all(), &game)?.languages;
    let chosen = args.language.as_deref().map(|word| {
        languages::named(word).map_err(|problem| {
            Error::Usage(format!("--language {}: {problem}.", text::one_line(word)))
        })
    });
    let language = chosen
        .transpose()?
        .or_else(|| starter::language_in(Path::new(&folder), name));
    let language = language.or_else(|| allowed.each().next()).unwrap_or(USUAL);
    if allowed.refusal(language).is_some() {
        return Err(rules.refuse(format!(
            "this course allows only {}.",
            allowed.spell().unwrap_or_default()
        )));
    }
    let made = starter::write(
        name,
        game.info(),
        language,
        Path::new(&folder),
        course_folder,
    )?;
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
    output::print(
        args.json,
        || json!({"user": made.user, "folder": folder, "sources": made.sources}),
        || next_steps(&made, game.info(), &folder),
    );
    Ok(())
}

fn next_steps(Starter { user, sources, .. }: &Starter, game: &Info, folder: &str) -> String {
    let opponent = game.match_ups().map_or("", |_| " house");
    let play = format!("host {} {user}{opponent}", game.command);
    let enter = match folder {
        "." => String::new(),
        _ => format!("    cd {folder}\n"),
    };
    let [they_play, them] = match sources.len() {
        1 => ["It plays", "it"],
        _ => ["They play", "them"],
    };
    format!(
        "Wrote {} in {folder}/. {they_play} already:\n\n{enter}    {play}\n\nThen edit {them} and play again. Before you hand {them} in, run host check {user}.",
        text::list(sources)
    )
}
