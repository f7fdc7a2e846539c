//! What an import did, and what it left for the instructor.

use super::{Ledger, Unusable, source, unpack};
use crate::lms::roster::Roster;
use crate::lms::systems::Uploader;
use serde::Serialize;
use std::collections::BTreeSet;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// In order of name.
    pub students: Vec<Imported>,
    pub skipped: Vec<Skipped>,
    pub conflicts: Vec<Conflict>,
    /// Uploads whose owner no rule settles. Their files are among the skipped.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub undecided: Vec<Uploader>,
    pub identical: Vec<Identical>,
    /// Those on the roster who have handed nothing in.
    pub missing: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unusable: Vec<Unusable>,
    /// Sentences about the import as a whole.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Imported {
    pub user: String,
    pub uploader: Uploader,
    pub roles: Vec<&'static str>,
    pub homepage: bool,
    pub late: bool,
    /// A team's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Skipped {
    pub uploader: String,
    pub file: String,
    pub reason: String,
}

impl Skipped {
    /// Whether it is a folder that anyone who zips a whole starter has.
    pub fn is_routine(&self) -> bool {
        [source::BUILD_OUTPUT, unpack::STARTER_API].contains(&self.reason.as_str())
    }
}

/// A username that several uploaders claim.
#[derive(Debug, Serialize)]
pub struct Conflict {
    pub user: String,
    /// Whose files were not imported under it.
    pub withheld: Vec<Uploader>,
    /// Who has it, if that is known.
    pub held_by: Option<Uploader>,
}

#[derive(Debug, Serialize)]
pub struct Identical {
    pub role: &'static str,
    pub users: Vec<String>,
    /// Whether it is what `host new` writes.
    pub starter: bool,
}

impl Report {
    pub(super) fn skip(&mut self, uploader: &Uploader, file: String, reason: String) {
        self.skipped.push(Skipped {
            uploader: uploader.to_string(),
            file,
            reason,
        });
    }

    /// Someone who plays two games has one row.
    pub(super) fn add(&mut self, student: Imported) {
        match self
            .students
            .binary_search_by(|other| other.user.cmp(&student.user))
        {
            Ok(at) => {
                let row = &mut self.students[at];
                row.roles.extend(student.roles);
                row.notes.extend(student.notes);
                row.late |= student.late;
            }
            Err(at) => self.students.insert(at, student),
        }
    }

    /// Brings it up to date with a game's ledger, once that game's files are placed.
    pub(super) fn close(&mut self, roster: Option<&Roster>, ledger: &Ledger) {
        self.skipped.sort();
        self.skipped.dedup();
        let students = &self.students;
        self.unusable.retain(|upload| {
            !students
                .iter()
                .any(|one| one.user == upload.user && !one.roles.is_empty())
        });
        let Some(roster) = roster else { return };
        let entries =
            BTreeSet::from_iter(ledger.entries().chain(students.iter().map(|one| &one.user)));
        let people = entries.into_iter().flat_map(|entry| ledger.people(entry));
        let present = BTreeSet::from_iter(people.flat_map(|student| roster.rows_of(&student)));
        let absent = (0..roster.people.len()).filter(|at| !present.contains(at));
        self.missing = absent.map(|at| roster.people[at].label().into()).collect();
    }
}
