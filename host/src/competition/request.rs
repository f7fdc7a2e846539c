//! What a user asks of a competition, and where it is to run.

use super::{Assignment, Out, Results, Selection, Shard};
use crate::base::console::Console;
use crate::base::error::Result;
use crate::game::{Games, Info};
use crate::languages::Builder;
use crate::seats::isolation;
use crate::settings::Context;
use std::path::PathBuf;
use std::time::Duration;

/// Which games are to be played. A `None` is something that the user did not say.
pub struct Request {
    pub context: Context,
    pub seed: Option<u64>,
    /// Draw a seed in place of the stored one.
    pub new_seed: bool,
    /// With either of the next two, the most to play.
    pub rounds: Option<u32>,
    /// Play until every game score, out of 100, is known to ± this.
    pub precision: Option<f64>,
    pub time_budget: Option<Duration>,
    /// What a draw is worth, where a win is 1.
    pub draw: Option<f64>,
    pub heat_size: Option<usize>,
    pub selection: Selection,
    pub playoff: Option<usize>,
    pub split: Split,
    /// Play again whatever the machine could have had a hand in.
    pub retry_forfeits: bool,
    /// Go on with a frozen run even if most of the class has come or changed since.
    pub allow_many_late: bool,
}

impl Request {
    pub(super) fn has_length(&self) -> bool {
        self.rounds.is_some() || self.precision.is_some() || self.time_budget.is_some()
    }
}

/// How much of the run this process plays.
pub enum Split {
    Whole,
    Shard(Shard),
    /// None of it: this many shards go to Slurm, with these options for `sbatch`.
    Slurm(u32, Vec<String>),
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
