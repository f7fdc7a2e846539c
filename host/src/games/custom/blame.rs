//! The error for a fault of the game's own, which says where it happened and how to see it again.

use super::Custom;
use crate::base::error::Error;
use crate::game::{Commands, Setting};
use crate::languages::game_file;
use crate::seats::isolation::Limits;
use crate::settings::LIMITS;
use crate::system::{self, Ending};
use crate::text;

/// Where a game has got to.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub game: &'a Custom,
    pub limits: Limits,
    pub seed: u64,
    pub round: u32,
    /// The move that is being made, from 1; 0 at the start.
    pub step: u32,
    /// The step at which it was imagined, if it was.
    pub imagined_at: Option<u32>,
}

impl Place<'_> {
    /// `what` is the rest of a sentence that starts with the game's file, and then any advice.
    pub fn blame(&self, what: &str) -> Error {
        let Self { game, seed, .. } = *self;
        let when = match self.imagined_at {
            Some(step) => format!("in a game that imagine made at step {step}"),
            None => format!("at step {}", self.step),
        };
        let limits = [Limits::default(), self.limits].map(|one| Setting::flags(&LIMITS, &one));
        let [usual, now] = limits;
        let mut check = text::Call::new("check", &[]).flag("seed", seed);
        for (key, value) in Commands::changed(usual, now).rules() {
            check = check.flag(key, value);
        }
        Error::Failed(format!(
            "{}{} {}.\nThat was {when} of seed {seed}, round {}. It is the game's fault, and nobody forfeits for it.\nMend the game, and test it: {}",
            game.info.name,
            game_file::ENDING,
            what.trim_end_matches('.'),
            self.round,
            super::commands(game.info, &game.settings).complete(check)
        ))
    }

    /// Runs the game's code, which is blamed if it brings the host down.
    #[inline]
    pub fn run<T>(&self, method: &str, call: impl FnOnce() -> T) -> T {
        let explain = |ending| {
            let (what, advice) = match ending {
                Ending::Exited(_) => ("called exit", "A method must return"),
                Ending::Aborted => (
                    "aborted, or took more than 1 GiB of memory,",
                    "Look for a call of abort, or a list that grows without end",
                ),
                _ => (
                    "overflowed its stack or crashed",
                    "Look for recursion that never ends",
                ),
            };
            let error = self.blame(&format!("{what} in {method}.\n{advice}"));
            error.to_string()
        };
        system::explaining_crashes(&explain, call)
    }
}
