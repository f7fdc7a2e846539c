//! A table saved as text, read however it was saved and changed without touching its other bytes.
//!
//! The `csv` crate does not say where in the file each cell lies, and reads on past a quote that is
//! never closed, so cells are split here.

use crate::error::{Error, Result};
use crate::{files, text};
use csv::QuoteStyle::{Always, Necessary};
use encoding_rs::Encoding;
use std::ops::Range;
use std::path::{Path, PathBuf};
use unicode_normalization::UnicodeNormalization;

pub const MAX_BYTES: u64 = 16 << 20;
const MAX_ROWS: usize = 50_000;
const MAX_COLUMNS: usize = 5_000;
/// How far down the header may be, below titles and notes.
const HEADER_WITHIN: usize = 20;
const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

pub struct Sheet {
    path: PathBuf,
    text: String,
    encoding: &'static Encoding,
    /// The byte-order mark, if it has one.
    mark: &'static str,
    delimiter: char,
    pub header: Row,
    /// Those below the header that are not blank.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub struct Row {
    /// From 1.
    pub line: usize,
    /// Each cell's trimmed text, and where it lies in the file, quotes included. Never empty.
    cells: Vec<(String, Range<usize>)>,
}

impl Row {
    /// Empty beyond the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.0)
    }

    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> {
        self.cells.iter().map(|cell| cell.0.as_str())
    }
}

impl Sheet {
    /// The header is the row near the top with the most cells that `is_heading` knows. `needed`
    /// describes those headings, for the error when there is none.
    pub fn read(path: &Path, is_heading: fn(&str) -> bool, needed: &str) -> Result<Self> {
        Self::parse(path, &files::read(path, MAX_BYTES)?, is_heading, needed)
    }

    pub(super) fn parse(
        path: &Path,
        bytes: &[u8],
        is_heading: fn(&str) -> bool,
        needed: &str,
    ) -> Result<Self> {
        let refuse = |problem: String| Error::Failed(format!("{}: {problem}", path.display()));
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(refuse(
                "this is a workbook or an archive, not text. Export it, or save it, as CSV.".into(),
            ));
        }
        let text = text::decode(bytes);
        let mut best = None;
        for delimiter in DELIMITERS {
            let top = Splitter::new(&text, delimiter).map_while(Result::ok);
            for (index, row) in top.take(HEADER_WITHIN).enumerate() {
                let known = row.cells().filter(|cell| is_heading(cell)).count();
                let merit = (known, row.cells.len());
                if known > 0 && best.is_none_or(|(most, _, _)| merit > most) {
                    best = Some((merit, delimiter, index));
                }
            }
        }
        let Some((_, delimiter, index)) = best else {
            return Err(refuse(format!(
                "there is no header row that says who is who. It needs {needed}."
            )));
        };
        let rows = Splitter::new(&text, delimiter)
            .skip(index)
            .take(MAX_ROWS + 2);
        let mut rows: Vec<Row> = rows.collect::<Result<_, _>>().map_err(refuse)?;
        let header = rows.remove(0);
        if rows.len() > MAX_ROWS {
            return Err(refuse(format!(
                "there are more than {MAX_ROWS} rows. Check that it is the right file."
            )));
        }
        let spills = |row: &&Row| row.cells().skip(header.cells.len()).any(|c| !c.is_empty());
        if let Some(row) = rows.iter().find(spills) {
            return Err(refuse(format!(
                "line {} has more cells than the header. Put quotes around a cell that holds {delimiter:?}, or give every column a heading.",
                row.line
            )));
        }
        // Pasting two exports together repeats the header.
        rows.retain(|row| !row.cells().eq(header.cells()));
        Ok(Self {
            path: path.to_owned(),
            encoding: text::encoding_of(bytes),
            mark: Encoding::for_bom(bytes).map_or("", |_| "\u{feff}"),
            text,
            delimiter,
            header,
            rows,
        })
    }

    /// An error about this file.
    pub fn error(&self, problem: impl AsRef<str>) -> Error {
        Error::Failed(format!("{}: {}", self.path.display(), problem.as_ref()))
    }

    /// Whether the file's own numbers are written as `7,5` more often than as `7.5`.
    pub fn has_decimal_commas(&self) -> bool {
        let digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
        let count = |mark: char| {
            let cells = self.rows.iter().flat_map(Row::cells);
            cells
                .filter_map(|cell| cell.split_once(mark))
                .filter(|(whole, part)| digits(whole) && digits(part) && part.len() != 3)
                .count()
        };
        count(',') > count('.')
    }

    /// The file as it was saved, but for one column in these rows, which are in the file's order.
    pub fn with_column(&self, column: usize, values: &[(&Row, String)]) -> Vec<u8> {
        let mut changed = self.mark.to_owned();
        let mut copied = 0;
        for (row, value) in values {
            let last = &row.cells[row.cells.len() - 1].1;
            let span = row.cells.get(column).map(|cell| cell.1.clone());
            let like = span.clone().unwrap_or(last.clone());
            let span = span.unwrap_or(last.end..last.end);
            changed += &self.text[copied..span.start];
            changed.extend((row.cells.len()..=column).map(|_| self.delimiter));
            let quoted = self.text[like].starts_with('"');
            // Alone on a line, as it is to `written`, an empty cell would need quotes.
            if quoted || !value.is_empty() {
                changed += &written(value, self.delimiter, quoted);
            }
            copied = span.end;
        }
        text::encode(&(changed + &self.text[copied..]), self.encoding)
    }
}

/// Yields the rows that are not blank.
struct Splitter<'a> {
    text: &'a str,
    delimiter: char,
    at: usize,
    line: usize,
}

impl<'a> Splitter<'a> {
    fn new(text: &'a str, delimiter: char) -> Self {
        Self {
            text,
            delimiter,
            at: 0,
            line: 1,
        }
    }

    fn row(&mut self) -> Result<Row, String> {
        let line = self.line;
        let mut cells = Vec::new();
        while cells.len() < MAX_COLUMNS {
            let start = self.at;
            cells.push((self.cell()?, start..self.at));
            let rest = &self.text[self.at..];
            self.at += if rest.starts_with("\r\n") { 2 } else { 1 };
            if !rest.starts_with(self.delimiter) {
                self.line += 1;
                return Ok(Row { line, cells });
            }
        }
        Err(format!(
            "line {line} has more than {MAX_COLUMNS} cells. Check that it is the right file."
        ))
    }

    fn cell(&mut self) -> Result<String, String> {
        let mut rest = &self.text[self.at..];
        let mut value = String::new();
        if rest.trim_start_matches(' ').starts_with('"') {
            rest = rest.trim_start_matches(' ');
            while let Some(inside) = rest.strip_prefix('"') {
                let Some((part, after)) = inside.split_once('"') else {
                    return Err(format!(
                        "a quote on line {} is never closed. Close it or remove it.",
                        self.line
                    ));
                };
                value += part;
                value.extend(after.starts_with('"').then_some('"'));
                rest = after;
            }
            self.line += value.matches('\n').count();
        }
        let end = rest
            .find([self.delimiter, '\r', '\n'])
            .unwrap_or(rest.len());
        self.at = self.text.len() - rest.len() + end;
        value += &rest[..end];
        let padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\x1a');
        Ok(value.trim_matches(padding).to_owned())
    }
}

impl Iterator for Splitter<'_> {
    type Item = Result<Row, String>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.at < self.text.len() {
            match self.row() {
                Ok(row) if row.cells().all(str::is_empty) => {}
                other => return Some(other),
            }
        }
        None
    }
}

/// A cell as CSV writes it: in quotes if it needs them, or if `always`.
fn written(cell: &str, delimiter: char, always: bool) -> String {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter as u8)
        .quote_style(if always { Always } else { Necessary })
        .from_writer(Vec::new());
    writer.write_record([cell]).expect("it is in memory");
    let line = writer.into_inner().expect("it is in memory");
    String::from_utf8_lossy(line.trim_ascii_end()).into_owned()
}

/// A number as a spreadsheet shows it, with a decimal point or a decimal comma.
pub fn number(cell: &str) -> Option<f64> {
    let cell: String = cell.nfkc().collect();
    let number: f64 = cell.trim().replace(',', ".").parse().ok()?;
    number.is_finite().then_some(number)
}

/// A heading in the one spelling under which headings are compared: `SIS_Login-ID` is `sisloginid`.
pub fn plain(heading: &str) -> String {
    let letters = heading.chars().filter(|c| c.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn sheet(bytes: &[u8]) -> Result<Sheet> {
        Sheet::parse(Path::new("f"), bytes, |cell| cell == "user", "a user")
    }

    fn utf16(text: &str) -> Vec<u8> {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    }

    #[test]
    fn only_the_chosen_cell_changes() {
        let cases: [(Vec<u8>, Vec<u8>); 5] = [
            (
                "\u{feff}Marks, 2026\r\n\r\nuser,x,y\r\n\"a \"\"b\"\",\nc\",1, 2\r\n,,\r\n".into(),
                "\u{feff}Marks, 2026\r\n\r\nuser,x,y\r\n\"a \"\"b\"\",\nc\",\"7,5\", 2\r\n,,\r\n"
                    .into(),
            ),
            ("sep=;\ruser;x\ra".into(), "sep=;\ruser;x\ra;7,5".into()),
            ("user;x\na;".into(), "user;x\na;7,5".into()),
            (b"user;x\nZo\xeb;0\n".into(), b"user;x\nZo\xeb;7,5\n".into()),
            (
                utf16("\u{feff}\"user\"\t\"x\"\n\"é\"\t\"\"\n"),
                utf16("\u{feff}\"user\"\t\"x\"\n\"é\"\t\"7,5\"\n"),
            ),
        ];
        for (before, after) in cases {
            let sheet = sheet(&before).unwrap();
            assert_eq!(sheet.rows.len(), 1);
            assert_eq!(
                sheet.with_column(1, &[(&sheet.rows[0], "7,5".into())]),
                after
            );
        }
    }

    #[test]
    fn what_cannot_be_read_is_named() {
        for (bytes, expected) in [
            ("", "no header row"),
            ("PK\x03\x04user", "as CSV"),
            ("user,x\na,1\n\"b,2\nc,3\n", "quote on line 3"),
            ("user,x\na,7,5\n", "line 2 has more cells"),
            (&format!("user{}", "\na".repeat(MAX_ROWS + 1)), "50000 rows"),
        ] {
            let problem = sheet(bytes.as_bytes()).err().unwrap().to_string();
            assert!(problem.contains(expected), "{problem}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_filled_cell_reads_back_beside_the_old_ones(body in "[aé ,\"\r\n]{0,40}") {
            if let Ok(before) = sheet(format!("user,x,y\n{body}").as_bytes()) {
                let values: Vec<_> = before.rows.iter().map(|row| (row, "1,5".into())).collect();
                let after = sheet(&before.with_column(1, &values)).unwrap();
                prop_assert_eq!(after.rows.len(), before.rows.len());
                for (old, new) in before.rows.iter().zip(&after.rows) {
                    prop_assert_eq!([0, 1, 2].map(|c| new.cell(c)), [old.cell(0), "1,5", old.cell(2)]);
                }
            }
        }
    }
}
