//! Confined children on Linux.
//!
//! Each seat at a worker thread has a *template*: this program, started afresh with no environment,
//! which confines itself and then does nothing but fork. A fork is handed one open library and has
//! no other descriptor. It talks to the host through a page of shared memory, the *mailbox*.

mod child;
mod compiler;
mod cores;
mod entropy;
mod filter;
mod fork;
mod interpreter;
mod launcher;
mod line;
mod mailbox;
mod resident;
mod stranger;
mod template;
mod trap;
mod turns;
mod usage;

pub use child::launch;
pub use compiler::{
    LIMITS_BUILDS, can_confine_builds, confine_compiler, confinement_forbids_moves,
};
pub use entropy::repeat_randomness;
pub use launcher::{Launcher, can_confine_plugins};
pub use line::print;
pub use stranger::{can_run_as_stranger, is_open_to_strangers, run_as_stranger};
pub use usage::{can_measure_usage, own_usage, thread_usage, ticks_if_all_asleep};

use super::opener::in_mode;
use super::{Reside, Serve};
use rustix::fs::StatVfsMountFlags;
use rustix::process::{self, Pid, Signal};
use std::ffi::OsString;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

/// # Safety
///
/// The process has only one thread.
pub unsafe fn start(arguments: &[OsString], serve: Serve, reside: Reside) {
    for mode in [template::MODE, template::OLD_LIBC_MODE] {
        if let Some((memory, _)) = in_mode(arguments, mode) {
            // SAFETY: the caller's promise.
            unsafe { template::run(memory, mode == template::OLD_LIBC_MODE, serve) };
        }
    }
    if let Some((memory, rest)) = in_mode(arguments, resident::MODE) {
        resident::run(reside, memory, rest);
    }
    // A parent that ignores this signal passes that on, and then no child could be waited for.
    // SAFETY: restoring a default disposition runs no code.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
}

/// Has the kernel kill the command when the thread that spawns it ends, however that happens.
fn end_with_host(command: &mut Command) {
    let host = process::getpid();
    // SAFETY: the closure only makes system calls.
    unsafe { command.pre_exec(move || die_with(host)) };
}

fn die_with(host: Pid) -> io::Result<()> {
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    // The host may have gone before the line above took effect.
    if process::getppid() == Some(host) {
        Ok(())
    } else {
        Err(rustix::io::Errno::SRCH.into())
    }
}

/// Lowers a limit for good, or leaves it where it is already lower.
fn limit(resource: process::Resource, value: u64) -> io::Result<()> {
    let value = Some(value.min(process::getrlimit(resource).maximum.unwrap_or(u64::MAX)));
    Ok(process::setrlimit(
        resource,
        process::Rlimit {
            current: value,
            maximum: value,
        },
    )?)
}

/// A core limit of 1 is too small for a file, and is the kernel's sign not to pipe a dump either.
fn forbid_core_dumps() -> io::Result<()> {
    limit(process::Resource::Core, 1)
}

/// Its version. What is linked against one does not load with an older.
pub fn c_library() -> String {
    // SAFETY: it returns a constant string.
    unsafe { std::ffi::CStr::from_ptr(libc::gnu_get_libc_version()) }
        .to_string_lossy()
        .into_owned()
}

/// Whether the path is on a file system from which no library can be loaded.
pub fn forbids_running(path: &Path) -> bool {
    rustix::fs::statvfs(path).is_ok_and(|mount| mount.f_flag.contains(StatVfsMountFlags::NOEXEC))
}

pub fn this_thread() -> u32 {
    rustix::thread::gettid().as_raw_nonzero().get() as u32
}

/// Lets a thread that is stuck in a plugin run only when nothing else wants to.
pub fn deprioritise(thread: u32) {
    // SAFETY: the parameters outlive the call. Failure costs only speed.
    unsafe {
        libc::sched_setscheduler(
            thread as i32,
            libc::SCHED_IDLE,
            &libc::sched_param { sched_priority: 0 },
        )
    };
}
