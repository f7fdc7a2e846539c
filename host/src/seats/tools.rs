//! What a plugin may ask of the host during a call: its constants, its time, and to mark a cell. This
//! runs wherever the plugin does.

use super::meter::Meter;
use crate::text;
use plugin_api::abi::Tools;
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::collections::BTreeMap;

/// The most marks that are kept of one plugin in one game.
const MAX_MARKS: usize = 20_000;
const MAX_MARK_CHARS: usize = 16;
/// Starts a line of a child's output that is a mark.
const MARK_LINE: &[u8] = b"\x1emark ";

pub static TOOLS: Tools = Tools {
    time_left,
    is_watched,
    mark,
    param,
};

/// The values that were given for a plugin's `param!`s, by name.
pub type Params = BTreeMap<String, String>;

/// One plugin's, in one game.
#[derive(Default)]
pub struct Toolbox {
    pub params: Params,
    pub meter: Meter,
    pub is_watched: bool,
    /// Those of the call in progress, by cell.
    marks: BTreeMap<(i32, i32), String>,
    marks_taken: usize,
}

/// A text that a plugin put on a cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub step: u32,
    /// As in [`Printed`](super::Printed).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<u32>,
    pub x: i32,
    pub y: i32,
    pub text: String,
}

thread_local! {
    /// That of the call in progress.
    static OPEN: Cell<*mut Toolbox> = const { Cell::new(std::ptr::null_mut()) };
}

impl Toolbox {
    /// Makes a call to a plugin, which cannot unwind.
    #[inline]
    pub fn lend<T>(&mut self, call: impl FnOnce() -> T) -> T {
        OPEN.set(self);
        let outcome = call();
        OPEN.set(std::ptr::null_mut());
        outcome
    }

    /// The marks of the call that has ended, as lines for [`Mark::take_from`].
    #[inline]
    pub fn take_marks(&mut self) -> Vec<u8> {
        let mut lines = Vec::new();
        if self.marks.is_empty() {
            return lines;
        }
        self.marks_taken += self.marks.len();
        while let Some(((x, y), text)) = self.marks.pop_first() {
            lines.extend(MARK_LINE);
            lines.extend(format!("{x} {y} {text}\n").bytes());
        }
        lines
    }
}

impl Mark {
    /// Takes the lines that are marks out of what a plugin printed.
    pub fn take_from(printed: &mut Vec<u8>, step: u32, by: Option<u32>, into: &mut Vec<Self>) {
        let mut rest = Vec::new();
        for line in printed.split_inclusive(|&byte| byte == b'\n') {
            let start = memchr::memmem::find(line, MARK_LINE).unwrap_or(line.len());
            rest.extend(&line[..start]);
            let read = || {
                let words = str::from_utf8(line[start..].strip_prefix(MARK_LINE)?).ok()?;
                let (x, words) = words.split_once(' ')?;
                let (y, text) = words.strip_suffix('\n')?.split_once(' ')?;
                let (x, y, text) = (x.parse().ok()?, y.parse().ok()?, Self::cleaned(text));
                Some(Self {
                    step,
                    by,
                    x,
                    y,
                    text,
                })
            };
            into.extend(read().filter(|_| into.len() < MAX_MARKS));
        }
        *printed = rest;
    }

    /// Short, on one line, and harmless.
    pub fn cleaned(text: &str) -> String {
        text::one_line(text).chars().take(MAX_MARK_CHARS).collect()
    }
}

/// `None` outside a plugin's call, as in the code of a course's own game.
#[inline]
fn with_open<T>(use_it: impl FnOnce(&mut Toolbox) -> Option<T>) -> Option<T> {
    // SAFETY: `lend` holds the only other reference, and does not use it until the call returns.
    use_it(unsafe { OPEN.get().as_mut() }?)
}

extern "C" fn time_left() -> u64 {
    let left = with_open(|toolbox| toolbox.meter.left());
    left.map_or(u64::MAX, |left| left.as_nanos() as u64)
}

extern "C" fn is_watched() -> bool {
    let has_room = |toolbox: &Toolbox| toolbox.marks_taken + toolbox.marks.len() < MAX_MARKS;
    with_open(|toolbox| Some(toolbox.is_watched && has_room(toolbox))) == Some(true)
}

/// # Safety
///
/// `text` holds `length` bytes.
unsafe extern "C" fn mark(x: i32, y: i32, text: *const u8, length: usize) {
    if is_watched() {
        // SAFETY: the caller's promise.
        let text = String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(text, length) });
        with_open(|toolbox| toolbox.marks.insert((x, y), Mark::cleaned(&text)));
    }
}

/// # Safety
///
/// `name` holds `length` bytes.
unsafe extern "C" fn param(name: *const u8, length: usize, value_length: &mut usize) -> *const u8 {
    // SAFETY: the caller's promise.
    let name = unsafe { std::slice::from_raw_parts(name, length) };
    let value = with_open(|toolbox| {
        let (_, value) = toolbox.params.iter().find(|one| one.0.as_bytes() == name)?;
        *value_length = value.len();
        Some(value.as_ptr())
    });
    value.unwrap_or(std::ptr::null())
}
