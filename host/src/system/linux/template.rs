//! The template process, and the first moments of each child that it forks.
//!
//! Its standard input is a socket to the host. The host sends the mailbox once, and then a library
//! for each child. Every message back is one number: see [`report`].

use super::fork::{self, Side};
use super::line::{MAILBOX, MailboxLine};
use super::mailbox::{self, Mailbox, Mapping};
use super::{filter, trap, turns};
use crate::system::{STACK_BYTES, Serve};
use landlock::{ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, Scope};
use rustix::mm::{self, MapFlags, ProtFlags};
use rustix::net::{self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendFlags};
use rustix::process::{self, Pid, Resource};
use rustix::thread::{CapabilitySet, CapabilitySets};
use std::io::{self, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, IntoRawFd, OwnedFd};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

pub const MODE: &str = "--plugin-template";
pub const OLD_LIBC_MODE: &str = "--old-libc-plugin-template";

/// The first report when the template is ready, and when the kernel cannot confine it.
pub const READY: i32 = 0;
pub const CANNOT_CONFINE: i32 = i32::MIN;

/// What the loader is told to open. `trap` answers with the descriptor, whatever the path.
pub const LIBRARY_PATH: &str = "/plugin";

// SAFETY: standard input stays open in the template, and a child never uses it after closing it.
const HOST: BorrowedFd = unsafe { BorrowedFd::borrow_raw(0) };

/// # Safety
///
/// The process has only one thread.
pub unsafe fn run(memory: u64, old_libc: bool, serve: Serve) -> ! {
    let host = process::getppid().unwrap_or(Pid::INIT);
    let mailbox = prepare(memory, old_libc).unwrap_or_else(|error| fail(&error));
    // SAFETY: the caller's promise, and `prepare` starts no thread.
    let can_forbid_forking =
        unsafe { fork::can_be_forbidden() }.unwrap_or_else(|error| fail(&error));
    if !can_forbid_forking
        || drop_capabilities(CapabilitySet::empty()).is_err()
        || filter::install_allow_list().is_err()
    {
        report(CANNOT_CONFINE);
        exit();
    }
    // Otherwise every child's first large allocation would tidy the heap, and copy its pages to do so.
    // What is spared saves each of them asking the kernel for more.
    // SAFETY: `malloc_trim` has no preconditions.
    unsafe { libc::malloc_trim(64 << 10) };
    report(READY);
    while let Some(library) = receive_file() {
        let forked_at = mailbox::stamp();
        // SAFETY: there is still one thread, and the filter lets nothing start another.
        match unsafe { fork::fork() } {
            Ok(Side::Child) => become_child(host, library, mailbox, forked_at, serve),
            Ok(Side::Template) => {}
            Err(error) => report_error(&error),
        }
    }
    exit()
}

/// Maps the mailbox that the host has sent, and does what else every kind of child needs.
pub fn connect() -> io::Result<&'static Mailbox> {
    close_inherited_descriptors();
    let file = receive_file().ok_or(io::ErrorKind::UnexpectedEof)?;
    let mailbox: &'static Mailbox = Box::leak(Box::new(Mapping::of(file.as_fd())?));
    set_signal_mask();
    turns::set_slice(turns::CHILD_SLICE);
    // The first reading may look things up, which the filter would refuse.
    mailbox::stamp();
    super::forbid_core_dumps()?;
    Ok(MAILBOX.get_or_init(|| mailbox))
}

fn prepare(memory: u64, old_libc: bool) -> io::Result<&'static Mailbox> {
    let mailbox = connect()?;
    load_system_libraries(old_libc);
    trap::install()?;
    super::limit(
        Resource::As,
        memory.saturating_add(own_size() + STACK_BYTES),
    )?;
    try_reserving(memory)?;

    // The filter alone keeps a plugin in. This stands behind it, where the system has it.
    let _ = deny_everything_with_landlock();
    Ok(mailbox)
}

/// Fails if any limit, or a kernel that promises no more memory than it has, would deny a plugin this much.
fn try_reserving(memory: u64) -> io::Result<()> {
    let access = ProtFlags::READ | ProtFlags::WRITE;
    let flags = MapFlags::PRIVATE | MapFlags::NORESERVE;
    // SAFETY: the kernel chooses the address, and nothing refers to it.
    unsafe {
        let start = mm::mmap_anonymous(std::ptr::null_mut(), memory as usize, access, flags)?;
        Ok(mm::munmap(start, memory as usize)?)
    }
}

/// Those of this thread, and so of any that it starts.
pub fn drop_capabilities(spared: CapabilitySet) -> io::Result<()> {
    let kept = rustix::thread::capabilities(None)?.effective & spared;
    let sets = CapabilitySets {
        effective: kept,
        permitted: kept,
        inheritable: CapabilitySet::empty(),
    };
    Ok(rustix::thread::set_capabilities(None, sets)?)
}

/// Whatever the host's own parent left open would otherwise be a plugin's to read.
fn close_inherited_descriptors() {
    // SAFETY: nothing in this young process owns a descriptor above 2.
    unsafe {
        if libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) != 0 {
            let limit = process::getrlimit(Resource::Nofile)
                .current
                .unwrap_or(u64::MAX)
                .min(1 << 20);
            for descriptor in 3..limit as i32 {
                libc::close(descriptor);
            }
        }
    }
}

/// A child can open nothing, so the parts of the C library that a plugin may name are opened now.
/// Those that only a library built on an older system names would slow every fork, so they are
/// opened only with `old_libc`.
fn load_system_libraries(old_libc: bool) {
    let older = [
        c"libpthread.so.0",
        c"libdl.so.2",
        c"librt.so.1",
        c"libutil.so.1",
    ];
    for name in [c"libgcc_s.so.1", c"libm.so.6"]
        .into_iter()
        .chain(older.into_iter().filter(|_| old_libc))
    {
        // SAFETY: these are the system's own libraries. One that is absent is not needed here.
        unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_NOW) };
    }
}

/// A scheduler or a shutdown signals every process at once. A child that died of that a
/// moment before the host would be taken for a crash, so it waits to die with the host instead.
pub fn set_signal_mask() {
    // SAFETY: the set is initialised by `sigemptyset` before any other use.
    unsafe {
        let mut blocked = MaybeUninit::uninit();
        libc::sigemptyset(blocked.as_mut_ptr());
        for signal in [
            libc::SIGINT,
            libc::SIGTERM,
            libc::SIGHUP,
            libc::SIGQUIT,
            libc::SIGUSR1,
            libc::SIGUSR2,
        ] {
            libc::sigaddset(blocked.as_mut_ptr(), signal);
        }
        libc::sigprocmask(libc::SIG_SETMASK, blocked.as_ptr(), std::ptr::null_mut());
    }
}

/// The address space already in use, which is not the plugin's to pay for.
pub fn own_size() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes =
        super::usage::field(&status, "VmSize:").and_then(|size| size.parse::<u64>().ok());
    kibibytes.map_or(32 << 20, |size| size << 10)
}

pub fn deny_everything_with_landlock() -> Result<(), landlock::RulesetError> {
    let rules = Ruleset::default()
        .handle_access(AccessFs::from_all(ABI::V6))?
        .handle_access(AccessNet::from_all(ABI::V6))?
        .scope(Scope::from_all(ABI::V6))?;
    rules.create()?.restrict_self().map(drop)
}

fn become_child(
    host: Pid,
    library: OwnedFd,
    mailbox: &'static Mailbox,
    forked_at: u64,
    serve: Serve,
) -> ! {
    if let Err(error) = super::die_with(host).and_then(|()| fork::forbid()) {
        fail(&error);
    }
    // No student's code has run yet, so the host can believe this.
    report(process::getpid().as_raw_nonzero().get());
    mailbox.note_idle_wait(forked_at);
    // SAFETY: `HOST` is not used again.
    unsafe { libc::close(0) };
    trap::LIBRARY.store(library.into_raw_fd(), Relaxed);
    serve(&mut MailboxLine::new(mailbox), Path::new(LIBRARY_PATH))
}

/// `None` once the host has gone.
fn receive_file() -> Option<OwnedFd> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    rustix::io::retry_on_intr(|| {
        net::recvmsg(
            HOST,
            &mut [IoSliceMut::new(&mut [0])],
            &mut attached,
            RecvFlags::empty(),
        )
    })
    .ok()?;
    attached.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(mut files) => files.next(),
        _ => None,
    })
}

/// Tells the host [`READY`], [`CANNOT_CONFINE`], a child's number, or an error number made negative.
pub fn report(number: i32) {
    let _ = net::send(HOST, &number.to_ne_bytes(), SendFlags::NOSIGNAL);
}

fn report_error(error: &io::Error) {
    report(-error.raw_os_error().unwrap_or(libc::EIO));
}

pub fn fail(error: &io::Error) -> ! {
    report_error(error);
    exit()
}

fn exit() -> ! {
    crate::system::os::exit_now()
}
