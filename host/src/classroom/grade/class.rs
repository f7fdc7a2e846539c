//! Everyone's grade, from its parts.

use super::game::{self, Scores};
use super::{CORRECTNESS, Findings, GAME, HOMEPAGE, Weights, rounded};
use crate::classroom::gradebook::{self, StudentGrade};
use crate::classroom::homepage::Homepage;
use crate::classroom::import::Ledger;
use crate::classroom::marks::Marks;
use crate::classroom::roster::{Roster, Uploader};
use crate::competition::Results;
use crate::error::Result;
use crate::game::CheckName;
use crate::plugins::Folder;
use std::collections::{BTreeMap, BTreeSet};

/// The instructor's choices.
pub struct Policy {
    pub weights: Weights,
    pub by_role: bool,
    /// What a draw is worth, where a win is 1.
    pub draw: f64,
    /// The share of a late grade that is taken off.
    pub late_penalty: f64,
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
    pub user: String,
    pub uploader: Option<Uploader>,
    pub submitted: bool,
    pub late: bool,
    /// For each part, a share from 0 to 1 and what it was worked out from. Empty without a result.
    pub parts: Vec<Option<(f64, String)>>,
    /// `None` unless every part that counts is known.
    pub grade: Option<f64>,
    pub notes: Vec<String>,
    pub findings: Findings,
}

impl Class<'_> {
    /// The parts and their shares. This refuses a wrong call, so it comes before any slow checking.
    pub fn parts(&self) -> Result<Vec<(String, f64)>> {
        let scored = game::parts(self.results, self.policy.by_role, self.policy.draw)?;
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

    /// `findings` has an entry for each student who played.
    pub fn grade(&self, findings: BTreeMap<String, Findings>) -> Result<Grades> {
        let parts = self.parts()?;
        let scores = game::parts(self.results, self.policy.by_role, self.policy.draw)?;
        let scores = BTreeMap::from_iter(scores);
        let mut students = Vec::new();
        for (user, findings) in findings {
            let mut student = Grade {
                submitted: true,
                findings,
                ..self.blank(&user)
            };
            self.work_out(&mut student, &parts, &scores)?;
            students.push(student);
        }
        self.add_those_without_a_result(&mut students);
        students.sort_by(|a, b| a.user.cmp(&b.user));
        Ok(Grades {
            parts,
            points: self.policy.points,
            students,
        })
    }

    fn blank(&self, user: &str) -> Grade {
        let receipt = self.ledger.students.get(user);
        Grade {
            user: user.into(),
            uploader: receipt.map(|receipt| receipt.uploader.clone()),
            late: receipt.is_some_and(|receipt| receipt.is_late()),
            ..Grade::default()
        }
    }

    fn work_out(
        &self,
        student: &mut Grade,
        parts: &[(String, f64)],
        scores: &BTreeMap<String, Scores>,
    ) -> Result<()> {
        let entry = self.results.entry(&student.user)?;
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
        let mut total = Some(0.0);
        for (name, weight) in parts {
            let part = match (name.as_str(), scores.get(name.as_str())) {
                (CORRECTNESS, _) => Some((student.findings.share(), String::new())),
                (HOMEPAGE, _) => Some(Homepage::score(self.homepage(&student.user).as_ref())),
                (_, Some(scores)) => scores
                    .get(&entry)
                    .map(|score| (score.share, score.basis.clone())),
                _ => self.mark(student, name),
            };
            if *weight > 0.0 {
                total = total
                    .zip(part.as_ref())
                    .map(|(total, part)| total + weight * part.0);
                let kind = if scores.contains_key(name.as_str()) {
                    "score"
                } else {
                    "mark"
                };
                student.notes.extend(
                    part.is_none()
                        .then(|| format!("no {name} {kind}, so no grade")),
                );
            }
            student.parts.push(part);
        }
        let kept = if student.late {
            1.0 - self.policy.late_penalty
        } else {
            1.0
        };
        if kept < 1.0 {
            student.notes.push(format!(
                "{}% off for lateness",
                rounded(100.0 * self.policy.late_penalty)
            ));
        }
        student.grade = total.map(|total| rounded(total * kept * self.policy.points));
        Ok(())
    }

    fn homepage(&self, user: &str) -> Option<Homepage> {
        Homepage::imported(self.folder.path(), user)
    }

    fn mark(&self, student: &Grade, name: &str) -> Option<(f64, String)> {
        let marks = self.marks?;
        let column = marks.columns.iter().find(|column| column.name == name)?;
        let [row] = self.marks_rows(marks, student)[..] else {
            return None;
        };
        column.shares[row].map(|share| (share, String::new()))
    }

    /// A student's marks may be under their files' name or under their login on the roster.
    fn marks_rows(&self, marks: &Marks, student: &Grade) -> Vec<usize> {
        let on_roster = self
            .roster
            .and_then(|roster| match student.rows(roster)[..] {
                [row] => roster.people[row].login(),
                _ => None,
            });
        let logins = on_roster.into_iter().chain([student.user.as_str()]);
        let mut by_login = logins.map(|login| marks.roster.with_login(login));
        by_login
            .find(|rows| !rows.is_empty())
            .unwrap_or_else(|| student.rows(&marks.roster))
    }

    fn add_those_without_a_result(&self, students: &mut Vec<Grade>) {
        let in_folder = self
            .folder
            .everyone()
            .0
            .into_iter()
            .map(|student| student.name);
        let mut others: BTreeSet<String> = in_folder
            .chain(self.ledger.students.keys().cloned())
            .collect();
        others.retain(|user| students.iter().all(|student| student.user != *user));
        for user in others {
            students.push(Grade {
                submitted: true,
                notes: vec!["did not play in this competition".into()],
                ..self.blank(&user)
            });
        }
        let mut add_unmatched =
            |table: &Roster, rows: &dyn Fn(&Grade) -> Vec<usize>, note: &str| {
                let matched: BTreeSet<usize> = students.iter().flat_map(rows).collect();
                let people = table.people.iter().enumerate();
                let unmatched = people.filter(|(row, _)| !matched.contains(row));
                students.extend(unmatched.map(|(_, person)| Grade {
                    user: person.label().into(),
                    notes: vec![note.into()],
                    ..Grade::default()
                }));
            };
        if let Some(roster) = self.roster {
            add_unmatched(roster, &|student| student.rows(roster), "submitted nothing");
        }
        if let Some(marks) = self.marks {
            let rows = |student: &Grade| self.marks_rows(marks, student);
            add_unmatched(
                &marks.roster,
                &rows,
                "is in the marks file, but submitted nothing",
            );
        }
    }
}

impl Grade {
    fn rows(&self, table: &Roster) -> Vec<usize> {
        gradebook::rows_of(table, &self.user, self.uploader.as_ref())
    }
}

impl Grades {
    /// Those who submitted, for filling a gradebook.
    pub fn entries(&self) -> Vec<StudentGrade<'_>> {
        let submitted = self.students.iter().filter(|student| student.submitted);
        submitted
            .map(|student| StudentGrade {
                user: &student.user,
                uploader: student.uploader.as_ref(),
                grade: student.grade,
            })
            .collect()
    }
}
