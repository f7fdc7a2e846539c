//! The ways in which a child can play a file.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

/// A language's own program, which takes this one's place as a child or a template. It speaks the same line: its
/// arguments are followed by `--pipe FILE`, or on Linux by `--template` and what `linux/interpreter.rs` gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interpreter {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    pub variables: Vec<(&'static str, OsString)>,
}

impl Interpreter {
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command
            .args(&self.arguments)
            .env_clear()
            .envs(self.variables.clone());
        command
    }
}

/// This program again, with a language's runtime inside it that cannot be forked. So it is started whole, is sent its
/// file along the line, and may stay for its student's next game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resident {
    pub arguments: Vec<OsString>,
    pub variables: Vec<(&'static str, OsString)>,
    /// Whether its file is certain to leave nothing behind in it.
    pub may_stay: bool,
}

impl Resident {
    /// Follows the mode in a command.
    pub(super) fn complete(&self, command: &mut Command, memory: u64) {
        command.arg(memory.to_string()).args(&self.arguments);
        command.env_clear().envs(self.variables.clone());
    }
}

/// The cap on memory and all that follows it, if a child's `arguments` start with this mode.
pub(super) fn in_mode<'a>(arguments: &'a [OsString], mode: &str) -> Option<(u64, &'a [OsString])> {
    let ([first, memory], rest) = arguments.split_first_chunk()?;
    Some((memory.to_str()?.parse().ok()?, rest)).filter(|_| first == mode)
}

/// What runs in a child, and opens its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Opener {
    /// This program. A confined child can open no system library of its own, so `old_libc` opens for it the parts
    /// that older C libraries were split into.
    Host {
        old_libc: bool,
    },
    Interpreter(Interpreter),
    Resident(Resident),
}
