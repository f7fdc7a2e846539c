//! `host grade --gradescope`: one submission against the house.

use super::flags::{Common, RuleFlags};
use super::output::{self, Terminal};
use crate::base::error::{Error, OrFile, Result};
use crate::game::values;
use crate::grade::gradescope::{self, Autograder};
use crate::grade::{USUAL_POINTS, Weights};
use crate::languages::Builder;
use crate::practice::check::Checker;
use crate::seats::House;
use crate::seats::isolation::{self, Isolation};
use crate::submissions::Folder;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Flags {
    /// Grade the one submission in --dir against the house, and write Gradescope's results to this file
    #[arg(long, value_name = "FILE", help_heading = "Gradescope", conflicts_with_all = ["gradebook", "roster", "marks", "by_role", "late_penalty", "waive_late", "comments", "grades"])]
    pub gradescope: Option<PathBuf>,
    /// The opponent: house, house-medium or house-hard [default: house]
    #[arg(long, value_name = "NAME", requires = "gradescope", help_heading = "Gradescope", value_parser = |value: &str| values::choice(value, House::ALL.map(|house| (house.name(), house))))]
    against: Option<House>,
    /// How many match-ups [default: 50], or heats [default: 5]
    #[arg(long, value_name = "N", requires = "gradescope", help_heading = "Gradescope", value_parser = |value: &str| values::whole(value, 1..=10_000u32))]
    rounds: Option<u32>,
}

/// The autograder's own flags, and those that it shares with the grading of a class.
pub struct Call<'a> {
    /// The file that Gradescope reads.
    pub results: &'a Path,
    pub flags: &'a Flags,
    pub game: Option<&'a str>,
    pub weights: Weights,
    pub draw: Option<f64>,
    pub points: Option<f64>,
    pub jobs: usize,
    pub allow_unconfined: bool,
    pub common: &'a Common,
    pub rules: &'a RuleFlags,
}

pub fn run(call: &Call) -> Result<()> {
    grade(call).inspect_err(|error| {
        // It also takes the place of any earlier score.
        let _ = gradescope::write_failure(error, call.results);
    })
}

fn grade(call: &Call) -> Result<()> {
    // The course's matchbox.toml is the one here: one in the submission would be the student's.
    let mut common = call.common.clone();
    let submission = common.dir.replace(".".into());
    let context = call.rules.context(call.game, &common)?;
    if context.settings.limits.isolation == Isolation::Thread && !call.allow_unconfined {
        return Err(Error::Usage("with --isolation thread a submission runs inside the host, and could write its own score. Leave that out, or add --allow-unconfined.".into()));
    }
    isolation::require_protection(call.allow_unconfined, &Terminal)?;
    let course = std::env::current_dir().or_file("read", Path::new("."))?;
    let builder = Builder::new(&Terminal, context.settings.game.info().file())
        .for_class(call.allow_unconfined)
        .in_container(&course);
    let draw = call.draw.unwrap_or(context.settings.game.info().draw());
    let autograder = Autograder {
        checker: &Checker::for_grading(context, call.jobs, builder),
        against: call.flags.against.unwrap_or(House::Plain),
        seed: common.seed,
        rounds: call.flags.rounds,
        weights: &call.weights,
        draw,
        points: call.points.unwrap_or(USUAL_POINTS),
    };
    let document = autograder.grade(&submission.unwrap_or_else(Folder::default_path))?;
    document.write(call.results)?;
    if common.json {
        output::json(&document);
    } else {
        output::result(format!(
            "{}\nScore: {} out of {}. Wrote {}.",
            document.output,
            document.score,
            autograder.points,
            call.results.display()
        ));
    }
    Ok(())
}
