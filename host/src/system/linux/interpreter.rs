//! A template that is a language's interpreter. It does in that language what `template` does, and is told here all
//! that depends on this build: the filter, the mailbox's layout and the numbers of system calls.
//!
//! It has no `trap`, so a call that the filter refuses just fails, and its runtime prints into the mailbox itself.

use super::{filter, fork, mailbox, template, turns};
use crate::system::{Interpreter, STACK_BYTES};
use seccompiler::SeccompAction;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

pub fn command(interpreter: &Interpreter, memory: u64) -> io::Result<Command> {
    let rules =
        filter::allow_list(SeccompAction::Errno(libc::EPERM as u32)).map_err(io::Error::other)?;
    let bytes = rules.iter().flat_map(|rule| {
        [
            &rule.code.to_ne_bytes()[..],
            &[rule.jt, rule.jf],
            &rule.k.to_ne_bytes(),
        ]
        .concat()
    });
    let numbers = [
        ("futex", libc::SYS_futex),
        ("clone", libc::SYS_clone),
        ("capset", libc::SYS_capset),
        ("landlock_create", libc::SYS_landlock_create_ruleset),
        ("landlock_restrict", libc::SYS_landlock_restrict_self),
        ("fork_flags", fork::FLAGS.into()),
        ("no_memory", libc::ENOMEM.into()),
    ];
    let mut command = interpreter.command();
    command
        .arg("--template")
        .arg(String::from_iter(bytes.map(|byte| format!("{byte:02x}"))))
        .arg(format!("memory={}", memory.saturating_add(STACK_BYTES)))
        .args(numbers.map(|(name, number)| format!("{name}={number}")))
        .args(mailbox::layout().map(|(name, number)| format!("{name}={number}")));
    let prepare = || {
        template::set_signal_mask();
        turns::set_slice(turns::CHILD_SLICE);
        // An object's address may decide its place in a set. A container may refuse this.
        // SAFETY: the call reads no memory.
        unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong) };
        super::forbid_core_dumps()?;
        Ok(rustix::thread::set_no_new_privs(true)?)
    };
    // SAFETY: the closure only makes system calls.
    unsafe { command.pre_exec(prepare) };
    Ok(command)
}
