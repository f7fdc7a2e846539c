//! What a user asks of a competition, and where it is to run.

use super::{Out, Results, Selection, Shard};
use crate::console::Console;
use crate::error::Result;
use crate::files;
use crate::game::{Games, Info};
use crate::isolation;
use crate::plugins::Builder;
use crate::settings::Context;
use std::time::Duration;

pub const MAX_HEAT_SIZE: usize = 8;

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
    pub heat_size: Option<usize>,
    pub selection: Selection,
    pub playoff: Option<usize>,
    pub split: Split,
    /// Play again whatever the machine could have had a hand in.
    pub retry_forfeits: bool,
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
    pub no_site: bool,
    /// `None` leaves the site as anonymous as it was.
    pub anonymous: Option<bool>,
    pub publish_output: bool,
    pub write_site: fn(&Results, &Out, Publishing, &dyn Console) -> Result<()>,
    pub console: &'static dyn Console,
}

/// What the site shows.
#[derive(Clone, Copy, Default)]
pub struct Publishing {
    /// Pseudonyms for students. It overrides `output`.
    pub anonymous: bool,
    /// What plugins printed.
    pub output: bool,
}

impl Environment {
    /// Remembers whether the site is anonymous, so that forgetting a flag never exposes a name. It is
    /// unless the user says otherwise, if that in `--out` or in any of `sources` was.
    pub(super) fn note_anonymity(&self, sources: &[Out]) -> Result<()> {
        let was = sources.iter().chain([&self.out]).any(Out::is_anonymous);
        match self.anonymous.unwrap_or(was) {
            false if !was => Ok(()),
            now => files::write(&self.out.anonymity(), format!("{now}\n").as_bytes()),
        }
    }

    pub(super) fn jobs(&self) -> usize {
        self.jobs.unwrap_or_else(isolation::all_cores)
    }

    pub(super) fn builder(&self, game: &Info) -> Builder {
        Builder::for_class(self.console, self.allow_unconfined).with_game(game.file())
    }

    pub(super) fn require_protection(&self, limits: &isolation::Limits) -> Result<()> {
        isolation::require_protection(limits, self.allow_unconfined, self.console)
    }
}
