//! Runs numbered tasks on worker threads, each with a [`Seating`] of its own.

use super::clock::{SUSPENSION, TICK};
use super::watchdog::{Lapse, Watch};
use super::{Isolation, RunOptions, Seating};
use crate::base::error::{Error, Result};
use crate::system;
use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// Workers wait once this many results are uncollected, which bounds the host's memory.
const BACKLOG: usize = 4096;

/// A plugin's 8 MiB, and room for the referee.
const STACK_BYTES: usize = 9 << 20;

/// In a Slurm job, those of its allocation: not every cluster hides the node's others.
pub fn all_cores() -> usize {
    let allocated = ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok()?.parse::<NonZero<usize>>().ok());
    let known = allocated.chain(thread::available_parallelism());
    known.min().map_or(1, usize::from)
}

/// Does `work` for each of `0..tasks` on `jobs` threads. A few times a second, and at the end, the
/// calling thread gives `collect` whatever has been finished, in no fixed order and perhaps nothing.
///
/// The first error ends the run, after what was finished has been collected. Under
/// `--isolation thread` a task may be started more than once, so `work` must have no other effects.
pub fn run<R: Send + 'static>(
    options: &RunOptions,
    jobs: usize,
    tasks: usize,
    work: impl Fn(&Seating, usize) -> Result<R> + Send + Sync + 'static,
    mut collect: impl FnMut(Vec<(usize, R)>) -> Result<()>,
) -> Result<()> {
    let jobs = jobs.clamp(1, tasks.max(1));
    let state = State {
        next: 0,
        finished: Vec::new(),
        working: jobs,
        failure: None,
    };
    let pool = Arc::new(Pool {
        options: options.clone(),
        tasks,
        work: Box::new(work),
        state: Mutex::new(state),
        changed: Condvar::new(),
    });
    let mut workers = (0..jobs)
        .map(|_| Worker::start(&pool, None))
        .collect::<Result<Vec<_>>>()?;
    let interval = if options.limits.isolation == Isolation::Thread {
        TICK
    } else {
        Duration::from_millis(100)
    };
    let _interruptible = options.is_interruptible.then(system::Interruptible::begin);
    let mut looked = Instant::now();
    loop {
        let waited = pool
            .changed
            .wait_timeout_while(pool.lock(), interval, |state| {
                state.working > 0 && state.failure.is_none() && state.finished.len() < BACKLOG / 2
            });
        let mut state = waited.unwrap_or_else(PoisonError::into_inner).0;
        let finished = std::mem::take(&mut state.finished);
        let working = state.working;
        let failure = state.failure.clone();
        drop(state);
        pool.changed.notify_all();
        if let Err(error) = collect(finished).and(failure.map_or(Ok(()), Err)) {
            pool.lock().failure.get_or_insert(error.clone());
            return Err(error);
        }
        if working == 0 {
            return Ok(());
        }
        if options.is_interruptible && system::was_interrupted() {
            pool.lock().next = tasks;
            return Ok(());
        }
        let interval = std::mem::replace(&mut looked, Instant::now()).elapsed();
        for worker in &mut workers {
            let spent = worker.spent_in(interval);
            if let Some(again) = worker.watch.look(spent, options.limits.move_time) {
                system::deprioritise(worker.thread.load(Ordering::Relaxed));
                *worker = Worker::start(&pool, Some(again))?;
            }
        }
    }
}

/// [`run`], with the results one by one. `progress` is told how many more are done.
pub fn run_each<R: Send + 'static>(
    options: &RunOptions,
    jobs: usize,
    tasks: usize,
    mut progress: impl FnMut(usize),
    work: impl Fn(&Seating, usize) -> Result<R> + Send + Sync + 'static,
    mut take: impl FnMut(usize, R),
) -> Result<()> {
    run(options, jobs, tasks, work, |finished| {
        progress(finished.len());
        for (index, result) in finished {
            take(index, result);
        }
        Ok(())
    })
}

/// [`run`], with all the results at the end, in the order of their tasks.
pub fn run_all<R: Send + 'static>(
    options: &RunOptions,
    jobs: usize,
    tasks: usize,
    work: impl Fn(&Seating, usize) -> Result<R> + Send + Sync + 'static,
) -> Result<Vec<R>> {
    let mut results = BTreeMap::new();
    run_each(options, jobs, tasks, drop, work, |index, result| {
        results.insert(index, result);
    })?;
    Ok(results.into_values().collect())
}

/// [`run`] for a single task.
pub fn run_one<R: Send + 'static>(
    options: &RunOptions,
    work: impl Fn(&Seating) -> Result<R> + Send + Sync + 'static,
) -> Result<R> {
    Ok(run_all(options, 1, 1, move |seating, _| work(seating))?.remove(0))
}

type Work<R> = dyn Fn(&Seating, usize) -> Result<R> + Send + Sync;

struct Pool<R> {
    options: RunOptions,
    tasks: usize,
    work: Box<Work<R>>,
    state: Mutex<State<R>>,
    changed: Condvar,
}

struct State<R> {
    next: usize,
    finished: Vec<(usize, R)>,
    /// An abandoned worker's place passes to its successor.
    working: usize,
    failure: Option<Error>,
}

impl<R> Pool<R> {
    fn lock(&self) -> MutexGuard<'_, State<R>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Hands in a result, if there is one, and takes the next task.
    fn next_task(&self, result: Option<(usize, R)>) -> Option<(usize, Vec<Lapse>)> {
        let mut state = self.lock();
        state.finished.extend(result);
        if state.finished.len() == BACKLOG / 2 {
            self.changed.notify_all();
        }
        let waited = self.changed.wait_while(state, |state| {
            state.finished.len() >= BACKLOG && state.failure.is_none()
        });
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        (state.next < self.tasks && state.failure.is_none()).then(|| {
            state.next += 1;
            (state.next - 1, Vec::new())
        })
    }

    fn serve(&self, watch: &Arc<Watch>, first: Option<(usize, Vec<Lapse>)>) -> Result<()> {
        let seating = Seating::new(self.options.clone(), watch.clone());
        let mut task = first.or_else(|| self.next_task(None));
        while let Some((index, lapses)) = task {
            watch.begin_task(index, lapses);
            let result = (self.work)(&seating, index)?;
            if watch.is_abandoned() {
                break;
            }
            task = self.next_task(Some((index, result)));
        }
        Ok(())
    }
}

struct Worker {
    watch: Arc<Watch>,
    thread: Arc<AtomicU32>,
    /// All that it had computed at the last look.
    computed: Duration,
}

impl Worker {
    /// How much of the time since the last look it computed or slept, as far as the system tells.
    fn spent_in(&mut self, interval: Duration) -> Duration {
        let usage = system::thread_usage(self.thread.load(Ordering::Relaxed));
        let before = self.computed;
        self.computed = usage.map_or(before, |usage| usage.computed);
        match usage {
            Some(usage) if usage.state != system::State::Asleep => {
                usage.computed.saturating_sub(before)
            }
            _ if interval > SUSPENSION => Duration::ZERO,
            _ => interval,
        }
    }

    fn start<R: Send + 'static>(
        pool: &Arc<Pool<R>>,
        first: Option<(usize, Vec<Lapse>)>,
    ) -> Result<Self> {
        let worker = Self {
            watch: Arc::default(),
            thread: Arc::default(),
            computed: Duration::ZERO,
        };
        let (pool, watch, thread) = (pool.clone(), worker.watch.clone(), worker.thread.clone());
        let body = move || {
            thread.store(system::this_thread(), Ordering::Relaxed);
            let served = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                pool.serve(&watch, first)
            }));
            if !watch.is_abandoned() {
                let outcome = served.unwrap_or_else(|_| {
                    Err(Error::Failed(
                        "the host has a bug; please report the message above.".into(),
                    ))
                });
                let mut state = pool.lock();
                state.working -= 1;
                state.failure = state.failure.take().or(outcome.err());
                pool.changed.notify_all();
            }
        };
        thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(body)
            .map_err(|cause| {
                Error::Failed(format!(
                    "cannot start a worker thread: {cause}. Lower --jobs."
                ))
            })?;
        Ok(worker)
    }
}
