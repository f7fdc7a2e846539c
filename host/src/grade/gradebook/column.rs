//! The column of a gradebook that is to be filled, and what it is out of.

use crate::base::error::Result;
use crate::lms::identity::Field;
use crate::lms::roster::Roster;
use crate::lms::systems::{Holds, split_maximum};
use crate::text;

pub struct Column {
    /// `None` for one that is to be added.
    pub index: Option<usize>,
    pub heading: String,
    /// What the export says that it is out of, and where it says so.
    pub points: Option<(f64, String)>,
}

impl Column {
    pub fn is_exceeded_by(&self, grade: f64) -> bool {
        self.points
            .as_ref()
            .is_some_and(|(points, _)| grade > *points)
    }

    /// Finds a column by its whole heading, or by the title or the id within it. With `may_add`, a
    /// name that no column has is that of a new one.
    pub fn find(book: &Roster, wanted: Option<&str>, may_add: bool) -> Result<Self> {
        let sheet = &book.sheet;
        let quoted = |columns: &[usize]| {
            text::list(
                columns
                    .iter()
                    .map(|&column| format!("\"{}\"", sheet.headings[column])),
            )
        };
        let may_hold_grades = |&column: &usize| {
            !sheet.headings[column].is_empty()
                && !book.identifies(column)
                && !book.fields.contains(&(column, Field::Detail))
        };
        let columns: Vec<usize> = sheet.columns().filter(may_hold_grades).collect();
        let choices = || match columns.len() {
            0 => "It has no column for grades.".into(),
            _ => format!("Its columns are {}.", quoted(&columns)),
        };
        let Some(wanted) = wanted.map(str::trim) else {
            return Err(sheet.error(format!(
                "name the column to fill with --column. {}",
                choices()
            )));
        };
        match book.columns_called(wanted)[..] {
            [index] => Ok(Self {
                index: Some(index),
                heading: sheet.headings[index].clone(),
                points: points(book, index)?,
            }),
            [] if may_add && !sheet.headings.iter().any(|heading| heading.eq_ignore_ascii_case(wanted)) => {
                Ok(Self { index: None, heading: wanted.into(), points: None })
            }
            [] => Err(sheet.error(format!(
                "there is no column of grades named \"{wanted}\".{} {} To make a new one, add --add-column.",
                text::suggestion(wanted, columns.iter().map(|&column| short_title(book, column))),
                choices()
            ))),
            ref several => Err(sheet.error(format!(
                "\"{wanted}\" could be {}. Give one whole heading, and rename it first if two are the same.",
                quoted(several)
            ))),
        }
    }
}

fn short_title(book: &Roster, column: usize) -> &str {
    book.about[column]
        .title
        .split(['(', '['])
        .next()
        .unwrap_or_default()
        .trim()
}

/// In a table made by hand `Fire/20` states a maximum, but the 20 of `Fire (20)` may be an id.
fn points(book: &Roster, column: usize) -> Result<Option<(f64, String)>> {
    let about = &book.about[column];
    let by_hand = split_maximum(&about.title)
        .1
        .filter(|(_, is_bare)| !is_bare && about.holds == Holds::Unknown);
    let Some(maximum) = about
        .maximum
        .clone()
        .or(by_hand.map(|(maximum, _)| maximum))
    else {
        return Ok(None);
    };
    Ok(Some((maximum.points(&book.sheet)?, maximum.origin)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_is_found_by_its_title_with_its_points() {
        for (export, points) in [
            (
                "Student,Fire 2 (8),Fire (31)\nPoints Possible,5,20.00",
                Some(20.0),
            ),
            (
                "Student,x,Fire (31)\nPoints Possible,5,\"1,000.00\"",
                Some(1000.0),
            ),
            (
                "Student;x;Fire (31)\nPoints Possible;5;1.000,00",
                Some(1000.0),
            ),
            (
                "Student,x,Fire (31)\nPoints Possible,5,\"1,000\"",
                Some(1000.0),
            ),
            ("Student,x,Fire (31)\nPoints Possible,5,0", Some(0.0)),
            (
                "Username\tx\tFire [Total Pts: up to 12,5 Score] |31",
                Some(12.5),
            ),
            (
                "Username\tx\tFire [Gesamtpunktzahl: 1.000 Punktzahl] |31",
                Some(1000.0),
            ),
            (
                "Username\tx\tFire [Total des pts\u{a0}: 1\u{a0}000 Note] |31",
                Some(1000.0),
            ),
            ("Username\tx\tFire [总分：20 分数] |31", Some(20.0)),
            (
                "Username,Fire 2 Points Grade <Numeric MaxPoints:5>,Fire Points Grade <Numeric Weight:9 MaxPoints:20>",
                Some(20.0),
            ),
            (
                "Username,x,\"Fire Note en points <Numérique PointsMax:12,5 Poids:9>\"",
                Some(12.5),
            ),
            (
                "Email,Fire - Max Points,Fire\na@example.edu,40.0,",
                Some(40.0),
            ),
            (
                "Identifier,Maximum Grade,Fire\nParticipant 1,\"1,000.00\",",
                Some(1000.0),
            ),
            (
                "Tunniste,Enintään,Fire,Huone,Aika\nOsallistuja 1,\"20,00\",\"20,00\",301,-",
                Some(20.0),
            ),
            (
                "Email address,Quiz: Fire (Real),Assignment: Fire (Real)",
                None,
            ),
            (
                "Email,Teste: X (Real),Tarefa:\u{a0}Fire (Real),Tarefa:\u{a0}Fire (Letra)",
                None,
            ),
            (
                "Tunniste,Enintään,Fire\nOsallistuja 1,\"20,00\",\nOsallistuja 2,\"20,00\",\nKeskiarvo,,\n```",
                Some(20.0),
            ),
            ("user,x,Fire\nOut of,,20 pts", Some(20.0)),
            ("user,x,Fire/20", Some(20.0)),
            ("user,x,Fire (31)", None),
        ] {
            let book = Roster::of_text(export).unwrap();
            let column = Column::find(&book, Some("fire"), false).unwrap();
            let stated = column.points.map(|(points, _)| points);
            assert_eq!((column.index, stated), (Some(2), points), "{export}");
            assert_eq!(
                Column::find(&book, Some("31"), false).is_ok(),
                export.contains("31")
            );
        }
    }

    #[test]
    fn what_is_not_clear_is_refused() {
        let book = Roster::of_text("Username\tFire (1)\tFire (2)\nPoints Possible\t1,250").unwrap();
        for (wanted, expected) in [
            ("Fire", "could be \"Fire (1)\" and \"Fire (2)\""),
            ("Frie", "Did you mean Fire?"),
            ("Username", "no column of grades"),
            ("1", "line 2: the maximum could be 1.25 or 1250"),
        ] {
            let problem = Column::find(&book, Some(wanted), false)
                .err()
                .unwrap()
                .to_string();
            assert!(problem.contains(expected), "{problem}");
        }
    }
}
