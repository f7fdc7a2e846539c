//! Small process and file chores that Unix and Windows spell differently.

use super::Ending;
use std::fs::{DirBuilder, File};
use std::io;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

/// Creates a folder and its parents, for this user's eyes only.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Points standard output at standard error and returns the original, so that a plugin inside the
/// host's own process cannot print into the results.
#[cfg(unix)]
pub fn divert_stdout() -> io::Result<File> {
    let original = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    // SAFETY: both descriptors stay open for the life of the process.
    if unsafe { libc::dup2(2, 1) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(original.into())
}

#[cfg(windows)]
pub fn divert_stdout() -> io::Result<File> {
    use std::os::windows::io::{AsHandle, AsRawHandle, RawHandle};
    unsafe extern "system" {
        fn SetStdHandle(which: u32, handle: RawHandle) -> i32;
    }
    const STD_OUTPUT_HANDLE: u32 = -11i32 as u32;
    let original = io::stdout().as_handle().try_clone_to_owned()?;
    // SAFETY: the handle of standard error stays open for the life of the process.
    if unsafe { SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle()) } == 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(original.into())
}

/// Second handles on standard input and output, which stay open if a plugin closes the first.
pub(super) fn duplicate_standard_streams() -> io::Result<(File, File)> {
    #[cfg(unix)]
    let pair = {
        use std::os::fd::AsFd;
        (
            io::stdin().as_fd().try_clone_to_owned()?,
            io::stdout().as_fd().try_clone_to_owned()?,
        )
    };
    #[cfg(windows)]
    let pair = {
        use std::os::windows::io::AsHandle;
        (
            io::stdin().as_handle().try_clone_to_owned()?,
            io::stdout().as_handle().try_clone_to_owned()?,
        )
    };
    Ok((pair.0.into(), pair.1.into()))
}

/// Ends this process without running destructors, which could wait on a lock that a plugin holds.
pub(super) fn exit_now() -> ! {
    #[cfg(unix)]
    // SAFETY: `_exit` is always safe to call.
    unsafe {
        libc::_exit(0)
    }
    #[cfg(not(unix))]
    std::process::abort()
}

/// Starts a child in a process group of its own. Ctrl-C then cannot end it before the host, which
/// would look like its own crash, and [`kill`] reaches whatever it starts.
pub(super) fn spawn(command: &mut Command) -> io::Result<Child> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command.spawn()
}

/// Ends a child from [`spawn`] that has not been waited for, and waits for it.
pub(super) fn kill(child: &mut Child) -> io::Result<ExitStatus> {
    #[cfg(unix)]
    // SAFETY: the group's number is the child's, and cannot be reused before the wait below.
    unsafe {
        libc::killpg(child.id() as i32, libc::SIGKILL);
    }
    let _ = child.kill();
    child.wait()
}

/// Runs a command; `None` if it had to be ended. Counting naps, not reading a clock, leaves out any
/// time for which the host was suspended.
pub(super) fn run_for(mut command: Command, patience: Duration) -> io::Result<Option<ExitStatus>> {
    const NAP: Duration = Duration::from_millis(5);
    let mut child = spawn(&mut command)?;
    for _ in 0..patience.as_millis() / NAP.as_millis() {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        std::thread::sleep(NAP);
    }
    kill(&mut child).map(|_| None)
}

/// By a person, a shutdown or the kernel's killer of memory hogs.
pub(super) fn was_ended_from_outside(status: ExitStatus) -> bool {
    // SIGHUP, SIGINT, SIGKILL and SIGTERM have these numbers on every Unix.
    matches!(ending(status), Ending::Signal(1 | 2 | 9 | 15))
}

#[cfg(unix)]
pub(super) fn ending(status: ExitStatus) -> Ending {
    match std::os::unix::process::ExitStatusExt::signal(&status) {
        Some(signal) => ending_by(signal),
        None => Ending::Exited(status.code().unwrap_or(0)),
    }
}

#[cfg(unix)]
pub(super) fn ending_by(signal: i32) -> Ending {
    match signal {
        libc::SIGABRT => Ending::Aborted,
        libc::SIGSEGV | libc::SIGBUS => Ending::BadMemory,
        _ => Ending::Signal(signal),
    }
}

#[cfg(windows)]
pub(super) fn ending(status: ExitStatus) -> Ending {
    let code = status.code().unwrap_or(0);
    match code as u32 {
        0xc000_0005 => Ending::BadMemory,
        0xc000_00fd => Ending::StackOverflow,
        0xc000_0409 => Ending::Aborted,
        _ => Ending::Exited(code),
    }
}
