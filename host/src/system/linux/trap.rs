//! Answers, inside the child, the system calls that the filter keeps from the kernel.
//!
//! Nothing here is trusted: a plugin that removes this handler only loses the courtesy. It lets the
//! loader "open" the one library that the host handed over, turns printing into mailbox writes,
//! and makes everything else fail with an ordinary error. It runs in a signal handler, so it must
//! not allocate or lock.

use super::entropy;
use super::line::MAILBOX;
use super::mailbox::Mailbox;
use crate::system::Refused;
use libc::{c_int, c_long, c_void};
use std::io;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

/// The library's descriptor until the loader has asked for it, then -1.
pub static LIBRARY: AtomicI32 = AtomicI32::new(-1);

pub fn install() -> io::Result<()> {
    // Rust's own handler reports a stack overflow by printing, which traps in turn. The stack that
    // Rust set aside for signals has room for only one of the two.
    let stack = vec![0u8; 64 << 10].leak();
    let stack = libc::stack_t {
        ss_sp: stack.as_mut_ptr().cast(),
        ss_flags: 0,
        ss_size: stack.len(),
    };
    // SAFETY: the stack is never freed, all zeroes is a valid `sigaction`, and the handler has the
    // signature that `SA_SIGINFO` calls for.
    let failed = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_trap as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_NODEFER;
        libc::sigaltstack(&stack, std::ptr::null_mut()) != 0
            || libc::sigaction(libc::SIGSYS, &action, std::ptr::null_mut()) != 0
    };
    if failed {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}

extern "C" fn on_trap(_: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes the interrupted context, and restores the registers from it.
    let registers = unsafe { &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext };
    #[cfg(target_arch = "x86_64")]
    {
        let arguments = [libc::REG_RDI, libc::REG_RSI, libc::REG_RDX]
            .map(|name| registers.gregs[name as usize] as usize);
        let result = &mut registers.gregs[libc::REG_RAX as usize];
        *result = answer(*result, arguments);
    }
    #[cfg(target_arch = "aarch64")]
    {
        let arguments = [0, 1, 2].map(|number| registers.regs[number] as usize);
        registers.regs[0] = answer(registers.regs[8] as c_long, arguments) as u64;
    }
}

/// What the kernel would have returned: a count, or an error number made negative.
fn answer(call: c_long, [a, b, c]: [usize; 3]) -> c_long {
    let Some(mailbox) = MAILBOX.get() else {
        return error(libc::EPERM);
    };
    let is_output = matches!(a as c_int, 1 | 2);
    // SAFETY (each block below): the pointers are the plugin's promise to a system call, so a wrong
    // one crashes only the plugin that passed it.
    match call {
        libc::SYS_write if is_output => unsafe { print(mailbox, b as *const u8, c) },
        libc::SYS_writev if is_output => (0..c)
            .map(|index| unsafe {
                let part = *(b as *const libc::iovec).add(index);
                print(mailbox, part.iov_base.cast(), part.iov_len)
            })
            .sum(),
        libc::SYS_write | libc::SYS_writev => error(libc::EBADF),
        libc::SYS_openat if LIBRARY.load(Relaxed) >= 0 => LIBRARY.swap(-1, Relaxed).into(),
        // The C library's fstat takes this form, whose path the filter cannot see.
        libc::SYS_newfstatat if b != 0 && unsafe { *(b as *const u8) } == 0 => {
            match unsafe { libc::syscall(libc::SYS_fstat, a, c) } {
                0 => 0,
                _ => error(libc::EBADF),
            }
        }
        libc::SYS_getrandom if unsafe { entropy::fill(a as *mut u8, b) } => b as c_long,
        // Pretending keeps this handler's signal unblocked, or the next trap would be fatal.
        libc::SYS_rt_sigprocmask => 0,
        libc::SYS_kill | libc::SYS_tkill if is_me(a) => raise(mailbox, b),
        libc::SYS_tgkill if is_me(a) => raise(mailbox, c),
        _ => refuse(mailbox, call),
    }
}

unsafe fn print(mailbox: &Mailbox, bytes: *const u8, length: usize) -> c_long {
    if length > 0 {
        // SAFETY: the caller's promise.
        mailbox.print(unsafe { std::slice::from_raw_parts(bytes, length) });
    }
    length as c_long
}

fn is_me(process: usize) -> bool {
    process as u32 == std::process::id()
}

/// How `abort` ends. No signal is really sent, so a plugin cannot stop itself or feign a kill.
fn raise(mailbox: &Mailbox, signal: usize) -> c_long {
    if signal == 0 {
        return 0;
    }
    mailbox.raised.store(signal as u32, Relaxed);
    // SAFETY: `_exit` is always safe to call.
    unsafe { libc::_exit(1) }
}

fn refuse(mailbox: &Mailbox, call: c_long) -> c_long {
    let Some(refused) = purpose(call) else {
        return error(libc::EPERM);
    };
    let _ = mailbox
        .refused
        .compare_exchange(0, refused as u32 + 1, Relaxed, Relaxed);
    error(if refused == Refused::Files {
        libc::EACCES
    } else {
        libc::EPERM
    })
}

/// What a student was after. Calls that libraries try in passing have no entry, and go unmentioned.
fn purpose(call: c_long) -> Option<Refused> {
    #[cfg(target_arch = "x86_64")]
    match call {
        libc::SYS_open
        | libc::SYS_creat
        | libc::SYS_stat
        | libc::SYS_lstat
        | libc::SYS_access
        | libc::SYS_mkdir
        | libc::SYS_rmdir
        | libc::SYS_unlink
        | libc::SYS_rename
        | libc::SYS_link
        | libc::SYS_symlink
        | libc::SYS_readlink
        | libc::SYS_chmod => return Some(Refused::Files),
        libc::SYS_fork | libc::SYS_vfork => return Some(Refused::ThreadsOrPrograms),
        _ => {}
    }
    match call {
        libc::SYS_openat
        | libc::SYS_openat2
        | libc::SYS_statx
        | libc::SYS_newfstatat
        | libc::SYS_mkdirat
        | libc::SYS_unlinkat
        | libc::SYS_renameat2
        | libc::SYS_readlinkat
        | libc::SYS_faccessat
        | libc::SYS_chdir
        | libc::SYS_getcwd
        | libc::SYS_memfd_create => Some(Refused::Files),
        libc::SYS_socket => Some(Refused::Network),
        libc::SYS_clone
        | libc::SYS_clone3
        | libc::SYS_execve
        | libc::SYS_execveat
        | libc::SYS_pipe2
        | libc::SYS_socketpair => Some(Refused::ThreadsOrPrograms),
        libc::SYS_kill
        | libc::SYS_tkill
        | libc::SYS_tgkill
        | libc::SYS_ptrace
        | libc::SYS_process_vm_readv
        | libc::SYS_process_vm_writev
        | libc::SYS_pidfd_open => Some(Refused::OtherProcesses),
        _ => None,
    }
}

fn error(number: c_int) -> c_long {
    -c_long::from(number)
}
