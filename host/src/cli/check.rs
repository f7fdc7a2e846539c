//! `host check`: a student's own check before submitting.

use super::cast::{self, Named};
use super::flags::{self, Common, CritterFlags, FireFlags, Jobs};
use super::output;
use crate::classroom::check::{Examiner, Ground, Report};
use crate::error::{Error, Result};
use crate::settings::GameKind;
use crate::text;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Args {
    /// Your username
    user: String,
    /// Also require all of this game's roles
    #[arg(long, value_enum)]
    game: Option<GameKind>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    fire: FireFlags,
    #[command(flatten)]
    critters: CritterFlags,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let fire = args.common.context(GameKind::Fire, args.fire.pairs())?;
    let critters = args
        .common
        .context(GameKind::Critters, args.critters.pairs())?;
    let Named::Student(student) = Named::find(&fire.dir, &args.user)? else {
        return Err(Error::Usage(format!(
            "{} is built in. Give your own username.",
            args.user
        )));
    };
    cast::warn_if_unprotected();
    let dir = fire.dir.clone();
    let examiner = Examiner {
        fire: ground(fire)?,
        critters: ground(critters)?,
        seed: args.common.seed_or_drawn(),
        required: args.game,
        builder: &cast::builder(),
        jobs: args.jobs.count(),
    };
    let mut report = examiner.check(&student)?;
    report.add_homepage(&dir);
    if args.common.json {
        output::json(&report);
    } else {
        output::result(report_text(&report));
    }
    report
        .warnings
        .iter()
        .for_each(|warning| output::note(format!("Warning: {warning}")));
    Ok(if report.passed {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// A check plays hundreds of games, so what they print is dropped; `play` shows it.
pub fn ground(context: flags::Context) -> Result<Ground> {
    Ok(Ground {
        arena: flags::arena(&context.settings, 0)?,
        settings: context.settings,
        commands: context.commands,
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
