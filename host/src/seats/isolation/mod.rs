//! The referee's side of a player: starting it, timing it, hearing it and ending it.

mod children;
mod clock;
mod entrant;
mod explain;
mod pool;
mod process_seat;
mod protection;
pub mod protocol;
mod referee;
mod seating;
mod thread_seat;
mod transcript;
mod watchdog;

pub use children::MAX_RESIDENTS;
pub use entrant::{Entrant, Person, Program};
pub use explain::{Crash, Runtime, Told, was_not_opened};
pub use pool::{all_cores, run, run_all, run_each, run_one};
pub use protection::{require_loading, require_protection, warn_if_unprotected};
pub use referee::{Referee, Session};
pub use seating::{AnySeat, Seating};
pub use thread_seat::open;

use crate::base::error::{Error, Result};
use crate::seats::{Conduct, Printed, Role};
use crate::system;
use plugin_api::abi::Ask;
use std::fs::File;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// How long a library may take to load, and a course's own game for a call, unless moves have no limit either.
pub const LOAD_TIME: Duration = Duration::from_secs(10);

/// How plugins are run.
#[derive(Clone)]
pub struct RunOptions {
    pub limits: Limits,
    /// How many bytes of each plugin's output are kept in a game.
    pub output_cap: usize,
    /// Whether what plugins mark is kept.
    pub is_watched: bool,
    /// Whether Ctrl-C only ends the run early: see [`system::was_interrupted`].
    pub is_interruptible: bool,
    /// Given each player's name, role and output as it is printed.
    pub echo: Option<Echo>,
    /// Given each player's name, the step, the instance and the question, just before it is put.
    pub on_question: Option<QuestionHook>,
    /// Told of a plugin in a child process during and after each call that is not quick. An error
    /// gives the game up.
    pub on_slow_call: Option<SlowCallHook>,
}

/// How a plugin has spent its time in a game that is in progress.
pub struct Spending<'a> {
    pub entrant: &'a Entrant,
    pub step: u32,
    pub conduct: &'a Conduct,
    /// The total of its calls that were not quick.
    pub long_calls: Duration,
    pub game_time: Option<Duration>,
}

pub type QuestionHook = Arc<dyn Fn(&str, u32, u32, &Ask) + Send + Sync>;
pub type SlowCallHook = Arc<dyn Fn(&Spending) -> Result<()> + Send + Sync>;
pub type Echo = Arc<dyn Fn(&str, Role, &Printed) + Send + Sync>;

/// The real standard output, once it has been moved out of the reach of plugins inside this process.
pub static REAL_STDOUT: OnceLock<File> = OnceLock::new();

fn divert_stdout() -> Result<()> {
    if REAL_STDOUT.get().is_none() {
        let real = system::divert_stdout()
            .map_err(|cause| Error::Failed(format!("cannot redirect plugins' output: {cause}.")))?;
        REAL_STDOUT.get_or_init(|| real);
    }
    Ok(())
}

impl RunOptions {
    pub fn new(limits: Limits, output_cap: usize) -> Result<Self> {
        if limits.isolation == Isolation::Thread {
            divert_stdout()?;
        }
        Ok(Self {
            limits,
            output_cap,
            is_watched: false,
            is_interruptible: false,
            echo: None,
            on_question: None,
            on_slow_call: None,
        })
    }

    /// With no hooks and half the time, but no less than the clock's own error could use up.
    fn quiet_and_halved(&self) -> Self {
        let half = |time: Duration| (time / 2).max(Duration::from_millis(20));
        let game_time = self.limits.game_time(None).map(half);
        Self {
            limits: Limits {
                move_time: self.limits.move_time.map(half),
                game_time: game_time.map_or(GameTime::Unlimited, GameTime::Limited),
                ..self.limits
            },
            output_cap: 0,
            is_watched: false,
            is_interruptible: false,
            echo: None,
            on_question: None,
            on_slow_call: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// For one call. `None` lifts every timer but a `game_time` that was asked for.
    pub move_time: Option<Duration>,
    pub game_time: GameTime,
    /// In bytes, for one process.
    pub memory: u64,
    pub isolation: Isolation,
}

/// The limit on all of a plugin's calls in one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameTime {
    /// Whatever the game sets, if anything.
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
            isolation: Isolation::Process,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isolation {
    /// Each plugin in a confined process of its own, fresh for every game
    Process,
    /// Plugins inside the host, unconfined: for a debugger
    Thread,
}
