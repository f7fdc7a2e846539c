//! The system calls that a plugin may make. Every other one goes to `trap`, never to the kernel.

use libc::c_long;
use seccompiler::SeccompCmpOp::{Eq, Le, MaskedEq};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};
use std::collections::BTreeMap;
use std::io;

/// A fork whose parent is the host, so that the host can wait for it and it dies with the host.
pub const FORK_FLAGS: c_long = (libc::CLONE_PARENT | libc::SIGCHLD) as c_long;

/// Allowed with any arguments. Those that take a descriptor are harmless, since a plugin's only one
/// is its own library, read-only, and it has no way to get another.
const FREE: [c_long; 26] = [
    libc::SYS_brk,
    libc::SYS_mmap,
    libc::SYS_munmap,
    libc::SYS_mremap,
    libc::SYS_mprotect,
    libc::SYS_read,
    libc::SYS_pread64,
    libc::SYS_fstat,
    libc::SYS_close,
    libc::SYS_recvmsg,
    libc::SYS_sendto,
    libc::SYS_gettimeofday,
    libc::SYS_times,
    libc::SYS_getrusage,
    libc::SYS_nanosleep,
    libc::SYS_ppoll,
    libc::SYS_restart_syscall,
    libc::SYS_sched_yield,
    libc::SYS_rt_sigaction,
    libc::SYS_rt_sigreturn,
    libc::SYS_sigaltstack,
    libc::SYS_getpid,
    libc::SYS_getppid,
    libc::SYS_gettid,
    libc::SYS_exit,
    libc::SYS_exit_group,
];

/// Confines this process, and all that it forks, to the list.
pub fn install_allow_list() -> io::Result<()> {
    let program = allow_list().map_err(io::Error::other)?;
    seccompiler::apply_filter(&program).map_err(io::Error::other)
}

fn allow_list() -> Result<BpfProgram, seccompiler::BackendError> {
    let when = |conditions: &[(u8, SeccompCmpOp, i32)]| {
        let condition = |(argument, test, value): &(u8, SeccompCmpOp, i32)| {
            SeccompCondition::new(
                *argument,
                SeccompCmpArgLen::Dword,
                test.clone(),
                *value as u64,
            )
        };
        SeccompRule::new(conditions.iter().map(condition).collect::<Result<_, _>>()?)
    };
    let any_of = |argument: u8, test: SeccompCmpOp, values: &[i32]| {
        values
            .iter()
            .map(|&value| when(&[(argument, test.clone(), value)]))
            .collect::<Result<Vec<_>, _>>()
    };
    let mut rules: BTreeMap<i64, Vec<SeccompRule>> = FREE.map(|call| (call, Vec::new())).into();

    // The other operations take the number of a thread, which could be another process's.
    let waits = [
        libc::FUTEX_WAIT,
        libc::FUTEX_WAKE,
        libc::FUTEX_WAIT_BITSET,
        libc::FUTEX_WAKE_BITSET,
    ];
    rules.insert(libc::SYS_futex, any_of(1, MaskedEq(0x7f), &waits)?);
    // The clocks above these are other processes' and the alarms that wake a machine.
    for call in [
        libc::SYS_clock_gettime,
        libc::SYS_clock_getres,
        libc::SYS_clock_nanosleep,
    ] {
        rules.insert(call, any_of(0, Le, &[libc::CLOCK_BOOTTIME])?);
    }
    rules.insert(
        libc::SYS_madvise,
        any_of(2, Eq, &[libc::MADV_DONTNEED, libc::MADV_FREE])?,
    );

    // What the template and a new child need in order to get to `forbid_forking`.
    rules.insert(libc::SYS_clone, any_of(0, Eq, &[FORK_FLAGS as i32])?);
    rules.insert(
        libc::SYS_prctl,
        vec![when(&[
            (0, Eq, libc::PR_SET_PDEATHSIG),
            (1, Eq, libc::SIGKILL),
        ])?],
    );
    rules.insert(
        libc::SYS_seccomp,
        vec![when(&[
            (0, Eq, libc::SECCOMP_SET_MODE_FILTER as i32),
            (1, Eq, 0),
        ])?],
    );

    let arch = std::env::consts::ARCH.try_into()?;
    SeccompFilter::new(rules, SeccompAction::Trap, SeccompAction::Allow, arch)?.try_into()
}

/// Takes away what only the template needed: forking, and adding filters, with which a plugin could
/// have itself killed as if by the system. The kernel compiles a filter when it is installed, which
/// for the whole list takes longer than a game; so that is inherited, and only this is paid for.
pub fn forbid_forking() -> io::Result<()> {
    let instruction = |code: u32, jt, k| libc::sock_filter {
        code: code as u16,
        jt,
        jf: 0,
        k,
    };
    let mut instructions = [
        instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        instruction(libc::BPF_JMP | libc::BPF_JEQ, 2, libc::SYS_clone as u32),
        instruction(libc::BPF_JMP | libc::BPF_JEQ, 1, libc::SYS_seccomp as u32),
        instruction(libc::BPF_RET, 0, libc::SECCOMP_RET_ALLOW),
        instruction(libc::BPF_RET, 0, libc::SECCOMP_RET_TRAP),
    ];
    let program = libc::sock_fprog {
        len: instructions.len() as u16,
        filter: instructions.as_mut_ptr(),
    };
    // SAFETY: `program` describes the array above, which outlives the call.
    match unsafe {
        libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_SET_MODE_FILTER,
            0,
            &raw const program,
        )
    } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
