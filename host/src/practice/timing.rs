//! What the plugins' clocks showed over a run, and what a student can do about it.

use super::Named;
use crate::game::Played;
use crate::seats::isolation::{Isolation, Limits};
use crate::seats::{House, Role, slow_loading};
use crate::text;
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

/// A shorter run is not worth a word of advice.
const LONG: Duration = Duration::from_secs(5);

pub struct Timing {
    limits: Limits,
    began: Instant,
    /// Whether all the plugins are one user's, and no house player is slow.
    is_own: bool,
    thinking: Duration,
    /// For each plugin's player: its slowest call, and that call's role, round and step.
    slowest: BTreeMap<String, (Duration, Role, u32, u32)>,
    /// The longest that each library took to load, if that was long.
    loading: BTreeMap<(String, Role), Duration>,
}

impl Timing {
    /// Starts now, so the players should be built already.
    pub fn new<'a>(limits: Limits, named: impl IntoIterator<Item = &'a Named>) -> Self {
        let named = Vec::from_iter(named);
        let users = BTreeSet::from_iter(named.iter().filter_map(|one| Some(&one.student()?.name)));
        let has_slow_house = named
            .iter()
            .any(|one| matches!(one, Named::House(House::Hard)));
        Self {
            limits,
            began: Instant::now(),
            is_own: users.len() == 1 && !has_slow_house,
            thinking: Duration::ZERO,
            slowest: BTreeMap::new(),
            loading: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, played: &dyn Played, round: u32) {
        for player in played.players() {
            let conduct = player.conduct;
            if let Some(time) = slow_loading(conduct.loading_us) {
                let known = self.loading.entry((player.name.into(), player.role));
                let known = known.or_default();
                *known = time.max(*known);
            }
            if conduct.slowest_us == 0 {
                continue;
            }
            let calls = conduct.thinking_us.saturating_sub(conduct.loading_us);
            self.thinking += Duration::from_micros(calls);
            let this = (conduct.slowest(), player.role, round, conduct.slowest_step);
            let known = self.slowest.entry(player.name.into()).or_insert(this);
            *known = this.max(*known);
        }
    }

    /// A line for each plugin's player. `None` if no call was timed.
    pub fn slowest(&self) -> Option<String> {
        let limit = self
            .limits
            .move_time
            .map_or("with no limit".into(), |limit| {
                format!("of the {} allowed", text::duration(limit))
            });
        let line = |(name, &(time, role, round, step)): (&String, &(Duration, Role, u32, u32))| {
            // Inside the host, calls are timed from outside, by one who does not know the step.
            let step =
                (self.limits.isolation == Isolation::Process).then(|| format!(", step {step}"));
            let step = step.unwrap_or_default();
            format!(
                "{name}'s slowest move took {} {limit} ({role}, round {round}{step}).",
                text::duration(time)
            )
        };
        let loading = self.loading.iter().map(|((name, role), &time)| {
            let time = text::duration(time);
            format!("{name}'s {role} took {time} to load, which counts towards --game-time.")
        });
        let lines = Vec::from_iter(self.slowest.iter().map(line).chain(loading));
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// For a run on this many cores that has just ended.
    pub fn advice(&self, jobs: usize) -> Option<&'static str> {
        self.is_held_up_by_switches(self.began.elapsed(), jobs).then_some(
            "Most of that time went on switching between processes. These plugins are your own, so --isolation thread would be many times as fast; it runs them unconfined.",
        )
    }

    fn is_held_up_by_switches(&self, elapsed: Duration, jobs: usize) -> bool {
        self.is_own
            && self.limits.isolation == Isolation::Process
            && elapsed >= LONG
            && self.thinking * 8 < elapsed * jobs.min(crate::seats::isolation::all_cores()) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::submissions::Student;

    fn is_advised(users: &[&str], isolation: Isolation, thinking: u64, elapsed: u64) -> bool {
        let named = |&name: &&str| match House::named(name) {
            Some(house) => Named::House(house),
            None => Named::Student {
                student: Student {
                    name: name.into(),
                    ..Student::default()
                },
                name: name.into(),
                path: None,
            },
        };
        let limits = Limits {
            isolation,
            ..Limits::default()
        };
        let mut timing = Timing::new(limits, &Vec::from_iter(users.iter().map(named)));
        timing.thinking = Duration::from_secs(thinking);
        timing.is_held_up_by_switches(Duration::from_secs(elapsed), 1)
    }

    #[test]
    fn threads_are_advised_only_for_a_long_run_of_ones_own_quick_plugins() {
        use Isolation::{Process, Thread};
        assert!(is_advised(&["ann", "ann", "house"], Process, 1, 20));
        assert!(!is_advised(&["ann", "bob"], Process, 1, 20));
        assert!(!is_advised(&["ann", "house-hard"], Process, 1, 20));
        assert!(!is_advised(&["house", "house"], Process, 0, 20));
        assert!(!is_advised(&["ann"], Process, 15, 20));
        assert!(!is_advised(&["ann"], Process, 0, 2));
        assert!(!is_advised(&["ann"], Thread, 1, 20));
    }
}
