//! Writes a table again, whole or in part, as it was saved but for some cells.

use super::Sheet;
use super::split::{self, SplitRow, Splitter};
use crate::lms::numbers::Number;
use crate::text;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// New cells, by the row's [`super::Row::index`] and the column.
pub type Changes = BTreeMap<(usize, usize), String>;

/// In all but the `spared` columns, a cell that a spreadsheet would take for a formula becomes text.
impl Sheet {
    /// The whole file. A row that is too short for a change is lengthened.
    pub fn changed(&self, changes: &Changes, spared: &[usize]) -> Vec<u8> {
        let (saved, between) = (self.as_saved(), char::from(self.delimiter).to_string());
        let (mut changed, mut copied) = (String::new(), 0);
        for row in Splitter::new(saved, self.delimiter).map_while(Result::ok) {
            changed += &saved[copied..row.spans[0].start];
            changed += &self.rewritten(&row, changes, spared).join(&*between);
            copied = row.spans[row.spans.len() - 1].end;
        }
        self.encoded(&(changed + &saved[copied..]))
    }

    /// Only these rows, which are in order, and these columns.
    pub fn excerpt(
        &self,
        rows: &[usize],
        columns: &[usize],
        changes: &Changes,
        spared: &[usize],
    ) -> Vec<u8> {
        let (saved, between) = (self.as_saved(), char::from(self.delimiter).to_string());
        let line_end = if saved.contains("\r\n") { "\r\n" } else { "\n" };
        let mut excerpt = String::new();
        for row in Splitter::new(saved, self.delimiter).map_while(Result::ok) {
            if self
                .index_of(&row)
                .is_some_and(|index| rows.binary_search(&index).is_ok())
            {
                let cells = self.rewritten(&row, changes, spared);
                let cell = |&column: &usize| cells.get(column).map_or("", |cell| cell);
                excerpt += &Vec::from_iter(columns.iter().map(cell)).join(&*between);
                excerpt += line_end;
            }
        }
        self.encoded(&excerpt)
    }

    fn as_saved(&self) -> &str {
        self.byte_for_byte.as_ref().unwrap_or(&self.text)
    }

    fn encoded(&self, text: &str) -> Vec<u8> {
        let mut bytes = text::encode(text, self.encoding);
        bytes.splice(..0, self.mark.iter().copied());
        bytes
    }

    /// `None` for a title, or a repeated header.
    fn index_of(&self, row: &SplitRow) -> Option<usize> {
        self.places
            .binary_search_by_key(&row.line, |place| place.line)
            .ok()
    }

    /// The row's cells, with their quotes.
    fn rewritten(&self, row: &SplitRow, changes: &Changes, spared: &[usize]) -> Vec<Cow<'_, str>> {
        let index = self.index_of(row);
        let raw =
            |column: usize| &self.as_saved()[row.spans[column.min(row.spans.len() - 1)].clone()];
        let written =
            |column, value: &str| cell(value, self.delimiter, raw(column).starts_with('"')).into();
        let kept = |column| match split::value(raw(column)) {
            value if is_formula(&value) && !(index > Some(0) && spared.contains(&column)) => {
                written(column, &text::spreadsheet_cell(&value))
            }
            _ => Cow::Borrowed(raw(column)),
        };
        let mut cells: Vec<Cow<str>> = (0..row.spans.len()).map(kept).collect();
        for (&(_, column), value) in index
            .into_iter()
            .flat_map(|at| changes.range((at, 0)..(at + 1, 0)))
        {
            cells.resize(cells.len().max(column + 1), Cow::Borrowed(""));
            cells[column] = written(column, &text::spreadsheet_cell(value));
        }
        cells
    }
}

fn is_formula(value: &str) -> bool {
    match value.strip_prefix(['+', '-']) {
        Some(rest) => value != "-" && Number::read(rest.trim_end_matches('%')).is_none(),
        None => value.starts_with(['=', '@']),
    }
}

/// A cell as CSV has it: in quotes if it needs them, or if they are wanted.
pub fn cell(value: &str, delimiter: u8, wants_quotes: bool) -> String {
    if wants_quotes || value.contains([char::from(delimiter), '"', '\r', '\n']) {
        format!("\"{}\"", value.replace('"', "\"\""))
    } else {
        value.into()
    }
}
