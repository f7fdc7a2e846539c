//! No system: a plain folder of submissions, or a table made by hand.

use super::System;
use super::download::PLAIN;
use crate::lms::sheet::{Row, Sheet, is_among};

pub const MAXIMUM: &str = "pointspossible outof maximum max maxpoints maximumpoints maximumgrade maxgrade maxmarks maximummarks maxscore maximumscore pointsavailable possible possiblepoints";

pub struct Plain;

impl System for Plain {
    fn key(&self) -> &'static str {
        PLAIN
    }

    fn wrote(&self, _: &Sheet) -> bool {
        true
    }
}

pub fn maximum_row(sheet: &Sheet) -> Option<Row<'_>> {
    sheet
        .rows()
        .find(|&row| is_labelled(row, MAXIMUM, false) && !is_labelled(row, "max", false))
}

/// Whether the row's first words are one of these labels, and if `alone`, its only words.
pub fn is_labelled(row: Row, labels: &str, alone: bool) -> bool {
    let mut words = row
        .cells()
        .filter(|cell| cell.contains(char::is_alphabetic) && !cell.starts_with('('));
    words.next().is_some_and(|first| is_among(&first, labels)) && !(alone && words.next().is_some())
}
