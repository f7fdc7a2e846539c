//! `host check`: a student's own check before submitting.

use super::flags::{self, Common, Jobs, RuleFlags};
use super::output::{self, Terminal};
use crate::classroom::check::{Checker, Report};
use crate::error::Result;
use crate::plugins::Builder;
use crate::practice::Named;
use crate::settings::Context;
use crate::{games, isolation, text};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Args {
    /// Your username, or a path to your files
    user: String,
    /// Also require all of this game's roles
    #[arg(long, ignore_case = true, value_parser = flags::game_names())]
    game: Option<String>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    rules: RuleFlags,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (games, dir) = (games::all(), args.common.dir.as_deref());
    let contexts = games
        .iter()
        .map(|game| Context::new(games, game, dir, &args.rules.given));
    let mut contexts: Vec<Context> = contexts.collect::<Result<_>>()?;
    let named = Named::find(&contexts[0].dir, &args.user, &Terminal)?;
    let student = named.require_student()?;
    if let Some(folder) = named.folder() {
        for context in &mut contexts {
            (context.dir, context.commands) = (folder.into(), context.commands.with_dir(folder));
        }
    }
    let dir = contexts[0].dir.clone();
    isolation::warn_if_unprotected(&Terminal);
    let checker = Checker {
        games: contexts,
        seed: args.common.seed_or_drawn(),
        required: args
            .game
            .as_deref()
            .map(|name| flags::game(Some(name)).info()),
        builder: Builder::new(|line| output::note(line)),
        jobs: args.jobs.count(),
    };
    let mut report = checker.check(student)?;
    report.add_homepage(&dir, games);
    if args.common.json {
        output::json(&report);
    } else {
        output::result(report_text(&report));
    }
    for warning in &report.warnings {
        output::note(format!("Warning: {warning}"));
    }
    Ok(ExitCode::from(u8::from(!report.passed)))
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
