//! Lets trusted code inside the host be named when it overflows its stack, aborts or exits.
//!
//! The thread on which that happens may hold any lock and have no stack left. So it only hands its
//! explanation to a thread that waits for this, which prints it, tidies up and ends the process.

use super::{Ending, ending, os};
use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, c_int};
use std::cell::Cell;
use std::sync::OnceLock;
use std::thread::{self, Thread};

type Explain = &'static (dyn Fn(Ending) -> String + Sync);

const SIGNALS: [c_int; 5] = [SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV];
/// How long the other thread is given, in case it needs a lock that will never be free.
const PATIENCE_SECONDS: u32 = 3;

thread_local! {
    static EXPLAIN: Cell<Option<Explain>> = const { Cell::new(None) };
}

static CRASH: OnceLock<(Explain, Ending)> = OnceLock::new();
static REPORTER: OnceLock<Option<Thread>> = OnceLock::new();
/// What each of [`SIGNALS`] did before.
static EARLIER: OnceLock<[libc::sigaction; SIGNALS.len()]> = OnceLock::new();

/// If `call` would end the process, it ends with status 1 and the error that `explain` gives.
#[inline]
pub fn explaining_crashes<T>(
    explain: &(dyn Fn(Ending) -> String + Sync),
    call: impl FnOnce() -> T,
) -> T {
    struct Restore(Option<Explain>);
    impl Drop for Restore {
        fn drop(&mut self) {
            EXPLAIN.set(self.0);
        }
    }
    REPORTER.get_or_init(install);
    // SAFETY: it is used only while `call` runs, or by a crash, from which this thread never returns.
    let explain = unsafe { std::mem::transmute::<&(dyn Fn(_) -> _ + Sync), Explain>(explain) };
    let _restore = Restore(EXPLAIN.replace(Some(explain)));
    call()
}

fn install() -> Option<Thread> {
    // SAFETY: all zeroes is a valid `sigaction`, and both handlers have the signatures that are called for.
    EARLIER.get_or_init(|| unsafe {
        libc::atexit(on_exit);
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_signal as *const () as usize;
        action.sa_flags = libc::SA_ONSTACK;
        SIGNALS.map(|signal| {
            let mut earlier = std::mem::zeroed();
            libc::sigaction(signal, &raw const action, &raw mut earlier);
            earlier
        })
    });
    let reporter = thread::Builder::new().spawn(|| {
        loop {
            if let Some((explain, ending)) = CRASH.get() {
                let message = format!("error: {}\n", explain(*ending));
                ending::do_chores();
                fail(&message);
            }
            thread::park();
        }
    });
    reporter.ok().map(|handle| handle.thread().clone())
}

extern "C" fn on_signal(signal: c_int) {
    report(os::ending_by(signal));
    // It is not ours. The fault happens again on return, and meets the handler that was there before.
    let place = SIGNALS.iter().position(|&one| one == signal);
    if let Some((earlier, place)) = EARLIER.get().zip(place) {
        // SAFETY: the action is the one that the system gave.
        unsafe { libc::sigaction(signal, &earlier[place], std::ptr::null_mut()) };
    }
}

extern "C" fn on_exit() {
    // The status is not told.
    report(Ending::Exited(0));
}

/// Returns only if this thread is outside [`explaining_crashes`].
fn report(ending: Ending) {
    let Some(explain) = EXPLAIN.get() else { return };
    let _ = CRASH.set((explain, ending));
    if let Some(Some(reporter)) = REPORTER.get() {
        reporter.unpark();
    }
    for _ in 0..PATIENCE_SECONDS {
        // SAFETY: a signal handler may sleep.
        unsafe { libc::sleep(1) };
    }
    fail("error: the code of the course's own game crashed. Nobody forfeits for this.\n")
}

fn fail(message: &str) -> ! {
    // SAFETY: the bytes outlive the call, and both calls may be made in a signal handler.
    unsafe {
        libc::write(2, message.as_ptr().cast(), message.len());
        libc::_exit(1)
    }
}
