//! How long an audit lets each strategy think. It follows from the times that the run stored, and not
//! from a clock, so that a slow student is asked the same questions every time.

use crate::competition::Results;
use std::time::Duration;

/// Every strategy gets this much, or a tenth of what it took in the run if that is more.
const LEAST: Duration = Duration::from_secs(10);

/// What one player took in one role, over all its games.
#[derive(Clone, Copy, Default)]
pub struct Allowance {
    games: u32,
    thinking: Duration,
    /// The sum of each game's slowest call.
    slowest: Duration,
}

impl Allowance {
    /// For each entry, one for each role that competes.
    pub fn of_everyone(results: &Results) -> Vec<Vec<Self>> {
        let (contest, seats) = (&results.contest, results.contest.game.seats);
        let mut all = vec![vec![Self::default(); seats.len()]; contest.manifest.entries.len()];
        for (entry, role, part) in contest.bouts.iter().flat_map(|bout| results.parts(bout)) {
            let seat = seats.iter().position(|&seat| seat == role).unwrap_or(0);
            let own = &mut all[entry][seat];
            own.games += 1;
            own.thinking += Duration::from_micros(part.thinking_us);
            own.slowest += Duration::from_micros(part.slowest_us.max(part.loading_us));
        }
        all
    }

    pub fn time(&self) -> Duration {
        LEAST.max(self.thinking / 10)
    }

    /// The most that the first so many questions of a game are likely to take.
    pub fn cost(&self, questions: usize) -> Duration {
        self.thinking.min(self.slowest * questions as u32) / self.games.max(1)
    }
}
