//! Who is graded, and which of the instructor's marks are whose.

use super::class::{Class, Grade};
use crate::base::error::{Error, Result};
use crate::grade::marks::Marks;
use crate::lms::identity::Identity;
use crate::lms::roster::{Roster, Student};
use crate::submissions::names;
use std::collections::{BTreeMap, BTreeSet};

impl Class<'_> {
    /// Everyone who handed anything in, alone or in a team, with no grade yet.
    pub fn submitters(&self) -> Result<Vec<Grade>> {
        let entries = self.results.contest.manifest.students();
        let played: Vec<String> = entries.map(|entry| entry.name.clone()).collect();
        let roles = self.results.contest.game.roles;
        let in_folder = self
            .folder
            .everyone()
            .0
            .into_iter()
            .filter(|student| student.has_any(roles))
            .map(|student| student.name);
        let mut others: BTreeSet<String> =
            in_folder.chain(self.ledger.entries().cloned()).collect();
        others.retain(|entry| !played.contains(entry) && !self.ledger.is_stray(entry, self.roster));
        let mut students: BTreeMap<String, Grade> = BTreeMap::new();
        for entry in played.iter().chain(&others) {
            let team = self.ledger.teams.get(entry);
            for who in self.ledger.people(entry) {
                if let Some(first) = students.get(&who.user).filter(|_| played.contains(entry)) {
                    return Err(Error::Failed(format!(
                        "{0} played both as {1} and as {entry}, and can have only one grade. Run host compete again with --exclude {0}, or change the teams.",
                        who.user, first.entry
                    )));
                }
                students.entry(who.user.clone()).or_insert(Grade {
                    who,
                    entry: entry.clone(),
                    members: team
                        .map(|team| team.members.keys().cloned().collect())
                        .unwrap_or_default(),
                    submitted: true,
                    late: self
                        .ledger
                        .students
                        .get(entry)
                        .is_some_and(|receipt| receipt.is_late()),
                    ..Grade::default()
                });
            }
        }
        Ok(students.into_values().collect())
    }

    /// A member's own comes before their team's.
    pub(super) fn comment(&self, student: &Grade) -> Option<String> {
        let (marks, column) = self.marks.zip(self.policy.comments)?;
        let rows = [
            self.own_marks(marks, student),
            self.team_marks(marks, student),
        ];
        let mut comments = rows.into_iter().filter_map(|rows| match rows[..] {
            [row] => Some(marks.roster.row(row).cell(column).trim().to_owned()),
            _ => None,
        });
        comments.find(|comment| !comment.is_empty())
    }

    /// A member's own mark comes before their team's.
    pub(super) fn mark(&self, student: &Grade, name: &str) -> Option<(f64, String)> {
        let marks = self.marks?;
        let column = marks.columns.iter().find(|column| column.name == name)?;
        let share = |rows: Vec<usize>| match rows[..] {
            [row] => marks.share(column, row),
            _ => None,
        };
        let own = share(self.own_marks(marks, student)).map(|share| (share, String::new()));
        own.or_else(|| {
            Some((
                share(self.team_marks(marks, student))?,
                "the team's mark".into(),
            ))
        })
    }

    /// A student's marks may be under their files' name, or under anything that the roster calls them.
    fn own_marks(&self, marks: &Marks, student: &Grade) -> Vec<usize> {
        let listed = self
            .roster
            .and_then(|roster| match roster.rows_of(&student.who)[..] {
                [row] => Some(&roster.people[row].who),
                _ => None,
            });
        let logins = listed
            .and_then(Identity::username)
            .into_iter()
            .chain([student.who.user.as_str()]);
        let by_login = logins.map(|login| marks.roster.with_login(login));
        let others = [marks.roster.rows_of(&student.who)]
            .into_iter()
            .chain(listed.map(|who| marks.roster.find(who)));
        by_login
            .chain(others)
            .find(|rows| !rows.is_empty())
            .unwrap_or_default()
    }

    /// Those under the name that the team plays under, or under its own if that is nobody's login.
    fn team_marks(&self, marks: &Marks, student: &Grade) -> Vec<usize> {
        let Some(team) = self.ledger.teams.get(&student.entry) else {
            return Vec::new();
        };
        let login = names::normalise(&team.name);
        let is_somebodys = self.ledger.team_of(&login).is_some()
            || (login != student.entry && self.ledger.students.contains_key(&login))
            || self
                .roster
                .is_some_and(|roster| !roster.with_login(&login).is_empty());
        let by_entry = marks.roster.with_login(&student.entry);
        if by_entry.is_empty() && !is_somebodys {
            return marks.roster.find(&Identity {
                login,
                name: team.name.clone(),
                ..Identity::default()
            });
        }
        by_entry
    }

    pub(super) fn add_those_who_submitted_nothing(&self, students: &mut Vec<Grade>) {
        let mut add_unmatched =
            |table: &Roster, rows: &dyn Fn(&Grade) -> Vec<usize>, note: &str| {
                let matched: BTreeSet<usize> = students.iter().flat_map(rows).collect();
                let people = table.people.iter().enumerate();
                let unmatched = people.filter(|(row, _)| !matched.contains(row));
                students.extend(unmatched.map(|(_, person)| Grade {
                    who: Student {
                        user: person.label().into(),
                        ..Student::default()
                    },
                    notes: vec![note.into()],
                    ..Grade::default()
                }));
            };
        if let Some(roster) = self.roster {
            add_unmatched(
                roster,
                &|student| roster.rows_of(&student.who),
                "submitted nothing",
            );
        }
        if let Some(marks) = self.marks {
            let rows = |student: &Grade| {
                [
                    self.own_marks(marks, student),
                    self.team_marks(marks, student),
                ]
                .concat()
            };
            add_unmatched(
                &marks.roster,
                &rows,
                "is in the marks file, but submitted nothing",
            );
        }
    }
}
