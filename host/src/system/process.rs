//! Starting programs so that they end with the host, on any system.

use super::os::{self, Group};
use super::{Compiled, Kind};
use std::io::{self, PipeReader, PipeWriter};
use std::process::{Child, Command, Output, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Starts a child. Dropping the group ends whatever is left of it.
/// `memory` caps it where [`os::can_cap_memory`].
pub(super) fn spawn(
    command: &mut Command,
    kind: Kind,
    memory: Option<u64>,
) -> io::Result<(Child, Group)> {
    let _alone = take_turn();
    os::spawn(command, kind, memory)
}

pub(super) fn pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let _alone = take_turn();
    io::pipe()
}

/// macOS makes a pipe in one call and marks it close-on-exec in a second. A child started between
/// the two would hold another game's pipe open, and a crash there would look like a timeout.
fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs a trusted tool, such as a language's package manager, to its end.
pub fn run_tool(command: &mut Command) -> io::Result<Output> {
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let (child, _group) = spawn(command, Kind::Tool, None)?;
    child.wait_with_output()
}

/// Runs a tool, and ends it if it is too slow or does nothing for three seconds. `idleness` is given
/// its number, and returns the same `Some` for as long as it does nothing.
///
/// Counting naps, not reading a clock, leaves out any time for which the host was suspended.
pub(super) fn run_for(
    mut command: Command,
    patience: Duration,
    memory: u64,
    idleness: impl Fn(u32) -> Option<u64>,
) -> io::Result<Compiled> {
    const NAP: Duration = Duration::from_millis(5);
    const NAPS_BETWEEN_LOOKS: u128 = 100;
    const IDLE_LOOKS: u32 = 6;
    let (mut child, _group) = spawn(&mut command, Kind::Tool, Some(memory))?;
    let (mut last_look, mut idle_looks) = (None, 0);
    for naps in 1..=patience.as_millis() / NAP.as_millis() {
        if let Some(status) = child.try_wait()? {
            return Ok(Compiled::Ended(status));
        }
        if naps % NAPS_BETWEEN_LOOKS == 0 {
            let look = idleness(child.id());
            idle_looks = if look.is_some() && look == last_look {
                idle_looks + 1
            } else {
                0
            };
            last_look = look;
        }
        if idle_looks == IDLE_LOOKS {
            return os::kill(&mut child).map(|_| Compiled::Stuck);
        }
        std::thread::sleep(NAP);
    }
    os::kill(&mut child).map(|_| Compiled::OutOfTime)
}
