//! What is said, and what is refused, where the machine cannot confine plugins or load them.

use super::{Entrant, Limits, Program, RunOptions, run_one};
use crate::base::console::Console;
use crate::base::error::{Error, Result};
use crate::seats::Role;
use crate::{system, text};
use std::sync::Once;

/// A whole class's code runs unconfined only when a flag says so.
pub fn require_protection(allow_unconfined: bool, console: &dyn Console) -> Result<()> {
    let (missing, costs): (Vec<_>, Vec<_>) = system::missing_protections().into_iter().unzip();
    if let Some(worst) = costs.first().filter(|_| !allow_unconfined) {
        return Err(Error::Failed(format!(
            "this system lacks {}, so {worst}. Use a recent Linux, or add --allow-unconfined if you trust every submission.",
            text::list(missing)
        )));
    }
    warn_if_unprotected(console);
    Ok(())
}

/// Says, once in a run, what this system cannot protect against.
pub fn warn_if_unprotected(console: &dyn Console) {
    static ONCE: Once = Once::new();
    let missing = text::list(system::missing_protections().into_iter().map(|one| one.0));
    if !missing.is_empty() {
        let note = format!("Note: this system lacks {missing}. Run only plugins that you trust.");
        ONCE.call_once(|| console.note(&note));
    }
}

/// Fails if the host's own limits would stop a plugin that keeps within the rules.
pub(super) fn require_room(limits: &Limits) -> Result<()> {
    match system::withheld_from_plugins(limits.memory) {
        None => Ok(()),
        Some(shortfall) => Err(Error::Failed(format!(
            "a plugin may use {} of memory and a full stack, which cannot be granted here, so nobody forfeits: {shortfall}",
            text::bytes(limits.memory)
        ))),
    }
}

/// Fails unless an Offense that is known to be good loads here. Until it does, a student's failure
/// to load is not the student's.
pub fn require_loading(options: &RunOptions, known_good: Program) -> Result<()> {
    let program = Program {
        file: "it".into(),
        ..known_good
    };
    let entrant = Entrant::plugin("", Role::Offense, Ok(program));
    let Some(fault) = run_one(options, move |seating| seating.load_fault(&entrant))? else {
        return Ok(());
    };
    let remedy = if fault.message.contains("GLIBC") {
        "The libraries were built on a machine with a newer C library. Run host compete on the oldest machine that is to play."
    } else {
        "Check --memory and the limits that ulimit -a shows, or use another machine."
    };
    Err(Error::Failed(format!(
        "this machine cannot load even a trivial plugin, so nobody forfeits: {}\n{remedy}",
        fault.message.lines().next().unwrap_or_default()
    )))
}
