//! A progress bar on a terminal, and an occasional line anywhere else.

use crate::text;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A job shorter than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);
/// A log gets its first line after this long, and another each time the job is three times as old.
const FIRST_LINE: Duration = Duration::from_secs(10);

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
    /// `None` if it is not known.
    pub total: Option<usize>,
    score: String,
    done: usize,
    began: Instant,
    /// How long it took to do what is done.
    took: Duration,
    next_line: Duration,
}

impl Progress {
    /// The estimate assumes that the jobs come in no order of size.
    pub fn new(total: Option<usize>, noun: &'static str) -> Self {
        Self {
            noun,
            total,
            score: String::new(),
            done: 0,
            began: Instant::now(),
            took: Duration::ZERO,
            next_line: FIRST_LINE,
        }
    }

    /// Returns a line for the log, if one is due.
    pub fn advance(&mut self, by: usize, score: &str) -> Option<String> {
        self.score = text::one_line(score);
        self.advance_at(by, self.began.elapsed(), std::io::stderr().is_terminal())
    }

    fn advance_at(&mut self, by: usize, age: Duration, is_terminal: bool) -> Option<String> {
        // A log that has had no estimate gets the first that can be made.
        if self.done == 0 && by > 0 && self.next_line > FIRST_LINE {
            self.next_line = age;
        }
        self.done += by;
        self.took = if by > 0 { age } else { self.took };
        if age < PATIENCE || self.total.is_some_and(|total| total < 2) {
            return None;
        }
        let message = self.message(age);
        if is_terminal {
            let mut shown = BAR.lock().ok()?;
            let bar = shown.get_or_insert_with(|| {
                let template = self.total.map_or("{wide_msg}", |_| "{bar:20} {wide_msg}");
                let style = ProgressStyle::with_template(template)
                    .unwrap_or_else(|_| ProgressStyle::default_bar());
                ProgressBar::new(0).with_style(style)
            });
            bar.set_length(self.total.unwrap_or(0) as u64);
            bar.set_position(self.done as u64);
            bar.set_message(message);
        } else if age >= self.next_line && Some(self.done) != self.total {
            self.next_line = 3 * age;
            return Some(message);
        }
        None
    }

    fn message(&self, age: Duration) -> String {
        let mut message = match self.total {
            Some(total) => format!("{} of {}", self.done, text::count(total, self.noun)),
            None => text::count(self.done, self.noun),
        };
        if let Some(left) = self.time_left(age) {
            message += &format!(", about {} left", text::duration(left));
        }
        if !self.score.is_empty() {
            message += &format!(": {}", self.score);
        }
        message
    }

    /// In whole seconds; `None` until something is done to judge by.
    fn time_left(&self, age: Duration) -> Option<Duration> {
        let each = self.took.checked_div(self.done as u32)?;
        // If the next is overdue, they take longer than those so far did.
        let each = each.max(age / (self.done as u32 + 1));
        let left = (each * self.total? as u32).saturating_sub(age);
        Some(Duration::from_secs(left.as_secs() + 1))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = BAR.lock().ok().and_then(|mut bar| bar.take()) {
            bar.finish_and_clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The log of a job of which one part is done every so many seconds.
    fn log(total: usize, each: u64) -> Vec<String> {
        let mut progress = Progress::new(Some(total), "game");
        let line = |second| {
            let done = usize::from(second % each == 0);
            progress.advance_at(done, Duration::from_secs(second), false)
        };
        (1..=total as u64 * each).filter_map(line).collect()
    }

    #[test]
    fn a_log_gets_a_few_lines_with_an_estimate_however_long_or_few_the_games() {
        let hours = log(20_000, 1);
        assert_eq!(hours.len(), 7);
        assert_eq!(hours[0], "10 of 20000 games, about 5 h 33 min left");
        assert_eq!(
            log(5, 50),
            [
                "0 of 5 games",
                "0 of 5 games",
                "1 of 5 games, about 3 min 21 s left",
                "3 of 5 games, about 101 s left"
            ]
        );
    }
}
