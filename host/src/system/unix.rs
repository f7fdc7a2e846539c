//! Processes and streams as Linux and macOS spell them. `windows.rs` has the same items.

use super::limits::Limit;
use super::{Ending, Kind};
use signal_hook::iterator::Signals;
use std::fs::{DirBuilder, File, Metadata, Permissions};
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};

/// A child's process group. Outside the host's own, Ctrl-C cannot end it before the host, which
/// would look like its own crash.
pub struct Group {
    /// Leads a tool's group, and kills it when its input closes, as it does however the host ends.
    watcher: Option<Child>,
}

pub fn spawn(
    command: &mut Command,
    kind: Kind,
    _memory: Option<u64>,
) -> io::Result<(Child, Group)> {
    let mut group = Group { watcher: None };
    if kind == Kind::Tool {
        let watcher = Command::new("/bin/sh")
            .args(["-c", "read line; kill -s KILL 0"])
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        group.watcher = Some(watcher);
    }
    let leader = group.watcher.as_ref().map_or(0, Child::id);
    Ok((command.process_group(leader as i32).spawn()?, group))
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = self.watcher.as_mut().map(kill);
    }
}

/// Ends a child that has not been waited for, with any group that it leads, and waits for it.
pub fn kill(child: &mut Child) -> io::Result<ExitStatus> {
    // SAFETY: the group's number is the child's, and cannot be reused before the wait below.
    unsafe { libc::killpg(child.id() as i32, libc::SIGKILL) };
    let _ = child.kill();
    child.wait()
}

/// macOS has no dependable limit. Linux's is part of confinement.
pub fn can_cap_memory() -> bool {
    false
}

/// Takes all that the hard limits allow, for this process and its children. A heat holds a few files
/// for each wolf, and the usual limits on those are 256 and 1,024.
pub fn raise_soft_limits() {
    /// What macOS grants when it refuses its own hard limit, which is "unlimited".
    const OPEN_MAX: libc::rlim_t = 10_240;
    for (resource, wanted) in [
        (libc::RLIMIT_NOFILE, OPEN_MAX),
        (libc::RLIMIT_NOFILE, libc::RLIM_INFINITY),
        (libc::RLIMIT_AS, libc::RLIM_INFINITY),
        (libc::RLIMIT_DATA, libc::RLIM_INFINITY),
        (libc::RLIMIT_CPU, libc::RLIM_INFINITY),
    ] {
        // SAFETY: all zeroes is a valid `rlimit`, which each call only reads or writes.
        unsafe {
            let mut limit: libc::rlimit = std::mem::zeroed();
            if libc::getrlimit(resource, &raw mut limit) == 0 && limit.rlim_cur < wanted {
                limit.rlim_cur = wanted.min(limit.rlim_max);
                libc::setrlimit(resource, &raw const limit);
            }
        }
    }
}

/// `None` if there is none.
pub fn hard_limit(limit: Limit) -> Option<u64> {
    let resource = match limit {
        Limit::AddressSpace => libc::RLIMIT_AS,
        Limit::Data => libc::RLIMIT_DATA,
        Limit::Stack => libc::RLIMIT_STACK,
        Limit::FileSize => libc::RLIMIT_FSIZE,
        Limit::Seconds => libc::RLIMIT_CPU,
    };
    // SAFETY: all zeroes is a valid `rlimit`, which the call only fills.
    unsafe {
        let mut limit: libc::rlimit = std::mem::zeroed();
        let is_known = libc::getrlimit(resource, &raw mut limit) == 0;
        (is_known && limit.rlim_max != libc::RLIM_INFINITY).then_some(limit.rlim_max as _)
    }
}

/// By a person, a shutdown or the kernel's killer of memory hogs.
pub fn was_ended_from_outside(status: ExitStatus) -> bool {
    matches!(
        status.signal(),
        Some(libc::SIGHUP | libc::SIGINT | libc::SIGKILL | libc::SIGTERM)
    )
}

pub fn ending(status: ExitStatus) -> Ending {
    match status.signal() {
        Some(signal) => ending_by(signal),
        None => Ending::Exited(status.code().unwrap_or(0)),
    }
}

pub fn ending_by(signal: i32) -> Ending {
    match signal {
        libc::SIGABRT => Ending::Aborted,
        libc::SIGSEGV | libc::SIGBUS => Ending::BadMemory,
        _ => Ending::Signal(signal),
    }
}

/// Ends this process without running destructors, which could wait on a lock that a plugin holds.
pub fn exit_now() -> ! {
    // SAFETY: `_exit` is always safe to call.
    unsafe { libc::_exit(0) }
}

/// Ends a child that could not be set up, in a way that is not taken for its plugin's doing.
pub fn give_up() -> ! {
    // SAFETY: a process may always end itself.
    unsafe { libc::raise(libc::SIGKILL) };
    std::process::abort()
}

/// Second handles on standard input and output, which stay open if a plugin closes the first.
pub fn duplicate_standard_streams() -> io::Result<(File, File)> {
    Ok((
        io::stdin().as_fd().try_clone_to_owned()?.into(),
        io::stdout().as_fd().try_clone_to_owned()?.into(),
    ))
}

/// Points standard output at standard error and returns the original, so that a plugin inside the
/// host's own process cannot print into the results. Write to it with [`write_text`].
pub fn divert_stdout() -> io::Result<File> {
    let original = io::stdout().as_fd().try_clone_to_owned()?;
    // SAFETY: both descriptors stay open for the life of the process.
    if unsafe { libc::dup2(2, 1) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(original.into())
}

/// Writes to what may be a terminal.
pub fn write_text(mut stream: &File, text: &str) -> io::Result<()> {
    stream.write_all(text.as_bytes())
}

/// Makes folders that are for this user's eyes only.
pub fn private_folders() -> DirBuilder {
    let mut builder = DirBuilder::new();
    builder.mode(0o700);
    builder
}

/// Takes away all that other users may do with a file or folder of this user's.
pub fn close_to_others(path: &Path) -> io::Result<()> {
    let found = path.metadata()?;
    if found.mode() & 0o077 == 0 || !is_own(&found) {
        return Ok(());
    }
    match std::fs::set_permissions(path, Permissions::from_mode(found.mode() & !0o077)) {
        // FAT and some network disks have no permissions to set.
        Err(cause) if matches!(cause.raw_os_error(), Some(libc::EPERM | libc::ENOTSUP)) => Ok(()),
        outcome => outcome,
    }
}

/// Whether the file belongs to this user.
pub fn is_own(file: &Metadata) -> bool {
    // SAFETY: the call has no preconditions.
    file.uid() == unsafe { libc::geteuid() }
}

/// From now on, a signal that would end the process has the chores done first. Where no thread can be
/// had for that, it ends the process at once, as before.
pub fn catch_endings() {
    use libc::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};
    let Ok(mut signals) = Signals::new::<_, i32>([]) else {
        return;
    };
    let handle = signals.handle();
    let watcher = std::thread::Builder::new().spawn(move || {
        let is_final = |&signal: &i32| signal != SIGINT || !super::ending::survives_interrupt();
        if let Some(signal) = signals.forever().find(is_final) {
            super::ending::do_chores();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    let endings = [
        SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU,
    ];
    for signal in endings {
        // One that is ignored, as under nohup, stays so.
        if watcher.is_ok() && has_default_action(signal) {
            let _ = handle.add_signal(signal);
        }
    }
}

/// A write past `ulimit -f` then fails as on a full disk. Unlike an ignored signal, a handler is not
/// passed on to the compiler, whose own limit must still end it.
pub fn survive_oversized_files() {
    if has_default_action(libc::SIGXFSZ) {
        let _ = signal_hook::flag::register(libc::SIGXFSZ, Default::default());
    }
}

fn has_default_action(signal: i32) -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and with no new action the call only fills it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_DFL
    }
}

/// Fails if the file's system grants none of the locks that SQLite takes. Closing the file gives up
/// all such locks that this process has on it.
pub fn try_record_lock(file: &File) -> io::Result<()> {
    // SAFETY: all zeroes is a valid `flock`, of the whole file, and the call only reads it.
    let outcome = unsafe {
        let mut lock: libc::flock = std::mem::zeroed();
        lock.l_type = libc::F_RDLCK as _;
        libc::fcntl(file.as_raw_fd(), libc::F_SETLK, &raw const lock)
    };
    let cause = io::Error::last_os_error();
    match cause.raw_os_error() {
        _ if outcome == 0 => Ok(()),
        Some(libc::EAGAIN | libc::EACCES) => Ok(()),
        _ => Err(cause),
    }
}
