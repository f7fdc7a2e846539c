//! `host check`: a student's own check before submitting.

use super::flags::{self, Common, Jobs, RuleFlags};
use super::output::{self, Terminal};
use crate::base::error::{Error, Result};
use crate::languages::Builder;
use crate::practice::Named;
use crate::practice::check::{Checker, FIXED_SEED, Report};
use crate::seats::{Role, isolation};
use crate::settings::Context;
use crate::{games, text};
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(mut_arg("seed", |seed| seed.help("Play other games than those that grading plays")))]
pub struct Args {
    /// Your username, or a path to your files. Without one, a course's own game is itself tested
    user: Option<String>,
    /// Check only this game, and require all of its roles
    #[arg(long, value_parser = flags::GameName)]
    game: Option<String>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    rules: RuleFlags,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let report = match &args.user {
        Some(user) => check_student(args, user)?,
        None => check_game(args)?,
    };
    output::print(args.common.json, || &report, || report_text(&report));
    for warning in &report.warnings {
        output::note(format!("Warning: {warning}"));
    }
    Ok(ExitCode::from(u8::from(!report.passed)))
}

fn check_student(args: &Args, user: &str) -> Result<Report> {
    let (games, dir) = (games::all(), args.common.dir.as_deref());
    let required = args
        .game
        .as_deref()
        .map(|name| flags::game(Some(name), dir))
        .transpose()?;
    let folder = args.common.folder();
    let named = Named::find(&folder, user, &Terminal)?;
    let student = named.require_student()?;
    let own = match required.clone().filter(|game| game.info().own.is_some()) {
        None => games::for_player(student, None, &folder, &Terminal)?,
        own => own,
    };
    let is_player = student.roles.keys().eq([&Role::Player]);
    if is_player && own.is_none() {
        // It says where the game's file belongs.
        games::name_in(None, named.folder().unwrap_or(&folder))?;
    }
    // Someone who has only a Player has no use for a list of the built-in games' roles.
    let built_in = games.iter().filter(|_| own.is_none() || !is_player);
    let wanted = match &required {
        Some(game) => vec![game],
        None => built_in.chain(&own).collect(),
    };
    let asks_for_homepage = wanted.iter().any(|game| game.info().homepage);
    let contexts = wanted.into_iter().map(|game| {
        let mut context = Context::new(games, game, dir, &args.rules.given)?;
        // A course's own game is found only in the course's folder.
        if let Some(folder) = named.folder().filter(|_| game.info().own.is_none()) {
            context.commands = context.commands.with_dir(folder);
        }
        Ok(context)
    });
    isolation::warn_if_unprotected(&Terminal);
    let file = own.as_ref().and_then(|game| game.info().file());
    let mut checker = Checker {
        games: contexts.collect::<Result<_>>()?,
        seed: args.common.seed.unwrap_or(FIXED_SEED),
        required: required.as_ref().map(|game| game.info()),
        builder: Builder::new(&Terminal, file),
        jobs: args.jobs.count(),
    };
    checker.builder.allowed = checker.games[0].settings.languages;
    let mut report = checker.check(student)?;
    if asks_for_homepage {
        report.add_homepage(named.folder().unwrap_or(&folder), games);
    }
    Ok(report)
}

fn check_game(args: &Args) -> Result<Report> {
    let context = args.rules.context(args.game.as_deref(), &args.common)?;
    let builder = Builder::new(&Terminal, context.settings.game.info().file());
    let checker = Checker {
        seed: args.common.seed_or_drawn(),
        ..Checker::for_grading(context, args.jobs.count(), builder)
    };
    checker.check_game()?.ok_or_else(|| {
        Error::Usage("give your username, as in host check beavis. Only a course's own game is checked without one.".into())
    })
}

fn report_text(report: &Report) -> String {
    let mut lines = Vec::new();
    for checks in report.checks.chunk_by(|a, b| a.role == b.role) {
        lines.push(checks[0].role.to_owned());
        for check in checks {
            let mark = if check.passed { "ok  " } else { "FAIL" };
            lines.push(format!(
                "  {mark}  {}: {}",
                check.name,
                check.message.replace('\n', "\n        ")
            ));
        }
        lines.push(String::new());
    }
    if !report.missing.is_empty() {
        lines.push(format!("Not submitted: {}.", text::list(&report.missing)));
    }
    let failed = report.checks.iter().filter(|check| !check.passed).count();
    lines.push(match failed {
        0 => format!("{} passes every check (seed {}).", report.user, report.seed),
        _ => format!(
            "{} fails {} (seed {}).",
            report.user,
            text::count(failed, "check"),
            report.seed
        ),
    });
    lines.join("\n")
}
