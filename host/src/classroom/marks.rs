//! The instructor's own marks: a table with a row for each student and a column for each mark.

use super::roster::{self, Person, Roster};
use super::sheet;
use crate::error::Result;
use std::path::Path;

/// What is in a heading of a column that holds words, or that only describes the student.
const NOT_MARKS: [&str; 9] = [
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
/// What people write for "no mark yet".
const BLANKS: [&str; 6] = ["", "-", "–", "—", "n/a", "na"];

pub struct Marks {
    pub roster: Roster,
    pub columns: Vec<Column>,
}

pub struct Column {
    /// The heading without its maximum, in lower case.
    pub name: String,
    pub out_of: f64,
    /// For each of the roster's people, as a share of `out_of`.
    pub shares: Vec<Option<f64>>,
    /// Whether 100 was assumed though no mark comes near it.
    pub scale_in_doubt: bool,
}

impl Marks {
    /// `out_of` holds for columns that state no maximum; without it they are percentages.
    pub fn read(path: &Path, out_of: Option<f64>) -> Result<Self> {
        Self::of(Roster::read(path)?, out_of)
    }

    fn of(roster: Roster, out_of: Option<f64>) -> Result<Self> {
        let mut columns: Vec<Column> = Vec::new();
        for (index, heading) in roster.sheet.header.cells().enumerate() {
            let plain = sheet::plain(heading);
            let describes = NOT_MARKS.iter().any(|word| plain.starts_with(word));
            if plain.is_empty() || describes || roster::is_identity(heading) {
                continue;
            }
            let column = column(&roster, index, out_of)?;
            if columns.iter().any(|other| other.name == column.name) {
                let problem = format!("two columns are named {}. Rename one.", column.name);
                return Err(roster.sheet.error(problem));
            }
            columns.push(column);
        }
        if columns.is_empty() {
            return Err(roster.sheet.error(
                "there is no column of marks. Write a header such as username,documentation/10.",
            ));
        }
        for person in &roster.people {
            let rows = person.login().map(|login| roster.with_login(login));
            if let Some(&[first, second, ..]) = rows.as_deref() {
                let [first, second] = [first, second].map(|at| roster.people[at].row.line);
                return Err(roster.sheet.error(format!(
                    "{} is on both line {first} and line {second}. Keep one.",
                    person.label()
                )));
            }
        }
        Ok(Self { roster, columns })
    }
}

fn column(roster: &Roster, index: usize, usual: Option<f64>) -> Result<Column> {
    let heading = roster.sheet.header.cell(index).to_lowercase();
    let (name, in_heading) = split_maximum(&heading);
    let in_row = roster
        .maximum_row()
        .and_then(|row| sheet::number(row.cell(index)));
    let stated = in_row.or(in_heading).filter(|&most| most > 0.0).or(usual);
    let out_of = stated.unwrap_or(100.0);
    let read = |person: &Person| {
        let cell = person.row.cell(index);
        if BLANKS.contains(&cell.to_lowercase().as_str()) {
            return Ok(None);
        }
        let share = share(cell, out_of).filter(|share| (0.0..=1.0).contains(share));
        share.map(Some).ok_or_else(|| {
            roster.sheet.error(format!(
                "line {}: {}'s {name} is \"{cell}\". Give a number from 0 to {out_of}, or leave it empty. A heading such as {name}/20 sets the maximum, and a column headed comment is passed over.",
                person.row.line,
                person.label()
            ))
        })
    };
    let shares = roster.people.iter().map(read).collect::<Result<_>>()?;
    let numbers = roster
        .people
        .iter()
        .filter_map(|person| sheet::number(person.row.cell(index)));
    let highest = numbers.fold(0.0, f64::max);
    Ok(Column {
        name: name.to_owned(),
        out_of,
        shares,
        scale_in_doubt: stated.is_none() && highest > 0.0 && highest <= 30.0,
    })
}

/// `8`, `8/10` or `80%`.
fn share(cell: &str, out_of: f64) -> Option<f64> {
    let (mark, most) = match (cell.strip_suffix('%'), cell.split_once('/')) {
        (Some(percent), _) => (percent, 100.0),
        (_, Some((mark, most))) => (mark, sheet::number(most)?),
        _ => (cell, out_of),
    };
    Some(sheet::number(mark)? / most)
}

/// `style/10`, `style (10)`, `style [10 pts]` and `style out of 10` are all `style`, out of 10.
fn split_maximum(heading: &str) -> (&str, Option<f64>) {
    let split = ["(", "[", "/", "out of"].into_iter().find_map(|before| {
        let (name, rest) = heading.split_once(before)?;
        let mut pieces = rest.split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',');
        Some((
            name.trim_matches([' ', '_']),
            Some(pieces.find_map(sheet::number)?),
        ))
    });
    split.unwrap_or((heading, None))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marks(text: &str) -> Result<Marks> {
        Marks::of(Roster::parse(text)?, None)
    }

    #[test]
    fn a_mark_is_a_share_however_it_is_written() {
        for text in [
            "user,style\na,75\nb,",
            "Username;Style (10);Comments\nA;7,5;fine\nb;-;",
            "name\tstyle out of 4\na\t3\nb",
            "email,style\nPoints Possible,20\na@example.edu,15\nb@example.edu,n/a",
            "student,style\na,3/4\nb,\nAverage,0.75",
            "user,style/8\na,75%\nb,",
        ] {
            let marks = marks(text).unwrap();
            assert_eq!(marks.roster.with_login("a"), [0], "{text}");
            let [column] = &marks.columns[..] else {
                panic!("{text}")
            };
            assert_eq!((&*column.name, column.scale_in_doubt), ("style", false));
            assert_eq!(column.shares, [Some(0.75), None], "{text}");
        }
        assert!(marks("user,style\na,8").unwrap().columns[0].scale_in_doubt);
    }

    #[test]
    fn mistakes_are_named_by_line() {
        for (text, expected) in [
            ("user,style/10\na,11", "line 2: a's style is \"11\""),
            ("user,style\na,1\nb,good", "line 3: b's style is \"good\""),
            ("user,style\na,NaN", "from 0 to 100"),
            ("user,style\na,0/0", "from 0 to 100"),
            ("user,style\na,1\nA,2", "both line 2 and line 3"),
            ("user,comment\na,1", "no column of marks"),
        ] {
            let problem = marks(text).err().unwrap().to_string();
            assert!(problem.contains(expected), "{problem}");
        }
    }
}
