//! Which columns are marks: those that state their maximum, the only candidate, or those that are named.

use super::Wanted;
use super::column::is_blank;
use crate::base::error::Result;
use crate::lms::identity::Field;
use crate::lms::numbers::{Number, ascii_signs, is_digits};
use crate::lms::roster::Roster;
use crate::lms::sheet::{is_among, plain};
use crate::lms::systems::{Holds, NoMark, is_time, is_total, split_maximum};
use crate::text;

/// `note` is not here, since it is French and German for a mark.
const COMMENTS: &str = "comment comments notes feedback remark remarks kommentar bemerkung \
    commentaire comentario comentário opmerking";
const ROW_NUMBERS: &str = "no nr n sn sno slno srno serial serialno row index lfdnr 序号";

/// Whether a system wrote the table, and so it may hold the whole course's grades.
pub fn is_export(roster: &Roster) -> bool {
    roster
        .about
        .iter()
        .any(|about| about.holds == Holds::Grades)
}

/// Each column that does not say who is who, and why it is not a mark if it is not. Those that are
/// `named` are marks.
pub fn judge(
    roster: &Roster,
    wanted: &Wanted,
    named: &[usize],
) -> Result<Vec<(usize, Option<NoMark>)>> {
    let (sheet, is_export) = (&roster.sheet, is_export(roster));
    let is_other =
        |&column: &usize| !roster.identifies(column) && !plain(&sheet.headings[column]).is_empty();
    let judged = |column| match named.contains(&column) {
        true => (column, None),
        false => (column, why_no_mark(roster, column, is_export, wanted)),
    };
    let mut all: Vec<_> = sheet.columns().filter(is_other).map(judged).collect();
    let is_sure = |column| {
        named.contains(&column) || wanted.out_of.is_some() || states_maximum(roster, column)
    };
    let is_sum = |column: usize| {
        let about = &roster.about[column];
        about.holds == Holds::Unknown && is_total(&split_maximum(&about.title).0)
    };
    // Each of these gives way if a better column is there.
    let mut give_way = |reason, loses: &dyn Fn(usize) -> bool, wins: &dyn Fn(usize) -> bool| {
        if all.iter().any(|&(column, reason_against)| {
            reason_against.is_none() && !loses(column) && wins(column)
        }) {
            for (_, reason_against) in all
                .iter_mut()
                .filter(|(column, _)| loses(*column) && !named.contains(column))
            {
                reason_against.get_or_insert(reason);
            }
        }
    };
    give_way(NoMark::Total, &is_sum, &is_sure);
    give_way(
        NoMark::Empty,
        &|column| cells(roster, column).next().is_none() && !is_sure(column),
        &|_| true,
    );
    if wanted.only_named {
        return Ok(all);
    }
    give_way(NoMark::NoMaximum, &|column| !is_sure(column), &is_sure);

    let unsure = all
        .iter()
        .filter(|&&(column, reason_against)| reason_against.is_none() && !is_sure(column));
    let unsure: Vec<&String> = unsure.map(|(column, _)| &sheet.headings[*column]).collect();
    let has_maximums = all
        .iter()
        .any(|(_, reason_against)| *reason_against == Some(NoMark::Maximum));
    match unsure[..] {
        [first, _, ..] => Err(sheet.error(format!(
            "{} state no maximum, so any of them could be a mark. Head each mark with its maximum, as in {first}/10, or name those that count in --weights.",
            text::some_of(&Vec::from_iter(unsure.iter().map(|heading| format!("\"{heading}\""))))
        ))),
        [only] if has_maximums => Err(sheet.error(format!(
            "it is not clear what \"{only}\" is out of. Give --marks-out-of."
        ))),
        _ => Ok(all),
    }
}

/// The people's cells that are not blank.
fn cells(roster: &Roster, column: usize) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
    let all = (0..roster.people.len()).map(move |person| roster.row(person).cell(column));
    all.filter(|cell| !is_blank(cell))
}

/// In its heading, elsewhere in the table, or in each cell, as `3/4` and `75%` do.
fn states_maximum(roster: &Roster, column: usize) -> bool {
    let about = &roster.about[column];
    let in_heading = split_maximum(&about.title)
        .1
        .filter(|_| about.title == roster.sheet.headings[column]);
    match about
        .maximum
        .clone()
        .or(in_heading.map(|(maximum, _)| maximum))
    {
        Some(maximum) => maximum.points(&roster.sheet) != Ok(0.0),
        None => {
            let mut cells = cells(roster, column).peekable();
            cells.peek().is_some() && cells.all(|cell| ascii_signs(&cell).contains(['/', '%']))
        }
    }
}

fn why_no_mark(roster: &Roster, column: usize, is_export: bool, wanted: &Wanted) -> Option<NoMark> {
    let (about, heading) = (&roster.about[column], &roster.sheet.headings[column]);
    let cells = || cells(roster, column);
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
    let numbers =
        || cells().map(|cell| Number::read(cell.trim_end_matches('.')).map(|number| number.value));
    let counts_rows = numbers()
        .zip(1..)
        .all(|(number, row)| number == Some(f64::from(row)));
    let is_serial = is_among(heading, ROW_NUMBERS) || (counts_rows && numbers().count() > 2);
    Some(match about.holds {
        _ if is_described(Field::Team) || is_described(Field::Detail) => NoMark::AboutStudent,
        Holds::NoGrades(reason) => reason,
        _ if is_export && wanted.being_filled == Some(heading) => NoMark::BeingFilled,
        _ if by_hand && is_among(heading, COMMENTS) => NoMark::Comments,
        _ if by_hand && is_serial => NoMark::RowNumbers,
        _ if is_empty && is_export => NoMark::Empty,
        _ if is_empty => return None,
        _ if (by_hand || is_export) && has_words() => NoMark::Words,
        _ if by_hand
            && wanted.out_of.is_none_or(|most| most < 1000.0)
            && cells().all(|cell| is_long(&cell)) =>
        {
            NoMark::Ids
        }
        _ => return None,
    })
}
