//! `host merge`: joins shards into one set of results.

use super::output;
use super::running::RunFlags;
use crate::competition::{Contest, Lock, Out, Store, shards};
use crate::error::Result;
use crate::settings::GameKind;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The folders that the shards had as --out
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Which game, if the folders hold both [default: the one played last]
    #[arg(long, value_enum)]
    game: Option<GameKind>,
    #[command(flatten)]
    running: RunFlags,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let folders: Vec<Out> = args.folders.iter().map(|folder| Out::new(folder)).collect();
    let contest = Contest::new(shards::common_run(&folders, args.game)?)?;
    if contest.manifest.playoff.is_some() {
        args.running.require_protection(&contest.settings)?;
    }
    let out = args.running.out();
    let _lock = Lock::take(&out.store(), &|line| output::note(line))?;
    let mut store = Store::create(&out.store())?;
    shards::merge(&folders, &contest, &out, &mut store)?;
    store.begin_run(&contest.manifest)?;
    args.running.complete(
        contest,
        store,
        false,
        folders.iter().map(Out::libraries).collect(),
        args.json,
    )
}
