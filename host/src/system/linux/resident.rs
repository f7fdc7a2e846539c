//! A child that holds a runtime with threads of its own, and so is confined only once that has started.
//!
//! It has a plugin's filter, with no way to open a file. It has no `trap`, whose signal such a runtime may block, so a
//! call that the filter refuses just fails.

use super::line::MailboxLine;
use super::{filter, template};
use crate::system::Reside;
use rustix::process::Resource;
use rustix::thread::CapabilitySet;
use std::ffi::OsString;
use std::io;

pub const MODE: &str = "--resident-plugin";

/// What the runtime may take besides what it has reserved as it started, which includes the student's heap.
const SPARE_BYTES: u64 = 192 << 20;

pub fn run(reside: Reside, memory: u64, arguments: &[OsString]) -> ! {
    let prepare = || {
        let mailbox = template::connect()?;
        // Otherwise each of its threads would reserve 64 MiB.
        // SAFETY: the call has no preconditions.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
        // Root may need this one to read the runtime, and no call that the filter admits has a use for it.
        template::drop_capabilities(CapabilitySet::DAC_READ_SEARCH)?;
        Ok(mailbox)
    };
    let mailbox = prepare().unwrap_or_else(|error| template::fail(&error));
    template::report(template::READY);
    // SAFETY: the socket to the host is not used again. Standard output is /dev/null.
    unsafe { libc::dup2(1, 0) };
    reside(&mut MailboxLine::new(mailbox), memory, arguments)
}

pub fn confine() -> io::Result<()> {
    super::limit(Resource::As, template::own_size() + SPARE_BYTES)?;
    let _ = template::deny_everything_with_landlock();
    filter::install_for_resident()
}
