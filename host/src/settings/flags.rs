//! The flags that many commands have. Any other is declared beside the code that reads it.

use crate::base::seeds;
use crate::game::values;
use crate::seats::isolation;
use crate::submissions::Folder;
use std::path::PathBuf;

const MAX_JOBS: usize = 1024;

#[derive(clap::Args, Clone)]
pub struct Common {
    /// The folder of plugins [default: plugins/ if it exists, else the current folder]
    #[arg(long)]
    pub dir: Option<PathBuf>,
    /// The same seed plays the same games [default: drawn and printed]
    #[arg(long, value_name = "N", value_parser = |value: &str| values::whole(value, 0..=seeds::LIMIT - 1))]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub json: Json,
}

impl Common {
    pub fn folder(&self) -> PathBuf {
        self.dir.clone().unwrap_or_else(Folder::default_path)
    }

    pub fn seed_or_drawn(&self) -> u64 {
        self.seed.unwrap_or_else(seeds::draw)
    }
}

#[derive(clap::Args, Clone, Copy)]
pub struct Json {
    /// Print one JSON document instead of text
    #[arg(id = "json", long = "json")]
    pub is_wanted: bool,
}

#[derive(clap::Args, Clone)]
pub struct Jobs {
    /// How many games to play at once [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = |value: &str| values::whole(value, 1..=MAX_JOBS))]
    pub jobs: Option<usize>,
}

impl Jobs {
    pub fn count(&self) -> usize {
        self.jobs.unwrap_or_else(isolation::all_cores)
    }
}
