//! What a call costs a plugin: the time it computed or slept, and nothing else.
//!
//! Computing is counted by the kernel, and is charged whether it was done in turn or not. Sleep is
//! what is left of the wall clock after computing, waiting for a core and any suspension. The child's
//! own time stamps say where a call began and ended. They can only add to the least sleep that the
//! host saw for itself, so a lie gains little. Asking the kernel costs more than a quick call, so
//! it is asked only every few milliseconds; in between, the child's own word is taken, and checked
//! at the next reading.

use crate::system::{State, Usage};
use std::time::{Duration, Instant};

/// How often a running call is looked at.
pub const TICK: Duration = Duration::from_millis(10);

/// A longer silence between two looks means that the run was suspended, unless the host spent it
/// waiting for a core.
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
    /// The child cannot have started on it before this.
    began: Instant,
    /// How long it had run when the host started to wait, by when the child certainly had the question.
    unwatched: Duration,
    looked: Instant,
    /// The host's own waiting, at the last look.
    host_waited: Duration,
    suspended: Duration,
    /// The child was paused at some point in it, which its own clock does not show.
    was_paused: bool,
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
        Call::new(now, self.base.host_waited)
    }

    /// The charge so far for a call that was still unanswered after `usage` was read.
    pub fn look(&self, call: &mut Call, now: Instant, usage: Option<Usage>) -> Duration {
        let elapsed = call.advance(now, usage).saturating_sub(call.unwatched);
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

    /// The charge for an answered call. `claim` is how long the child says it took.
    pub fn end(
        &mut self,
        mut call: Call,
        now: Instant,
        claim: Duration,
        limit: Option<Duration>,
        read: impl FnOnce() -> Option<Usage>,
    ) -> Duration {
        let trusted = limit.map_or(TRUST, |limit| TRUST.min(limit / 2));
        if call.looks == 0 && now - call.looked < trusted && claim < trusted {
            let claim = self.believe(claim, now);
            return self.charge(claim);
        }
        let usage = read();
        // The child's last state says nothing of the time before it answered.
        let awake = usage.map(|usage| Usage {
            state: State::Awake,
            ..usage
        });
        let claim = claim.min(call.advance(now, awake));
        let used = usage.map_or(claim, |usage| {
            let computed = self.since_base(&usage).0;
            let slept = self.sleep_within(claim, &call, &usage).max(call.slept);
            computed.saturating_sub(self.claimed) + slept
        });
        self.rebase(now, usage);
        self.charge(used.max(call.used))
    }

    /// The charge for a quick call from which the child has gone straight on to the next, and that call.
    /// The counters may hold some of it by now, so they are not read until it ends.
    pub fn run_on(&mut self, call: Call, now: Instant, claim: Duration) -> (Duration, Call) {
        let computed = self.believe(claim.max(call.used - call.slept), now);
        let next = Call {
            looked: call.looked,
            suspended: call.suspended,
            ..Call::new(call.began, call.host_waited)
        };
        (self.charge(computed + call.slept), next)
    }

    /// Claims are later set against computing, so they must not add up to more than has passed.
    fn believe(&mut self, claim: Duration, now: Instant) -> Duration {
        let claim = claim.min((now - self.read_at).saturating_sub(self.claimed));
        self.claimed += claim;
        claim
    }

    fn charge(&mut self, own: Duration) -> Duration {
        let charge = std::mem::take(&mut self.carried) + own;
        self.total += charge;
        charge
    }

    /// How much of the time that an answered call took was sleep.
    fn sleep_within(&self, took: Duration, call: &Call, usage: &Usage) -> Duration {
        let (idle, idle_before) = (usage.between_calls, self.base.between_calls);
        let naps = usage.naps.saturating_sub(self.base.naps);
        let napped = call.napped || naps > idle.naps.saturating_sub(idle_before.naps);
        // Time that a hypervisor took is in no counter, and must not pass for sleep. Nor must a pause.
        if !napped || call.was_paused {
            return Duration::ZERO;
        }
        let (computed, waited) = self.since_base(usage);
        let waited_within = waited.saturating_sub(idle.waited.saturating_sub(idle_before.waited));
        took.saturating_sub(computed + waited_within)
    }

    fn since_base(&self, usage: &Usage) -> (Duration, Duration) {
        (
            usage.computed.saturating_sub(self.base.computed),
            usage.waited.saturating_sub(self.base.waited),
        )
    }

    /// Nothing before this reading is charged.
    pub fn rebase(&mut self, now: Instant, usage: Option<Usage>) {
        self.base = usage.unwrap_or(self.base);
        self.read_at = now;
        self.claimed = Duration::ZERO;
    }
}

impl Call {
    fn new(began: Instant, host_waited: Duration) -> Self {
        let zero = Duration::ZERO;
        Self {
            began,
            unwatched: zero,
            looked: began,
            host_waited,
            suspended: zero,
            was_paused: false,
            looks: 0,
            previous: None,
            napped: false,
            slept: zero,
            used: zero,
        }
    }

    /// The child was paused after it had been sent the question.
    pub fn note_pause(&mut self) {
        self.was_paused = true;
    }

    /// The child has the question and may run, and the host starts to wait. It may have waited for a
    /// core since the call began, or have been busy with other children.
    pub fn watch(&mut self, now: Instant, read: impl FnOnce() -> Option<Usage>) {
        let is_late = now - self.looked > SUSPENSION;
        self.unwatched = self.advance(now, is_late.then(read).flatten());
    }

    /// How long the call has run by `now`, suspensions left out.
    fn advance(&mut self, now: Instant, usage: Option<Usage>) -> Duration {
        let silence = now - std::mem::replace(&mut self.looked, now);
        let host_waited = usage.map_or(self.host_waited, |usage| usage.host_waited);
        let crowded = host_waited.saturating_sub(self.host_waited);
        self.host_waited = host_waited;
        let is_stopped = usage.is_some_and(|usage| usage.state == State::Stopped);
        if silence.saturating_sub(crowded) > SUSPENSION || is_stopped {
            self.suspended += silence;
        }
        now - self.began - self.suspended
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::system::BetweenCalls;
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
            ..Usage::default()
        })
    }

    /// A child that has answered and is asleep until the next question, and that spent `idle` ms of
    /// its waiting outside the call.
    fn resting(computed: u64, waited: u64, naps: u64, idle: u64) -> Option<Usage> {
        let between_calls = BetweenCalls {
            waited: ms(idle),
            naps: 1,
        };
        usage(computed, waited, naps + 1, Asleep).map(|usage| Usage {
            between_calls,
            ..usage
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
            .end(call, start + ms(at), ms(claim), None, || last)
            .as_millis()
    }

    #[test]
    fn waiting_for_a_core_is_free() {
        let looks = (1..100).map(|n| (10 * n, usage(2 * n, 8 * n - 7, 0, Awake)));
        assert_eq!(charge(looks, 1000, 1000, resting(200, 800, 0, 0)), 200);
    }

    #[test]
    fn time_in_no_counter_is_free_for_a_child_that_never_slept() {
        let looks = (1..100).map(|n| (10 * n, usage(5 * n, 0, 0, Awake)));
        assert_eq!(charge(looks, 1000, 1000, resting(500, 0, 0, 0)), 500);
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
    fn a_wait_before_or_after_a_call_does_not_shorten_its_sleep() {
        // It waited for 30 ms, slept for 60, waited for 20, answered, and waited for 25.
        assert_eq!(charge([], 140, 80, resting(0, 75, 1, 55)), 60);
    }

    #[test]
    fn a_sleep_between_two_looks_is_charged() {
        let looks = [10, 20].map(|time| (time, usage(0, 0, 0, Awake)));
        assert_eq!(charge(looks, 100, 60, resting(0, 25, 1, 25)), 60);
    }

    #[test]
    fn a_host_that_waited_for_a_core_was_not_suspended() {
        let host_waited = ms(390);
        let last = resting(0, 0, 1, 0).map(|usage| Usage {
            host_waited,
            ..usage
        });
        assert_eq!(charge([], 400, 300, last), 300);
    }

    #[test]
    fn the_hosts_lateness_in_asking_is_free() {
        let start = Instant::now();
        let mut clock = Clock::new(start);
        let mut call = clock.begin(start, || None);
        call.watch(start + ms(31), || None);
        clock.look(&mut call, start + ms(90), usage(0, 0, 1, Asleep));
        let last = || resting(0, 0, 1, 0);
        assert_eq!(clock.end(call, start + ms(91), ms(60), None, last), ms(60));
    }

    #[test]
    fn a_pause_in_a_call_is_free() {
        let start = Instant::now();
        let mut clock = Clock::new(start);
        let mut call = clock.begin(start, || None);
        call.note_pause();
        call.watch(start + ms(100), || None);
        let last = || resting(1, 0, 1, 0);
        assert_eq!(clock.end(call, start + ms(130), ms(101), None, last), ms(1));
    }

    #[test]
    fn computing_out_of_turn_is_charged_to_the_next_call() {
        let start = Instant::now();
        let mut clock = Clock::new(start);
        let later = start + ms(2000);
        let call = clock.begin(later, || usage(1005, 0, 0, Awake));
        assert_eq!(clock.end(call, later, ms(0), None, || None), ms(1000));
        assert_eq!(clock.total(), ms(1005));
    }

    #[test]
    fn inflated_claims_buy_no_time_for_later() {
        let start = Instant::now();
        let mut clock = Clock::new(start);
        for _ in 0..500 {
            let call = clock.begin(start + ms(4), || None);
            clock.end(call, start + ms(4), ms(4), None, || None);
        }
        let mut call = clock.begin(start + ms(4), || None);
        assert_eq!(
            clock.look(&mut call, start + ms(104), usage(104, 0, 0, Awake)),
            ms(100)
        );
    }

    #[test]
    fn each_fighter_pays_for_its_own_time_when_both_answers_are_read_at_once() {
        for last in [resting(130, 0, 0, 0), resting(0, 0, 1, 0)] {
            let start = Instant::now();
            let mut clock = Clock::new(start);
            let (first, late) = (clock.begin(start, || None), start + ms(140));
            let (charge, mut second) = clock.run_on(first, late, ms(0));
            assert_eq!(charge, ms(0));
            second.watch(late, || None);
            assert_eq!(clock.end(second, late, ms(130), None, || last), ms(130));
        }
    }
}
