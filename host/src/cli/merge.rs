//! `host merge`: joins shards into one set of results.

use super::flags::{self, Json};
use super::parse::Memory;
use super::running::{self, RunFlags};
use crate::base::error::Result;
use crate::competition::{self, Out};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The folders that the shards had as --out
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Which game, if the folders hold several [default: the one played last]
    #[arg(long, value_parser = flags::GameName)]
    game: Option<String>,
    #[command(flatten)]
    running: RunFlags,
    /// Take the flags as they are given, and remember none
    #[arg(long, hide = true)]
    slurm_job: bool,
    #[command(flatten)]
    json: Json,
}

pub fn run(args: &Args, memory: Memory) -> Result<()> {
    let folders: Vec<Out> = args.folders.iter().map(|folder| Out::new(folder)).collect();
    let env = args.running.environment()?;
    let mut assignment = memory.assignment().expect("a merge has one");
    let finished = competition::merge(&folders, &mut assignment, &env)?;
    running::print(&finished, &env, args.json)
}
