//! No system: a plain folder of submissions, or a table made by hand.

use super::download::{PLAIN, Uploader};
use super::{About, Holds, Maximum, System};
use crate::classroom::identity::Identity;
use crate::classroom::sheet::{Row, Sheet, is_among};

/// How the uploader of files that lie loose in a plain folder begins.
pub const LOOSE: &str = "./";
const MAXIMUM_ROW: &str = "pointspossible outof maximum maxpoints maximumpoints maximumgrade";

pub struct Plain;

impl System for Plain {
    fn key(&self) -> &'static str {
        PLAIN
    }

    fn name(&self) -> &'static str {
        "your gradebook"
    }

    fn identity(&self, uploader: &Uploader) -> Identity {
        Identity::of_login(uploader.name.trim_end_matches(".zip"))
    }

    fn team_names<'a>(&self, uploader: &'a Uploader) -> Vec<&'a str> {
        vec![
            uploader
                .name
                .trim_start_matches(LOOSE)
                .trim_end_matches(".zip"),
        ]
    }

    fn wrote(&self, _: &Sheet) -> bool {
        true
    }

    /// A column headed `Max` that repeats one number is about the column before it.
    fn describe(&self, sheet: &Sheet) -> Vec<About> {
        let mut columns = About::each(sheet, maximum_row(sheet));
        for column in sheet.columns().skip(1) {
            let heading = &sheet.headings[column];
            let is_named = is_among(heading, MAXIMUM_ROW) || is_among(heading, "max");
            let first = || sheet.filled(column).next().unwrap_or_default();
            if is_named
                && let first = first()
                && sheet.holds_only(column, |cell| cell == first)
            {
                columns[column].holds = Holds::NoGrades("a maximum");
                columns[column - 1].maximum = Maximum::in_column(sheet, column);
            }
        }
        columns
    }
}

pub fn maximum_row(sheet: &Sheet) -> Option<Row<'_>> {
    sheet
        .rows()
        .find(|&row| is_labelled(row, MAXIMUM_ROW, false))
}

/// Whether the row's first words are one of these labels, and if `alone`, its only words.
pub fn is_labelled(row: Row, labels: &str, alone: bool) -> bool {
    let mut words = row
        .cells()
        .filter(|cell| cell.contains(char::is_alphabetic) && !cell.starts_with('('));
    words.next().is_some_and(|first| is_among(&first, labels)) && !(alone && words.next().is_some())
}
