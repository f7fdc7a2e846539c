//! What a call costs a plugin: the time it computed or slept, and nothing else.
//!
//! Computing is counted by the kernel, and is charged whether it was done in turn or not. Sleep is
//! what is left of the wall clock after computing, waiting for a core and any suspension, and is
//! always taken at its lowest possible value. Asking the kernel costs more than a quick call, so
//! it is asked only every few milliseconds; in between, the child's own word is taken, and checked
//! at the next reading.

use crate::system::{State, Usage};
use std::time::{Duration, Instant};

/// How often a running call is looked at.
pub const TICK: Duration = Duration::from_millis(10);

/// A longer silence between two looks means that the host itself was not running.
pub const SUSPENSION: Duration = Duration::from_millis(150);

/// The longest that goes unchecked by the kernel's counters.
const TRUST: Duration = Duration::from_millis(5);

/// The account of one child.
pub struct Clock {
    /// The last reading between calls, and when it was taken.
    base: Usage,
    read_at: Instant,
    /// What the child has claimed for its calls since then.
    claimed: Duration,
    /// Computing that belongs to the next call, though it was done before that was made.
    carried: Duration,
    total: Duration,
}

/// One call that has not been answered yet.
pub struct Call {
    began: Instant,
    looked: Instant,
    suspended: Duration,
    looks: u32,
    /// The reading at the last look, and how long the call had run by then.
    previous: Option<(Usage, Duration)>,
    napped: bool,
    slept: Duration,
    /// What it had used at the last look, leaving out what was carried.
    used: Duration,
}

impl Clock {
    /// For a child that has just been started.
    pub fn new(now: Instant) -> Self {
        Self {
            base: Usage::default(),
            read_at: now,
            claimed: Duration::ZERO,
            carried: Duration::ZERO,
            total: Duration::ZERO,
        }
    }

    /// All that has been charged for finished calls.
    pub fn total(&self) -> Duration {
        self.total
    }

    pub fn begin(&mut self, now: Instant, read: impl FnOnce() -> Option<Usage>) -> Call {
        if now - self.read_at > TRUST {
            let usage = read();
            if let Some(usage) = usage {
                let (computed, waited) = self.since_base(&usage);
                let true_cost = computed.max(self.claimed.saturating_sub(waited));
                let out_of_turn = computed.saturating_sub(self.claimed + TRUST);
                self.total = self.total.saturating_sub(self.claimed) + (true_cost - out_of_turn);
                self.carried += out_of_turn;
            }
            self.rebase(now, usage);
        }
        let zero = Duration::ZERO;
        Call {
            began: now,
            looked: now,
            suspended: zero,
            looks: 0,
            previous: None,
            napped: false,
            slept: zero,
            used: zero,
        }
    }

    /// The charge so far for a call that was still unanswered after `usage` was read.
    pub fn look(&self, call: &mut Call, now: Instant, usage: Option<Usage>) -> Duration {
        let elapsed = call.advance(now, usage);
        call.looks += 1;
        call.used = usage.map_or(elapsed, |usage| {
            let (computed, waited) = self.since_base(&usage);
            call.napped |= usage.state == State::Asleep
                || call
                    .previous
                    .is_some_and(|(before, _)| before.naps != usage.naps);
            // A wait for a core is counted only when it ends. So the wall clock can be set against
            // the counters only up to a moment since which the child has run, or when it is asleep.
            let settled = match call.previous {
                _ if usage.state == State::Asleep => elapsed,
                Some((before, then)) if call.napped && usage.computed > before.computed => then,
                _ => Duration::ZERO,
            };
            call.slept = call.slept.max(settled.saturating_sub(computed + waited));
            call.previous = Some((usage, elapsed));
            computed.saturating_sub(self.claimed) + call.slept
        });
        self.carried + call.used
    }

    /// The charge for an answered call. `claim` is how long the child says it took, and `runs_on`
    /// says that the child has gone straight on to its next call.
    pub fn end(
        &mut self,
        mut call: Call,
        now: Instant,
        claim: Duration,
        limit: Option<Duration>,
        runs_on: bool,
        read: impl FnOnce() -> Option<Usage>,
    ) -> Duration {
        let carried = std::mem::take(&mut self.carried);
        let trusted = limit.map_or(TRUST, |limit| TRUST.min(limit / 2));
        let own = if call.looks == 0 && now - call.began < trusted {
            // Claims are later set against computing, so they must not add up to more than has passed.
            let claim = claim.min((now - self.read_at).saturating_sub(self.claimed));
            self.claimed += claim;
            claim
        } else {
            let claim = claim.min(call.advance(now, None));
            let usage = read();
            let used = usage.map_or(claim, |usage| {
                let (computed, waited) = self.since_base(&usage);
                // Time that a hypervisor took is in no counter, and must not pass for sleep.
                let seen_awake = call.looks > 1 && !call.napped;
                let slept = if seen_awake {
                    Duration::ZERO
                } else {
                    claim.saturating_sub(computed + waited)
                };
                computed.saturating_sub(self.claimed) + slept.max(call.slept)
            });
            self.rebase(now, usage);
            let used = used.max(call.used);
            // The counters may then hold some or all of the next call too.
            let own = if runs_on {
                used.min(claim.max(call.used))
            } else {
                used
            };
            self.carried = used - own;
            own
        };
        self.total += carried + own;
        carried + own
    }

    fn since_base(&self, usage: &Usage) -> (Duration, Duration) {
        (
            usage.computed.saturating_sub(self.base.computed),
            usage.waited.saturating_sub(self.base.waited),
        )
    }

    fn rebase(&mut self, now: Instant, usage: Option<Usage>) {
        self.base = usage.unwrap_or(self.base);
        self.read_at = now;
        self.claimed = Duration::ZERO;
    }
}

impl Call {
    /// How long the call has run by `now`, suspensions left out.
    fn advance(&mut self, now: Instant, usage: Option<Usage>) -> Duration {
        let silence = now - std::mem::replace(&mut self.looked, now);
        if silence > SUSPENSION || usage.is_some_and(|usage| usage.state == State::Stopped) {
            self.suspended += silence;
        }
        now - self.began - self.suspended
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use State::{Asleep, Awake, Stopped};

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn usage(computed: u64, waited: u64, naps: u64, state: State) -> Option<Usage> {
        Some(Usage {
            computed: ms(computed),
            waited: ms(waited),
            naps,
            state,
        })
    }

    /// The charge in ms for a first call, given each look's time and reading, and then the answer's.
    fn charge(
        looks: impl IntoIterator<Item = (u64, Option<Usage>)>,
        at: u64,
        claim: u64,
        last: Option<Usage>,
    ) -> u128 {
        let start = Instant::now();
        let mut clock = Clock::new(start);
        let mut call = clock.begin(start, || None);
        for (time, usage) in looks {
            clock.look(&mut call, start + ms(time), usage);
        }
        clock
            .end(call, start + ms(at), ms(claim), None, false, || last)
            .as_millis()
    }

    #[test]
    fn waiting_for_a_core_is_free() {
        let looks = (1..100).map(|n| (10 * n, usage(2 * n, 8 * n - 7, 0, Awake)));
        assert_eq!(charge(looks, 1000, 1000, usage(200, 800, 1, Asleep)), 200);
    }

    #[test]
    fn time_in_no_counter_is_free_for_a_child_that_never_slept() {
        let looks = (1..100).map(|n| (10 * n, usage(5 * n, 0, 0, Awake)));
        assert_eq!(charge(looks, 1000, 1000, usage(500, 0, 1, Asleep)), 500);
    }

    #[test]
    fn sleep_is_charged_whatever_the_child_claims() {
        let looks = || (1..100).map(|n| (10 * n, usage(0, 0, 1, Asleep)));
        assert_eq!(charge(looks(), 1000, 1000, usage(0, 0, 2, Asleep)), 1000);
        assert_eq!(charge(looks(), 1000, 0, usage(0, 0, 2, Asleep)), 990);
    }

    #[test]
    fn sleep_is_charged_to_a_child_that_is_awake_at_every_look() {
        let looks = (1..100).map(|n| (10 * n, usage(n, 0, n, Awake)));
        assert_eq!(charge(looks, 1000, 0, usage(100, 0, 101, Asleep)), 981);
    }

    #[test]
    fn a_suspension_is_free_with_or_without_counters() {
        let looks = [
            (10, usage(0, 0, 1, Asleep)),
            (60_000, usage(0, 0, 2, Asleep)),
            (60_010, usage(0, 0, 2, Stopped)),
        ];
        assert_eq!(charge(looks, 60_020, 60_020, usage(0, 0, 3, Asleep)), 20);
        assert_eq!(
            charge([(10, None), (60_000, None)], 60_010, 60_010, None),
            20
        );
    }

    #[test]
    fn the_hosts_lateness_in_reading_an_answer_is_free() {
        assert_eq!(charge([], 100, 1, usage(1, 0, 1, Asleep)), 1);
    }

    #[test]
    fn computing_out_of_turn_is_charged_to_the_next_call() {
        let start = Instant::now();
        let mut clock = Clock::new(start);
        let later = start + ms(2000);
        let call = clock.begin(later, || usage(1005, 0, 0, Awake));
        assert_eq!(
            clock.end(call, later, ms(0), None, false, || None),
            ms(1000)
        );
        assert_eq!(clock.total(), ms(1005));
    }

    #[test]
    fn inflated_claims_buy_no_time_for_later() {
        let start = Instant::now();
        let mut clock = Clock::new(start);
        for _ in 0..500 {
            let call = clock.begin(start + ms(4), || None);
            clock.end(call, start + ms(4), ms(4), None, false, || None);
        }
        let mut call = clock.begin(start + ms(4), || None);
        assert_eq!(
            clock.look(&mut call, start + ms(104), usage(104, 0, 0, Awake)),
            ms(100)
        );
    }

    #[test]
    fn each_fighter_pays_for_its_own_time_when_both_answers_are_read_at_once() {
        let start = Instant::now();
        let mut clock = Clock::new(start);
        let (first, late) = (clock.begin(start, || None), start + ms(140));
        assert_eq!(
            clock.end(first, late, ms(0), None, true, || usage(130, 0, 1, Asleep)),
            ms(0)
        );
        let second = clock.begin(late, || None);
        assert_eq!(
            clock.end(second, late, ms(130), None, false, || None),
            ms(130)
        );
    }
}
