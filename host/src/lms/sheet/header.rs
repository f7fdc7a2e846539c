//! Finds the table in a file: which sheet of a workbook, which delimiter, and which row is the header.

use super::split::{SplitRow, Splitter};
use super::workbook;
use crate::lms::numbers::Number;
use crate::text;

/// How far down the header may be, below titles and notes.
const HEADER_WITHIN: usize = 20;

/// What a cell suggests about its row, to whoever is looking for the header.
#[derive(PartialEq)]
pub enum CellKind {
    Heading,
    Student,
    Other,
}

/// The CSV of a workbook's one sheet, or of the one that is about people.
pub fn only_sheet(bytes: &[u8], kind: &dyn Fn(&str) -> CellKind) -> Result<String, String> {
    let mut sheets = workbook::sheets(bytes).map_err(|problem| {
        format!("it cannot be read as a workbook ({problem}). Export it, or save it, as CSV.")
    })?;
    let names = text::list(sheets.iter().map(|(name, _)| format!("\"{name}\"")));
    if sheets.len() > 1 {
        sheets.retain(|(_, csv)| {
            let mut top = Splitter::new(csv, b',')
                .map_while(Result::ok)
                .take(HEADER_WITHIN);
            top.any(|row| row.cells(csv).any(|cell| kind(&cell) != CellKind::Other))
        });
        if sheets.len() != 1 {
            return Err(format!(
                "it has the sheets {names}. Save the one that you mean by itself, as CSV."
            ));
        }
    }
    Ok(sheets.pop().unwrap_or_default().1)
}

/// The delimiter, and how many rows lie above the header. That is the row near the top with the most
/// known headings or, in another language, the fullest row of words above the students.
pub fn find_header(
    text: &str,
    delimiters: &[u8],
    kind: &dyn Fn(&str) -> CellKind,
) -> Result<(u8, usize), String> {
    let mut best = None;
    let mut has_students = false;
    for &delimiter in delimiters {
        let top = Splitter::new(text, delimiter).map_while(Result::ok);
        let top: Vec<SplitRow> = top.take(HEADER_WITHIN).collect();
        let mut below_students = false;
        for (index, row) in top.iter().enumerate() {
            let count =
                |test: &dyn Fn(&str) -> bool| row.cells(text).filter(|cell| test(cell)).count();
            let known = count(&|cell| kind(cell) == CellKind::Heading);
            let is_student = count(&|cell| kind(cell) == CellKind::Student) > 0;
            below_students |= is_student;
            let is_words = !below_students && count(&|cell| Number::read(cell).is_some()) == 0;
            let width = row.spans.len();
            let like_next = top
                .get(index + 1)
                .is_some_and(|next| next.spans.len() == width);
            let merit = (
                known > 0 && !is_student,
                known,
                width > 1 && like_next,
                count(&|cell| !cell.is_empty()),
            );
            // A line that this delimiter does not split may only be a row that another does.
            let is_unsplit = width == 1 && has_students;
            if (known > 0 || (is_words && !is_unsplit)) && best.is_none_or(|(most, _)| merit > most)
            {
                best = Some((merit, (delimiter, index)));
            }
        }
        has_students |= below_students;
    }
    best.map(|(_, found)| found).ok_or_else(|| {
        let unreadable = Splitter::new(text, b',').next().and_then(Result::err);
        unreadable.unwrap_or(
            "there is no header row. Begin with one, such as username,documentation/10.".into(),
        )
    })
}
