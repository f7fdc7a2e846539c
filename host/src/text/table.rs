//! Lines up columns of text.

use crate::text;
use unicode_width::UnicodeWidthStr;

pub struct Table {
    /// Whether each column is set to the right, as numbers are.
    right: Vec<bool>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A heading that starts with `>` sets its column to the right.
    pub fn new(headings: &[impl AsRef<str>]) -> Self {
        let headings = Vec::from_iter(headings.iter().map(AsRef::as_ref));
        let names = headings
            .iter()
            .map(|heading| heading.trim_start_matches('>').to_owned())
            .collect();
        Self {
            right: headings
                .iter()
                .map(|heading| heading.starts_with('>'))
                .collect(),
            rows: vec![names],
        }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(
            cells
                .into_iter()
                .map(|cell| text::one_line(&cell))
                .collect(),
        );
    }

    pub fn render(&self) -> String {
        let width = |column: usize| {
            self.rows
                .iter()
                .filter_map(|row| row.get(column))
                .map(|cell| cell.width())
                .max()
                .unwrap_or(0)
        };
        let widths: Vec<usize> = (0..self.right.len()).map(width).collect();
        let line = |row: &Vec<String>| {
            let cells = row
                .iter()
                .zip(&widths)
                .zip(&self.right)
                .map(|((cell, width), &right)| {
                    let padding = " ".repeat(width - cell.width());
                    if right {
                        padding + cell
                    } else {
                        format!("{cell}{padding}")
                    }
                });
            cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
        };
        self.rows.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_letters_keep_the_columns_straight() {
        let mut table = Table::new(&["Name", ">Wins"]);
        table.row(["李明华".into(), "7".into()]);
        assert_eq!(table.render(), "Name    Wins\n李明华     7");
    }
}
