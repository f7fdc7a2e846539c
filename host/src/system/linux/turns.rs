//! How a worker thread and its children pass their core to each other.
//!
//! Yielding costs half as much as sleeping and being woken, if the scheduler then picks the right
//! task. A yield moves a task back by its own time slice. So when each child's slice is twice the
//! host's, the order is host, Offense, host, Defense: just that of a match-up. With equal slices the host
//! and each child that is awake take a turn each, which suits a heat. Before Linux 6.12 slices
//! cannot be chosen, and some turns are idle. Either way only speed depends on it.
//!
//! On a busy core a yield hands a whole slice to some other program instead. So the time lost in long
//! yields has a budget, and while that is spent everyone sleeps.

use std::cell::Cell;
use std::time::{Duration, Instant};

const HALF_SLICE: Duration = Duration::from_millis(1);
pub const CHILD_SLICE: Duration = Duration::from_millis(2);
/// A task with a shorter slice takes the core as soon as it is woken. So the child answers inside the
/// host's call to wake it, and the host seldom has to sleep or to be woken.
const SLEEPING_SLICE: Duration = Duration::from_millis(4);

/// Asks for a time slice for this thread and what it forks. Its share of the core stays the same.
pub fn set_slice(slice: Duration) {
    let size = size_of::<libc::sched_attr>();
    // SAFETY: all zeroes is a valid `sched_attr`, whose size is the one passed.
    unsafe {
        let mut attributes: libc::sched_attr = std::mem::zeroed();
        if libc::syscall(libc::SYS_sched_getattr, 0, &raw mut attributes, size, 0) == 0 {
            attributes.sched_runtime = slice.as_nanos() as u64;
            libc::syscall(libc::SYS_sched_setattr, 0, &raw const attributes, 0);
        }
    }
}

/// Calls `give_way` a few times at most.
#[inline]
pub fn yield_until(done: impl Fn() -> bool, give_way: impl Fn()) {
    for _ in (0..4).take_while(|_| !done()) {
        give_way();
    }
}

/// One thread's allowance of time lost in long yields.
#[derive(Default)]
pub struct YieldBudget {
    /// When the time lost so far will have been paid for.
    paid_at: Cell<Option<Instant>>,
    /// The slice that this thread has asked for.
    slice: Cell<Duration>,
}

impl YieldBudget {
    const LONG: Duration = Duration::from_micros(700);
    /// One part in this many may be lost.
    const SHARE: u32 = 50;
    const CREDIT: Duration = Duration::from_millis(400);
    /// A suspended run is not to be paid for.
    const LONGEST: Duration = Duration::from_millis(20);

    /// Whether to yield for the next reply. It gives this thread the slice that suits the answer.
    pub fn allows(&self, children: usize) -> bool {
        let owed = self.paid_at.take().map(|paid_at| (paid_at, Instant::now()));
        let owed = owed.filter(|(paid_at, now)| paid_at > now);
        self.paid_at.set(owed.map(|(paid_at, _)| paid_at));
        let allowed = owed.is_none_or(|(paid_at, now)| paid_at <= now + Self::CREDIT);
        let slice = match (allowed, children) {
            (false, _) => SLEEPING_SLICE,
            (true, 2) => HALF_SLICE,
            (true, _) => CHILD_SLICE,
        };
        if self.slice.replace(slice) != slice {
            set_slice(slice);
        }
        allowed
    }

    /// Accounts for a wait by yielding that has just ended.
    pub fn spend(&self, since: Instant) {
        let took = since.elapsed();
        if took > Self::LONG {
            let from = self
                .paid_at
                .get()
                .map_or(since, |paid_at| paid_at.max(since));
            self.paid_at
                .set(Some(from + took.min(Self::LONGEST) * Self::SHARE));
        }
    }
}
