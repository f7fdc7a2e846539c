//! What a user asks of a competition, and where it is to run.

use super::{Assignment, MAX_SHARDS, Out, Results, Selection, Shard};
use crate::base::console::Console;
use crate::base::error::Result;
use crate::game::{Games, Info, MAX_HEAT_SIZE, values};
use crate::languages::Builder;
use crate::seats::isolation;
use crate::settings::Context;
use std::path::PathBuf;
use std::time::Duration;

/// Which games are to be played. A `None` is something that the user did not say.
#[derive(clap::Args)]
pub struct CompeteFlags {
    /// Match-ups between each two students, or heats for each [default: until the scores are settled, for up to 2 minutes at a time]
    #[arg(long, value_name = "N", value_parser = |value: &str| values::whole(value, 1..=1_000_000u32))]
    pub rounds: Option<u32>,
    /// Play whole rounds until every game score is known to ± P points in 100, however long it takes. --rounds is then the most to play
    #[arg(long, value_name = "P", value_parser = values::precision)]
    pub precision: Option<f64>,
    /// Start no round that would end after this long, such as 10min
    #[arg(long, value_name = "TIME", value_parser = |value: &str| values::time(value)?.ok_or_else(|| "give a time, such as 10min".to_owned()))]
    pub time_budget: Option<Duration>,
    /// The most students in a heat; 2 is head-to-head [default: 8]
    #[arg(long, value_name = "N", value_parser = |value: &str| values::whole(value, 2..=MAX_HEAT_SIZE))]
    pub heat_size: Option<usize>,
    #[command(flatten)]
    pub selection: Selection,
    /// Draw a seed that nobody has seen, in place of the stored one
    #[arg(long, hide_short_help = true, conflicts_with_all = ["seed", "shard"])]
    pub new_seed: bool,
    /// Play timeouts and crashes again
    #[arg(long)]
    pub retry_forfeits: bool,
    /// Go on with a frozen run although most of the class has come or changed since
    #[arg(long, hide_short_help = true)]
    pub allow_many_late: bool,
    /// Follow with a seeded knock-out of the top N students
    #[arg(long, value_name = "N", value_parser = |value: &str| values::whole(value, 2..=1024usize))]
    pub playoff: Option<usize>,
    /// Play only the Ith of N parts; `host merge` joins them
    #[arg(long, value_name = "I/N", help_heading = "Several machines")]
    pub shard: Option<Shard>,
    /// Submit N shards and their merge to Slurm
    #[arg(long, value_name = "N", conflicts_with = "shard", help_heading = "Several machines", value_parser = |value: &str| values::whole(value, 1..=MAX_SHARDS))]
    pub slurm: Option<u32>,
    /// With --slurm, options for sbatch, as in -- --partition=short --time=1:00:00
    #[arg(last = true, value_name = "SBATCH OPTIONS", requires = "slurm")]
    pub sbatch_options: Vec<String>,
}

impl CompeteFlags {
    pub(super) fn has_length(&self) -> bool {
        self.rounds.is_some() || self.has_goal()
    }

    /// Whether a precision or a time decides the length, so that `--rounds` is only the most to play.
    pub(super) fn has_goal(&self) -> bool {
        self.precision.is_some() || self.time_budget.is_some()
    }

    /// Into how many shards the run is split, if it is.
    pub(super) fn shards(&self) -> Option<u32> {
        self.shard.map(|shard| shard.of).or(self.slurm)
    }
}

/// One call of `host compete`.
pub struct Competing<'a> {
    pub flags: &'a CompeteFlags,
    pub context: Context,
    pub seed: Option<u64>,
    /// What a draw is worth, where a win is 1.
    pub draw: Option<f64>,
}

/// All that does not change a result.
pub struct Environment {
    pub games: &'static Games,
    pub out: Out,
    /// `None` for every core.
    pub jobs: Option<usize>,
    pub allow_unconfined: bool,
    pub drop_old_runs: bool,
    pub publishing: Publishing,
    /// Brings the site into line with the results, and returns its front page if it wrote one.
    pub publish: fn(&Results, &Assignment, Publishing, &dyn Console) -> Result<Option<PathBuf>>,
    pub console: &'static dyn Console,
}

/// What the site shows.
#[derive(Clone, Copy)]
pub struct Publishing {
    pub no_site: bool,
    /// Pseudonyms for students.
    pub anonymous: bool,
    /// What plugins printed, and the text of their panics. Never on an anonymous site.
    pub output: bool,
}

impl Environment {
    pub(super) fn jobs(&self) -> usize {
        self.jobs.unwrap_or_else(isolation::all_cores)
    }

    pub(super) fn builder(&self, game: &Info) -> Builder {
        Builder::new(self.console, game.file()).for_class(self.allow_unconfined)
    }

    pub(super) fn require_protection(&self) -> Result<()> {
        isolation::require_protection(self.allow_unconfined, self.console)
    }
}
