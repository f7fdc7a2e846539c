//! A student's own check before submitting: does each role do what its handout asks?

mod page;

use crate::base::error::Result;
use crate::game::{Check, CheckName, Checking, Info};
use crate::languages::{Builder, Source, USUAL};
use crate::seats::Role;
use crate::seats::isolation::{self, RunOptions};
use crate::settings::Context;
use crate::submissions::{self, Plugin, Student, names};
use crate::text;
use serde::Serialize;

/// A student and whoever grades them play the same games, so that neither is surprised.
pub const FIXED_SEED: u64 = 1;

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

impl Report {
    fn new(user: &str, seed: u64) -> Self {
        Self {
            user: user.into(),
            seed,
            passed: true,
            checks: Vec::new(),
            missing: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn add(&mut self, checks: impl IntoIterator<Item = Check>) {
        self.checks.extend(checks);
        self.passed = self.checks.iter().all(|check| check.passed);
    }
}

pub struct Checker {
    /// The games to check for, each under its rules.
    pub games: Vec<Context>,
    pub seed: u64,
    /// The game all of whose roles must be there.
    pub required: Option<&'static Info>,
    pub builder: Builder,
    pub jobs: usize,
}

impl Checker {
    /// For all the roles of one game.
    pub fn for_grading(mut context: Context, jobs: usize, mut builder: Builder) -> Self {
        builder.allowed = context.settings.languages;
        // Students read these commands, in a folder of their own.
        context.commands = context.commands.without_dir();
        Self {
            required: Some(context.settings.game.info()),
            builder,
            games: vec![context],
            seed: FIXED_SEED,
            jobs,
        }
    }

    /// Checks every role that the student has.
    pub fn check(&self, student: &Student) -> Result<Report> {
        let lacks = |role: &&Role| !student.roles.contains_key(role);
        let roles = self
            .games
            .iter()
            .flat_map(|one| one.settings.game.info().roles);
        let mut report = Report {
            missing: roles.filter(lacks).map(|role| role.name()).collect(),
            ..Report::new(&student.name, self.seed)
        };
        for &role in self
            .required
            .iter()
            .flat_map(|game| game.roles)
            .filter(lacks)
        {
            let files = names::expected(&student.name, role, student.any_file());
            let found = if files.contains(" or ") {
                "neither"
            } else {
                "none"
            };
            let message = format!("expected {files}, and found {found}.");
            report.add([Check::new(role, CheckName::Submitted, Err(message))]);
        }
        for context in &self.games {
            let (game, checking) = (&context.settings.game, self.checking(context)?);
            let (mut entrants, roles) = (Vec::new(), game.info().roles);
            for plugin in self.prepare(student, roles)? {
                report
                    .warnings
                    .extend(plugin.source.iter().flat_map(warnings));
                let loads = self.loads(&plugin, &checking.options)?;
                if loads.passed {
                    entrants.push(plugin.entrant(&student.name));
                }
                report.add([loads]);
            }
            report.add(game.check(&checking, &entrants)?);
        }
        report.checks.sort_by_key(|check| Role::named(check.role));
        Ok(report)
    }

    /// A library that fails to load is blamed only if a good one loads.
    fn loads(&self, plugin: &Plugin, options: &RunOptions) -> Result<Check> {
        let entrant = plugin.entrant("");
        let outcome =
            match isolation::run_one(options, move |seating| seating.load_fault(&entrant))? {
                None => Ok(format!(
                    "{} loads.",
                    text::one_line(&plugin.submission.file)
                )),
                Some(fault) => Err(fault.message),
            };
        if outcome.is_err()
            && plugin.program.is_ok()
            && let Some(known_good) = self
                .builder
                .known_good(plugin.source.as_ref().map_or(USUAL, Source::language))
        {
            isolation::require_loading(options, known_good.program)?;
        }
        Ok(Check::new(plugin.role, CheckName::Loads, outcome))
    }

    /// Tests its first game itself; `None` unless that is a course's own.
    pub fn check_game(&self) -> Result<Option<Report>> {
        let game = &self.games[0].settings.game;
        let Some(own) = game.as_own() else {
            return Ok(None);
        };
        let mut report = Report::new(game.info().name, self.seed);
        report.add(own.check_itself(&self.checking(&self.games[0])?)?);
        Ok(Some(report))
    }

    /// A check plays hundreds of games, so what they print is dropped; `play` shows it.
    pub fn checking(&self, context: &Context) -> Result<Checking> {
        Ok(Checking {
            options: RunOptions::new(context.settings.limits, 0)?,
            commands: context.commands.clone(),
            seed: self.seed,
            jobs: self.jobs,
        })
    }

    /// Those of these roles that the student has.
    pub fn prepare(&self, student: &Student, roles: &[Role]) -> Result<Vec<Plugin>> {
        let own = |&role: &Role| Some((student.roles.get(&role)?, role));
        let wanted = Vec::from_iter(roles.iter().filter_map(own));
        submissions::prepare_all(&wanted, &self.builder, None, self.jobs)
    }
}

/// Of what confinement refuses, for students whose own system would let it pass.
fn warnings(source: &Source) -> Vec<String> {
    let mut all = Vec::new();
    for (file, text) in source.code() {
        for (line, what) in source.language().refused_uses(&text) {
            all.push(format!(
                "{}:{line} seems to use {what}. Grading refuses that, even if this machine does not.",
                text::one_line(file)
            ));
        }
    }
    all
}
