//! The system calls that a plugin may make. Every other one goes to `trap`, never to the kernel.

use super::fork;
use libc::c_long;
use seccompiler::SeccompCmpOp::{Eq, Le, MaskedEq};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};
use std::collections::BTreeMap;
use std::io;

type Rules = BTreeMap<i64, Vec<SeccompRule>>;

/// Allowed with any arguments. Those that take a descriptor are harmless, since a plugin's only one
/// is its own library, read-only, and it has no way to get another.
const FREE: [c_long; 27] = [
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
    libc::SYS_pselect6,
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
    let program = allow_list(SeccompAction::Trap).map_err(io::Error::other)?;
    seccompiler::apply_filter(&program).map_err(io::Error::other)
}

/// Confines every thread of this process, which never forks.
pub fn install_for_resident() -> io::Result<()> {
    let program = || {
        let mut rules = for_every_child()?;
        rules.extend([libc::SYS_rt_sigprocmask, libc::SYS_lseek].map(|call| (call, Vec::new())));
        compile(rules, SeccompAction::Errno(libc::EPERM as u32))
    };
    seccompiler::apply_filter_all_threads(&program().map_err(io::Error::other)?)
        .map_err(io::Error::other)
}

/// With what a template and a new child need in order to get to `fork::forbid`.
pub fn allow_list(otherwise: SeccompAction) -> Result<BpfProgram, BackendError> {
    let mut rules = for_every_child()?;
    let dies_with_host = [(0, Eq, libc::PR_SET_PDEATHSIG), (1, Eq, libc::SIGKILL)];
    let limits_files = [(0, Eq, 0), (1, Eq, libc::RLIMIT_NOFILE as i32)];
    rules.insert(libc::SYS_clone, any_of(0, Eq, &[fork::FLAGS])?);
    rules.insert(libc::SYS_prctl, vec![when(&dies_with_host)?]);
    rules.insert(libc::SYS_prlimit64, vec![when(&limits_files)?]);
    compile(rules, otherwise)
}

fn for_every_child() -> Result<Rules, BackendError> {
    let mut rules: Rules = FREE.map(|call| (call, Vec::new())).into();
    #[cfg(target_arch = "x86_64")]
    rules.extend(
        [
            libc::SYS_pause,
            libc::SYS_poll,
            libc::SYS_select,
            libc::SYS_time,
        ]
        .map(|call| (call, Vec::new())),
    );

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
    Ok(rules)
}

fn compile(rules: Rules, otherwise: SeccompAction) -> Result<BpfProgram, BackendError> {
    let arch = std::env::consts::ARCH.try_into()?;
    SeccompFilter::new(rules, otherwise, SeccompAction::Allow, arch)?.try_into()
}

/// Each condition is an argument's number, a test and a value.
fn when(conditions: &[(u8, SeccompCmpOp, i32)]) -> Result<SeccompRule, BackendError> {
    let condition = |(argument, test, value): &(u8, SeccompCmpOp, i32)| {
        SeccompCondition::new(
            *argument,
            SeccompCmpArgLen::Dword,
            test.clone(),
            *value as u64,
        )
    };
    SeccompRule::new(conditions.iter().map(condition).collect::<Result<_, _>>()?)
}

fn any_of(
    argument: u8,
    test: SeccompCmpOp,
    values: &[i32],
) -> Result<Vec<SeccompRule>, BackendError> {
    let rule = |&value: &i32| when(&[(argument, test.clone(), value)]);
    values.iter().map(rule).collect()
}
