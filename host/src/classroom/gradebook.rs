//! Fills one column in a copy of the instructor's own gradebook export.

use super::roster::{self, Roster, Uploader};
use super::sheet::{self, Row};
use crate::error::Result;
use crate::text;
use serde::Serialize;
use std::collections::BTreeMap;

pub struct Column {
    index: usize,
    pub heading: String,
    is_new: bool,
    /// What the export says that it is out of.
    pub points: Option<f64>,
}

/// A student as the competition knows them.
pub struct StudentGrade<'a> {
    pub user: &'a str,
    pub uploader: Option<&'a Uploader>,
    pub grade: Option<f64>,
}

#[derive(Debug, Default, Serialize)]
pub struct Filled {
    #[serde(skip)]
    pub bytes: Vec<u8>,
    pub filled: usize,
    /// Of those, how many held another number before.
    pub replaced: usize,
    /// Entries whose grade went to their uploader's row, which has another login.
    pub under_another_name: BTreeMap<String, String>,
    /// People in the gradebook whom no entry matches.
    pub without_submission: Vec<String>,
    /// Entries that match no row.
    pub not_in_gradebook: Vec<String>,
    /// Entries that match several rows, or share their row with another entry.
    pub ambiguous: Vec<String>,
}

impl Column {
    /// Finds a column by its whole heading, or by the title or the id within it.
    pub fn find(book: &Roster, wanted: Option<&str>) -> Result<Self> {
        let sheet = &book.sheet;
        let mut headings: Vec<(usize, &str)> = sheet.header.cells().enumerate().collect();
        headings.retain(|(_, heading)| !heading.is_empty() && !roster::is_identity(heading));
        let quoted = |headings: &[(usize, &str)]| {
            text::list(headings.iter().map(|(_, heading)| format!("\"{heading}\"")))
        };
        let choices = if headings.is_empty() {
            "It has no column for grades.".into()
        } else {
            format!("Its columns are {}.", quoted(&headings))
        };
        let Some(wanted) = wanted.map(str::trim) else {
            return Err(sheet.error(format!("name the column to fill with --column. {choices}")));
        };
        let loosely = sheet::plain(wanted);
        let tests: [&dyn Fn(&str) -> bool; 4] = [
            &|heading| heading == wanted,
            &|heading| sheet::plain(heading) == loosely,
            &|heading| sheet::plain(title(heading)) == loosely,
            &|heading| heading.trim_end_matches(')').rsplit(['(', '|']).next() == Some(wanted),
        ];
        let passing = |test: &dyn Fn(&str) -> bool| -> Vec<_> {
            headings.iter().copied().filter(|(_, h)| test(h)).collect()
        };
        let found = tests
            .into_iter()
            .map(passing)
            .find(|found| !found.is_empty());
        match found.as_deref().unwrap_or_default() {
            &[(index, heading)] => Ok(Self {
                index,
                heading: heading.to_owned(),
                is_new: false,
                points: points(book, index, heading),
            }),
            [] => Err(sheet.error(format!(
                "there is no column of grades named \"{wanted}\".{} {choices} To make a new one, add --add-column.",
                text::suggestion(wanted, headings.iter().map(|(_, heading)| title(heading)))
            ))),
            several => Err(sheet.error(format!(
                "\"{wanted}\" could be {}. Give one whole heading, and rename it first if two are the same.",
                quoted(several)
            ))),
        }
    }

    /// The column of this name, which is added after the others if there is none.
    pub fn find_or_add(book: &Roster, heading: &str) -> Result<Self> {
        let header = &book.sheet.header;
        let same = |other: &str| sheet::plain(title(other)) == sheet::plain(title(heading));
        if header.cells().any(same) {
            return Self::find(book, Some(heading));
        }
        Ok(Self {
            index: header.cells().len(),
            heading: heading.to_owned(),
            is_new: true,
            points: None,
        })
    }
}

/// The name of an assignment without what Canvas (`Fire (123)`), Blackboard
/// (`Fire [Total Pts: 20 Score] |123`) or Moodle (`Assignment: Fire (Real)`) puts around it.
fn title(heading: &str) -> &str {
    let bare = match heading.split_once(['[', '|']) {
        Some((before, _)) => before,
        None if heading.ends_with([')', '）']) => heading
            .rsplit_once(['(', '（'])
            .map_or(heading, |parts| parts.0),
        None => heading,
    };
    match bare.split_once(':') {
        Some((kind, name)) if kind.eq_ignore_ascii_case("assignment") => name.trim(),
        _ => bare.trim(),
    }
}

fn points(book: &Roster, index: usize, heading: &str) -> Option<f64> {
    let heading = heading.to_lowercase();
    let stated = match heading.split_once("total pts:") {
        Some((_, rest)) => rest.split([' ', ']']).find_map(sheet::number),
        None => sheet::number(book.maximum_row()?.cell(index)),
    };
    stated.filter(|&points| points > 0.0)
}

/// The place in `book.people` of each row that could be this student's. Who uploaded the work counts
/// for more than what they called it.
pub fn rows_of(book: &Roster, user: &str, uploader: Option<&Uploader>) -> Vec<usize> {
    let by_login = book.with_login(user);
    let by_upload = match uploader {
        None | Some(Uploader::Plain { .. }) => Vec::new(),
        Some(uploader) => book.who_could_be(uploader),
    };
    let agreed = by_login.iter().any(|row| by_upload.contains(row));
    match by_upload.len() {
        0 => by_login,
        _ if agreed => by_login
            .into_iter()
            .filter(|row| by_upload.contains(row))
            .collect(),
        _ => by_upload,
    }
}

/// `points` is what the grades are out of.
pub fn fill(book: &Roster, column: &Column, entries: &[StudentGrade], points: f64) -> Filled {
    let matches: Vec<Vec<usize>> = entries
        .iter()
        .map(|entry| rows_of(book, entry.user, entry.uploader))
        .collect();
    let claims = |row: usize| matches.iter().filter(|rows| **rows == [row]).count();
    let mark = if book.sheet.has_decimal_commas() {
        ","
    } else {
        "."
    };
    let spell = |number: f64| format!("{number:.2}").replace('.', mark);

    let mut report = Filled::default();
    let mut values: Vec<(&Row, String)> = Vec::new();
    for (entry, rows) in entries.iter().zip(&matches) {
        match (rows.as_slice(), entry.grade) {
            ([], _) => report.not_in_gradebook.push(entry.user.into()),
            (&[row], Some(grade)) if claims(row) == 1 => {
                let person = &book.people[row];
                if person.login().is_some() && !book.with_login(entry.user).contains(&row) {
                    report
                        .under_another_name
                        .insert(entry.user.into(), person.label().into());
                }
                let (row, grade) = (&person.row, spell(grade));
                let before = sheet::number(row.cell(column.index));
                report.replaced += usize::from(before.is_some() && before != sheet::number(&grade));
                values.push((row, grade));
            }
            (&[row], None) if claims(row) == 1 => {}
            _ => report.ambiguous.push(entry.user.into()),
        }
    }
    report.filled = values.len();
    for (row, person) in book.people.iter().enumerate() {
        if !matches.iter().any(|rows| rows.contains(&row)) {
            report.without_submission.push(person.label().into());
        }
    }
    if column.is_new {
        values.push((&book.sheet.header, column.heading.clone()));
        values.extend(book.maximum_row().map(|row| (row, spell(points))));
        values.extend(book.sheet.rows.iter().map(|row| (row, String::new())));
    }
    // The sort is stable, so a row's grade comes before the blank that only lengthens it.
    values.sort_by_key(|(row, _)| row.line);
    values.dedup_by_key(|(row, _)| row.line);
    report.bytes = book.sheet.with_column(column.index, &values);
    report
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(user: &str) -> StudentGrade<'_> {
        StudentGrade {
            user,
            uploader: None,
            grade: Some(7.5),
        }
    }

    #[test]
    fn a_column_is_found_by_its_title_or_id_with_its_points() {
        for (export, points) in [
            (
                "Student,Fire 2 (8),Fire (31)\nPoints Possible,5,20.00",
                Some(20.0),
            ),
            (
                "Username\tx\tFire [Total Pts: up to 12,5 Score] |31",
                Some(12.5),
            ),
            (
                "Email address,Quiz: Fire (Real),Assignment: Fire (Real)",
                None,
            ),
        ] {
            let book = Roster::parse(export).unwrap();
            let column = Column::find(&book, Some("fire")).unwrap();
            assert_eq!((column.index, column.points), (2, points));
            assert_eq!(Column::find(&book, Some("31")).is_ok(), points.is_some());
        }
        let book = Roster::parse("Username,Fire (1),Fire (2)").unwrap();
        for (wanted, expected) in [
            ("Fire", "could be \"Fire (1)\" and \"Fire (2)\""),
            ("Frie", "Did you mean Fire?"),
            ("Username", "no column of grades"),
        ] {
            let problem = Column::find(&book, Some(wanted)).err().unwrap().to_string();
            assert!(problem.contains(expected), "{problem}");
        }
    }

    #[test]
    fn nobody_is_guessed_and_everyone_unmatched_is_named() {
        let export = "Email;Fire\nA@x.example;1,25\nb@x.example;\nb@y.example;\nc@x.example;3\n";
        let book = Roster::parse(export).unwrap();
        let column = Column::find(&book, Some("Fire")).unwrap();
        let filled = fill(&book, &column, &["a", "b", "d"].map(entry), 10.0);
        assert_eq!(filled.bytes, export.replace("1,25", "7,50").as_bytes());
        assert_eq!((filled.filled, filled.replaced), (1, 1));
        assert_eq!(
            [
                filled.ambiguous,
                filled.without_submission,
                filled.not_in_gradebook
            ],
            [["b"], ["c"], ["d"]]
        );
    }

    #[test]
    fn the_uploader_gets_the_grade_whatever_the_files_were_called() {
        let book = Roster::parse("ID,SIS Login ID\nPoints Possible,\n1,a\n2,b\n").unwrap();
        let uploader = Uploader::Canvas {
            id: "2".into(),
            name: "bee".into(),
        };
        let mut entry = entry("a");
        entry.uploader = Some(&uploader);
        let column = Column::find_or_add(&book, "Fire").unwrap();
        assert_eq!(
            fill(&book, &column, &[entry], 10.0).bytes,
            b"ID,SIS Login ID,Fire\nPoints Possible,,10.00\n1,a,\n2,b,7.50\n"
        );
    }
}
