//! What a column of a table is, and the ways of heading one that belong to no system.

use super::plain::MAXIMUM;
use crate::base::error::Result;
use crate::lms::identity;
use crate::lms::numbers::{self, Number, ascii_signs, is_digits};
use crate::lms::sheet::{Row, Sheet, is_among};

const TOTAL_WORDS: &str = "total totals subtotal sum gesamt gesamtpunkte gesamtsumme summe totaal \
    totale totalt summa suma soma somme razem celkem yhteensä toplam összesen σύνολο итог итого \
    итоговая всего";
/// Those that mean a total only as a whole title.
const TOTAL_TITLES: &str = "finalscore finalgrade finalpoints currentgrade coursegrade overall overallgrade average gesamtnote endnote";
/// In scripts that put no space between words.
const TOTAL_SIGNS: [&str; 7] = ["合計", "合计", "总分", "總分", "总计", "總計", "합계"];

pub struct About {
    /// The heading without what the system puts around an assignment's name.
    pub title: String,
    pub maximum: Option<Maximum>,
    pub holds: Holds,
    /// Whether another column with the same title is more likely the one that is meant.
    pub is_second_choice: bool,
    /// Whether the title still ends in words of the system's, in a language that is not known.
    pub has_suffix: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Grades,
    NoGrades(NoMark),
    /// Only its heading and cells can tell.
    Unknown,
}

/// Why a column is not taken for a mark.
#[derive(Clone, Copy, PartialEq)]
pub enum NoMark {
    Total,
    NoAssignment,
    Maximum,
    Repeat,
    AboutStudent,
    BeingFilled,
    Comments,
    RowNumbers,
    Empty,
    Words,
    Ids,
    /// It holds numbers, beside others that state theirs.
    NoMaximum,
    Unweighted,
    UnweightedAndFaulty,
}

impl NoMark {
    pub fn words(self) -> &'static str {
        match self {
            Self::Total => "a total",
            Self::NoAssignment => "not an assignment",
            Self::Maximum => "a maximum",
            Self::Repeat => "another view of the same grade",
            Self::AboutStudent => "about the student",
            Self::BeingFilled => "the column being filled",
            Self::Comments => "comments",
            Self::RowNumbers => "row numbers",
            Self::Empty => "empty",
            Self::Words => "words or dates",
            Self::Ids => "ids",
            Self::NoMaximum => "no maximum is stated",
            Self::Unweighted => "not weighted",
            Self::UnweightedAndFaulty => "not weighted, and not all marks",
        }
    }
}

impl serde::Serialize for NoMark {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.words())
    }
}

impl Holds {
    pub const TOTAL: Self = Self::NoGrades(NoMark::Total);
    pub const NO_ASSIGNMENT: Self = Self::NoGrades(NoMark::NoAssignment);
}

#[derive(Clone)]
pub struct Maximum {
    number: Number,
    /// That of its cell. `None` in a heading.
    line: Option<usize>,
    /// Where it stands, as in "its heading".
    pub origin: String,
}

impl About {
    /// As far as a row of maximums tells, or a column of them, which is about the column before it.
    pub fn each(sheet: &Sheet, maximums: Option<Row>) -> Vec<Self> {
        let about = |(column, heading): (usize, &String)| Self {
            title: heading.clone(),
            maximum: maximums.and_then(|row| {
                Maximum::in_cell(
                    row,
                    column,
                    format!("the row of maximums on line {}", row.line()),
                )
            }),
            holds: Holds::Unknown,
            is_second_choice: false,
            has_suffix: false,
        };
        let mut columns: Vec<Self> = sheet.headings.iter().enumerate().map(about).collect();
        for column in sheet
            .columns()
            .filter(|&column| is_among(&sheet.headings[column], MAXIMUM))
        {
            let first = sheet.filled(column).next().unwrap_or_default();
            columns[column].holds = Holds::NoGrades(NoMark::Maximum);
            if column > 0 && sheet.holds_only(column, |cell| cell == first) {
                columns[column - 1].maximum = Maximum::in_column(sheet, column);
            }
        }
        columns
    }
}

impl Maximum {
    /// The first number in this part of a heading.
    pub fn in_heading(part: &str) -> Option<Self> {
        Some(Self {
            number: numbers::first_in(part)?,
            line: None,
            origin: "its heading".into(),
        })
    }

    /// What a column that repeats it for every student says.
    pub fn in_column(sheet: &Sheet, column: usize) -> Option<Self> {
        let origin = format!("the column \"{}\"", sheet.headings[column]);
        sheet
            .rows()
            .find_map(|row| Self::in_cell(row, column, origin.clone()))
    }

    fn in_cell(row: Row, column: usize, origin: String) -> Option<Self> {
        let cell = row.cell(column);
        Some(Self {
            number: Number::read(&cell).or_else(|| {
                numbers::first_in(&cell).filter(|_| cell.len() < 20 && !is_time(&cell))
            })?,
            line: Some(row.line()),
            origin,
        })
    }

    /// It is 0 for an assignment that has no points.
    pub fn points(&self, sheet: &Sheet) -> Result<f64> {
        let points = match self.line {
            None => self.number.unpadded(),
            Some(line) => sheet.value_of(self.number).ok_or_else(|| {
                sheet.error(format!(
                    "line {line}: the maximum could be {} or {}. Write one of those in its place.",
                    self.number.value,
                    self.number.if_grouped.unwrap_or_default()
                ))
            })?,
        };
        Ok(points)
    }
}

/// `style/10`, `style (10)`, `style [10 pts]` and `style out of 10` are all `style`, out of 10. The
/// flag tells of a whole number alone in round brackets, which is also how an id or a year is written.
pub fn split_maximum(heading: &str) -> (String, Option<(Maximum, bool)>) {
    let signs = ascii_signs(heading).to_lowercase();
    let split = ["(", "[", "/", "out of"].into_iter().find_map(|before| {
        let (name, rest) = signs.split_once(before)?;
        let is_bare = before == "(" && is_digits(rest.trim_end_matches(')'), 1..=usize::MAX);
        Some((
            name.trim_matches([' ', '_']).to_owned(),
            Some((Maximum::in_heading(rest)?, is_bare)),
        ))
    });
    split.unwrap_or((heading.to_lowercase(), None))
}

/// What stands before the last pair of round brackets, and what is in them, if they end the heading.
pub fn without_brackets(heading: &str) -> Option<(&str, &str)> {
    let (before, inside) = heading
        .strip_suffix([')', '）'])?
        .rsplit_once(['(', '（'])?;
    Some((before.trim(), inside))
}

/// Whether a title says, in one of the commoner languages, that its column adds up others.
pub fn is_total(title: &str) -> bool {
    let title = without_brackets(title).map_or(title, |(before, _)| before);
    let words = identity::words(title);
    let ends = [words.first(), words.last()];
    ends.into_iter()
        .flatten()
        .any(|word| is_among(word, TOTAL_WORDS))
        || is_among(title, TOTAL_TITLES)
        || TOTAL_SIGNS.iter().any(|signs| title.ends_with(signs))
}

/// Whether a cell is a date or a time of day, in any language.
pub fn is_time(cell: &str) -> bool {
    let runs = cell.split(|c: char| !c.is_ascii_digit());
    let runs = runs.filter(|run| !run.is_empty()).count();
    (runs >= 3 || (runs == 2 && cell.contains(':')))
        && cell.split('/').count() != 2
        && Number::read(cell.trim_end_matches('%')).is_none()
}
