//! Who is who in a gradebook export, or in any table of students.

mod clues;
mod fields;
mod lookup;
#[cfg(test)]
mod tests;

pub use clues::{Clues, Reading};
pub use lookup::has_other_id;

use super::identity::{self, Field, Identity};
use super::sheet::{self, CellKind, Row, Sheet, plain};
use super::systems::{
    self, About, Holds, System, Uploader, is_labelled, split_maximum, without_brackets,
};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::submissions::names;
use crate::text;
use std::path::Path;

/// How rows begin that are about columns and not about a student.
const OTHER_ROW: &str = "pointspossible manualposting muted studenttest";
/// Someone may be called Mean, so such a row must hold nothing else but numbers.
const SUMMARY_ROW: &str = "total totals average mean overallaverage maximum outof";

/// How many of one table's people are looked for in another.
const MAX_CLUES: usize = 5_000;

pub struct Roster {
    pub sheet: Sheet,
    /// The one that wrote it.
    pub system: &'static dyn System,
    /// What is known of each column.
    pub about: Vec<About>,
    /// The columns that are about people.
    pub fields: Vec<(usize, Field)>,
    pub people: Vec<Person>,
    index: lookup::Index,
}

pub struct Person {
    /// Its [`Row::index`].
    pub row: usize,
    pub who: Identity,
    /// As written; may be empty.
    pub team: String,
}

/// Someone who gets a grade, as the plugin folder knows them.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Student {
    pub user: String,
    /// `None` for a team's member, whoever uploaded its work.
    pub uploader: Option<Uploader>,
    /// What a roster or the download said of them.
    pub person: Option<Identity>,
    /// The name that their team plays under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
}

impl Student {
    pub fn add_to(&self, clues: &mut Clues) {
        clues.add(&Identity::of_login(&self.user));
        self.known().iter().for_each(|who| clues.add(who));
    }

    /// What the instructor or the roster said of them, and what the course system did.
    fn known(&self) -> Vec<Identity> {
        let uploader = self.uploader.iter().map(Uploader::identity);
        self.person.iter().cloned().chain(uploader).collect()
    }
}

impl Roster {
    pub fn read(path: &Path, reading: &Reading, clues: &Clues) -> Result<Self> {
        Self::parse(path, &files::read(path, sheet::MAX_BYTES)?, reading, clues)
    }

    pub fn parse(path: &Path, bytes: &[u8], reading: &Reading, clues: &Clues) -> Result<Self> {
        let kind = |cell: &str| {
            if fields::is_identity(cell, reading) {
                CellKind::Heading
            } else if identity::is_address(cell)
                || clues
                    .usernames
                    .contains(&names::normalise(fields::bare(cell)))
            {
                CellKind::Student
            } else {
                CellKind::Other
            }
        };
        let sheet = Sheet::parse(path, bytes, reading.encoding, &kind)?;
        let system = systems::author_of(&sheet);
        let about = system.describe(&sheet);
        let fields = fields::find(&sheet, system, &about, reading, clues);
        if fields.iter().all(|(_, field)| *field == Field::Detail) {
            return Err(sheet.error(format!(
                "no column under the header on line {} says who is who. Head one Username, Email address, ID or Student, or name it with --id-column username=HEADING.",
                sheet.row(0).line()
            )));
        }
        let maximums = system.maximum_row(&sheet).map(|row| row.index);
        let is_about_columns = |&row: &Row| {
            Some(row.index) == maximums
                || is_labelled(row, OTHER_ROW, false)
                || is_labelled(row, SUMMARY_ROW, true)
        };
        let people = sheet
            .rows()
            .filter(|row| !is_about_columns(row))
            .map(|row| Person::of(row, &fields));
        let is_student =
            |person: &Person| !person.label().is_empty() && !system.is_test_account(&person.who);
        let people: Vec<Person> = people.filter(is_student).collect();
        Ok(Self {
            index: lookup::Index::of(&people),
            sheet,
            system,
            about,
            fields,
            people,
        })
    }

    pub fn row(&self, person: usize) -> Row<'_> {
        self.sheet.row(self.people[person].row)
    }

    /// Whether a course system wrote it.
    pub fn is_export(&self) -> bool {
        systems::ALL
            .iter()
            .any(|system| system.key() == self.system.key())
    }

    /// The first column that holds this.
    pub fn column_of(&self, wanted: Field) -> Option<usize> {
        self.fields
            .iter()
            .find(|(_, field)| *field == wanted)
            .map(|found| found.0)
    }

    /// Whether this column says who a row is about.
    pub fn identifies(&self, column: usize) -> bool {
        self.fields
            .iter()
            .any(|&(at, field)| at == column && field.identifies())
    }

    /// The columns that someone means by this name: a whole heading, or the title or id within it.
    pub fn columns_called(&self, wanted: &str) -> Vec<usize> {
        let (wanted, loosely) = (wanted.trim(), plain(wanted));
        let is = |name: &str| !loosely.is_empty() && plain(name) == loosely;
        type Test<'a> = &'a dyn Fn(&str, &About) -> bool;
        let tests: [Test; 6] = [
            &|heading, _| heading == wanted,
            &|heading, _| is(heading),
            &|_, about| is(&about.title),
            &|heading, _| {
                without_brackets(heading).is_some_and(|parts| is(parts.0))
                    || is(&split_maximum(heading).0)
                    || heading.split(['[', '|']).next().is_some_and(is)
            },
            &|heading, _| heading.trim_end_matches(')').rsplit(['(', '|']).next() == Some(wanted),
            &|_, about| {
                about.has_suffix
                    && identity::words(&about.title).starts_with(&identity::words(wanted))
            },
        ];
        let passing = |test: Test| -> Vec<usize> {
            let passes = |&column: &usize| test(&self.sheet.headings[column], &self.about[column]);
            self.sheet
                .columns()
                .filter(passes)
                .filter(|&column| !self.identifies(column) && !wanted.is_empty())
                .collect()
        };
        let found = tests
            .into_iter()
            .map(passing)
            .find(|found| !found.is_empty())
            .unwrap_or_default();
        let is_likely =
            |about: &About| !about.is_second_choice && !matches!(about.holds, Holds::NoGrades(_));
        match found
            .iter()
            .filter(|&&column| is_likely(&self.about[column]))
            .collect::<Vec<_>>()[..]
        {
            [&only] => vec![only],
            _ => found,
        }
    }

    /// What an instructor should know of how the file was read: only that which was a guess.
    pub fn guesses(&self, reading: &Reading) -> Vec<String> {
        let (file, headings) = (self.sheet.path.display(), &self.sheet.headings);
        let encoding = self.sheet.doubt().map(|doubt| format!("{file}: {doubt}"));
        let mut columns = self
            .sheet
            .columns()
            .filter(|&column| {
                self.identifies(column) && !fields::is_identity(&headings[column], reading)
            })
            .peekable();
        let columns = columns.peek().is_some().then(|| {
            format!(
                "In {file}, what is under {} is taken to say who is who. If it does not, give --id-column.",
                text::list(columns.map(|column| format!("\"{}\"", headings[column])))
            )
        });
        let nobody = self
            .people
            .is_empty()
            .then(|| format!("{file} lists nobody. Check that it is the right file."));
        encoding.into_iter().chain(columns).chain(nobody).collect()
    }
}

impl Reading {
    /// Refuses a heading that none of the tables has, since it is most likely mistyped.
    pub fn check(&self, tables: &[&Roster]) -> Result<()> {
        let headings = || tables.iter().flat_map(|table| &table.sheet.headings);
        for (_, wanted) in &self.columns {
            if !headings().any(|heading| plain(heading) == plain(wanted)) {
                return Err(Error::Usage(format!(
                    "--id-column: no table has a column headed \"{wanted}\".{} Give a heading as the file has it.",
                    text::suggestion(wanted, headings().map(String::as_str))
                )));
            }
        }
        Ok(())
    }
}

impl Person {
    fn of(row: Row, fields: &[(usize, Field)]) -> Self {
        let cell = |column| fields::bare(&row.cell(column)).to_owned();
        let first_of = |wanted: Field| {
            let mut cells = fields
                .iter()
                .filter(|(_, field)| *field == wanted)
                .map(|&(column, _)| cell(column));
            cells
                .find(|cell| cell.contains(char::is_alphanumeric))
                .unwrap_or_default()
        };
        let mut who = Identity::default();
        for &(column, field) in fields {
            who.learn(field, &cell(column));
        }
        // Beside a column of first or last names, one headed Name may hold only the other part.
        let (first, last) = (first_of(Field::FirstName), first_of(Field::LastName));
        let has = |part: &str| {
            identity::words(part)
                .iter()
                .all(|word| identity::words(&who.name).contains(word))
        };
        if who.name.is_empty()
            || (first.is_empty() != last.is_empty() && !(has(&first) && has(&last)))
        {
            let parts = [first.as_str(), &who.name, &last];
            who.name = parts
                .into_iter()
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join(" ");
        }
        // A table made by hand may hold usernames under Name or ID.
        if who.username().is_none() && first.is_empty() {
            let other = if who.name.is_empty() {
                first_of(Field::Number)
            } else {
                who.name.clone()
            };
            if names::problem(identity::username(&names::normalise(&other))).is_none() {
                who.learn(Field::Login, &other);
            }
        }
        // One with no column of people is about teams.
        let team = first_of(Field::Team);
        if fields.iter().all(|(_, field)| !field.identifies()) {
            who.learn(Field::Name, &team);
        }
        Self {
            row: row.index,
            who,
            team,
        }
    }

    /// Their login, or failing that their name.
    pub fn label(&self) -> &str {
        self.who.label()
    }
}

impl Clues {
    /// These, and what another table of the same class holds.
    pub fn with_people_of(&self, table: Option<&Roster>) -> Self {
        let mut clues = self.clone();
        let people = table.iter().flat_map(|table| &table.people);
        people
            .take(MAX_CLUES)
            .for_each(|person| clues.add(&person.who));
        clues
    }
}
