//! `host build`: a student's libraries, named after them.

use super::flags::{self, Json};
use super::output::{self, Terminal};
use crate::base::error::Result;
use crate::games;
use crate::practice::{self, Named};
use crate::submissions::Folder;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Your username, or a path to your files
    user: String,
    /// The folder to write the libraries into, with a copy of their source
    #[arg(long, value_name = "DIR", default_value = ".")]
    to: PathBuf,
    /// The folder of plugins [default: plugins/ if it exists, else the current folder]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// The course's own game that a Player is for, if the folder holds several
    #[arg(long, value_parser = flags::GameName, hide_short_help = true)]
    game: Option<String>,
    #[command(flatten)]
    json: Json,
}

pub fn run(args: &Args) -> Result<()> {
    let dir = args.dir.clone().unwrap_or_else(Folder::default_path);
    let named = Named::find(&dir, &args.user, &Terminal)?;
    let house = named.as_house_file(&dir)?;
    let student = house.as_ref().map_or_else(|| named.require_student(), Ok)?;
    let game = games::for_player(student, args.game.as_deref(), &dir, &Terminal)?;
    let file = game.as_ref().and_then(|game| game.info().file());
    let written = practice::write_libraries(student, file, &args.to, &Terminal)?;
    let libraries = Vec::from_iter(
        written
            .libraries
            .iter()
            .map(|path| path.display().to_string()),
    );
    let source = written.source.map(|folder| folder.display().to_string());
    let mut lines = Vec::from_iter(libraries.iter().map(|path| format!("Wrote {path}")));
    lines.extend(source.iter().map(|folder| {
        format!(
            "Kept the source in {folder}. To go back to this version, copy the files from there."
        )
    }));
    if lines.is_empty() {
        lines.push(
            "It compiles, and plays from its source. To keep this version, add --to old.".into(),
        );
    }
    output::print(
        args.json,
        || json!({"user": named.name(), "libraries": libraries, "source": source}),
        || lines.join("\n"),
    );
    Ok(())
}
