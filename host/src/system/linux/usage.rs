//! What the scheduler has counted for a child.

use crate::system::{State, Usage};
use rustix::process::Pid;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::time::Duration;

pub fn can_measure_usage() -> bool {
    Gauge::open(rustix::process::getpid())
        .and_then(|gauge| gauge.read())
        .is_some()
}

pub(super) struct Gauge {
    schedstat: File,
    status: File,
}

impl Gauge {
    pub fn open(pid: Pid) -> Option<Self> {
        let open = |name| File::open(format!("/proc/{}/{name}", pid.as_raw_nonzero())).ok();
        Some(Self {
            schedstat: open("schedstat")?,
            status: open("status")?,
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
        let mut times = read(&self.schedstat, &mut buffer)?
            .split(' ')
            .map(|nanos| nanos.parse().ok().map(Duration::from_nanos));
        Some(Usage {
            computed: times.next()??,
            waited: times.next()??,
            naps,
            state,
        })
    }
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
