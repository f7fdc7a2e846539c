//! Results go to standard output and everything else to standard error. All of it is made harmless
//! on the way, and a closed pipe is not an error.

use super::progress::{self, Progress};
use crate::base::console::{Console, ShowScore};
use crate::base::error::{Error, Result};
use crate::seats::isolation::{Echo, REAL_STDOUT};
use crate::seats::{Printed, Role, piece_name};
use crate::settings::flags::Json;
use crate::{system, text};
use serde::Serialize;
use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

/// How much of what plugins print is shown in one run, whatever the number of games.
const MAX_ECHO_BYTES: usize = 1 << 20;

static FAILURE: OnceLock<io::Error> = OnceLock::new();

/// The console that the commands give to what they call.
pub struct Terminal;

impl Console for Terminal {
    fn note(&self, text: &str) {
        note(text);
    }

    fn open_progress(&self, noun: &'static str) -> Box<dyn FnMut(usize, usize)> {
        let mut progress = Progress::new(None, noun);
        Box::new(move |by, total| {
            progress.total = Some(total);
            progress.advance(by, "").into_iter().for_each(note)
        })
    }

    fn running_score(&self, total: Option<usize>, noun: &'static str) -> ShowScore {
        let mut progress = Progress::new(total, noun);
        Box::new(move |by, score| progress.advance(by, score).into_iter().for_each(note))
    }
}

/// One or more lines of results.
pub fn result(text: impl AsRef<str>) {
    write_result(&format!("{}\n", text::harmless(text.as_ref())));
}

/// The one JSON document of a run.
pub fn json(value: &impl Serialize) {
    let json = serde_json::to_string(value).expect("results hold only strings, numbers and lists");
    // JSON lets these stand unescaped, and a terminal would obey them.
    let escape = |c: char| {
        if c.is_control() {
            format!("\\u{:04x}", u32::from(c))
        } else {
            c.into()
        }
    };
    let json = if json.contains(char::is_control) {
        json.chars().map(escape).collect()
    } else {
        json
    };
    write_result(&(json + "\n"));
}

/// A command's result, in the form that was asked for.
pub fn print<D: Serialize>(
    form: Json,
    document: impl FnOnce() -> D,
    words: impl FnOnce() -> String,
) {
    if form.is_wanted {
        json(&document());
    } else {
        result(words());
    }
}

fn write_result(text: &str) {
    let written = match REAL_STDOUT.get() {
        Some(file) => system::write_text(file, text),
        None => io::stdout().write_all(text.as_bytes()),
    };
    if let Err(error) = written
        && error.kind() != ErrorKind::BrokenPipe
    {
        FAILURE.get_or_init(|| error);
    }
}

/// Fails if results were lost, as on a full disk.
pub fn finish() -> Result<()> {
    FAILURE.get().map_or(Ok(()), |error| {
        Err(Error::Failed(format!("cannot write the results: {error}.")))
    })
}

/// One or more lines of progress or advice.
pub fn note(text: impl AsRef<str>) {
    let text = format!("{}\n", text::harmless(text.as_ref()));
    progress::make_way(|| drop(io::stderr().write_all(text.as_bytes())));
}

/// Says so if Ctrl-C has ended the games early, when so many were `done`.
pub fn note_any_interruption(done: u64, noun: &str) {
    match done {
        _ if !system::was_interrupted() => {}
        0 => note(format!("Stopped before any {noun} had ended.")),
        _ => note(format!("Stopped after {}.", text::count(done, noun))),
    }
}

/// What a plugin printed, each line under its name.
pub fn labelled(name: &str, role: Role, printed: &Printed) -> String {
    let fighter = printed.by.filter(|_| role == Role::Defense);
    let fighter = fighter.map_or(String::new(), |by| format!(", {}", piece_name(role, by)));
    let label = |line| format!("[{name} {role}{fighter}, step {}] {line}", printed.step);
    printed
        .text
        .lines()
        .map(label)
        .collect::<Vec<_>>()
        .join("\n")
}

/// Shows what plugins print as they print it.
pub fn echo() -> Echo {
    let shown = AtomicUsize::new(0);
    Arc::new(move |name, role, printed| {
        let lines = labelled(name, role, printed);
        let before = shown.fetch_add(lines.len(), Ordering::Relaxed);
        if before < MAX_ECHO_BYTES {
            note(&lines[..lines.floor_char_boundary(MAX_ECHO_BYTES - before)]);
            if before + lines.len() >= MAX_ECHO_BYTES {
                note(format!(
                    "Plugins have printed {}; the rest is not shown.",
                    text::bytes(MAX_ECHO_BYTES as u64)
                ));
            }
        }
    })
}
