//! What a student is told when a plugin fails to answer. No message holds a measured time or an
//! address, so the same failure always reads the same.

use crate::seats::{Fault, Forfeit, ForfeitKind};
use crate::system::{Ending, Refused};
use crate::text;
use plugin_api::Piece;
use plugin_api::abi::{Ask, Failure};
use std::time::Duration;

/// What only a plugin's language knows of the way that its process ends.
pub trait Runtime: Sync {
    /// `last_words` are the end of what it printed, where a runtime may say why it gives up.
    fn crash(&self, ending: Ending, last_words: &str) -> Crash;

    /// What a student should look for.
    fn advice(&self, crash: Crash) -> &'static str;
}

#[derive(Clone, Copy)]
pub enum Crash {
    OutOfMemory,
    Ended(Ending),
}

/// What the plugin had been asked to do.
#[derive(Clone, Copy)]
pub enum Doing<'a> {
    Loading(&'a str),
    Constructing,
    Answering(&'a Ask),
    /// A method of a course's own game.
    Refereeing(&'a str),
}

impl Doing<'_> {
    fn fault(self, kind: ForfeitKind, what: &str, detail: &str, advice: &str) -> Fault {
        let method = match self {
            Self::Loading(file) => {
                let advice = format!(
                    "{advice} Code that runs as a library loads is better placed in Default::default()."
                );
                return Fault::new(
                    ForfeitKind::Load,
                    format!("{file} {what} while loading{detail}\n{advice}"),
                );
            }
            Self::Constructing => "its constructor, Default::default()".into(),
            Self::Answering(Ask::Start(..)) => "initial_position".into(),
            Self::Answering(Ask::Move(piece @ Piece::Fighter(_), _)) => {
                format!("next_move for {piece}")
            }
            Self::Answering(Ask::Move(..) | Ask::Walk(_) | Ask::Turn(_)) => "next_move".into(),
            Self::Refereeing(method) => method.into(),
            Self::Answering(Ask::Symbol) => "symbol".into(),
            Self::Answering(Ask::Decide { .. }) => "decide".into(),
            Self::Answering(Ask::Ended(_)) => "dilemma_ended".into(),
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
        let advice = match self {
            Self::Loading(_) => "It spent that while its library loaded. Compute less there.",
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
            Failure::Illegal(what) if matches!(self, Self::Answering(Ask::Turn(_))) => {
                return Fault::new(ForfeitKind::IllegalMove, text::harmless(what));
            }
            Failure::Illegal(_) => return Fault::garbled(),
        };
        let (place, message) = note.split_once('\n').unwrap_or(("", &note));
        let place = if place.is_empty() {
            String::new()
        } else {
            format!(" at {place}")
        };
        let message = message.split_whitespace().collect::<Vec<_>>().join(" ");
        let advice = "A panic forfeits the game. Handle that case instead, or test for it first.";
        self.fault(
            ForfeitKind::Panic,
            "panicked",
            &format!("{place}: {message}"),
            advice,
        )
    }

    /// `last_words` are the end of what it printed. `memory` is the limit, if one is in force.
    pub fn ended(
        self,
        runtime: &dyn Runtime,
        ending: Ending,
        last_words: &str,
        memory: Option<u64>,
    ) -> Fault {
        let crash = runtime.crash(ending, last_words);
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
