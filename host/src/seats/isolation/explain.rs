//! What a student is told when a plugin fails to answer. No message holds a measured time or an
//! address, so the same failure always reads the same.

use super::Program;
use crate::base::error::Result;
use crate::seats::{Fault, Forfeit, ForfeitKind};
use crate::system::{Ending, Opener, Refused};
use crate::text;
use plugin_api::Piece;
use plugin_api::abi::{Ask, Failure};
use std::time::Duration;

/// What only a plugin's language knows of the way that it runs, fails and ends.
pub trait Runtime: Sync {
    /// What plays a program that is no library.
    fn opener(&self, _program: &Program) -> Result<Option<Opener>> {
        Ok(None)
    }

    /// Whether that is a resident, which is slow to start.
    fn has_residents(&self) -> bool {
        false
    }

    /// What makes a strategy for a game.
    fn constructor(&self) -> &'static str;

    /// What answers this question, where that has another name than in `plugin-api`.
    fn method(&self, _ask: &Ask) -> Option<&'static str> {
        None
    }

    /// Reads the note of a call that failed. Usually its parts have a line each.
    fn failure(&self, note: &str) -> Told {
        let mut lines = note.splitn(3, '\n').map(String::from);
        let [what, detail, advice] = [(); 3].map(|()| lines.next().unwrap_or_default());
        Told {
            what,
            detail,
            advice,
        }
    }

    /// `last_words` are the end of what it printed, where a runtime may say why it gives up.
    fn ran_out_of_memory(&self, ending: Ending, last_words: &str) -> bool;

    /// What a student should look for.
    fn advice(&self, crash: Crash) -> &'static str;
}

/// "`what` in next_move`detail`", and on the next line the advice.
pub struct Told {
    pub what: String,
    pub detail: String,
    pub advice: String,
}

#[derive(Clone, Copy)]
pub enum Crash {
    OutOfMemory,
    Ended(Ending),
}

/// What a plugin had been asked to do, in its own language.
#[derive(Clone, Copy)]
pub struct Doing<'a>(pub Task<'a>, pub &'static dyn Runtime);

#[derive(Clone, Copy)]
pub enum Task<'a> {
    Loading(&'a str),
    Constructing,
    Answering(&'a Ask),
    /// A method of a course's own game.
    Refereeing(&'a str),
}

impl Doing<'_> {
    fn fault(self, kind: ForfeitKind, what: &str, detail: &str, advice: &str) -> Fault {
        let Self(task, runtime) = self;
        let named = |ask, usual| runtime.method(ask).unwrap_or(usual);
        let method = match task {
            Task::Loading(file) => {
                let mut message = format!("{file} {what} while loading{detail}\n{advice}");
                if kind != ForfeitKind::Panic {
                    message += &format!(
                        " Code that runs as it loads is better placed in {}.",
                        runtime.constructor()
                    );
                }
                return Fault::new(ForfeitKind::Load, message);
            }
            Task::Constructing => format!("its constructor, {}", runtime.constructor()),
            Task::Answering(ask @ Ask::Start(..)) => named(ask, "initial_position").into(),
            Task::Answering(ask @ Ask::Move(piece @ Piece::Fighter(_), _)) => {
                format!("{} for {piece}", named(ask, "next_move"))
            }
            Task::Answering(ask @ (Ask::Move(..) | Ask::Walk(_) | Ask::Turn(_))) => {
                named(ask, "next_move").into()
            }
            Task::Refereeing(method) => method.into(),
            Task::Answering(ask @ Ask::Symbol) => named(ask, "symbol").into(),
            Task::Answering(ask @ Ask::Decide { .. }) => named(ask, "decide").into(),
            Task::Answering(ask @ Ask::Ended(_)) => named(ask, "dilemma_ended").into(),
        };
        Fault::new(kind, format!("{what} in {method}{detail}\n{advice}"))
    }

    pub fn too_slow(self, limit: Duration) -> Fault {
        let what = format!("took longer than the limit of {}", text::duration(limit));
        self.fault(
            ForfeitKind::Timeout,
            &what,
            ".",
            "Look for a loop or a wait that never ends, or search less deeply.",
        )
    }

    pub fn too_slow_in_total(self, limit: Duration) -> Fault {
        let advice = match self.0 {
            Task::Loading(_) => "It spent that while its library loaded. Compute less there.",
            _ => {
                "Each call was within its own limit, but together they were too slow. Do less in each."
            }
        };
        let limit = text::duration(limit);
        Fault::new(
            ForfeitKind::Timeout,
            format!("used more than its total of {limit} for the game (--game-time).\n{advice}"),
        )
    }

    pub fn failed(self, failure: &Failure) -> Fault {
        let note = match failure {
            Failure::Panicked(note) => text::harmless(note),
            Failure::Illegal(what) if matches!(self.0, Task::Answering(Ask::Turn(_))) => {
                return Fault::new(ForfeitKind::IllegalMove, text::harmless(what));
            }
            Failure::Illegal(_) => return Fault::garbled(),
        };
        let told = self.1.failure(&note);
        self.fault(ForfeitKind::Panic, &told.what, &told.detail, &told.advice)
    }

    /// `last_words` are the end of what it printed. `memory` is the limit, if one is in force.
    pub fn ended(self, ending: Ending, last_words: &str, memory: Option<u64>) -> Fault {
        let runtime = self.1;
        let crash = match ending {
            _ if runtime.ran_out_of_memory(ending, last_words) => Crash::OutOfMemory,
            // The host's own runtime says so, whatever the library's language.
            Ending::Aborted if last_words.contains("overflowed its stack") => {
                Crash::Ended(Ending::StackOverflow)
            }
            _ => Crash::Ended(ending),
        };
        let what = match crash {
            Crash::OutOfMemory => memory.map_or("ran out of memory".into(), |limit| {
                format!("ran out of memory (the limit is {})", text::bytes(limit))
            }),
            Crash::Ended(Ending::StackOverflow) => "overflowed its stack".into(),
            Crash::Ended(Ending::Aborted) => "aborted".into(),
            Crash::Ended(Ending::Exited(status)) => format!("called exit({status})"),
            Crash::Ended(Ending::BadMemory) => "crashed with a segmentation fault".into(),
            Crash::Ended(Ending::Signal(number)) => format!("crashed with signal {number}"),
            Crash::Ended(Ending::HungUp) => "broke its line to the referee".into(),
        };
        self.fault(ForfeitKind::Crash, &what, ".", runtime.advice(crash))
    }
}

/// Stored forfeits are told by these words, so they must not change.
const NOT_OPENED: &str = " could not be loaded: ";

/// Whether it was the system's loader that refused the library, as another machine's may not.
pub fn was_not_opened(forfeit: &Forfeit) -> bool {
    forfeit.kind == ForfeitKind::Load && forfeit.message.contains(NOT_OPENED)
}

pub fn not_opened(file: &str, reason: &str) -> Fault {
    let reason = text::one_line(reason);
    let message = format!(
        "{file}{NOT_OPENED}{reason}.\nBuild it again with host build, or hand in its source instead."
    );
    Fault::new(ForfeitKind::Load, message)
}

pub fn incompatible(file: &str, difference: &str) -> Fault {
    Fault::new(
        ForfeitKind::Load,
        format!(
            "{file} {}",
            crate::seats::inspect::incompatible(&text::one_line(difference))
        ),
    )
}

/// The line added to a forfeit that follows a refused system call.
pub fn refusal(refused: Refused) -> String {
    let attempt = match refused {
        Refused::Files => "use a file",
        Refused::Network => "open a socket",
        Refused::ThreadsOrPrograms => "start a thread or a process",
        Refused::OtherProcesses => "reach another process",
    };
    format!(
        "\nIt had tried to {attempt}. Plugins may not use files, sockets, threads or other processes; they can compute, allocate, read the clock and print."
    )
}
