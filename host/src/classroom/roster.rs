//! Who is who in a gradebook export, or in any table of students.

use super::sheet::{self, Row, Sheet};
use crate::error::Result;
use crate::plugins::names;
use serde::{Deserialize, Serialize};
use std::mem::discriminant;
use std::path::Path;

const NEEDED: &str = "a column named Username, SIS Login ID, Email address, ID or Student";

/// Headings as [`sheet::plain`] spells them, the most telling first.
const LOGIN: &[&str] = &[
    "sisloginid",
    "username",
    "login",
    "loginid",
    "netid",
    "user",
];
const EMAIL: &[&str] = &["emailaddress", "email", "mail"];
const FULL_NAME: &[&str] = &["student", "fullname", "studentname", "name"];
const FIRST_NAME: &[&str] = &["firstname", "givenname"];
const LAST_NAME: &[&str] = &["lastname", "surname", "familyname"];
const CANVAS_ID: &[&str] = &["id"];
/// Moodle's grading worksheet has `Participant 123` here.
const MOODLE_ID: &[&str] = &["identifier"];
const OTHER_ID: &[&str] = &["idnumber", "studentid", "sisuserid", "userid"];

/// What the first cell says in rows that are about columns and not about a student.
const MAXIMUM_ROW: &[&str] = &["pointspossible", "outof", "maximum"];
const OTHER_ROW: &[&str] = &["manualposting", "muted", "studenttest"];
const SUMMARY_ROW: &[&str] = &["total", "totals", "average", "mean", "overallaverage"];

pub struct Roster {
    pub sheet: Sheet,
    pub people: Vec<Person>,
}

pub struct Person {
    pub row: Row,
    /// Normalised and without `@…`: the login first, then the e-mail address.
    logins: Vec<String>,
    /// As written; may be empty.
    pub name: String,
    name_words: Vec<String>,
    canvas_id: String,
    moodle_id: String,
}

/// How a course system names whoever uploaded a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "system", rename_all = "snake_case")]
pub enum Uploader {
    Canvas {
        id: String,
        name: String,
    },
    Blackboard {
        username: String,
    },
    Moodle {
        id: String,
        name: String,
    },
    /// A file, folder or zip of this name in a plain folder.
    Plain {
        name: String,
    },
}

impl Uploader {
    /// What tells this uploader from the others in a download.
    pub fn key(&self) -> &str {
        match self {
            Self::Canvas { id, .. } | Self::Moodle { id, .. } => id,
            Self::Blackboard { username: name } | Self::Plain { name } => name,
        }
    }

    /// Whether both are the same person, who may have changed their name in between.
    pub fn is(&self, other: &Self) -> bool {
        discriminant(self) == discriminant(other) && self.key() == other.key()
    }
}

impl std::fmt::Display for Uploader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Canvas { id, name } | Self::Moodle { id, name } => write!(f, "{name} ({id})"),
            Self::Blackboard { username: name } | Self::Plain { name } => f.write_str(name),
        }
    }
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        Sheet::read(path, is_identity, NEEDED).map(Self::of)
    }

    #[cfg(test)]
    pub(super) fn parse(text: &str) -> Result<Self> {
        Sheet::parse(Path::new("f.csv"), text.as_bytes(), is_identity, NEEDED).map(Self::of)
    }

    fn of(sheet: Sheet) -> Self {
        let headings: Vec<String> = sheet.header.cells().map(sheet::plain).collect();
        let value = |row: &Row, wanted: &[&str]| {
            let column = |name: &&str| headings.iter().position(|heading| heading == name);
            let mut cells = wanted.iter().filter_map(column).map(|at| row.cell(at));
            let cell = cells.find(|cell| !cell.is_empty()).unwrap_or_default();
            // Spreadsheets keep a cell as text by writing '007 or ="007".
            let bare = cell
                .strip_prefix("=\"")
                .and_then(|rest| rest.strip_suffix('"'));
            bare.unwrap_or(cell.trim_start_matches('\'')).to_owned()
        };
        let person = |row: &Row| {
            let mut name = value(row, FULL_NAME);
            if name.is_empty() {
                name = format!("{} {}", value(row, FIRST_NAME), value(row, LAST_NAME));
            }
            let mut logins = vec![login(&value(row, LOGIN)), login(&value(row, EMAIL))];
            logins.retain(|login| !login.is_empty());
            if logins.is_empty() {
                // A hand-made table may hold usernames under any of these headings.
                let others = [FULL_NAME, LAST_NAME, OTHER_ID, CANVAS_ID].concat();
                let other = login(&value(row, &others));
                let alone = value(row, FIRST_NAME).is_empty();
                logins.extend((alone && names::objection(&other).is_none()).then_some(other));
            }
            Person {
                row: row.clone(),
                logins,
                name_words: words(&name),
                name: name.trim().to_owned(),
                canvas_id: digits(&value(row, CANVAS_ID)),
                moodle_id: digits(&value(row, MOODLE_ID)),
            }
        };
        let is_student = |person: &Person| {
            let anonymous = !person.label().contains(char::is_alphanumeric);
            !anonymous
                && [MAXIMUM_ROW, OTHER_ROW, SUMMARY_ROW]
                    .iter()
                    .all(|labels| !is_labelled(&person.row, labels))
        };
        let people = sheet.rows.iter().map(person).filter(is_student).collect();
        Self { people, sheet }
    }

    /// The row that gives each column's maximum, as Canvas's `Points Possible` does.
    pub fn maximum_row(&self) -> Option<&Row> {
        self.sheet
            .rows
            .iter()
            .find(|row| is_labelled(row, MAXIMUM_ROW))
    }

    /// The places in `people` of those with this normalised username. A login beats an e-mail
    /// address that only looks the same.
    pub fn with_login(&self, user: &str) -> Vec<usize> {
        let first = self.all(|person| person.login() == Some(user));
        if first.is_empty() {
            self.all(|person| person.logins.iter().any(|login| login == user))
        } else {
            first
        }
    }

    /// The places in `people` of those who could be this uploader. More than one settles nothing.
    pub fn who_could_be(&self, uploader: &Uploader) -> Vec<usize> {
        match uploader {
            Uploader::Canvas { id, .. } => self.all(|person| person.canvas_id == digits(id)),
            Uploader::Blackboard { username } => self.with_login(&login(username)),
            Uploader::Moodle { id, name } => {
                let (name, by_id) = (words(name), self.all(|p| p.moodle_id == digits(id)));
                if by_id.is_empty() {
                    self.all(|person| person.name_words == name)
                } else {
                    by_id
                }
            }
            Uploader::Plain { name } => self.with_login(&login(name.trim_end_matches(".zip"))),
        }
    }

    fn all(&self, wanted: impl Fn(&Person) -> bool) -> Vec<usize> {
        let places = 0..self.people.len();
        places.filter(|&at| wanted(&self.people[at])).collect()
    }
}

impl Person {
    pub fn login(&self) -> Option<&str> {
        self.logins.first().map(String::as_str)
    }

    /// Their login, or failing that their name.
    pub fn label(&self) -> &str {
        self.login().unwrap_or(&self.name)
    }
}

/// Whether a column with this heading says who a row is about.
pub fn is_identity(heading: &str) -> bool {
    let all = [
        LOGIN, EMAIL, FULL_NAME, FIRST_NAME, LAST_NAME, CANVAS_ID, MOODLE_ID, OTHER_ID,
    ];
    all.concat().contains(&sheet::plain(heading).as_str())
}

/// The username in a login or an e-mail address.
pub fn login(written: &str) -> String {
    names::normalise(written.split('@').next().unwrap_or_default())
}

/// Whether the row's first words are one of these labels. Someone may be called Mean, so a summary
/// must also hold nothing else but numbers.
fn is_labelled(row: &Row, labels: &[&str]) -> bool {
    let is_words = |cell: &&str| cell.contains(char::is_alphabetic) && !cell.starts_with('(');
    let mut words = row.cells().filter(is_words);
    let first = sheet::plain(words.next().unwrap_or_default());
    labels.contains(&first.as_str()) && (labels != SUMMARY_ROW || words.next().is_none())
}

/// A person's name in any order, so that `Doe, Jane` is `Jane Doe`. Moodle's file names drop some
/// punctuation, so all of it is dropped.
fn words(name: &str) -> Vec<String> {
    let name = names::normalise(name);
    let words = name.split(|c: char| c.is_whitespace() || matches!(c, ',' | '_'));
    let mut words: Vec<String> = words.map(sheet::plain).collect();
    words.retain(|word| !word.is_empty());
    words.sort();
    words
}

/// An id without the `.0`, thousands separators or leading zeros that a spreadsheet may have added.
fn digits(id: &str) -> String {
    let whole = [".0", ",0", ".00", ",00"]
        .iter()
        .find_map(|end| id.strip_suffix(end));
    let digits = whole.unwrap_or(id).chars().filter(char::is_ascii_digit);
    digits.skip_while(|&digit| digit == '0').collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn owners(export: &str, uploader: Uploader) -> Vec<String> {
        let roster = Roster::parse(export).unwrap();
        let found = roster.who_could_be(&uploader).into_iter();
        found.map(|at| roster.people[at].label().into()).collect()
    }

    #[test]
    fn canvas_is_matched_by_id_and_its_extra_rows_are_nobody() {
        let export = "Student;ID;SIS Login ID;Fire (9)\n;;;Manual Posting\n    Points Possible;;;20,00\n\"Doe, Jane\";101;JDoe@example.edu;\n\"Student, Test\";7;0a1b;";
        let uploader = Uploader::Canvas {
            id: "101".into(),
            name: "other".into(),
        };
        assert_eq!(owners(export, uploader), ["jdoe"]);
        let roster = Roster::parse(export).unwrap();
        assert_eq!(roster.people.len(), 1);
        assert_eq!(roster.maximum_row().unwrap().cell(3), "20,00");
    }

    #[test]
    fn stray_rows_are_nobody_in_any_order_of_columns() {
        let roster = Roster::parse("Fire,Total,Student,Login\n20,(read only),Points Possible,\n,,-,-\n1,1,Mean,mean1\n1,1,Mean,").unwrap();
        assert_eq!(
            roster.people.iter().map(Person::label).collect::<Vec<_>>(),
            ["mean1"]
        );
    }

    #[test]
    fn moodle_is_matched_by_id_or_else_by_name() {
        let moodle = |name: &str| Uploader::Moodle {
            id: "5".into(),
            name: name.into(),
        };
        let export = "First name,Surname,Email address\nZoë,O'Test,zo@example.edu\nAl,Twin,a1@example.edu\nAl,Twin,a2@example.edu";
        assert_eq!(owners(export, moodle("Zoe\u{308} OTest")), ["zo"]);
        assert_eq!(owners(export, moodle("Al Twin")), ["a1", "a2"]);
        let worksheet = "Identifier,Full name,Email address\nParticipant 4,Al Twin,a1@example.edu\nParticipant 5,Al Twin,a2@example.edu";
        assert_eq!(owners(worksheet, moodle("Al Twin")), ["a2"]);
    }
}
