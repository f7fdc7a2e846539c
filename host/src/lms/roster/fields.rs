//! Finds the columns that say who is who: by their headings, and else by what they hold.

use super::{Clues, Reading};
use crate::lms::identity::{self, Field, is_address, letters};
use crate::lms::numbers::{Number, is_digits};
use crate::lms::sheet::{Sheet, is_among, plain};
use crate::lms::systems::{self, About, Holds, System};
use crate::submissions::names;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

/// Headings that are no one system's, the most telling first.
const HEADINGS: [(Field, &str); 9] = [
    (
        Field::Login,
        "username login loginid netid user usernames anmeldename benutzername gebruikersnaam nomdutilisateur nombredeusuario nomedeusuário nomeutente",
    ),
    (Field::Email, "emailaddress email mail"),
    (
        Field::Name,
        "student fullname studentname name nome naam nom nombre vollständigername nomcomplet nombrecompleto nomecompleto volledigenaam",
    ),
    (
        Field::FirstName,
        "firstname givenname vorname voornaam prénom",
    ),
    (
        Field::LastName,
        "lastname surname familyname nachname achternaam nomdefamille apellido apellidos sobrenome cognome",
    ),
    (
        Field::Number,
        "idnumber studentid studentnumber userid id matrikelnummer idnummer",
    ),
    (Field::Any, "member members"),
    (
        Field::Team,
        "team teamname groupname group groups gruppe groupe grupo groep gruppo équipe equipo equipe",
    ),
    (
        Field::Detail,
        "teamid teamnumber groupnumber sectionid sectionnumber grader",
    ),
];
const SAMPLE_ROWS: usize = 1_000;
const SAMPLE_COLUMNS: usize = 256;
/// How many columns of words are tried in pairs, as first and last names.
const PAIRED_COLUMNS: usize = 10;
const MAX_CELL_BYTES: usize = 300;

/// A column may be there twice, as `ID` is: it may be Canvas's number or the institution's.
pub type Fields = Vec<(usize, Field)>;

/// Whether a column with this heading says who a row is about.
pub fn is_identity(heading: &str, reading: &Reading) -> bool {
    let heading = plain(&heading[..heading.floor_char_boundary(MAX_CELL_BYTES)]);
    static KNOWN: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let known = all_headings().filter(|(field, _)| field.identifies());
        known
            .flat_map(|(_, words)| words.split_whitespace())
            .collect()
    });
    KNOWN.contains(heading.as_str())
        || reading
            .columns
            .iter()
            .any(|(_, named)| plain(named) == heading)
}

fn all_headings() -> impl Iterator<Item = (Field, &'static str)> {
    let systems = systems::ALL
        .into_iter()
        .flat_map(|system| system.headings());
    HEADINGS.into_iter().chain(systems.copied())
}

/// What a cell says of someone. Spreadsheets keep a cell as text by writing `'007` or `="007"`, and
/// Brightspace by writing `#007`.
pub fn bare(cell: &str) -> &str {
    let quoted = cell
        .strip_prefix("=\"")
        .and_then(|rest| rest.strip_suffix('"'));
    let bare = quoted.unwrap_or(cell).trim_start_matches(['\'', '#']);
    &bare[..bare.floor_char_boundary(MAX_CELL_BYTES)]
}

pub fn find(
    sheet: &Sheet,
    system: &dyn System,
    about: &[About],
    reading: &Reading,
    clues: &Clues,
) -> Fields {
    let headings: Vec<String> = sheet
        .headings
        .iter()
        .map(|heading| plain(heading))
        .collect();
    let column = |wanted: &str| headings.iter().position(|heading| heading == wanted);
    let headed = |(field, words): (Field, &'static str)| {
        words
            .split_whitespace()
            .filter_map(column)
            .map(move |column| (column, field))
    };
    let mut named = Fields::new();
    for (field, heading) in &reading.columns {
        named.extend(column(&plain(heading)).map(|column| (column, *field)));
    }
    // An id may be the institution's or, as under the heading ID, a system's own.
    for (column, _) in named
        .clone()
        .into_iter()
        .filter(|(_, field)| *field == Field::Number)
    {
        let accounts = all_headings().filter(|(_, words)| is_among("id", words));
        named.extend(
            accounts
                .map(|(field, _)| (column, field))
                .filter(|(_, field)| *field != Field::Number),
        );
    }
    let own = system.headings().iter().copied().flat_map(headed).collect();
    let mut fields = Fields::new();
    for mut found in [
        named,
        system.fields(sheet),
        own,
        all_headings().flat_map(headed).collect(),
    ] {
        found.retain(|(column, _)| fields.iter().all(|taken| taken.0 != *column));
        fields.extend(found);
    }
    let may_identify = |&column: &usize| {
        let is_detail = fields
            .iter()
            .any(|&(taken, field)| taken == column && !field.identifies());
        about[column].holds != Holds::Grades && !is_detail
    };
    let samples = sheet.columns().filter(may_identify).take(SAMPLE_COLUMNS);
    let samples = samples.map(|column| Sample { sheet, column }).collect();
    let mut search = Search {
        samples,
        fields,
        clues,
    };
    search.addresses();
    search.usernames();
    search.names();
    search.teams();
    search.ids();
    search.what_is_left(about);
    search.fields
}

/// The top of a column.
#[derive(Clone, Copy)]
struct Sample<'a> {
    sheet: &'a Sheet,
    column: usize,
}

impl Sample<'_> {
    /// One for each row.
    fn all(self) -> impl Iterator<Item = String> {
        self.sheet
            .rows()
            .take(SAMPLE_ROWS)
            .map(move |row| bare(&row.cell(self.column)).to_owned())
    }

    fn cells(self) -> impl Iterator<Item = String> {
        self.all()
            .filter(|cell| cell.contains(char::is_alphanumeric))
    }

    /// Whether it has something in it, and nine cells in ten pass.
    fn mostly(self, test: impl Fn(&str) -> bool) -> bool {
        let (passed, all) = self.cells().fold((0, 0), |(passed, all), cell| {
            (passed + usize::from(test(&cell)), all + 1)
        });
        passed > 0 && all - passed <= all / 10
    }

    fn distinct(self) -> usize {
        self.cells().collect::<HashSet<_>>().len()
    }

    fn is_unique(self) -> bool {
        self.distinct() * 10 >= self.cells().count() * 9
    }

    fn is_words(self) -> bool {
        self.cells()
            .next()
            .is_some_and(|cell| Number::read(&cell).is_none())
    }

    fn is_like_names(self) -> bool {
        self.mostly(|cell| {
            !cell.contains(char::is_numeric) && (cell.contains(' ') || !cell.is_ascii())
        })
    }
}

/// How many of these distinct keys are among the clues, if that is more than chance would give.
fn matches(keys: impl Iterator<Item = String>, clues: &HashSet<String>) -> Option<usize> {
    let keys: HashSet<String> = keys
        .take(if clues.is_empty() { 0 } else { usize::MAX })
        .collect();
    let count = keys.intersection(clues).count();
    (count > 0 && count * 3 >= keys.len().min(clues.len())).then_some(count)
}

/// The first of those with the most matches.
fn best<T>(
    candidates: impl Iterator<Item = T>,
    count: impl Fn(&T) -> Option<usize>,
) -> Option<(T, usize)> {
    let counted =
        candidates.filter_map(|candidate| count(&candidate).map(|count| (candidate, count)));
    counted.min_by_key(|(_, count)| Reverse(*count))
}

struct Search<'a> {
    samples: Vec<Sample<'a>>,
    fields: Fields,
    clues: &'a Clues,
}

impl<'a> Search<'a> {
    fn with(&self, wanted: Field) -> Option<Sample<'a>> {
        let has = |sample: &Sample| {
            self.fields.contains(&(sample.column, wanted)) && sample.cells().next().is_some()
        };
        self.samples.iter().copied().find(has)
    }

    fn has_usernames(&self) -> bool {
        [Field::Login, Field::Email, Field::Any]
            .iter()
            .any(|&field| self.with(field).is_some())
    }

    fn unknown(&self) -> impl Iterator<Item = Sample<'a>> + Clone {
        let samples = self.samples.iter().copied();
        samples.filter(|sample| self.fields.iter().all(|known| known.0 != sample.column))
    }

    fn add(&mut self, sample: Option<Sample>, field: Field) {
        self.fields
            .extend(sample.map(|sample| (sample.column, field)));
    }

    fn addresses(&mut self) {
        if self.with(Field::Email).is_none() {
            let found = self
                .unknown()
                .find(|sample| sample.mostly(is_address) && sample.is_unique());
            self.add(found, Field::Email);
        }
    }

    fn usernames(&mut self) {
        if self.with(Field::Login).or(self.with(Field::Any)).is_some() {
            return;
        }
        let count = |sample: &Sample| {
            let keys = sample
                .cells()
                .map(|cell| names::normalise(identity::username(&cell)));
            matches(keys, &self.clues.usernames).filter(|_| sample.is_unique())
        };
        let by_address = self
            .with(Field::Email)
            .and_then(|sample| count(&sample))
            .unwrap_or(0);
        // Students may name their files after themselves, which makes no first name a login.
        let is_given_names = |sample: &Sample| {
            let is_capitalised = |cell: &str| {
                cell.starts_with(char::is_uppercase) && cell.ends_with(char::is_lowercase)
            };
            self.has_usernames() && sample.mostly(is_capitalised)
        };
        let found = best(
            self.samples
                .iter()
                .copied()
                .filter(|sample| !is_given_names(sample)),
            count,
        );
        self.add(
            found
                .filter(|found| found.1 > by_address)
                .map(|found| found.0),
            Field::Login,
        );
    }

    /// The uploads are named for people or for teams, and so is one column, or a pair of them.
    fn names(&mut self) {
        let count =
            |sample: &Sample| matches(sample.cells().map(|cell| letters(&cell)), &self.clues.names);
        let [full, first, last] =
            [Field::Name, Field::FirstName, Field::LastName].map(|field| self.with(field));
        let words: Vec<Sample> = self.unknown().filter(|sample| sample.is_words()).collect();
        let words = words.iter().copied();
        let in_pair = |(one, other): &(Sample, Sample)| {
            let both = one
                .all()
                .zip(other.all())
                .filter(|(one, other)| !one.is_empty() && !other.is_empty());
            matches(
                both.map(|(one, other)| letters(&(one + &other))),
                &self.clues.names,
            )
        };
        let pair = first.or(full).zip(last.or(full));
        let named = full
            .and_then(|full| count(&full))
            .max(pair.and_then(|pair| in_pair(&pair)));
        let has_names = full.is_some() || pair.is_some();

        let parts: Vec<Sample> = [full, first, last]
            .into_iter()
            .flatten()
            .chain(words.clone())
            .take(PAIRED_COLUMNS)
            .collect();
        let pairs =
            (0..parts.len()).flat_map(|one| (one + 1..parts.len()).map(move |other| (one, other)));
        let pair = best(
            pairs.map(|(one, other)| (parts[one], parts[other])),
            in_pair,
        );
        let single = best(words.clone(), count);
        if let Some(((one, other), _)) =
            pair.filter(|pair| Some(pair.1) > named.max(single.map(|single| single.1)))
        {
            self.fields
                .retain(|&(column, _)| column != one.column && column != other.column);
            self.fields.extend([
                (one.column, Field::FirstName),
                (other.column, Field::LastName),
            ]);
        } else if let Some((sample, _)) = single.filter(|_| !has_names) {
            let mut sizes: HashMap<String, usize> = HashMap::new();
            sample
                .cells()
                .for_each(|cell| *sizes.entry(cell).or_default() += 1);
            // Two people may share a name, so one repeat makes a team only beside better names.
            let has_better = || {
                words
                    .clone()
                    .any(|other| other.is_like_names() && other.distinct() > sizes.len())
            };
            let is_team = match sizes.values().filter(|&&size| size > 1).count() {
                0 => false,
                repeats => repeats * 4 > sizes.len() + 3 || has_better(),
            };
            self.add(
                Some(sample),
                if is_team { Field::Team } else { Field::Name },
            );
        }
    }

    /// Beside people's names, a column with repeats that holds the uploads' other names.
    fn teams(&mut self) {
        if self.fields.iter().any(|(_, field)| *field == Field::Team) {
            return;
        }
        let count =
            |sample: &Sample| matches(sample.cells().map(|cell| letters(&cell)), &self.clues.names);
        let found = best(
            self.unknown()
                .filter(|sample| sample.is_words() && !sample.is_unique()),
            count,
        );
        self.add(found.map(|found| found.0), Field::Team);
    }

    fn ids(&mut self) {
        let clues = self.clues;
        let accounts = clues
            .accounts
            .iter()
            .map(|(&system, ids)| (Field::Account(system), ids));
        for (field, ids) in accounts.chain([(Field::Number, &clues.numbers)]) {
            let count = |sample: &Sample| {
                let key = |cell: String| match field {
                    Field::Account(system) => systems::with_key(system).account(&cell),
                    _ => identity::number(&cell),
                };
                // Marks may equal small ids by chance.
                let is_id = |cell: &str| {
                    Number::read(cell).is_none() || (is_digits(cell, 3..=20) && cell != "100")
                };
                let has_people = self.fields.iter().any(|(_, field)| field.identifies());
                matches(sample.cells().map(key), ids)
                    .filter(|_| sample.is_unique() && (!has_people || sample.mostly(is_id)))
            };
            if self.with(field).is_none() {
                let found = best(self.unknown(), count);
                self.add(found.map(|found| found.0), field);
            }
        }
    }

    /// What the submissions could not confirm, because they name nobody or only ids.
    fn what_is_left(&mut self, about: &[About]) {
        let has_accounts = self
            .fields
            .iter()
            .any(|(_, field)| matches!(field, Field::Account(_)));
        if has_accounts
            && self
                .with(Field::Name)
                .or(self.with(Field::LastName))
                .is_none()
        {
            let found = self
                .unknown()
                .find(|sample| sample.is_like_names() && sample.is_unique());
            self.add(found, Field::Name);
        }
        let is_export = about.iter().any(|about| about.holds == Holds::Grades);
        // Beside names and marks, a column of short words is more likely comments.
        let has_names = self
            .with(Field::Name)
            .or(self.with(Field::LastName))
            .is_some();
        let has_no_marks = || {
            self.unknown().all(|sample| {
                !sample.mostly(|cell| Number::read(cell).is_some() && !is_digits(cell, 4..=20))
            })
        };
        if !self.has_usernames() && (is_export || !has_names || has_no_marks()) {
            let is_login = |cell: &str| {
                cell.starts_with(|c: char| c.is_ascii_lowercase()) && names::problem(cell).is_none()
            };
            let is_full = |sample: &Sample| sample.cells().count() * 10 >= sample.all().count() * 9;
            let found = self
                .unknown()
                .find(|sample| sample.mostly(is_login) && sample.is_unique() && is_full(sample));
            self.add(found, Field::Login);
        }
    }
}
