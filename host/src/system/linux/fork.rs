//! A fork that a template can make and its children cannot.
//!
//! They share one filter, since the kernel takes longer to compile a filter than a game lasts. The
//! only fork that it admits also gives the caller a descriptor for the new process. A child lowers
//! its limit on descriptors to none, for good, and then that fork fails, for root as for anyone.

use rustix::process::{self, Resource, Rlimit};
use std::io;

/// The host becomes the parent, so that it can wait for the child and the child dies with it.
pub const FLAGS: i32 = libc::CLONE_PARENT | libc::CLONE_PIDFD | libc::SIGCHLD;

pub enum Side {
    Template,
    Child,
}

/// # Safety
///
/// The process has only one thread, so that the copy holds no lock that another would release.
pub unsafe fn fork() -> io::Result<Side> {
    let mut descriptor: i32 = -1;
    // SAFETY: the caller's promise. The descriptor that the kernel stores is ours to close.
    unsafe {
        match libc::syscall(
            libc::SYS_clone,
            libc::c_long::from(FLAGS),
            0usize,
            &raw mut descriptor,
            0usize,
            0usize,
        ) {
            -1 => Err(io::Error::last_os_error()),
            0 => Ok(Side::Child),
            _ => {
                libc::close(descriptor);
                Ok(Side::Template)
            }
        }
    }
}

/// Without capabilities, the process can never undo this.
pub fn forbid() -> io::Result<()> {
    Ok(process::setrlimit(
        Resource::Nofile,
        Rlimit {
            current: Some(0),
            maximum: Some(0),
        },
    )?)
}

/// Tries it. A kernel before 5.2 ignores the request for a descriptor, and forks anyway.
///
/// # Safety
///
/// As for [`fork`].
pub unsafe fn can_be_forbidden() -> io::Result<bool> {
    let usual = process::getrlimit(Resource::Nofile);
    process::setrlimit(
        Resource::Nofile,
        Rlimit {
            current: Some(0),
            ..usual
        },
    )?;
    // SAFETY: the caller's promise.
    let outcome = unsafe { fork() };
    process::setrlimit(Resource::Nofile, usual)?;
    match outcome {
        Ok(Side::Child) => crate::system::os::exit_now(),
        Ok(Side::Template) => Ok(false),
        Err(error) => match error.raw_os_error() {
            Some(libc::EMFILE) => Ok(true),
            Some(libc::EAGAIN | libc::ENOMEM) => Err(error),
            _ => Ok(false),
        },
    }
}
