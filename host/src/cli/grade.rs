//! `host grade`: from a competition to the gradebook, or one submission for Gradescope.

use super::autograde::{self, AutogradeFlags};
use super::flags::{Forget, RuleFlags, StoredRun};
use super::grade_report;
use super::output::Terminal;
use super::parse::Memory;
use crate::base::error::{Error, Result};
use crate::games;
use crate::grade::{self, GradeFlags};

#[derive(clap::Args)]
#[command(
    mut_arg("game", |game| game.help("Which game to grade [default: the one played last; the first with --gradescope]")),
    mut_arg("seed", |seed| seed.help("Check on other games than students' own host check plays; with --gradescope, play the same games every time"))
)]
pub struct Args {
    #[command(flatten)]
    pub run: StoredRun,
    #[command(flatten)]
    pub flags: GradeFlags,
    #[command(flatten)]
    pub autograde: AutogradeFlags,
    #[command(flatten)]
    forget: Forget,
    #[command(flatten)]
    pub rules: RuleFlags,
}

pub fn run(args: &Args, memory: Memory) -> Result<()> {
    if let Some(file) = &args.autograde.gradescope {
        return autograde::run(args, file);
    }
    if !args.rules.given.is_empty() {
        return Err(Error::Usage("grades follow the rules and limits that the competition was played under. Give those flags to host compete.".into()));
    }
    let mut results = args.run.open()?;
    // A run from an earlier release comes with the worth of a draw, which nobody typed.
    let is_bare = memory.in_force("grade").keys().all(|flag| flag == "draw");
    let mut assignment = memory.assignment().expect("only an autograder has none");
    let graded = grade::run(
        &args.flags,
        is_bare,
        &mut results,
        &mut assignment,
        games::all(),
        &Terminal,
    )?;
    grade_report::print(&graded, args.flags.common.json.is_wanted);
    Ok(())
}
