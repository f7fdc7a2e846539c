//! What is said, and what is refused, where plugins cannot be confined.

use super::{Isolation, Limits};
use crate::console::Console;
use crate::error::{Error, Result};
use crate::{system, text};
use std::sync::Once;

/// A whole class's code runs unconfined only when a flag says so.
pub fn require_protection(
    limits: &Limits,
    allow_unconfined: bool,
    console: &dyn Console,
) -> Result<()> {
    let missing = system::missing_protections();
    if !missing.is_empty() && !allow_unconfined {
        return Err(Error::Failed(format!(
            "this system lacks {}, so a submission could read or change your files. Use a recent Linux, or add --allow-unconfined if you trust every submission.",
            text::list(missing)
        )));
    }
    warn_if_unprotected(console);
    if limits.isolation == Isolation::Thread {
        console.note("Note: with --isolation thread, plugins are not confined, and one crash ends the run. Do not grade with it.");
    }
    Ok(())
}

/// Says, once in a run, what this system cannot protect against.
pub fn warn_if_unprotected(console: &dyn Console) {
    static ONCE: Once = Once::new();
    let missing = text::list(system::missing_protections());
    if !missing.is_empty() {
        let note = format!("Note: this system lacks {missing}. Run only plugins that you trust.");
        ONCE.call_once(|| console.note(&note));
    }
}
