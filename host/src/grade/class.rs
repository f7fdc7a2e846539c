//! Everyone's grade, from its parts.

use super::correctness::RoleFindings;
use super::game::{self, GameParts};
use super::{CORRECTNESS, Findings, GAME, HOMEPAGE, Weights, percent, rounded};
use crate::base::error::Result;
use crate::competition::{Measure, Results, Status};
use crate::grade::marks::Marks;
use crate::homepage::Homepage;
use crate::import::{self, Ledger};
use crate::lms::roster::{Roster, Student};
use crate::submissions::Folder;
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

    /// What the parts that come from the competition measure.
    pub(super) fn measures(&self) -> Result<Vec<Measure>> {
        let all = game::measures(self.results, self.policy.by_role, self.policy.draw)?;
        Ok(all.into_iter().map(|(_, measure)| measure).collect())
    }

    /// `findings` has those of each student or team that played.
    pub fn grade(&self, findings: BTreeMap<String, Findings>) -> Result<Grades> {
        let parts = self.parts()?;
        let measures = game::measures(self.results, self.policy.by_role, self.policy.draw)?;
        let score = |(name, measure)| (name, game::parts(self.results, measure));
        let scores = BTreeMap::from_iter(measures.into_iter().map(score));
        let mut students = self.submitters()?;
        let unchanged = self.unchanged_starters();
        for student in &mut students {
            if unchanged.contains(&student.entry) {
                student.notes.push("handed in the starter unchanged".into());
            } else if let Some(findings) = findings.get(&student.entry) {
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

    /// The entries that hold nothing of their authors' own for this game.
    fn unchanged_starters(&self) -> BTreeSet<String> {
        let (game, mut unchanged) = (self.results.contest.game, BTreeSet::new());
        for mut student in self.folder.everyone().0 {
            student.roles.retain(|role, _| game.roles.contains(role));
            let mut files = student.roles.iter();
            if student.has_any(game.roles)
                && files.all(|(&role, file)| import::is_unchanged_starter(file, game, role))
            {
                unchanged.insert(student.name);
            }
        }
        unchanged
    }

    fn work_out(
        &self,
        student: &mut Grade,
        parts: &[(String, f64)],
        scores: &BTreeMap<String, GameParts>,
    ) -> Result<()> {
        let entry = self.results.entry(&student.entry)?;
        student.notes.extend(
            student
                .findings
                .roles
                .iter()
                .filter_map(RoleFindings::fault),
        );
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
        self.penalise_lateness(student);
        if self.results.contest.manifest.entries[entry].status == Status::Late {
            student.notes.push("played the frozen field".into());
        }
        let (kept, policy) = (1.0 - student.penalty, self.policy);
        student.grade = total.map(|total| rounded(total * kept * policy.points));
        student.luck = total
            .and(chance)
            .map(|sum| rounded(sum.sqrt() * kept * policy.points));
        student.comment = self.comment(student);
        Ok(())
    }

    fn penalise_lateness(&self, student: &mut Grade) {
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
    }

    fn homepage(&self, user: &str) -> Option<Homepage> {
        Homepage::imported(self.folder.path(), user)
    }
}

impl Grade {
    /// The name that their team plays under.
    pub fn team(&self) -> Option<&str> {
        (!self.members.is_empty()).then_some(&self.entry)
    }
}
