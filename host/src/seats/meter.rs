//! A player's own estimate of the time that the host has charged it, for `time_left`.
//!
//! It goes by computing, and by the wall clock for any stretch in which the thread slept. So
//! it errs on the safe side. A plugin that never asks pays for no reading.

use crate::system;
use std::time::{Duration, Instant};

/// For this long after the kernel was asked, the far cheaper wall clock is used.
const FRESH: Duration = Duration::from_micros(250);

#[derive(Default)]
pub struct Meter {
    pub move_time: Option<Duration>,
    pub game_time: Option<Duration>,
    /// Whether the host leaves out the time for which other programs have the core.
    pub ignores_load: bool,
    /// In a process of the plugin's own, what that had computed before this game. All the rest is charged.
    pub computed_before: Option<Duration>,
    /// For the calls that have ended, and for this one up to the latest reading.
    earlier: Duration,
    used: Duration,
    /// `None` until the plugin first asks.
    latest: Option<Reading>,
    began: Option<Instant>,
}

#[derive(Clone, Copy)]
struct Reading {
    at: Instant,
    /// The computing so far, and how often the thread has slept.
    usage: Option<(Duration, u64)>,
}

impl Meter {
    /// `began` is when the call did, if that is known at no cost.
    #[inline]
    pub fn begin(&mut self, began: Option<Instant>) {
        (self.began, self.used) = (began, Duration::ZERO);
        if self.latest.is_some() {
            self.restart();
        }
    }

    /// `took` is by the wall clock.
    #[inline]
    pub fn end(&mut self, took: Duration) {
        let used = self.latest.map_or(took, |_| self.used_by(Instant::now()));
        self.earlier += used;
    }

    pub fn left(&mut self) -> Option<Duration> {
        if self.latest.is_none() {
            self.used = self.began.map_or(Duration::ZERO, |began| began.elapsed());
            self.restart();
        }
        let used = self.used_by(Instant::now());
        let in_game = self.game_time.map(|all| all.saturating_sub(self.earlier));
        let limit = self.move_time.into_iter().chain(in_game).min()?;
        Some(limit.saturating_sub(used))
    }

    fn restart(&mut self) {
        let reading = self.read();
        if let Some(((computed, _), before)) = reading.usage.zip(self.computed_before) {
            self.earlier = self
                .earlier
                .max(computed.saturating_sub(before + self.used));
        }
        self.latest = Some(reading);
    }

    fn used_by(&mut self, now: Instant) -> Duration {
        let Some(before) = self.latest else {
            return self.used;
        };
        if now - before.at < FRESH {
            return self.used + (now - before.at);
        }
        let after = self.read();
        self.used += match before.usage.zip(after.usage) {
            Some(((then, naps), (now, naps_now))) if naps == naps_now => now - then,
            _ => after.at - before.at,
        };
        self.latest = Some(after);
        self.used
    }

    fn read(&self) -> Reading {
        let usage = || system::own_usage(self.computed_before.is_some());
        Reading {
            usage: self.ignores_load.then(usage).flatten(),
            at: Instant::now(),
        }
    }
}
