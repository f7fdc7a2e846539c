//! The referee's side of a player: starting it, timing it, hearing it and ending it.

mod clock;
mod entrant;
mod explain;
mod lineup;
mod pool;
mod process_seat;
pub mod protocol;
mod table;
mod thread_seat;
mod watchdog;

pub use entrant::Entrant;
pub use explain::failed_while_loading;
pub use lineup::Lineup;
pub use pool::{all_cores, run, run_one};
pub use table::{Chair, Table};
pub use thread_seat::open;

use crate::games::{Printed, Role};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::Duration;

/// How long a library may take to load, unless moves have no limit either.
pub const LOAD_TIME: Duration = Duration::from_secs(10);

/// How plugins are run.
#[derive(Clone)]
pub struct Arena {
    pub limits: Limits,
    pub isolation: Isolation,
    /// How many bytes of each plugin's output are kept in a game.
    pub output_cap: usize,
    /// Given each player's name, role and output as it is printed.
    pub echo: Option<Echo>,
}

pub type Echo = Arc<dyn Fn(&str, Role, &Printed) + Send + Sync>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// For one call. `None` lifts every timer but a `game_time` that was asked for.
    pub move_time: Option<Duration>,
    pub game_time: GameTime,
    /// In bytes, for one process.
    pub memory: u64,
}

/// The limit on all of a plugin's calls in one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameTime {
    /// None in forest fire, and in proportion to the world in Critters.
    Usual,
    Unlimited,
    Limited(Duration),
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            move_time: Some(Duration::from_secs(3)),
            game_time: GameTime::Usual,
            memory: 512 << 20,
        }
    }
}

impl Limits {
    fn game_time(&self, usual: Option<Duration>) -> Option<Duration> {
        match self.game_time {
            GameTime::Usual => self.move_time.and(usual),
            GameTime::Unlimited => None,
            GameTime::Limited(time) => Some(time),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Isolation {
    /// Each plugin in a confined process of its own, fresh for every game
    #[default]
    Process,
    /// Plugins inside the host, unconfined: for a debugger, or for tuning your own strategy
    Thread,
}
