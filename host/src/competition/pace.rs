//! Whose thinking is holding a run up.

use super::Entry;
use crate::text;
use std::time::Duration;

/// Less thinking than this is not worth a word, in a run that goes on and in a finished one.
const NOTABLE: [Duration; 2] = [Duration::from_secs(15), Duration::from_secs(1)];

pub(super) struct Pace {
    /// The time that all workers together have spent on games.
    pub busy: Duration,
    /// How much of it each entry spent thinking.
    pub thinking: Vec<Duration>,
}

impl Pace {
    /// A note that names the slow entries, if there are any.
    pub fn complaint(&self, entries: &[Entry], finished: bool) -> Option<String> {
        let slow = dominant(&self.thinking, self.busy, NOTABLE[usize::from(finished)]);
        let share = |&entry: &usize| {
            let share = self.thinking[entry].div_duration_f64(self.busy).min(1.0);
            format!("{} ({:.0}%)", entries[entry].name, 100.0 * share)
        };
        (!slow.is_empty()).then(|| format!(
            "Note: most of the time goes on thinking by {}. --game-time limits each plugin's total in a game, and --exclude leaves a student out.",
            text::list(slow.iter().map(share))
        ))
    }
}

/// The few entries, slowest first, that are each far slower than is usual and together take most of the time.
fn dominant(thinking: &[Duration], busy: Duration, notable: Duration) -> Vec<usize> {
    let mut order: Vec<usize> = (0..thinking.len()).collect();
    order.sort_by_key(|&entry| std::cmp::Reverse(thinking[entry]));
    let usual = order
        .get(order.len() / 2)
        .map_or(Duration::ZERO, |&entry| thinking[entry]);
    order.retain(|&entry| thinking[entry] > usual * 3 && thinking[entry] > busy / 20);
    let together: Duration = order.iter().map(|&entry| thinking[entry]).sum();
    if together > notable.max(busy / 2) {
        order
    } else {
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_students_who_stand_out_and_dominate_are_named() {
        let named = |thinking: &[u64], busy| {
            let thinking: Vec<Duration> =
                thinking.iter().copied().map(Duration::from_secs).collect();
            dominant(&thinking, Duration::from_secs(busy), Duration::from_secs(1))
        };
        assert_eq!(named(&[1, 30, 1, 60, 1], 100), [3, 1]);
        assert_eq!(named(&[20, 20, 20, 20, 20], 100), [0; 0]);
        assert_eq!(named(&[1, 30, 1, 1, 1], 100), [0; 0]);
    }
}
