//! The one seam between the host and the operating system.
//!
//! `portable` runs a plugin in an ordinary child process on any system. `linux` does the same job
//! confined, and faster. Both carry the same requests and replies.

#[cfg(all(
    target_os = "linux",
    target_env = "gnu",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
#[path = "linux/mod.rs"]
mod native;
#[cfg(not(all(
    target_os = "linux",
    target_env = "gnu",
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
#[path = "unconfined.rs"]
mod native;

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;

mod blocked;
#[cfg(unix)]
mod crash;
mod ending;
mod limits;
mod line;
mod opener;
mod portable;
mod process;
mod swap;

pub use blocked::{advice, load_advice, policy_advice, retry_while_busy};
#[cfg(unix)]
pub use crash::explaining_crashes;
pub use ending::{Interruptible, before_ending, was_interrupted};
pub use limits::{withheld_from_builds, withheld_from_plugins};
pub use line::*;
pub use native::{
    c_library, can_run_as_stranger, confinement_forbids_moves, deprioritise, forbids_running,
    is_open_to_strangers, own_usage, repeat_randomness, run_as_stranger, this_thread, thread_usage,
};
pub use opener::{Interpreter, Opener, Resident};
#[cfg(windows)]
pub use os::explaining_crashes;
pub use os::{
    close_to_others, divert_stdout, is_own, private_folders, try_record_lock, write_text,
};
pub use process::run_tool;
pub use swap::swap_in;

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::rc::Rc;
use std::sync::OnceLock;
use std::time::Duration;
use std::{fmt, io};

/// Of a plugin, and of the main thread of a compiler.
const STACK_BYTES: u64 = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// This program again, which ends by itself when the host's pipe closes.
    Plugin,
    /// A build tool or a compiler, which know nothing of the host.
    Tool,
}

/// Adds to what this child has printed.
pub fn print(bytes: &[u8]) {
    if !native::print(bytes) {
        let mut output = io::stdout();
        let _ = output.write_all(bytes).and_then(|()| output.flush());
    }
}

/// What a child does with its line and the path of its library.
pub type Serve = fn(&mut dyn Line, &Path) -> !;

/// What a [`Resident`] does with its line, its cap on memory and its arguments.
pub type Reside = fn(&mut dyn Line, u64, &[OsString]) -> !;

/// Becomes a child, never to return, if this process was started as one.
///
/// # Safety
///
/// The process has only one thread, since it may fork.
pub unsafe fn start(serve: Serve, reside: Reside) {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    portable::start(&arguments, serve, reside);
    // SAFETY: the caller's promise.
    unsafe { native::start(&arguments, serve, reside) };
    os::raise_soft_limits();
    #[cfg(unix)]
    os::survive_oversized_files();
}

/// Starts children for one thread, which they do not outlive.
pub struct Launcher {
    native: Rc<native::Launcher>,
    memory: u64,
}

impl Launcher {
    /// `memory` caps each child, where the system can.
    pub fn new(memory: u64) -> Self {
        Self {
            native: Rc::new(native::Launcher::new(memory)),
            memory,
        }
    }

    pub fn launch(
        &self,
        library: &Path,
        opener: &Opener,
        output_cap: usize,
    ) -> io::Result<Box<dyn Child>> {
        let output_cap = output_cap.min(MAX_OUTPUT_BYTES);
        if plugins_are_confined() {
            native::launch(&self.native, library, opener, output_cap)
        } else {
            portable::launch(library, opener, self.memory, output_cap)
        }
    }
}

/// Creates a folder and its parents, for this user's eyes only.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    private_folders().recursive(true).create(path)
}

/// `MATCHBOX_PORTABLE=1` makes Linux behave as macOS and Windows do, which is how that path is tested.
fn portable_was_asked_for() -> bool {
    std::env::var_os("MATCHBOX_PORTABLE").is_some_and(|value| value == "1")
}

pub fn plugins_are_confined() -> bool {
    static ANSWER: OnceLock<bool> = OnceLock::new();
    *ANSWER.get_or_init(|| !portable_was_asked_for() && native::can_confine_plugins())
}

/// Whether a plugin is charged only for the time that it computes or sleeps.
pub fn clock_ignores_load() -> bool {
    static ANSWER: OnceLock<bool> = OnceLock::new();
    *ANSWER.get_or_init(|| plugins_are_confined() && native::can_measure_usage())
}

pub fn builds_are_confined() -> bool {
    !portable_was_asked_for() && native::can_confine_builds()
}

pub fn plugins_have_a_memory_cap() -> bool {
    plugins_are_confined() || os::can_cap_memory()
}

pub fn builds_have_a_memory_cap() -> bool {
    kernel_limits_builds() || os::can_cap_memory()
}

fn kernel_limits_builds() -> bool {
    native::LIMITS_BUILDS && !portable_was_asked_for()
}

/// The protections of a running plugin that this system lacks, each with what that costs, the worst
/// first. A recent Linux lacks none.
pub fn missing_protections() -> Vec<(&'static str, &'static str)> {
    let lacks = [
        (
            !plugins_are_confined(),
            "confinement of plugins (seccomp)",
            "a submission could read or change your files",
        ),
        (
            !plugins_have_a_memory_cap(),
            "the memory cap",
            "a submission could use all the memory",
        ),
        (
            !clock_ignores_load(),
            "a clock that ignores other programs' load",
            "a busy machine could cost a student a game",
        ),
    ];
    lacks
        .into_iter()
        .filter_map(|(lacking, what, cost)| lacking.then_some((what, cost)))
        .collect()
}

#[derive(Debug)]
pub struct BuildLimits {
    pub time: Duration,
    pub memory: u64,
    pub file_size: u64,
}

impl BuildLimits {
    /// The linker starts a thread for each core, and their stacks count as data.
    fn data(&self) -> u64 {
        let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
        self.memory + cores * 2 * STACK_BYTES
    }
}

/// For a process that ended by no doing of its own.
fn killed_from_outside(process: &str) -> io::Error {
    io::Error::other(format!(
        "{process} was killed from outside. If the machine ran out of memory, lower --jobs. If ulimit -t or -u is low, raise it"
    ))
}

/// How a compiler's run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compiled {
    Ended(ExitStatus),
    /// By the wall clock.
    OutOfTime,
    /// It was doing nothing but wait, as for a pipe that nobody writes to.
    Stuck,
}

impl fmt::Display for Compiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ended(status) => write!(f, "ended with {status}"),
            Self::OutOfTime => f.write_str("ran out of time"),
            Self::Stuck => f.write_str("made no progress"),
        }
    }
}

/// Runs a compiler that may read only the system's tools and `readable`, and write only in `work`. With
/// `None` for those, it has only its limits.
pub fn run_compiler(
    mut compiler: Command,
    readable: Option<&[&Path]>,
    work: &Path,
    limits: &BuildLimits,
) -> io::Result<Compiled> {
    let mut patience = limits.time;
    if kernel_limits_builds() {
        native::confine_compiler(&mut compiler, readable, work, limits)?;
        // The kernel now limits its computing, so this only has to catch one that crawls.
        patience *= 10;
    }
    let idleness =
        |compiler| kernel_limits_builds().then(|| native::ticks_if_all_asleep(compiler))?;
    match process::run_for(compiler, patience, limits.memory, idleness)? {
        Compiled::Ended(status) if os::was_ended_from_outside(status) => {
            Err(killed_from_outside("the compiler"))
        }
        status => Ok(status),
    }
}
