//! Times a program, with all its children.

use serde_json::Value;
use std::fs::File;
use std::io::{BufReader, Seek};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// Comparisons alternate their sides this many times, and report the median.
const REPEATS: usize = 5;
const TURN: Duration = Duration::from_millis(100);
/// A host that was stopped takes its core for busy, and plays more slowly, until this long after.
const REST: Duration = Duration::from_millis(650);

pub fn medians<const N: usize>(mut trial: impl FnMut() -> [f64; N]) -> [f64; N] {
    let trials = [(); REPEATS].map(|()| trial());
    std::array::from_fn(|figure| {
        let mut values = trials.map(|trial| trial[figure]);
        values.sort_by(f64::total_cmp);
        values[REPEATS / 2]
    })
}

/// Times are in seconds.
pub struct Run {
    pub wall: f64,
    pub cpu: f64,
    pub peak_bytes: f64,
    pub json: Value,
}

impl Run {
    pub fn number(&self, field: &str) -> f64 {
        self.json[field].as_f64().expect("a number")
    }

    pub fn cpu_per_game(&self) -> f64 {
        self.cpu / self.number("games_played")
    }

    pub fn moves_per_second(&self) -> f64 {
        self.number("moves") / self.wall
    }
}

pub fn measure(command: &mut Command) -> Run {
    Started::new(command).wait(0).expect("it has ended")
}

/// Runs each for a moment at a time, so that a drift in the machine's speed falls on all alike. From one whole run to the
/// next, that is more than two hosts differ by. Only the CPU times mean anything.
pub fn in_turns<const N: usize>(commands: [Command; N]) -> [Run; N] {
    let mut all = commands.map(|mut command| {
        let started = Started::new(&mut command);
        started.signal(libc::SIGSTOP);
        (started, None)
    });
    while all.iter().any(|(_, run)| run.is_none()) {
        for (started, run) in all.iter_mut().filter(|(_, run)| run.is_none()) {
            started.signal(libc::SIGCONT);
            sleep(TURN);
            started.signal(libc::SIGSTOP);
            *run = started.wait(libc::WNOHANG);
            sleep(REST / N as u32);
        }
    }
    all.map(|(_, run)| run.expect("it has ended"))
}

struct Started {
    process: i32,
    command: String,
    printed: File,
    began: Instant,
}

impl Started {
    #[expect(
        clippy::zombie_processes,
        reason = "wait4 waits for it, and also gives its usage"
    )]
    fn new(command: &mut Command) -> Self {
        let (printed, began) = (
            tempfile::tempfile().expect("a scratch file"),
            Instant::now(),
        );
        command.stdout(printed.try_clone().expect("a scratch file"));
        let child = command
            .stderr(Stdio::null())
            .spawn()
            .expect("the program starts");
        Self {
            process: child.id() as i32,
            command: format!("{command:?}"),
            printed,
            began,
        }
    }

    fn signal(&self, signal: i32) {
        // SAFETY: the call reads no memory.
        assert_eq!(unsafe { libc::kill(self.process, signal) }, 0);
    }

    /// `None` if it has not ended, and `options` say not to wait.
    fn wait(&mut self, options: i32) -> Option<Run> {
        let mut status = 0;
        // SAFETY: all zeroes is a valid `rusage`, and both places outlive the call.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            (libc::wait4(self.process, &mut status, options, &mut usage) != 0).then_some(usage)?
        };
        let wall = self.began.elapsed().as_secs_f64();
        assert_eq!(status, 0, "{} failed", self.command);
        let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
        self.printed.rewind().expect("a scratch file");
        Some(Run {
            wall,
            cpu: seconds(usage.ru_utime) + seconds(usage.ru_stime),
            peak_bytes: usage.ru_maxrss as f64 * 1024.0,
            json: serde_json::from_reader(BufReader::new(&self.printed)).unwrap_or_default(),
        })
    }
}
