//! One column of marks: what it is out of, and what each cell means.

use crate::base::error::Result;
use crate::lms::numbers::{Number, ascii_signs};
use crate::lms::roster::Roster;
use crate::lms::sheet::is_among;
use crate::lms::systems::split_maximum;

const USUAL_MAXIMUM: f64 = 100.0;
/// A class whose best mark is no higher is probably not marked out of 100.
const TOO_LOW_FOR_PERCENT: f64 = 30.0;
/// A mark of more than this many times its maximum is a slip, and no bonus.
const MOST_WITH_BONUS: f64 = 2.0;

pub struct Column {
    /// The heading without its maximum, in lower case.
    pub name: String,
    pub heading: String,
    pub out_of: f64,
    /// Where the maximum is stated. `None` if 100 is assumed.
    pub out_of_from: Option<String>,
    index: usize,
}

impl Column {
    /// Checks every cell. They are read again when wanted, since a whole export may have millions.
    pub(super) fn read(roster: &Roster, index: usize, usual: Option<f64>) -> Result<Self> {
        let (sheet, about) = (&roster.sheet, &roster.about[index]);
        let heading = &sheet.headings[index];
        // Once a system's title is out of its heading, what is left holds no maximum.
        let (name, in_heading) = if about.title == *heading {
            split_maximum(heading)
        } else {
            (about.title.to_lowercase(), None)
        };
        let people = 0..roster.people.len();
        let numbers = people
            .clone()
            .filter_map(|person| Number::read(&roster.row(person).cell(index)));
        let highest = numbers
            .map(|number| sheet.value_of(number).unwrap_or(number.value))
            .fold(0.0, f64::max);

        let (maximum, is_bare) = about
            .maximum
            .clone()
            .map(|maximum| (maximum, false))
            .or(in_heading)
            .unzip();
        let mut stated = match maximum {
            Some(maximum) => Some((maximum.points(sheet)?, maximum.origin)),
            None => None,
        };
        stated.take_if(|(points, _)| *points == 0.0);
        let doubted =
            stated.take_if(|(points, _)| is_bare == Some(true) && may_be_an_id(*points, highest));
        if let (Some((points, _)), None) = (doubted, usual) {
            return Err(sheet.error(format!(
                "line {}: the {points} in \"{heading}\" could be its maximum, or an id. Head the column {name}/100, or {name}/{points} if it is the maximum.",
                sheet.row(0).line()
            )));
        }
        let (out_of, out_of_from) = stated
            .or(usual.map(|usual| (usual, "--marks-out-of".into())))
            .unzip();
        let column = Self {
            name: if name.is_empty() {
                heading.to_lowercase()
            } else {
                name
            },
            heading: heading.clone(),
            out_of: out_of.unwrap_or(USUAL_MAXIMUM),
            out_of_from,
            index,
        };
        let is_xlsx = sheet
            .path
            .extension()
            .is_some_and(|ending| ending == "xlsx");
        if sheet.is_workbook
            && !is_xlsx
            && highest > 0.0
            && highest * 4.0 < column.out_of
            && highest <= MOST_WITH_BONUS
        {
            return Err(sheet.error(format!(
                "no mark under \"{heading}\" is above {highest}, so they could be percentages. Save the file as .xlsx or CSV, which tell."
            )));
        }
        for person in people {
            column.share(roster, person).map_err(|problem| {
                let (line, who) = (roster.row(person).line(), roster.people[person].label());
                sheet.error(format!("line {line}: {who}'s {} {problem}", column.name))
            })?;
        }
        if out_of.is_none() && highest > 0.0 && highest <= TOO_LOW_FOR_PERCENT {
            return Err(sheet.error(format!(
                "\"{heading}\" states no maximum, and its highest mark is {highest}. Head it as in {}/10, or add --marks-out-of with the maximum.",
                column.name
            )));
        }
        Ok(column)
    }

    /// Reads `8`, `8/10` or `80%`. The error is the rest of a sentence about the mark.
    pub(super) fn share(&self, roster: &Roster, person: usize) -> Result<Option<f64>, String> {
        let cell = roster.row(person).cell(self.index);
        if is_blank(&cell) {
            return Ok(None);
        }
        let wrong = || {
            format!(
                "is \"{cell}\". Give a number from 0 to {}, or leave it empty. A heading such as {}/20 sets the maximum, and a column headed comment is passed over.",
                self.out_of, self.name
            )
        };
        let signs = ascii_signs(&cell);
        let (mark, most) = match (signs.strip_suffix('%'), signs.split_once('/')) {
            (Some(percent), _) => (percent, 100.0),
            (_, Some((mark, most))) => (mark, Number::read(most).ok_or_else(wrong)?.unpadded()),
            _ => (&*signs, self.out_of),
        };
        let mark = Number::read(mark).ok_or_else(wrong)?;
        let value = if most < 1000.0 {
            Some(mark.value)
        } else {
            roster.sheet.value_of(mark)
        };
        let value = value.ok_or_else(|| {
            format!(
                "could be {} or {}. Write one of those in its place.",
                mark.value,
                mark.if_grouped.unwrap_or_default()
            )
        })?;
        // Above a maximum that was only assumed, it is more likely the maximum that is wrong.
        let is_assumed = self.out_of_from.is_none() && !signs.contains(['%', '/']);
        let limit = if is_assumed { 1.0 } else { MOST_WITH_BONUS };
        Some(value / most)
            .filter(|share| (0.0..=limit).contains(share))
            .map(Some)
            .ok_or_else(wrong)
    }
}

/// Whether a cell says "no mark".
pub fn is_blank(cell: &str) -> bool {
    let is_dash = |c: char| matches!(c, '-' | '–' | '—' | '−' | '－' | 'ー' | '\'');
    cell.chars().all(is_dash) || (cell.starts_with(char::is_alphabetic) && is_among(cell, "na ex"))
}

/// Whether the number in `Homepage (12345)` is too far above every mark to be their maximum.
fn may_be_an_id(number: f64, highest: f64) -> bool {
    let least_share = if number % 10.0 == 0.0 { 0.25 } else { 0.6 };
    number > USUAL_MAXIMUM && highest > 0.0 && highest < number * least_share
}
