//! A progress bar on a terminal, and an occasional line anywhere else.

use crate::text;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A job shorter than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);
const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// The bar that is showing.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Hides the bar while something else is written.
pub fn make_way(write: impl FnOnce()) {
    match BAR.lock().ok().and_then(|bar| bar.clone()) {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

pub struct Progress {
    noun: &'static str,
    total: usize,
    done: usize,
    began: Instant,
    logged: Instant,
}

impl Progress {
    /// The estimate assumes that the jobs come in no order of size.
    pub fn new(total: usize, noun: &'static str) -> Self {
        Self {
            noun,
            total,
            done: 0,
            began: Instant::now(),
            logged: Instant::now(),
        }
    }

    /// Returns a line for the log, if one is due.
    pub fn advance(&mut self, by: usize) -> Option<String> {
        self.done += by;
        if self.began.elapsed() < PATIENCE || self.total < 2 {
            return None;
        }
        let left = self.time_left().map_or(String::new(), |left| {
            format!(", about {} left", text::duration(left))
        });
        let message = format!(
            "{} of {}{left}",
            self.done,
            text::count(self.total, self.noun)
        );
        if std::io::stderr().is_terminal() {
            let mut shown = BAR.lock().ok()?;
            let bar = shown.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{bar:30} {msg}")
                    .unwrap_or_else(|_| ProgressStyle::default_bar());
                ProgressBar::new(self.total as u64).with_style(style)
            });
            bar.set_position(self.done as u64);
            bar.set_message(message);
        } else if self.logged.elapsed() > LOG_INTERVAL {
            self.logged = Instant::now();
            return Some(message);
        }
        None
    }

    /// In whole seconds; `None` until enough is done to judge by.
    fn time_left(&self) -> Option<Duration> {
        let share = self.done as f64 / self.total as f64;
        let seconds = self.began.elapsed().as_secs_f64() * (1.0 - share) / share;
        (self.done >= 10).then(|| Duration::from_secs(seconds as u64 + 1))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = BAR.lock().ok().and_then(|mut bar| bar.take()) {
            bar.finish_and_clear();
        }
    }
}
