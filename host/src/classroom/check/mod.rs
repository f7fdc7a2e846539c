//! A student's own check before submitting: does each role do what its handout asks?

mod animals;
mod chance;
mod fire;
mod observe;
mod page;
mod source;

use crate::error::Result;
use crate::games::Role;
use crate::isolation::{Arena, Entrant};
use crate::plugins::{self, Builder, Student};
use crate::settings::{Commands, GameKind, Settings};
use crate::text;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub user: String,
    pub seed: u64,
    pub passed: bool,
    pub checks: Vec<Check>,
    /// The roles that were not submitted.
    pub missing: Vec<&'static str>,
    /// What fails nothing here, but would in a confined competition.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub role: &'static str,
    pub name: String,
    pub passed: bool,
    /// For a failure, what was expected and what was seen.
    pub message: String,
}

impl Check {
    fn new(role: Role, name: &str, outcome: Result<String, String>) -> Self {
        Self {
            role: role.name(),
            name: name.into(),
            passed: outcome.is_ok(),
            message: outcome.unwrap_or_else(|message| message),
        }
    }
}

impl Report {
    pub fn add(&mut self, checks: impl IntoIterator<Item = Check>) {
        self.checks.extend(checks);
        self.passed = self.checks.iter().all(|check| check.passed);
    }
}

/// How one game is played during a check.
pub struct Ground {
    pub settings: Settings,
    pub commands: Commands,
    pub arena: Arena,
}

pub struct Examiner<'a> {
    pub fire: Ground,
    pub critters: Ground,
    pub seed: u64,
    /// The game all of whose roles must be there.
    pub required: Option<GameKind>,
    pub builder: &'a Builder,
    pub jobs: usize,
}

impl Examiner<'_> {
    /// Checks every role that the student has.
    pub fn check(&self, student: &Student) -> Result<Report> {
        let missing: Vec<Role> = Role::ALL
            .into_iter()
            .filter(|role| !student.roles.contains_key(role))
            .collect();
        let mut report = Report {
            user: student.name.clone(),
            seed: self.seed,
            passed: true,
            checks: Vec::new(),
            missing: missing.iter().map(|role| role.name()).collect(),
            warnings: student.roles.values().flat_map(source::warnings).collect(),
        };
        for role in missing.into_iter().filter(|role| {
            self.required
                .is_some_and(|game| game.roles().contains(role))
        }) {
            let message = format!(
                "expected {0}{role}.rs or {0}{role}.so, and found neither.",
                student.name
            );
            report.add([Check::new(role, "submitted", Err(message))]);
        }

        let wanted: Vec<_> = student
            .roles
            .iter()
            .map(|(&role, submission)| (submission, role))
            .collect();
        let mut entrants = BTreeMap::new();
        for (&role, plugin) in student.roles.keys().zip(plugins::prepare_all(
            &wanted,
            self.builder,
            None,
            self.jobs,
        )?) {
            let entrant = Entrant::plugin(&student.name, role, &plugin.file, plugin.library);
            let ground = if role.kind().is_some() {
                &self.critters
            } else {
                &self.fire
            };
            let probe = entrant.clone();
            let fault =
                crate::isolation::run_one(&ground.arena, move |table| table.load_fault(&probe))?;
            let outcome = fault.map_or(
                Ok(format!("{} loads.", text::one_line(&plugin.file))),
                |fault| Err(fault.message),
            );
            if outcome.is_ok() {
                entrants.insert(role, entrant);
            }
            report.add([Check::new(role, "loads", outcome)]);
        }

        report.add(fire::check(
            &self.fire,
            [Role::Offense, Role::Defense].map(|role| entrants.get(&role).cloned()),
            self.seed,
            self.jobs,
        )?);
        for entrant in entrants.values() {
            if let Some(kind) = entrant.role.kind() {
                report.add(animals::check(&self.critters, entrant, kind, self.seed)?);
            }
        }
        report.checks.sort_by_key(|check| Role::named(check.role));
        Ok(report)
    }
}
