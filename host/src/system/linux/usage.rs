//! What the scheduler has counted for a child or a compiler.

use crate::system::{State, Usage};
use rustix::process::Pid;
use rustix::time::{ClockId, clock_gettime};
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub fn can_measure_usage() -> bool {
    Gauge::open(rustix::process::getpid())
        .and_then(|gauge| gauge.read())
        .is_some()
}

/// How long this thread or its whole process has computed, and how often the thread has slept. A confined child may ask too.
pub fn own_usage(of_process: bool) -> Option<(Duration, u64)> {
    let clock = if of_process {
        ClockId::ProcessCPUTime
    } else {
        ClockId::ThreadCPUTime
    };
    let computed = clock_gettime(clock).try_into().ok()?;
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
    others: Option<OtherThreads>,
}

/// Those of a resident's runtime, which collect and compile for the one that plays.
struct OtherThreads {
    /// That of the whole process, which holds any thread that has ended.
    clock: libc::clockid_t,
    /// Each one's folder in `/proc`, and its `schedstat`.
    threads: Vec<(PathBuf, File)>,
}

impl OtherThreads {
    fn computed(&self) -> Option<Duration> {
        // SAFETY: all zeroes is a valid `timespec`, which the call only fills.
        let (failed, time) = unsafe {
            let mut time: libc::timespec = std::mem::zeroed();
            (libc::clock_gettime(self.clock, &raw mut time) != 0, time)
        };
        (!failed).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }

    fn waited(&self) -> Duration {
        let each = self.threads.iter().filter_map(|(_, file)| times(file));
        each.map(|(_, waited)| waited).sum()
    }

    fn is_any_awake(&self) -> bool {
        let is_awake = |folder| stat(folder).is_some_and(|stat| stat[0] == "R");
        self.threads.iter().any(|(folder, _)| is_awake(folder))
    }
}

impl Gauge {
    pub fn open(pid: Pid) -> Option<Self> {
        let open = |name| File::open(format!("/proc/{}/{name}", pid.as_raw_nonzero())).ok();
        Some(Self {
            schedstat: open("schedstat")?,
            status: open("status")?,
            host_waited: own_wait(),
            others: None,
        })
    }

    /// For a process that has started all its threads, and whose first one plays.
    pub fn of_process(pid: Pid) -> Option<Self> {
        let (number, mut clock) = (pid.as_raw_nonzero().get(), 0);
        // SAFETY: the call only fills the clock.
        (unsafe { libc::clock_getcpuclockid(number, &raw mut clock) } == 0).then_some(())?;
        let all = fs::read_dir(format!("/proc/{number}/task")).ok()?.flatten();
        let others = all.filter(|thread| thread.file_name() != *number.to_string());
        let open =
            |folder: PathBuf| Some((folder.clone(), File::open(folder.join("schedstat")).ok()?));
        let threads = others.filter_map(|thread| open(thread.path())).collect();
        Some(Self {
            others: Some(OtherThreads { clock, threads }),
            ..Self::open(pid)?
        })
    }

    pub fn read(&self) -> Option<Usage> {
        self.read_while(true)
    }

    /// A thread that is `in_call` does not count as asleep while it may be waiting for another's work.
    pub fn read_while(&self, in_call: bool) -> Option<Usage> {
        let mut buffer = [0; 8192];
        // The state first: if it says asleep, every wait before then is in the counters read next.
        let status = read(&self.status, &mut buffer)?;
        let naps = field(status, "voluntary_ctxt_switches:")
            .and_then(|naps| naps.parse().ok())
            .unwrap_or(0);
        let state = match field(status, "State:")? {
            "S" if in_call && self.others.as_ref().is_some_and(OtherThreads::is_any_awake) => {
                State::Awake
            }
            "S" => State::Asleep,
            "T" | "t" => State::Stopped,
            _ => State::Awake,
        };
        let (mut computed, mut waited) = times(&self.schedstat)?;
        if let Some(others) = &self.others {
            (computed, waited) = (others.computed()?, waited + others.waited());
        }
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

/// The fields that follow a task's name: the state, the group at 2, and the times at 11 and 12.
fn stat(folder: &Path) -> Option<Vec<String>> {
    let stat = fs::read_to_string(folder.join("stat")).ok()?;
    Some(Vec::from_iter(
        stat.rsplit_once(") ")?.1.split(' ').map(String::from),
    ))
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
