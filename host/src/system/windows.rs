//! Processes and streams as Windows spells them. `unix.rs` has the same items.

use super::limits::Limit;
use super::{Ending, Kind};
use std::fs::{DirBuilder, File, Metadata};
use std::io::{self, Write};
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::ptr::{null, null_mut};
use std::sync::OnceLock;
use windows_sys::Win32::Foundation as status;
use windows_sys::Win32::System::Console::{
    CTRL_C_EVENT, GetConsoleMode, STD_OUTPUT_HANDLE, SetConsoleCtrlHandler, SetStdHandle,
    WriteConsoleW,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOB_OBJECT_LIMIT_PROCESS_MEMORY,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION as Limits, JobObjectExtendedLimitInformation as LIMITS,
    QueryInformationJobObject, SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, DETACHED_PROCESS, GetCurrentProcess,
    TerminateProcess,
};

/// A job object that holds a child and all that it starts. They end when its one handle closes, as
/// it does however the host ends.
pub struct Group(OwnedHandle);

pub fn spawn(command: &mut Command, kind: Kind, memory: Option<u64>) -> io::Result<(Child, Group)> {
    // `ResumeThread` needs a handle that `Child` does not give out.
    #[link(name = "ntdll", kind = "raw-dylib")]
    unsafe extern "system" {
        fn NtResumeProcess(process: RawHandle) -> i32;
    }
    hold_host_in_a_job();
    let group = Group::new(memory)?;
    let job = group.0.as_raw_handle();
    // Ctrl-C must not end a child before the host, which would look like its own crash.
    let apart = match kind {
        Kind::Plugin => DETACHED_PROCESS,
        // A tool keeps the console, or each program that it starts would open a window.
        Kind::Tool => {
            // Microsoft's linkers otherwise share one server, which would end with the first job.
            command.env(
                "_MSPDBSRV_ENDPOINT_",
                format!("matchbox-{}-{}", std::process::id(), job.addr()),
            );
            CREATE_NEW_PROCESS_GROUP
        }
    };
    // Suspended, so that it starts nothing before it is in the job.
    command.creation_flags(apart | CREATE_SUSPENDED);
    let mut child = match command.spawn() {
        // Under Wine, now and then, a new process dies before it has run anything.
        Err(cause) if cause.raw_os_error() == Some(status::ERROR_INTERNAL_ERROR as i32) => {
            command.spawn()?
        }
        spawned => spawned?,
    };
    let process = child.as_raw_handle();
    // SAFETY: both handles are open, and neither call is given any memory.
    let started = unsafe {
        check(AssignProcessToJobObject(job, process)).and_then(|()| {
            match NtResumeProcess(process) {
                0.. => Ok(()),
                code => Err(io::Error::other(format!(
                    "Windows would not start it ({code:#x})"
                ))),
            }
        })
    };
    started.inspect_err(|_| drop(kill(&mut child)))?;
    Ok((child, group))
}

/// A child is born into its parent's job, so one that has no job of its own yet still ends with the host.
fn hold_host_in_a_job() {
    static JOB: OnceLock<io::Result<Group>> = OnceLock::new();
    JOB.get_or_init(|| {
        let group = Group::new(None)?;
        // SAFETY: both handles are open. A static is never dropped, so the job outlasts the host's work.
        check(unsafe { AssignProcessToJobObject(group.0.as_raw_handle(), GetCurrentProcess()) })?;
        Ok(group)
    });
}

impl Group {
    fn new(memory: Option<u64>) -> io::Result<Self> {
        // SAFETY: null asks for a job with no name, whose handle no child inherits.
        let job = unsafe { CreateJobObjectW(null(), null()) };
        check((!job.is_null()).into())?;
        // SAFETY: the handle is open and has no other owner.
        let group = Self(unsafe { OwnedHandle::from_raw_handle(job) });
        let mut limits = Limits::default();
        let flags = &mut limits.BasicLimitInformation.LimitFlags;
        // Without the second, a crash would wait on a dialog box and be taken for a timeout.
        *flags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        if let Some(memory) = memory.and_then(|memory| isize::try_from(memory).ok()) {
            *flags |= JOB_OBJECT_LIMIT_PROCESS_MEMORY;
            limits.ProcessMemoryLimit = memory as usize;
        }
        // SAFETY: the struct is the one that this class takes, and its size goes with it.
        check(unsafe {
            SetInformationJobObject(
                job,
                LIMITS,
                (&raw const limits).cast(),
                size_of::<Limits>() as u32,
            )
        })?;
        Ok(group)
    }
}

/// Ends a child and waits for it. What it started ends with its [`Group`].
pub fn kill(child: &mut Child) -> io::Result<ExitStatus> {
    let _ = child.kill();
    child.wait()
}

/// Sets a limit and reads it back, since Wine accepts one and forgets it.
pub fn can_cap_memory() -> bool {
    Group::new(Some(1 << 30)).is_ok_and(|Group(job)| {
        let mut limits = Limits::default();
        // SAFETY: the struct is the one that this class fills, and its size goes with it.
        unsafe {
            QueryInformationJobObject(
                job.as_raw_handle(),
                LIMITS,
                (&raw mut limits).cast(),
                size_of::<Limits>() as u32,
                null_mut(),
            )
        };
        limits.ProcessMemoryLimit != 0
    })
}

/// Windows ends a process that aborts or exits without running any of its code, so nothing is explained.
pub fn explaining_crashes<T>(_: &(dyn Fn(Ending) -> String + Sync), call: impl FnOnce() -> T) -> T {
    call()
}

/// Windows has no such limits.
pub fn raise_soft_limits() {}

pub fn hard_limit(_: Limit) -> Option<u64> {
    None
}

/// By Ctrl-Break, or by the closing of its window.
pub fn was_ended_from_outside(exit: ExitStatus) -> bool {
    exit.code() == Some(status::STATUS_CONTROL_C_EXIT)
}

/// Faults that have no name of their own here get the number of the signal that Unix sends for them.
pub fn ending(exit: ExitStatus) -> Ending {
    match exit.code().unwrap_or(0) {
        status::STATUS_ACCESS_VIOLATION => Ending::BadMemory,
        status::STATUS_STACK_OVERFLOW => Ending::StackOverflow,
        // Rust's `abort` ends with the first.
        status::STATUS_STACK_BUFFER_OVERRUN | status::STATUS_HEAP_CORRUPTION => Ending::Aborted,
        status::STATUS_ILLEGAL_INSTRUCTION => Ending::Signal(4),
        status::STATUS_BREAKPOINT => Ending::Signal(5),
        status::STATUS_INTEGER_DIVIDE_BY_ZERO => Ending::Signal(8),
        code => Ending::Exited(code),
    }
}

/// Ends this process without running destructors, which could wait on a lock that a plugin holds.
pub fn exit_now() -> ! {
    // SAFETY: a process may always end itself.
    unsafe { TerminateProcess(GetCurrentProcess(), 0) };
    std::process::abort()
}

/// Ends a child that could not be set up, in a way that is not taken for its plugin's doing.
pub fn give_up() -> ! {
    // SAFETY: a process may always end itself.
    unsafe { TerminateProcess(GetCurrentProcess(), status::STATUS_CONTROL_C_EXIT as u32) };
    std::process::abort()
}

/// Second handles on standard input and output, which stay open if a plugin closes the first.
pub fn duplicate_standard_streams() -> io::Result<(File, File)> {
    Ok((
        io::stdin().as_handle().try_clone_to_owned()?.into(),
        io::stdout().as_handle().try_clone_to_owned()?.into(),
    ))
}

/// Points standard output at standard error and returns the original, so that a plugin inside the
/// host's own process cannot print into the results. Write to it with [`write_text`].
pub fn divert_stdout() -> io::Result<File> {
    let original = io::stdout().as_handle().try_clone_to_owned()?;
    // SAFETY: the handle of standard error stays open for the life of the process.
    check(unsafe { SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle()) })?;
    Ok(original.into())
}

/// Writes to what may be a console, which would read bytes in its own code page and not as UTF-8.
pub fn write_text(mut stream: &File, text: &str) -> io::Result<()> {
    let handle = stream.as_raw_handle();
    // SAFETY: the handle is open, and the mode is written to a number that outlives the call.
    if unsafe { GetConsoleMode(handle, &mut 0) } == 0 {
        return stream.write_all(text.as_bytes());
    }
    let units: Vec<u16> = text.encode_utf16().collect();
    let mut rest = &units[..];
    while !rest.is_empty() {
        let (length, mut written) = (u32::try_from(rest.len()).unwrap_or(u32::MAX), 0);
        // SAFETY: `rest` holds at least `length` units.
        check(unsafe { WriteConsoleW(handle, rest.as_ptr(), length, &raw mut written, null()) })?;
        if written == 0 {
            return Err(io::ErrorKind::WriteZero.into());
        }
        rest = &rest[written as usize..];
    }
    Ok(())
}

/// Under a user's profile, folders are private already.
pub fn private_folders() -> DirBuilder {
    DirBuilder::new()
}

/// A user's own folders are closed already, with all that is in them.
pub fn close_to_others(_: &std::path::Path) -> io::Result<()> {
    Ok(())
}

/// Each user has a folder of their own for temporary files.
pub fn is_own(_: &Metadata) -> bool {
    true
}

/// From now on, Ctrl-C and the closing of the window have the chores done first.
pub fn catch_endings() {
    unsafe extern "system" fn on_event(event: u32) -> i32 {
        if event == CTRL_C_EVENT && super::ending::survives_interrupt() {
            return 1;
        }
        super::ending::do_chores();
        // Not handled, so that Windows goes on to end the process.
        0
    }
    // SAFETY: Windows calls the function on a new thread, where it may do anything.
    unsafe { SetConsoleCtrlHandler(Some(on_event), 1) };
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}

/// Windows has one kind of lock, so whoever can lock a file can use SQLite.
pub fn try_record_lock(_: &File) -> io::Result<()> {
    Ok(())
}
