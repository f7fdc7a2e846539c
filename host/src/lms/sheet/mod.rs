//! A table, read however it was saved and changed without touching its other bytes.

mod header;
mod split;
mod workbook;
mod write;

pub use header::CellKind;
pub use write::Changes;

use super::numbers::Number;
use crate::base::error::{Error, Result};
use crate::text;
use encoding_rs::{Encoding, WINDOWS_1252};
use header::{find_header, only_sheet};
use split::Splitter;
use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::Range;
use std::path::{Path, PathBuf};
use unicode_normalization::UnicodeNormalization;

pub const MAX_BYTES: u64 = 16 << 20;
const MAX_ROWS: usize = 50_000;
const MAX_HEADING_BYTES: usize = 2_000;
const DELIMITERS: [u8; 4] = *b",;\t|";
/// Only one cell in so many has its place kept, since a place is larger than most cells.
const STRIDE: usize = 8;
const NOT_UTF_8: &str = "It is not UTF-8, so some of its letters cannot be read. If a name does not match, that may be why: give --encoding, as in --encoding windows-1252.";

pub struct Sheet {
    pub path: PathBuf,
    pub headings: Vec<String>,
    /// Whether it is a workbook's sheet, which is held and written as CSV.
    pub is_workbook: bool,
    /// The one that the table's own numbers have more often, if they show it.
    pub decimal_mark: Option<char>,
    text: String,
    /// Where some bytes could not be read, a character for each byte, so that none is lost in a copy.
    byte_for_byte: Option<String>,
    /// That in which it is written.
    encoding: &'static Encoding,
    /// The byte-order mark, if it has one.
    mark: Vec<u8>,
    delimiter: u8,
    /// The header, then the rows below it that are not blank.
    places: Vec<Place>,
}

struct Place {
    line: usize,
    width: usize,
    /// Where in the text every [`STRIDE`]th cell begins.
    starts: Box<[u32]>,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    sheet: &'a Sheet,
    /// The header's is 0.
    pub index: usize,
}

impl Sheet {
    pub fn parse(
        path: &Path,
        bytes: &[u8],
        stated: Option<&'static Encoding>,
        kind: &dyn Fn(&str) -> CellKind,
    ) -> Result<Self> {
        let refuse = |problem: String| {
            Error::Failed(format!("{}: {}", path.display(), text::one_line(&problem)))
        };
        if workbook::is_workbook(bytes) {
            let csv = only_sheet(bytes, kind).map_err(refuse)?;
            let sheet = Self::split(path, csv, &DELIMITERS[..1], kind).map_err(refuse)?;
            return Ok(Self {
                is_workbook: true,
                ..sheet
            });
        }
        let (text, encoding, has_losses) = text::decode_as(bytes, stated);
        let line_of = |sign: char| {
            text.split(sign)
                .next()
                .unwrap_or_default()
                .split('\n')
                .count()
        };
        if text.trim_end_matches('\0').contains('\0') {
            return Err(refuse(format!(
                "line {} holds a zero byte, so this is not plain text. Save it as CSV or .xlsx, or if it is UTF-16, give --encoding utf-16.",
                line_of('\0')
            )));
        } else if has_losses && stated.is_some() {
            return Err(refuse(format!(
                "line {} is not in {}. Give another --encoding, or save the file as UTF-8.",
                line_of(char::REPLACEMENT_CHARACTER),
                encoding.name()
            )));
        }
        let text = text.trim_start_matches('\u{feff}').to_owned();
        let mut sheet = Self::split(path, text, &DELIMITERS, kind).map_err(|problem| {
            refuse(if has_losses {
                format!("{problem} {NOT_UTF_8}")
            } else {
                problem
            })
        })?;
        let (mark, rest) = bytes.split_at(Encoding::for_bom(bytes).map_or(0, |mark| mark.1));
        (sheet.encoding, sheet.mark) = (encoding, mark.into());
        if has_losses && encoding.is_ascii_compatible() {
            sheet.encoding = WINDOWS_1252;
            sheet.byte_for_byte = Some(WINDOWS_1252.decode_without_bom_handling(rest).0.into());
        }
        Ok(sheet)
    }

    fn split(
        path: &Path,
        text: String,
        delimiters: &[u8],
        kind: &dyn Fn(&str) -> CellKind,
    ) -> Result<Self, String> {
        let (delimiter, above) = find_header(&text, delimiters, kind)?;
        let (mut headings, mut places) = (Vec::new(), Vec::new());
        let mut commas_lead = 0;
        for (count, row) in Splitter::new(&text, delimiter).skip(above).enumerate() {
            let row = row?;
            let cells = || row.cells(&text);
            if count == 0 {
                headings = cells().map(Cow::into_owned).collect();
            } else if count > MAX_ROWS {
                return Err(format!(
                    "there are more than {MAX_ROWS} rows. Check that it is the right file."
                ));
            } else if row.spans.len() > headings.len()
                && cells().skip(headings.len()).any(|cell| !cell.is_empty())
            {
                return Err(format!(
                    "line {} has more cells than the header. Put quotes around a cell that holds {:?}, or give every column a heading.",
                    row.line,
                    char::from(delimiter)
                ));
            } else if cells().eq(headings.iter().map(String::as_str)) {
                // Pasting two exports together repeats the header.
                continue;
            } else {
                commas_lead += cells().map(|cell| comma_or_point(&cell)).sum::<i64>();
            }
            let starts = row.spans.iter().step_by(STRIDE);
            places.push(Place {
                line: row.line,
                width: row.spans.len(),
                starts: starts.map(|span| span.start as u32).collect(),
            });
        }
        if headings
            .iter()
            .any(|heading| heading.len() > MAX_HEADING_BYTES)
        {
            return Err(format!(
                "a heading on line {} is longer than {MAX_HEADING_BYTES} bytes. Check that it is the right file.",
                places[0].line
            ));
        }
        Ok(Self {
            path: path.to_owned(),
            headings,
            is_workbook: false,
            byte_for_byte: None,
            encoding: encoding_rs::UTF_8,
            decimal_mark: match commas_lead.cmp(&0) {
                Ordering::Greater => Some(','),
                Ordering::Less => Some('.'),
                Ordering::Equal => None,
            },
            text,
            mark: Vec::new(),
            delimiter,
            places,
        })
    }

    /// An error about this file.
    pub fn error(&self, problem: impl AsRef<str>) -> Error {
        let doubt = self
            .doubt()
            .map_or(String::new(), |doubt| format!(" {doubt}"));
        let problem = text::one_line(problem.as_ref());
        Error::Failed(format!("{}: {problem}{doubt}", self.path.display()))
    }

    /// Two sentences, if some of its letters could not be read.
    pub fn doubt(&self) -> Option<&'static str> {
        self.byte_for_byte.as_ref().and(Some(NOT_UTF_8))
    }

    /// Its path, with the ending that a copy of it should have.
    pub fn copy_path(&self) -> PathBuf {
        match self.is_workbook {
            true => self.path.with_extension("csv"),
            false => self.path.clone(),
        }
    }

    pub fn row(&self, index: usize) -> Row<'_> {
        Row { sheet: self, index }
    }

    /// Those below the header.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (1..self.places.len()).map(|index| self.row(index))
    }

    /// A column's cells that are not empty.
    pub fn filled(&self, column: usize) -> impl Iterator<Item = Cow<'_, str>> + Clone {
        let cells = self.rows().map(move |row| row.cell(column));
        cells.filter(|cell| !cell.is_empty())
    }

    /// Whether a column has something in it, and nothing that fails the test.
    pub fn holds_only(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        let mut cells = self.filled(column).peekable();
        cells.peek().is_some() && cells.all(|cell| test(&cell))
    }

    /// The first column with one of these headings, which are [`plain`] and have spaces between them.
    pub fn column(&self, headings: &str) -> Option<usize> {
        self.headings
            .iter()
            .position(|heading| is_among(heading, headings))
    }

    pub fn columns(&self) -> Range<usize> {
        0..self.headings.len()
    }

    /// A number's value here. Spreadsheets put semicolons between cells where decimals follow a comma.
    pub fn value_of(&self, number: Number) -> Option<f64> {
        number.given(self.decimal_mark.or(match self.delimiter {
            b',' => Some('.'),
            b';' => Some(','),
            _ => None,
        }))
    }
}

impl<'a> Row<'a> {
    /// From 1.
    pub fn line(self) -> usize {
        self.sheet.places[self.index].line
    }

    /// Empty beyond the end of the row.
    pub fn cell(self, column: usize) -> Cow<'a, str> {
        let span = self.spans_from(column / STRIDE).nth(column % STRIDE);
        split::value(span.map_or("", |span| &self.sheet.text[span]))
    }

    pub fn cells(self) -> impl Iterator<Item = Cow<'a, str>> {
        self.spans_from(0)
            .map(|span| split::value(&self.sheet.text[span]))
    }

    fn spans_from(self, stride: usize) -> impl Iterator<Item = Range<usize>> {
        let Place { starts, width, .. } = &self.sheet.places[self.index];
        let mut at = starts.get(stride).map_or(0, |&start| start as usize);
        (stride * STRIDE..*width).map_while(move |_| {
            let span = at..split::cell_end(&self.sheet.text, at, self.sheet.delimiter)?;
            at = span.end + 1;
            Some(span)
        })
    }
}

/// 1 for a number with a decimal comma, -1 for one with a point, and 0 for anything else.
fn comma_or_point(cell: &str) -> i64 {
    let number = cell
        .contains(['.', ','])
        .then(|| Number::read(cell.trim_end_matches('%')));
    match number
        .flatten()
        .filter(|number| number.if_grouped.is_none())
    {
        Some(Number {
            mark: Some(','), ..
        }) => 1,
        Some(Number { mark: Some(_), .. }) => -1,
        _ => 0,
    }
}

/// A heading in the one spelling under which headings are compared: `SIS_Login-ID` is `sisloginid`.
pub fn plain(heading: &str) -> String {
    if heading.is_ascii() {
        let letters = heading.chars().filter(char::is_ascii_alphanumeric);
        return letters.map(|c| c.to_ascii_lowercase()).collect();
    }
    let letters = heading.nfkc().filter(|c| c.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

/// Whether the text is one of these [`plain`] words, which have spaces between them.
pub fn is_among(text: &str, words: &str) -> bool {
    let text = (text.len() <= MAX_HEADING_BYTES).then(|| plain(text));
    text.is_some_and(|text| words.split_ascii_whitespace().any(|word| word == text))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn sheet(bytes: &[u8]) -> Result<Sheet> {
        let kind = |cell: &str| match cell {
            "user" => CellKind::Heading,
            "ann" => CellKind::Student,
            _ => CellKind::Other,
        };
        Sheet::parse(Path::new("f"), bytes, None, &kind)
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
            assert_eq!(sheet.rows().len(), 1);
            assert_eq!(sheet.changed(&[((1, 1), "7,5".into())].into(), &[]), after);
        }
    }

    #[test]
    fn a_formula_is_written_as_text_except_where_a_system_matches_by_it() {
        let sheet = sheet(b"=title\nuser,@x,y,z\n-a,\"=1,2\",-,-1.5\nb, +c,+3,-2+3\n").unwrap();
        assert_eq!(
            sheet.changed(&Changes::new(), &[0]),
            b"'=title\nuser,'@x,y,z\n-a,\"'=1,2\",-,-1.5\nb,'+c,+3,'-2+3\n"
        );
        assert_eq!(
            sheet.excerpt(&[0, 1], &[0, 1], &Changes::new(), &[0]),
            b"user,'@x\n-a,\"'=1,2\"\n"
        );
    }

    #[test]
    fn what_cannot_be_read_is_named() {
        for (bytes, expected) in [
            ("", "no header row"),
            ("ann,1\nbo,2", "no header row"),
            ("PK\x03\x04user", "as CSV"),
            ("user,x\na,1\n\"b,2\nc,3\n", "quote on line 3"),
            ("user,x\na,7,5\n", "line 2 has more cells"),
            (&format!("user{}", "\na".repeat(MAX_ROWS + 1)), "50000 rows"),
        ] {
            let problem = sheet(bytes.as_bytes()).err().unwrap().to_string();
            assert!(problem.contains(expected), "{problem}");
        }
    }

    #[test]
    fn a_header_of_unknown_words_is_found_below_titles() {
        for text in [
            "Noten, Frühjahr, zweite Runde\nKennung;Stil\nann;7,5",
            "Noten;;\n\nKennung;Stil;\nann;7,5;gut",
        ] {
            assert_eq!(
                sheet(text.as_bytes()).unwrap().headings[..2],
                ["Kennung", "Stil"]
            );
        }
    }

    #[test]
    fn an_excerpt_keeps_the_files_habits_and_any_column_is_reached() {
        let wide: String = (1..40).map(|column| format!(";\"{column};\"")).collect();
        let sheet =
            sheet(format!("\u{feff}Title\r\nuser{wide}\r\na{wide}\r\nb\r\n").as_bytes()).unwrap();
        let changes = [((2, 40), "x".into()), ((2, 41), "y".into())].into();
        assert_eq!(
            sheet.excerpt(&[0, 2], &[0, 33, 40], &changes, &[]),
            "\u{feff}user;\"33;\";\r\nb;;x\r\n".as_bytes()
        );
        assert!(
            sheet
                .changed(&changes, &[])
                .ends_with(format!("b{}x;y\r\n", ";".repeat(40)).as_bytes())
        );
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_filled_cell_reads_back_beside_the_old_ones(body in "[aé ,\"\r\n]{0,40}") {
            if let Ok(before) = sheet(format!("user,x,y\n{body}").as_bytes()) {
                let changes = before.rows().map(|row| ((row.index, 1), "1,5".into())).collect();
                let after = sheet(&before.changed(&changes, &[])).unwrap();
                prop_assert_eq!(after.rows().len(), before.rows().len());
                for (old, new) in before.rows().zip(after.rows()) {
                    prop_assert_eq!([0, 1, 2].map(|c| new.cell(c)), [old.cell(0), "1,5".into(), old.cell(2)]);
                }
            }
        }
    }
}
