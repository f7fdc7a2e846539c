//! Deadlines for `--isolation thread`, where a call cannot be interrupted.
//!
//! A worker marks its way in and out of every call, and another thread looks in on it. A worker
//! that is out of time is abandoned where it is. Its task starts again on a new thread, with a
//! [`Lapse`] that makes the same call fail at once instead of being made.

use super::clock::SUSPENSION;
use crate::games::Conduct;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const ABANDONED: u64 = u64::MAX - 1;

/// A call that ran out of time in an earlier attempt at the same task.
#[derive(Clone, Copy, Debug)]
pub struct Lapse {
    /// Its number among the task's calls, from 0.
    pub call: u64,
    /// The game's total that it passed, unless it was the limit of one call.
    pub total: Option<Duration>,
}

/// What one worker thread shares with the thread that watches it.
#[derive(Default)]
pub struct Watch {
    /// Twice the calls finished, plus one during a call.
    marks: AtomicU64,
    seat: AtomicUsize,
    task: Mutex<Task>,
}

#[derive(Default)]
struct Task {
    index: usize,
    first_mark: u64,
    lapses: Vec<Lapse>,
    seats: Vec<Account>,
    /// The mark that the watcher last saw, and for how long it has seen it.
    streak: (u64, Duration),
}

#[derive(Default)]
struct Account {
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
    first_mark: u64,
    lapses: Vec<Lapse>,
}

impl Watch {
    pub fn begin_task(&self, index: usize, lapses: Vec<Lapse>) {
        let mut task = self.task();
        (task.index, task.first_mark, task.lapses) = (index, self.marks.load(Relaxed), lapses);
        task.seats.clear();
    }

    pub fn guard(&self, game_time: Option<Duration>) -> Guard<'_> {
        let mut task = self.task();
        task.seats.push(Account {
            game_time,
            ..Account::default()
        });
        Guard {
            watch: self,
            seat: task.seats.len() - 1,
            first_mark: task.first_mark,
            lapses: task.lapses.clone(),
        }
    }

    pub fn is_abandoned(&self) -> bool {
        self.marks.load(Acquire) == ABANDONED
    }

    /// Charges the time since the last look to the call in progress, if there is one. If that is
    /// now out of time, abandons the worker and returns the task to start again, with its lapses.
    pub fn look(
        &self,
        interval: Duration,
        move_time: Option<Duration>,
    ) -> Option<(usize, Vec<Lapse>)> {
        let mut task = self.task();
        let mark = self.marks.load(Acquire);
        if mark.is_multiple_of(2) || interval > SUSPENSION {
            return None;
        }
        let streak = if task.streak.0 == mark {
            task.streak.1 + interval
        } else {
            Duration::ZERO
        };
        task.streak = (mark, streak);
        let account = task.seats.get_mut(self.seat.load(Relaxed))?;
        account.spent += interval;
        account.slowest = account.slowest.max(streak);
        let total = match (move_time, account.game_time) {
            (Some(limit), _) if streak > limit => None,
            (_, Some(limit)) if account.spent > limit => Some(limit),
            _ => return None,
        };
        self.marks
            .compare_exchange(mark, ABANDONED, AcqRel, Relaxed)
            .ok()?;
        let lapse = Lapse {
            call: (mark - task.first_mark) / 2,
            total,
        };
        task.lapses.push(lapse);
        Some((task.index, task.lapses.clone()))
    }

    fn task(&self) -> MutexGuard<'_, Task> {
        self.task.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Guard<'_> {
    #[inline]
    pub fn call<T>(&self, call: impl FnOnce() -> T) -> Result<T, Barred> {
        let marks = &self.watch.marks;
        let mark = marks.load(Relaxed);
        if mark == ABANDONED {
            return Err(Barred::Abandoned);
        }
        if let Some(lapse) = self
            .lapses
            .iter()
            .find(|lapse| lapse.call == (mark - self.first_mark) / 2)
        {
            marks.store(mark + 2, Release);
            return Err(Barred::Lapsed(*lapse));
        }
        self.watch.seat.store(self.seat, Relaxed);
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
