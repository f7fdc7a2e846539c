//! The bare system calls of a naive design, with no rules, no confinement and no storage.

use std::ffi::CString;
use std::io::{Read, Write, pipe};

pub const GAMES: u32 = 400;
const MOVES: u32 = 300;

/// For each game: twice fork, `dlopen`, exit and wait, and a pipe round trip for each move, all on one core.
pub fn run(library: &str) {
    let library = CString::new(library).expect("a path holds no NUL");
    // SAFETY: all zeroes is an empty set of cores, and it outlives the call.
    unsafe {
        let mut core: libc::cpu_set_t = std::mem::zeroed();
        libc::CPU_SET(libc::sched_getcpu() as usize, &mut core);
        assert_eq!(libc::sched_setaffinity(0, size_of_val(&core), &core), 0);
    }
    for _ in 0..2 * GAMES {
        // SAFETY: the library is the benchmark's own.
        wait(fork(|| {
            !unsafe { libc::dlopen(library.as_ptr(), libc::RTLD_NOW) }.is_null()
        }));
    }
    let ((mut asked, mut ask), (mut answered, mut answer)) =
        (pipe().expect("a pipe"), pipe().expect("a pipe"));
    let mut message = [0; 64];
    let echo = fork(|| {
        (0..GAMES * MOVES).all(|_| {
            asked
                .read_exact(&mut message)
                .and_then(|()| answer.write_all(&message[..16]))
                .is_ok()
        })
    });
    for _ in 0..GAMES * MOVES {
        ask.write_all(&message)
            .and_then(|()| answered.read_exact(&mut message[..16]))
            .expect("a round trip");
    }
    wait(echo);
}

fn fork(succeeds: impl FnOnce() -> bool) -> i32 {
    // SAFETY: this process has one thread, and the child never returns from here.
    unsafe {
        match libc::fork() {
            0 => libc::_exit(i32::from(!succeeds())),
            child => child,
        }
    }
}

fn wait(child: i32) {
    let mut status = 0;
    // SAFETY: `status` outlives the call.
    assert_eq!(
        (unsafe { libc::waitpid(child, &mut status, 0) }, status),
        (child, 0)
    );
}
