//! Tidying up before Ctrl-C or another signal ends the process, which runs no destructor.

use super::os;
use std::sync::{Mutex, PoisonError};

static CHORES: Mutex<Vec<fn()>> = Mutex::new(Vec::new());

/// Has `chore` done first, on a thread of its own, if the process is told to end. Chores are done
/// in the order given, and the process ends straight after the last.
pub fn before_ending(chore: fn()) {
    let mut chores = CHORES.lock().unwrap_or_else(PoisonError::into_inner);
    if chores.is_empty() {
        os::catch_endings();
    }
    chores.push(chore);
}

pub(super) fn do_chores() {
    let chores = CHORES.lock().unwrap_or_else(PoisonError::into_inner);
    chores.iter().for_each(|chore| chore());
    // Nothing more may be begun that would need tidying.
    std::mem::forget(chores);
}
