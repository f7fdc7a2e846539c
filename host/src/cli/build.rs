//! `host build`: a student's libraries, named after them.

use super::output::{self, Terminal};
use crate::error::Result;
use crate::plugins::Folder;
use crate::practice::{self, Named};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Your username, or a path to your files
    user: String,
    /// The folder to write the libraries into
    #[arg(long, value_name = "DIR", default_value = ".")]
    to: PathBuf,
    /// The folder of plugins [default: plugins/ if it exists, else the current folder]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let dir = args.dir.clone().unwrap_or_else(Folder::default_path);
    let named = Named::find(&dir, &args.user, &Terminal)?;
    let written = practice::write_libraries(named.require_student()?, &args.to, &Terminal)?;
    let written = Vec::from_iter(written.iter().map(|path| path.display().to_string()));
    if args.json {
        output::json(&json!({"user": named.name(), "libraries": written}));
    } else {
        written
            .iter()
            .for_each(|path| output::result(format!("Wrote {path}")));
    }
    Ok(())
}
