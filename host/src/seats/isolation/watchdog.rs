//! Deadlines for calls inside the host, which cannot be interrupted: a course's own game's, and a
//! plugin's under `--isolation thread`.
//!
//! A worker marks its way in and out of every call, and another thread looks in on it. A worker
//! that is out of time is abandoned where it is. Its task starts again on a new thread, with a
//! [`Lapse`] that makes the same call fail at once instead of being made.

use crate::seats::Conduct;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const ABANDONED: u64 = u64::MAX - 1;

/// A call that ran out of time in an earlier attempt at the same task.
#[derive(Clone, Copy, Debug)]
pub struct Lapse {
    seat: usize,
    /// Its number among that seat's calls, from 0.
    call: u64,
    /// The game's total that it passed, unless it was the limit of one call.
    pub total: Option<Duration>,
}

/// What one worker thread shares with the thread that watches it.
#[derive(Default)]
pub struct Watch {
    /// Twice the calls finished, plus one during a call.
    marks: AtomicU64,
    /// Whose call is in progress, and which of theirs it is.
    seat: AtomicUsize,
    call: AtomicU64,
    task: Mutex<Task>,
}

#[derive(Default)]
struct Task {
    index: usize,
    lapses: Vec<Lapse>,
    seats: Vec<Account>,
    /// The mark that the watcher last saw, and for how long it has seen it.
    streak: (u64, Duration),
}

#[derive(Default)]
struct Account {
    /// In place of the limit on a plugin's call.
    call_time: Option<Duration>,
    game_time: Option<Duration>,
    spent: Duration,
    slowest: Duration,
}

/// Why a call was not made, or does not count.
pub enum Barred {
    Lapsed(Lapse),
    Abandoned,
}

/// A seat's way to make watched calls.
pub struct Guard<'a> {
    watch: &'a Watch,
    seat: usize,
    calls: u64,
    lapses: Vec<Lapse>,
}

impl Watch {
    pub fn begin_task(&self, index: usize, lapses: Vec<Lapse>) {
        let mut task = self.task();
        (task.index, task.lapses) = (index, lapses);
        task.seats.clear();
    }

    pub fn guard(&self, game_time: Option<Duration>) -> Guard<'_> {
        self.open(Account {
            game_time,
            ..Account::default()
        })
    }

    /// For calls that are no plugin's, and have a limit of their own.
    pub fn guard_within(&self, call_time: Option<Duration>) -> Guard<'_> {
        self.open(Account {
            call_time,
            ..Account::default()
        })
    }

    fn open(&self, account: Account) -> Guard<'_> {
        let mut task = self.task();
        task.seats.push(account);
        let seat = task.seats.len() - 1;
        let lapses = task
            .lapses
            .iter()
            .copied()
            .filter(|lapse| lapse.seat == seat)
            .collect();
        Guard {
            watch: self,
            seat,
            calls: 0,
            lapses,
        }
    }

    pub fn is_abandoned(&self) -> bool {
        self.marks.load(Acquire) == ABANDONED
    }

    /// Charges what was spent since the last look to the call in progress, if there is one. If that is
    /// now out of time, abandons the worker and returns the task to start again, with its lapses.
    pub fn look(
        &self,
        spent: Duration,
        move_time: Option<Duration>,
    ) -> Option<(usize, Vec<Lapse>)> {
        let mut task = self.task();
        let mark = self.marks.load(Acquire);
        if mark.is_multiple_of(2) {
            return None;
        }
        let streak = if task.streak.0 == mark {
            task.streak.1 + spent
        } else {
            Duration::ZERO
        };
        task.streak = (mark, streak);
        let (seat, call) = (self.seat.load(Relaxed), self.call.load(Relaxed));
        // A seat that is on its way to a known lapse will forfeit there, without yet another attempt.
        let doomed = task
            .lapses
            .iter()
            .any(|lapse| lapse.seat == seat && lapse.call > call);
        let account = task.seats.get_mut(seat)?;
        account.spent += spent;
        account.slowest = account.slowest.max(streak);
        let total = match (account.call_time.or(move_time), account.game_time) {
            (Some(limit), _) if streak > limit => None,
            (_, Some(limit)) if account.spent > limit && !doomed => Some(limit),
            _ => return None,
        };
        self.marks
            .compare_exchange(mark, ABANDONED, AcqRel, Relaxed)
            .ok()?;
        let lapse = Lapse { seat, call, total };
        task.lapses.push(lapse);
        Some((task.index, task.lapses.clone()))
    }

    fn task(&self) -> MutexGuard<'_, Task> {
        self.task.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Guard<'_> {
    #[inline]
    pub fn call<T>(&mut self, call: impl FnOnce() -> T) -> Result<T, Barred> {
        let marks = &self.watch.marks;
        let mark = marks.load(Relaxed);
        if mark == ABANDONED {
            return Err(Barred::Abandoned);
        }
        let number = self.calls;
        self.calls += 1;
        if let Some(lapse) = self.lapses.iter().find(|lapse| lapse.call == number) {
            return Err(Barred::Lapsed(*lapse));
        }
        self.watch.seat.store(self.seat, Relaxed);
        self.watch.call.store(number, Relaxed);
        marks.store(mark + 1, Release);
        let value = call();
        marks
            .compare_exchange(mark + 1, mark + 2, AcqRel, Relaxed)
            .map(|_| value)
            .map_err(|_| Barred::Abandoned)
    }

    /// The times that the watcher saw, which are only as fine as its looks.
    pub fn conduct(&self) -> Conduct {
        let task = self.watch.task();
        let account = &task.seats[self.seat];
        Conduct {
            thinking_us: account.spent.as_micros() as u64,
            slowest_us: account.slowest.as_micros() as u64,
            ..Conduct::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lapse_falls_only_on_the_seat_that_earned_it() {
        let (watch, tick) = (Watch::default(), Duration::from_millis(10));
        let [_honest, mut slow] = [None, Some(tick / 2)].map(|total| watch.guard(total));
        let mut verdict = None;
        assert!(slow.call(|| ()).is_ok());
        assert!(matches!(
            slow.call(|| verdict = watch.look(tick, None)),
            Err(Barred::Abandoned)
        ));

        // In the next attempt the calls come in another order.
        let watch = Watch::default();
        watch.begin_task(0, verdict.unwrap().1);
        let [mut honest, mut slow] = [None, Some(tick / 2)].map(|total| watch.guard(total));
        assert!((0..3).all(|_| honest.call(|| ()).is_ok()));
        assert!(matches!(slow.call(|| watch.look(tick, None)), Ok(None)));
        assert!(matches!(slow.call(|| ()), Err(Barred::Lapsed(_))));
    }
}
