//! `host grade`: from a competition to the gradebook, or one submission for Gradescope.

use super::flags::{self, Common, Forget, Jobs, RuleFlags};
use super::output::{self, Terminal};
use super::parse::Memory;
use super::table_flags::TableFlags;
use super::{autograde, grade_report};
use crate::base::error::{Error, Result};
use crate::competition::{Out, Results};
use crate::games;
use crate::grade::{self, Request, Weights};
use crate::lms::numbers::flag as number;
use std::ops::RangeInclusive;
use std::path::PathBuf;

const POINTS: RangeInclusive<f64> = 0.01..=1e6;

#[derive(clap::Args)]
#[command(mut_arg("seed", |seed| seed.help("Check on other games than students' own host check plays; with --gradescope, play the same games every time")))]
pub struct Args {
    /// The folder of results that host compete wrote
    #[arg(long, value_name = "DIR", default_value = Out::USUAL)]
    out: PathBuf,
    /// Which game to grade [default: the one played last; the first with --gradescope]
    #[arg(long, value_parser = flags::GameName)]
    game: Option<String>,
    /// The folder to write grades and feedback into
    #[arg(long, value_name = "DIR", default_value = grade::USUAL_FOLDER)]
    grades: PathBuf,
    /// Only look: write into draft/ there, with no upload, and freeze and remember nothing
    #[arg(long, conflicts_with = "gradescope")]
    draft: bool,
    /// Your own marks: a CSV with a column of usernames and a column for each mark
    #[arg(long, value_name = "FILE", help_heading = "Parts")]
    marks: Option<PathBuf>,
    /// What marks are out of, where their heading does not say [default: 100]
    #[arg(long, value_name = "N", requires = "marks", help_heading = "Parts", value_parser = |value: &str| number(value, POINTS))]
    marks_out_of: Option<f64>,
    /// How much each part counts; one that is not named counts for nothing [default: correctness=40,game=40,marks=20]
    #[arg(long, value_name = "PART=N,…", help_heading = "Parts")]
    weights: Option<Weights>,
    /// Score each side of a match-up by itself, such as by trees burned and trees saved, in place of wins
    #[arg(long, help_heading = "Parts")]
    by_role: bool,
    /// What a draw is worth, where a win is 1 [default: 0 in forest fire, 0.5 in a course's own game]
    #[arg(long, value_name = "X", help_heading = "Parts", value_parser = |value: &str| number(value, 0.0..=1.0))]
    draw: Option<f64>,
    /// The percentage that is taken off a late student's grade
    #[arg(long, value_name = "PERCENT", default_value = "0", help_heading = "Parts", value_parser = |value: &str| number(value.trim_end_matches(['%', '％']), 0.0..=100.0))]
    late_penalty: f64,
    /// Take nothing off these students' grades, as after an extension
    #[arg(
        long,
        value_name = "USER,…",
        value_delimiter = ',',
        help_heading = "Parts"
    )]
    waive_late: Vec<String>,
    /// Put the comment column of --marks in each student's feedback
    #[arg(long, help_heading = "Parts")]
    comments: bool,
    /// What the grade is out of [default: what the gradebook says, else 100]
    #[arg(long, value_name = "N", help_heading = "Parts", value_parser = |value: &str| number(value, POINTS))]
    points: Option<f64>,
    /// Your gradebook's export. A file to upload is written, with --column filled in
    #[arg(long, value_name = "FILE", help_heading = "Gradebook")]
    gradebook: Option<PathBuf>,
    /// The assignment's column in the gradebook
    #[arg(
        long,
        value_name = "NAME",
        requires = "gradebook",
        help_heading = "Gradebook"
    )]
    column: Option<String>,
    /// Make that column if the gradebook has none
    #[arg(long, requires = "column", help_heading = "Gradebook")]
    add_column: bool,
    /// A list of the class, to name those who submitted nothing [default: the gradebook]
    #[arg(long, value_name = "FILE", help_heading = "Gradebook")]
    roster: Option<PathBuf>,
    #[command(flatten)]
    autograde: autograde::Flags,
    /// Check submissions even though this system cannot confine them. They can then do all that you can
    #[arg(long)]
    allow_unconfined: bool,
    /// Grade even though nearly the whole class failed to build or load in the same way
    #[arg(long, hide_short_help = true)]
    allow_load_failures: bool,
    /// Grade even though the student who sets the scale is not on the roster
    #[arg(long, hide_short_help = true)]
    allow_unlisted: bool,
    #[command(flatten)]
    forget: Forget,
    #[command(flatten)]
    tables: TableFlags,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    rules: RuleFlags,
}

pub fn run(args: &Args, memory: Memory) -> Result<()> {
    let Some(results) = &args.autograde.gradescope else {
        return grade_class(args, memory);
    };
    let call = autograde::Call {
        results,
        flags: &args.autograde,
        game: args.game.as_deref(),
        weights: args.weights(),
        draw: args.draw,
        points: args.points,
        jobs: args.jobs.count(),
        allow_unconfined: args.allow_unconfined,
        common: &args.common,
        rules: &args.rules,
    };
    autograde::run(&call)
}

impl Args {
    fn weights(&self) -> Weights {
        self.weights
            .clone()
            .unwrap_or_else(|| Weights::usual(self.marks.is_some()))
    }
}

fn grade_class(args: &Args, memory: Memory) -> Result<()> {
    if !args.rules.given.is_empty() {
        return Err(Error::Usage("grades follow the rules and limits that the competition was played under. Give those flags to host compete.".into()));
    }
    let mut results = Results::open(&Out::new(&args.out), args.game.as_deref(), games::all())?;
    if let (None, Some(note)) = (&args.game, results.other_games()) {
        output::note(note);
    }
    // A run from an earlier release comes with the worth of a draw, which nobody typed.
    let is_bare = memory.in_force("grade").keys().all(|flag| flag == "draw");
    let mut assignment = memory.assignment().expect("only an autograder has none");
    let request = Request {
        draft: args.draft,
        is_bare,
        allow_unlisted: args.allow_unlisted,
        dir: args.common.dir.as_deref(),
        grades: &args.grades,
        marks: args.marks.as_deref(),
        marks_out_of: args.marks_out_of,
        roster: args.roster.as_deref(),
        gradebook: args.gradebook.as_deref(),
        column: args.column.as_deref(),
        add_column: args.add_column,
        reading: args.tables.reading(),
        weights: args.weights(),
        by_role: args.by_role,
        draw: args.draw,
        late_penalty: args.late_penalty / 100.0,
        waive_late: &args.waive_late,
        comments: args.comments,
        points: args.points,
        seed: args.common.seed,
        jobs: args.jobs.count(),
        allow_unconfined: args.allow_unconfined,
        allow_load_failures: args.allow_load_failures,
    };
    let graded = grade::run(
        &request,
        &mut results,
        &mut assignment,
        games::all(),
        &Terminal,
    )?;
    grade_report::print(&graded, args.common.json);
    Ok(())
}
