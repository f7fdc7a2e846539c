//! Finds where each cell of a table lies.
//!
//! The `csv` crate does not say that, and reads on past a quote that is never closed.

use std::borrow::Cow;
use std::ops::Range;

pub const MAX_COLUMNS: usize = 5_000;

/// Yields the rows that are not blank.
pub struct Splitter<'a> {
    text: &'a str,
    delimiter: u8,
    at: usize,
    line: usize,
}

pub struct SplitRow {
    /// From 1.
    pub line: usize,
    /// Quotes included. Never empty.
    pub spans: Vec<Range<usize>>,
}

impl<'a> Splitter<'a> {
    pub fn new(text: &'a str, delimiter: u8) -> Self {
        Self {
            text,
            delimiter,
            at: 0,
            line: 1,
        }
    }

    fn row(&mut self) -> Result<SplitRow, String> {
        let line = self.line;
        let mut spans = Vec::new();
        while spans.len() < MAX_COLUMNS {
            let end = cell_end(self.text, self.at, self.delimiter).ok_or_else(|| {
                format!(
                    "a quote on line {} is never closed. Close it or remove it.",
                    self.line
                )
            })?;
            self.line += self.text[self.at..end]
                .bytes()
                .filter(|&byte| byte == b'\n')
                .count();
            spans.push(self.at..end);
            let rest = &self.text.as_bytes()[end..];
            self.at = end + if rest.starts_with(b"\r\n") { 2 } else { 1 };
            if rest.first() != Some(&self.delimiter) {
                self.line += 1;
                return Ok(SplitRow { line, spans });
            }
        }
        Err(format!(
            "line {line} has more than {MAX_COLUMNS} cells. Check that it is the right file."
        ))
    }
}

impl Iterator for Splitter<'_> {
    type Item = Result<SplitRow, String>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.at < self.text.len() {
            match self.row() {
                Ok(row) if row.cells(self.text).all(|cell| cell.is_empty()) => {}
                other => return Some(other),
            }
        }
        None
    }
}

impl SplitRow {
    pub fn cells<'a>(&self, text: &'a str) -> impl Iterator<Item = Cow<'a, str>> {
        self.spans.iter().map(|span| value(&text[span.clone()]))
    }
}

/// Where the cell that begins at `start` ends. `None` if its quote is never closed.
pub fn cell_end(text: &str, start: usize, delimiter: u8) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = start;
    while bytes.get(at) == Some(&b' ') {
        at += 1;
    }
    while bytes.get(at) == Some(&b'"') {
        at += 2 + memchr::memchr(b'"', &bytes[at + 1..])?;
    }
    while at < bytes.len() && bytes[at] != delimiter && !matches!(bytes[at], b'\r' | b'\n') {
        at += 1;
    }
    Some(at)
}

/// What a cell says, without its quotes and padding.
pub fn value(raw: &str) -> Cow<'_, str> {
    let padding =
        |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\x1a' | '\0');
    let mut rest = raw.trim_start_matches(' ');
    if !rest.starts_with('"') {
        return Cow::Borrowed(rest.trim_matches(padding));
    }
    let mut value = String::new();
    while let Some((part, after)) = rest.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
        value += part;
        value.extend(after.starts_with('"').then_some('"'));
        rest = after;
    }
    Cow::Owned((value + rest).trim_matches(padding).to_owned())
}
