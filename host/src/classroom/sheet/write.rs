//! Writes a table again, whole or in part, as it was saved but for some cells.

use super::{Row, Sheet};
use crate::text;
use csv::QuoteStyle::{Always, Necessary};
use std::collections::BTreeMap;

/// New cells, by the row's [`Row::index`] and the column.
pub type Changes = BTreeMap<(usize, usize), String>;

impl Sheet {
    /// The whole file. A row that is too short for a change is lengthened.
    pub fn changed(&self, changes: &Changes) -> Vec<u8> {
        let mut changed = self.mark.to_owned();
        let mut copied = 0;
        // The row that was changed last, and how many cells it now has.
        let mut lengthened = (0, 0);
        for (&(index, column), value) in changes {
            let row = self.row(index);
            let end = row.span(row.width() - 1).map_or(0, |last| last.end);
            let span = row.span(column).unwrap_or(end..end);
            let width = if lengthened.0 == index {
                lengthened.1
            } else {
                0
            }
            .max(row.width());
            changed += &self.text[copied..span.start];
            changed.extend((width..=column).map(|_| char::from(self.delimiter)));
            changed += &self.written(row, column, value);
            (copied, lengthened) = (span.end, (index, column + 1));
        }
        changed += &self.text[copied..];
        text::encode(&changed, self.encoding)
    }

    /// Only these rows and columns, in the order given.
    pub fn excerpt(&self, rows: &[usize], columns: &[usize], changes: &Changes) -> Vec<u8> {
        let line_end = if self.text.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        let mut excerpt = self.mark.to_owned();
        for &index in rows {
            let row = self.row(index);
            let cell = |&column: &usize| match changes.get(&(index, column)) {
                Some(value) => self.written(row, column, value),
                None => row.raw(column).to_owned(),
            };
            let cells: Vec<String> = columns.iter().map(cell).collect();
            excerpt += &cells.join(&char::from(self.delimiter).to_string());
            excerpt += line_end;
        }
        text::encode(&excerpt, self.encoding)
    }

    /// A cell as CSV writes it: in quotes if it needs them, or if the one that it replaces had them.
    fn written(&self, row: Row, column: usize, value: &str) -> String {
        let quoted = row.raw(column.min(row.width() - 1)).starts_with('"');
        // Alone on a line, as it is to this writer, an empty cell would always get quotes.
        if value.is_empty() && !quoted {
            return String::new();
        }
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.delimiter)
            .quote_style(if quoted { Always } else { Necessary })
            .from_writer(Vec::new());
        writer.write_record([value]).expect("it is in memory");
        let line = writer.into_inner().expect("it is in memory");
        String::from_utf8_lossy(line.trim_ascii_end()).into_owned()
    }
}
