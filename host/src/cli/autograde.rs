//! `host grade --gradescope`: one submission against the house.

use super::grade::Args;
use super::output::{self, Terminal};
use crate::base::error::{Error, OrFile, Result};
use crate::game::values;
use crate::grade::USUAL_POINTS;
use crate::grade::gradescope::{self, Autograder};
use crate::languages::Builder;
use crate::practice::check::Checker;
use crate::seats::House;
use crate::seats::isolation::{self, Isolation};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct AutogradeFlags {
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

/// `file` is the one that Gradescope reads.
pub fn run(args: &Args, file: &Path) -> Result<()> {
    grade(args, file).inspect_err(|error| {
        // It also takes the place of any earlier score.
        let _ = gradescope::write_failure(error, file);
    })
}

fn grade(args: &Args, file: &Path) -> Result<()> {
    let flags = &args.flags;
    // The course's matchbox.toml is the one here: one in the submission would be the student's.
    let mut common = flags.common.clone();
    common.dir = Some(".".into());
    let context = args.rules.context(args.run.game.as_deref(), &common)?;
    if context.settings.limits.isolation == Isolation::Thread && !flags.allow_unconfined {
        return Err(Error::Usage("with --isolation thread a submission runs inside the host, and could write its own score. Leave that out, or add --allow-unconfined.".into()));
    }
    isolation::require_protection(flags.allow_unconfined, &Terminal)?;
    let game = context.settings.game.info();
    let course = std::env::current_dir().or_file("read", Path::new("."))?;
    let builder = Builder::new(&Terminal, game.file())
        .for_class(flags.allow_unconfined)
        .in_container(&course);
    let autograder = Autograder {
        checker: &Checker::for_grading(context, flags.jobs.count(), builder),
        against: args.autograde.against.unwrap_or(House::Plain),
        seed: common.seed,
        rounds: args.autograde.rounds,
        weights: &flags.weights(),
        draw: flags.draw.unwrap_or(game.draw()),
        points: flags.points.unwrap_or(USUAL_POINTS),
    };
    let document = autograder.grade(&flags.common.folder())?;
    document.write(file)?;
    let words = || {
        let (output, score, points) = (&document.output, document.score, autograder.points);
        format!(
            "{output}\nScore: {score} out of {points}. Wrote {}.",
            file.display()
        )
    };
    output::print(common.json, || &document, words);
    Ok(())
}
