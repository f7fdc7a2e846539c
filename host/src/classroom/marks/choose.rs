//! Tells a table's marks from its totals, ids and comments.

use super::Wanted;
use super::column::is_blank;
use crate::classroom::identity::Field;
use crate::classroom::numbers::is_digits;
use crate::classroom::roster::Roster;
use crate::classroom::sheet::{is_among, plain};
use crate::classroom::systems::{Holds, is_time, is_total, split_maximum};

/// `note` is not here, since it is French and German for a mark.
const COMMENTS: &str = "comment comments notes feedback remark remarks kommentar bemerkung \
    commentaire comentario comentário opmerking";
/// How a heading may begin whose column, if it has no numbers, is not waiting for any.
const BEGINS_LIKE_WORDS: [&str; 9] = [
    "comment",
    "note",
    "feedback",
    "remark",
    "section",
    "group",
    "institution",
    "department",
    "grader",
];

/// Whether a system wrote the table, and so it may hold the whole course's grades.
pub fn is_export(roster: &Roster) -> bool {
    roster
        .about
        .iter()
        .any(|about| about.holds == Holds::Grades)
}

/// Each column that does not say who is who, and why it is not a mark if it is not.
pub fn objections(roster: &Roster, wanted: &Wanted) -> Vec<(usize, Option<&'static str>)> {
    let is_export = is_export(roster);
    let is_other = |&column: &usize| {
        !roster.identifies(column) && !plain(&roster.sheet.headings[column]).is_empty()
    };
    let others = roster.sheet.columns().filter(is_other);
    let mut all: Vec<_> = others
        .map(|column| (column, objection(roster, column, is_export, wanted)))
        .collect();
    // In a table made by hand, a total that is all there is must be the mark.
    let is_sum = |column: usize| {
        let about = &roster.about[column];
        about.holds == Holds::Unknown && is_total(&split_maximum(&about.title).0)
    };
    if all
        .iter()
        .any(|&(column, objection)| objection.is_none() && !is_sum(column))
    {
        for (_, objection) in all.iter_mut().filter(|(column, _)| is_sum(*column)) {
            objection.get_or_insert("a total");
        }
    }
    all
}

fn objection(
    roster: &Roster,
    column: usize,
    is_export: bool,
    wanted: &Wanted,
) -> Option<&'static str> {
    let (about, heading) = (&roster.about[column], &roster.sheet.headings[column]);
    let cells = || {
        let all = (0..roster.people.len()).map(|person| roster.row(person).cell(column));
        all.filter(|cell| !is_blank(cell))
    };
    let is_empty = cells().next().is_none();
    let has_maximum = about.maximum.is_some() || split_maximum(heading).1.is_some();
    let by_hand = about.holds == Holds::Unknown && !has_maximum;
    // B+ and NaN are more likely marks gone wrong than comments.
    let is_words = |cell: &str| {
        is_time(cell) || !cell.starts_with(|c: char| c.is_numeric() || "-+.,".contains(c))
    };
    let is_letter_grade = |cell: &str| {
        (cell.len() <= 2 && cell.starts_with(|c| matches!(c, 'A'..='F' | 'a'..='f')))
            || cell == "NaN"
    };
    let has_words = || {
        cells().all(|cell| is_words(&cell))
            && (is_export || !cells().any(|cell| is_letter_grade(&cell)))
    };
    let is_described = |field| roster.fields.contains(&(column, field));
    let is_long = |cell: &str| is_digits(cell, 4..=usize::MAX);
    let begins_like_words = BEGINS_LIKE_WORDS
        .iter()
        .any(|word| plain(heading).starts_with(word));
    Some(match about.holds {
        _ if is_described(Field::Team) || is_described(Field::Detail) => "about the student",
        Holds::NoGrades(reason) => reason,
        _ if is_export && wanted.being_filled == Some(heading) => "the column being filled",
        _ if by_hand && is_among(heading, COMMENTS) => "comments",
        _ if by_hand && begins_like_words && (is_empty || cells().any(|cell| is_words(&cell))) => {
            "comments"
        }
        _ if is_empty && is_export => "empty",
        _ if is_empty => return None,
        _ if (by_hand || is_export) && has_words() => "words or dates",
        _ if by_hand
            && wanted.out_of.is_none_or(|most| most < 1000.0)
            && cells().all(|cell| is_long(&cell)) =>
        {
            "ids"
        }
        _ => return None,
    })
}
