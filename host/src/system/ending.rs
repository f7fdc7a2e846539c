//! What happens when Ctrl-C or another signal would end the process, which runs no destructor.

use super::os;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, Once, PoisonError};

static CHORES: Mutex<Vec<fn()>> = Mutex::new(Vec::new());
static IS_INTERRUPTIBLE: AtomicBool = AtomicBool::new(false);
static WAS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Has `chore` done first, on a thread of its own, if the process is told to end. Chores are done
/// in the order given, and the process ends straight after the last.
pub fn before_ending(chore: fn()) {
    let mut chores = CHORES.lock().unwrap_or_else(PoisonError::into_inner);
    catch_endings();
    chores.push(chore);
}

/// While it lasts, the first Ctrl-C only makes [`was_interrupted`] true.
pub struct Interruptible;

impl Interruptible {
    pub fn begin() -> Self {
        catch_endings();
        IS_INTERRUPTIBLE.store(true, SeqCst);
        Self
    }
}

impl Drop for Interruptible {
    fn drop(&mut self) {
        IS_INTERRUPTIBLE.store(false, SeqCst);
    }
}

pub fn was_interrupted() -> bool {
    WAS_INTERRUPTED.load(SeqCst)
}

fn catch_endings() {
    static ONCE: Once = Once::new();
    ONCE.call_once(os::catch_endings);
}

/// Told of a Ctrl-C, and says whether the process goes on.
pub(super) fn survives_interrupt() -> bool {
    let survives = IS_INTERRUPTIBLE.swap(false, SeqCst);
    WAS_INTERRUPTED.fetch_or(survives, SeqCst);
    survives
}

pub(super) fn do_chores() {
    let chores = CHORES.lock().unwrap_or_else(PoisonError::into_inner);
    chores.iter().for_each(|chore| chore());
    // Nothing more may be begun that would need tidying.
    std::mem::forget(chores);
}
