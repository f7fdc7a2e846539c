//! `host new-game`: a folder with a small working game, for an instructor to change.

use super::flags::Json;
use super::output;
use crate::base::error::{Error, Result};
use crate::games::custom;
use crate::practice::starter;
use crate::text;
use serde_json::json;
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// The game's name, such as connect-four. It names the folder and the file
    name: String,
    #[command(flatten)]
    json: Json,
}

pub fn run(args: &Args) -> Result<()> {
    let name = args.name.trim().to_lowercase();
    if let Some(problem) = custom::name_problem(&name) {
        let name = text::one_line(&name);
        return Err(Error::Usage(format!(
            "\"{name}\" cannot be a game's name: {problem}. Choose another."
        )));
    }
    let sources = starter::write_game(&name, Path::new(&name))?;
    let file = &sources[0];
    output::print(
        args.json,
        || json!({"game": name, "folder": name, "sources": sources}),
        || {
            format!(
                "Wrote {file} in {name}/. It plays already:\n\n    cd {name}\n    host play house house\n\nThen change it into your game, and test it with host check --game {name}."
            )
        },
    );
    Ok(())
}
