//! What each grade was made of, so that a later grading can say why one has changed.

use super::{Class, Grade, Grades, percent};
use crate::base::files;
use crate::competition::Manifest;
use crate::import::Ledger;
use crate::text;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

const MAX_TABLE_BYTES: u64 = 64 << 20;

/// One grading of one game. It is in `graded.json`, so fields may only be added.
#[derive(Default, Serialize, Deserialize)]
pub struct Grading {
    /// `None` where only the table of grades is known.
    policy: Option<Policy>,
    /// Those who got a grade, by username.
    students: BTreeMap<String, Facts>,
}

#[derive(Serialize, Deserialize)]
struct Policy {
    /// In percent.
    weights: BTreeMap<String, f64>,
    points: f64,
    draw: f64,
}

#[derive(Default, Serialize, Deserialize)]
struct Facts {
    grade: f64,
    /// In percent, like the penalty.
    parts: BTreeMap<String, f64>,
    penalty: f64,
    /// Stands for the files that were graded.
    files: String,
}

/// A grade that is not what it was at the last grading.
#[derive(Serialize)]
pub struct Change {
    pub user: String,
    pub from: f64,
    pub to: Option<f64>,
    pub cause: String,
}

impl Grading {
    pub fn of(grades: &Grades, class: &Class) -> Self {
        let facts = |student: &Grade| {
            let parts = grades.parts.iter().enumerate();
            let parts = parts.filter_map(|(at, part)| Some((part.0.clone(), student.percent(at)?)));
            let facts = Facts {
                grade: student.grade?,
                parts: parts.collect(),
                penalty: percent(student.penalty),
                files: student.findings.files.clone(),
            };
            Some((student.who.user.clone(), facts))
        };
        let counted = grades.parts.iter().filter(|(_, weight)| *weight > 0.0);
        Self {
            policy: Some(Policy {
                weights: counted
                    .map(|(name, share)| (name.clone(), percent(*share)))
                    .collect(),
                points: grades.points,
                draw: class.policy.draw,
            }),
            students: grades.students.iter().filter_map(facts).collect(),
        }
    }

    /// All that a release before version 2 of `graded.json` kept. `None` if there is no such table.
    pub fn of_table(table: &Path) -> Option<Self> {
        let text = files::read_text(table, MAX_TABLE_BYTES).ok()?;
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let facts = |mut row: BTreeMap<String, String>| {
            let user = row.remove("user")?.trim_start_matches('\'').to_owned();
            let grade = row.remove("grade")?.parse().ok()?;
            row.retain(|heading, _| !matches!(heading.as_str(), "luck" | "team"));
            let parts = row
                .into_iter()
                .filter_map(|(name, cell)| Some((name, cell.parse().ok()?)));
            let parts = parts.collect();
            Some((
                user,
                Facts {
                    grade,
                    parts,
                    ..Facts::default()
                },
            ))
        };
        let students = reader.deserialize().flatten().filter_map(facts).collect();
        Some(Self {
            policy: None,
            students,
        })
    }

    /// Whether the flags that made it are unknown.
    pub fn is_only_a_table(&self) -> bool {
        self.policy.is_none()
    }

    /// Whether it can be of this class: it is unless it graded people, and none who is in this run.
    pub fn has_any_of(&self, run: &Manifest, ledger: &Ledger) -> bool {
        let mut people = run.students().flat_map(|entry| ledger.people(&entry.name));
        self.students.is_empty() || people.any(|one| self.students.contains_key(&one.user))
    }

    /// Who had a grade in it, and has another in `now`, which is of these `grades`.
    pub fn changes(&self, now: &Self, grades: &Grades) -> Vec<Change> {
        let change = |(user, then): (&String, &Facts)| {
            let (to, cause) = match now.students.get(user) {
                Some(facts) if facts.grade == then.grade => return None,
                Some(facts) => (Some(facts.grade), self.causes(now, then, facts)),
                None => {
                    let student = grades.students.iter().find(|one| one.who.user == *user);
                    let gone = || vec!["is no longer among the plugins".into()];
                    (
                        None,
                        student.map_or_else(gone, |student| student.notes.clone()),
                    )
                }
            };
            Some(Change {
                user: user.clone(),
                from: then.grade,
                to,
                cause: text::one_line(&cause.join("; ")),
            })
        };
        self.students.iter().filter_map(change).collect()
    }

    fn causes(&self, later: &Self, then: &Facts, now: &Facts) -> Vec<String> {
        let mut causes = Vec::new();
        if let Some((before, after)) = self.policy.as_ref().zip(later.policy.as_ref()) {
            if then.files != now.files {
                causes.push("resubmitted".into());
            }
            if before.weights != after.weights {
                causes.push("other weights".into());
            }
            for (what, from, to) in [
                ("late penalty", then.penalty, now.penalty),
                ("points", before.points, after.points),
                ("a draw's worth", before.draw, after.draw),
            ] {
                causes.extend((from != to).then(|| format!("{what} from {from} to {to}")));
            }
        }
        for (part, to) in &now.parts {
            let from = then.parts.get(part).filter(|from| *from != to);
            causes.extend(from.map(|from| format!("{part} from {from}% to {to}%")));
        }
        if causes.is_empty() {
            let unknown = "other weights, points or penalty";
            causes.push(
                if self.is_only_a_table() {
                    unknown
                } else {
                    "rounding"
                }
                .into(),
            );
        }
        causes
    }
}
