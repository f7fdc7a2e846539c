//! Everyone's grade, from its parts.

use super::game::{self, GameParts};
use super::{CORRECTNESS, Findings, GAME, HOMEPAGE, Weights, percent, rounded};
use crate::classroom::homepage::Homepage;
use crate::classroom::identity::Identity;
use crate::classroom::import::Ledger;
use crate::classroom::marks::Marks;
use crate::classroom::roster::{Roster, Student};
use crate::competition::{Results, Status};
use crate::error::{Error, Result};
use crate::game::CheckName;
use crate::plugins::{Folder, names};
use crate::text;
use std::collections::{BTreeMap, BTreeSet};

/// The instructor's choices.
pub struct Policy {
    pub weights: Weights,
    pub by_role: bool,
    /// What a draw is worth, where a win is 1.
    pub draw: f64,
    /// The share of a late grade that is taken off.
    pub late_penalty: f64,
    /// Students and teams from whom it is not.
    pub waive_late: BTreeSet<String>,
    /// The column of the marks file that holds a comment for each student.
    pub comments: Option<usize>,
    /// What a grade is out of.
    pub points: f64,
}

/// All that is known of a class.
pub struct Class<'a> {
    pub results: &'a Results,
    pub folder: &'a Folder,
    pub ledger: &'a Ledger,
    pub marks: Option<&'a Marks>,
    /// Everyone who should have submitted.
    pub roster: Option<&'a Roster>,
    pub policy: &'a Policy,
}

pub struct Grades {
    /// Each part's name, and its share of the grade.
    pub parts: Vec<(String, f64)>,
    pub points: f64,
    /// In order of name.
    pub students: Vec<Grade>,
}

#[derive(Default)]
pub struct Grade {
    pub who: Student,
    /// The name that their work plays under: their own, or their team's.
    pub entry: String,
    /// Everyone in their team. Empty for someone who works alone.
    pub members: Vec<String>,
    pub submitted: bool,
    pub late: bool,
    /// Empty without a result.
    pub parts: Vec<Option<Part>>,
    /// The share of the parts' sum that is taken off for lateness.
    pub penalty: f64,
    /// `None` unless every part that counts is known.
    pub grade: Option<f64>,
    /// The ± of the grade, in its own points, at 95%. `None` with no grade, or too few games to say.
    pub luck: Option<f64>,
    pub comment: Option<String>,
    pub notes: Vec<String>,
    pub findings: Findings,
}

#[derive(Clone)]
pub struct Part {
    /// From 0 to 1.
    pub share: f64,
    /// The ± of that share, at 95%, if it is known.
    pub luck: Option<f64>,
    /// What it was worked out from, for the student to read.
    pub basis: String,
}

impl Part {
    /// One in which chance has no hand.
    fn certain((share, basis): (f64, String)) -> Self {
        let luck = Some(0.0);
        Self { share, luck, basis }
    }
}

impl Class<'_> {
    /// The parts and their shares. This refuses a wrong call, so it comes before any slow checking.
    pub fn parts(&self) -> Result<Vec<(String, f64)>> {
        let scored = game::measures(self.results, self.policy.by_role, self.policy.draw)?;
        let scored = scored.iter().map(|(name, _)| name.as_str());
        let own: Vec<&str> = [CORRECTNESS]
            .into_iter()
            .chain(scored)
            .chain([HOMEPAGE])
            .collect();
        let columns = self.marks.map_or(&[][..], |marks| &marks.columns);
        let taken = |name: &str| own.contains(&name) || matches!(name, GAME | "late");
        if let Some((marks, column)) = self
            .marks
            .zip(columns.iter().find(|column| taken(&column.name)))
        {
            return Err(marks.roster.sheet.error(format!(
                "the host works out {} itself. Rename that column, or remove it.",
                column.name
            )));
        }
        let marked = columns.iter().map(|column| column.name.clone());
        let names: Vec<String> = own.iter().map(|&name| name.into()).chain(marked).collect();
        let shares = self.policy.weights.shares(&names, columns.len())?;
        let mut parts: Vec<_> = names.into_iter().zip(shares).collect();
        let mut entries = self.results.contest.manifest.entries.iter();
        let has_pages = entries.any(|entry| self.homepage(&entry.name).is_some());
        parts.retain(|(name, share)| name != HOMEPAGE || has_pages || *share > 0.0);
        Ok(parts)
    }

    /// `findings` has those of each student or team that played.
    pub fn grade(&self, findings: BTreeMap<String, Findings>) -> Result<Grades> {
        let parts = self.parts()?;
        let measures = game::measures(self.results, self.policy.by_role, self.policy.draw)?;
        let score = |(name, measure)| (name, game::parts(self.results, measure));
        let scores = BTreeMap::from_iter(measures.into_iter().map(score));
        let mut students = self.submitters()?;
        for student in &mut students {
            if let Some(findings) = findings.get(&student.entry) {
                student.findings = findings.clone();
                self.work_out(student, &parts, &scores)?;
            } else if let Some(upload) = self.ledger.unusable_of(&student.entry) {
                student.notes.push(format!(
                    "handed in {}, so nothing could play",
                    upload.in_words()
                ));
            } else {
                student
                    .notes
                    .push("did not play in this competition".into());
            }
        }
        self.add_those_who_submitted_nothing(&mut students);
        students.sort_by(|a, b| a.who.user.cmp(&b.who.user));
        Ok(Grades {
            parts,
            points: self.policy.points,
            students,
        })
    }

    /// Everyone who handed anything in, alone or in a team, with no grade yet.
    pub fn submitters(&self) -> Result<Vec<Grade>> {
        let entries = self
            .results
            .contest
            .manifest
            .entries
            .iter()
            .filter(|entry| !entry.house && entry.status != Status::Gone);
        let played: Vec<String> = entries.map(|entry| entry.name.clone()).collect();
        let in_folder = self
            .folder
            .everyone()
            .0
            .into_iter()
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
        let known = || {
            students
                .values()
                .flat_map(|one| [&*one.who.user, &*one.entry])
        };
        if let Some(name) = self
            .policy
            .waive_late
            .iter()
            .find(|name| known().all(|known| known != *name))
        {
            let near = text::suggestion(name, known());
            return Err(Error::Usage(format!(
                "--waive-late: {name} has submitted nothing.{near} Name students or teams as the standings do."
            )));
        }
        Ok(students.into_values().collect())
    }

    fn work_out(
        &self,
        student: &mut Grade,
        parts: &[(String, f64)],
        scores: &BTreeMap<String, GameParts>,
    ) -> Result<()> {
        let entry = self.results.entry(&student.entry)?;
        for role in &student.findings.roles {
            let fault = match &role.failed[..] {
                [] => continue,
                [CheckName::Submitted, ..] => "is missing".into(),
                [CheckName::Loads, ..] => "does not build or load".into(),
                names => {
                    let quoted = Vec::from_iter(names.iter().map(|name| format!("\"{name}\"")));
                    format!("fails {}", quoted.join(", "))
                }
            };
            student.notes.push(format!("{} {fault}", role.role));
        }
        // The sum of the parts, and that of the squares of their luck.
        let (mut total, mut chance) = (Some(0.0), Some(0.0));
        for (name, weight) in parts {
            let part = match (name.as_str(), scores.get(name)) {
                (CORRECTNESS, _) => Some(Part::certain((student.findings.share(), String::new()))),
                (HOMEPAGE, _) => Some(Part::certain(Homepage::score(
                    self.homepage(&student.entry).as_ref(),
                ))),
                (_, Some(scores)) => scores.get(&entry).cloned(),
                _ => self.mark(student, name).map(Part::certain),
            };
            match &part {
                _ if *weight == 0.0 => {}
                Some(Part { share, luck, .. }) => {
                    total = total.map(|total| total + weight * share);
                    chance = chance
                        .zip(*luck)
                        .map(|(sum, luck)| sum + (weight * luck).powi(2));
                }
                None => {
                    let kind = scores.get(name).map_or("mark", |_| "score");
                    student.notes.push(format!("no {name} {kind}, so no grade"));
                    total = None;
                }
            }
            student.parts.push(part);
        }
        let (policy, names) = (self.policy, [&student.who.user, &student.entry]);
        if student.late && policy.late_penalty > 0.0 {
            if names.iter().any(|&name| policy.waive_late.contains(name)) {
                student
                    .notes
                    .push("the penalty for lateness is waived".into());
            } else {
                student.penalty = policy.late_penalty;
                student
                    .notes
                    .push(format!("{}% off for lateness", percent(student.penalty)));
            }
        }
        if self.results.contest.manifest.entries[entry].status == Status::Late {
            student.notes.push("played the frozen field".into());
        }
        let kept = 1.0 - student.penalty;
        student.grade = total.map(|total| rounded(total * kept * policy.points));
        student.luck = total
            .and(chance)
            .map(|sum| rounded(sum.sqrt() * kept * policy.points));
        student.comment = self.comment(student);
        Ok(())
    }

    /// A member's own comes before their team's.
    fn comment(&self, student: &Grade) -> Option<String> {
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

    fn homepage(&self, user: &str) -> Option<Homepage> {
        Homepage::imported(self.folder.path(), user)
    }

    /// A member's own mark comes before their team's.
    fn mark(&self, student: &Grade, name: &str) -> Option<(f64, String)> {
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

    fn add_those_who_submitted_nothing(&self, students: &mut Vec<Grade>) {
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

impl Grade {
    /// The name that their team plays under.
    pub fn team(&self) -> Option<&str> {
        (!self.members.is_empty()).then_some(&self.entry)
    }
}
