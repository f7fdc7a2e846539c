//! What the scheduler has counted for a child or a compiler.

use crate::system::{State, Usage};
use rustix::process::Pid;
use rustix::time::{ClockId, clock_gettime};
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::Duration;

pub fn can_measure_usage() -> bool {
    Gauge::open(rustix::process::getpid())
        .and_then(|gauge| gauge.read())
        .is_some()
}

/// How long this thread has computed, and how often it has slept. A confined child may ask too.
pub fn own_usage() -> Option<(Duration, u64)> {
    let computed = clock_gettime(ClockId::ThreadCPUTime).try_into().ok()?;
    // SAFETY: all zeroes is a valid `rusage`, which the call only fills.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        let is_known = libc::getrusage(libc::RUSAGE_THREAD, &raw mut usage) == 0;
        is_known.then_some((computed, usage.ru_nvcsw as u64))
    }
}

/// Of one of the host's own threads.
pub fn thread_usage(thread: u32) -> Option<Usage> {
    Gauge::open(Pid::from_raw(thread as i32)?)?.read()
}

pub(super) struct Gauge {
    schedstat: File,
    status: File,
    /// What [`own_wait`] was when it was opened.
    host_waited: Duration,
}

impl Gauge {
    pub fn open(pid: Pid) -> Option<Self> {
        let open = |name| File::open(format!("/proc/{}/{name}", pid.as_raw_nonzero())).ok();
        Some(Self {
            schedstat: open("schedstat")?,
            status: open("status")?,
            host_waited: own_wait(),
        })
    }

    pub fn read(&self) -> Option<Usage> {
        let mut buffer = [0; 8192];
        // The state first: if it says asleep, every wait before then is in the counters read next.
        let status = read(&self.status, &mut buffer)?;
        let naps = field(status, "voluntary_ctxt_switches:")
            .and_then(|naps| naps.parse().ok())
            .unwrap_or(0);
        let state = match field(status, "State:")? {
            "S" => State::Asleep,
            "T" | "t" => State::Stopped,
            _ => State::Awake,
        };
        let (computed, waited) = times(&self.schedstat)?;
        Some(Usage {
            computed,
            waited,
            naps,
            state,
            host_waited: own_wait().saturating_sub(self.host_waited),
            ..Usage::default()
        })
    }
}

/// How long a task has computed, and waited for a core.
fn times(schedstat: &File) -> Option<(Duration, Duration)> {
    let mut buffer = [0; 128];
    let mut times = read(schedstat, &mut buffer)?
        .split(' ')
        .map(|nanos| nanos.parse().ok().map(Duration::from_nanos));
    Some((times.next()??, times.next()??))
}

/// How long this thread has waited for a core.
fn own_wait() -> Duration {
    thread_local! {
        static OWN: Option<File> = File::open("/proc/thread-self/schedstat").ok();
    }
    OWN.with(|own| times(own.as_ref()?))
        .map_or(Duration::ZERO, |(_, waited)| waited)
}

/// The CPU time that a process's group has used, if each of its threads is waiting for an event.
/// A wait for a core or a disk is not that, nor is being stopped.
pub fn ticks_if_all_asleep(pid: u32) -> Option<u64> {
    // The fields that follow the name: the state, the group at 2, and the times at 11 and 12.
    let stat = |folder: &Path| {
        let stat = fs::read_to_string(folder.join("stat")).ok()?;
        Some(Vec::from_iter(
            stat.rsplit_once(") ")?.1.split(' ').map(String::from),
        ))
    };
    let ticks = |process: &Path| -> Option<u64> {
        let of_thread = |thread: io::Result<fs::DirEntry>| {
            let stat =
                stat(&thread.ok()?.path()).filter(|stat| stat[0] == "S" || stat[0] == "Z")?;
            stat.get(11..=12)?
                .iter()
                .map(|time| time.parse::<u64>().ok())
                .sum::<Option<u64>>()
        };
        fs::read_dir(process.join("task"))
            .ok()?
            .map(of_thread)
            .sum()
    };
    let own = Path::new("/proc").join(pid.to_string());
    // Nearly always it is awake itself, and no other process need be looked at.
    ticks(&own)?;
    let group = |process: &Path| stat(process)?.into_iter().nth(2);
    let own_group = Some(group(&own)?);
    let all = fs::read_dir("/proc")
        .ok()?
        .flatten()
        .map(|entry| entry.path());
    all.filter(|process| group(process) == own_group)
        .map(|process| ticks(&process))
        .sum()
}

fn read<'a>(file: &File, buffer: &'a mut [u8]) -> Option<&'a str> {
    let length = file.read_at(buffer, 0).ok()?;
    str::from_utf8(&buffer[..length]).ok()
}

/// The first word after `name` in a `/proc` status file.
pub(super) fn field<'a>(status: &'a str, name: &str) -> Option<&'a str> {
    status
        .lines()
        .find_map(|line| line.strip_prefix(name))?
        .split_whitespace()
        .next()
}
