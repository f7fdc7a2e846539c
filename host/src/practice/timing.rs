//! What the plugins' clocks showed over a run.

use crate::game::Played;
use crate::seats::isolation::{Isolation, Limits};
use crate::seats::{Role, slow_loading, when};
use crate::text;
use std::collections::BTreeMap;
use std::time::Duration;

pub struct Timing {
    limits: Limits,
    /// For each plugin's player: its slowest call, and that call's role, round and step.
    slowest: BTreeMap<String, (Duration, Role, u32, u32)>,
    /// The longest that each library took to load, if that was long.
    loading: BTreeMap<(String, Role), Duration>,
}

impl Timing {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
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
                (self.limits.isolation == Isolation::Process).then(|| format!(", {}", when(step)));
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
}
