//! The flags of `host grade`. One that is added here is remembered, and is a key of `matchbox.toml`.

use super::Weights;
use crate::lms::numbers::flag as number;
use crate::lms::roster::Reading;
use crate::settings::flags::{Common, Jobs};
use std::ops::RangeInclusive;
use std::path::PathBuf;

pub const USUAL_FOLDER: &str = "grades";

const POINTS: RangeInclusive<f64> = 0.01..=1e6;

/// A `None` is something that the instructor did not say.
#[derive(clap::Args)]
pub struct GradeFlags {
    /// The folder to write grades and feedback into
    #[arg(long, value_name = "DIR", default_value = USUAL_FOLDER)]
    pub grades: PathBuf,
    /// Only look: write into draft/ there, with no upload, and freeze and remember nothing
    #[arg(long, conflicts_with = "gradescope")]
    pub draft: bool,
    /// Your own marks: a CSV with a column of usernames and a column for each mark
    #[arg(long, value_name = "FILE", help_heading = "Parts")]
    pub marks: Option<PathBuf>,
    /// What marks are out of, where their heading does not say [default: 100]
    #[arg(long, value_name = "N", requires = "marks", help_heading = "Parts", value_parser = |value: &str| number(value, POINTS))]
    pub marks_out_of: Option<f64>,
    /// How much each part counts; one that is not named counts for nothing [default: correctness=40,game=40,marks=20]
    #[arg(long, value_name = "PART=N,…", help_heading = "Parts")]
    pub weights: Option<Weights>,
    /// Score each side of a match-up by itself, such as by trees burned and trees saved, in place of wins
    #[arg(long, help_heading = "Parts")]
    pub by_role: bool,
    /// What a draw is worth, where a win is 1 [default: 0 in forest fire, 0.5 in a course's own game]
    #[arg(long, value_name = "X", help_heading = "Parts", value_parser = |value: &str| number(value, 0.0..=1.0))]
    pub draw: Option<f64>,
    /// The percentage that is taken off a late student's grade
    #[arg(long, value_name = "PERCENT", default_value = "0", help_heading = "Parts", value_parser = |value: &str| number(value.trim_end_matches(['%', '％']), 0.0..=100.0))]
    pub late_penalty: f64,
    /// Take nothing off these students' grades, as after an extension
    #[arg(
        long,
        value_name = "USER,…",
        value_delimiter = ',',
        help_heading = "Parts"
    )]
    pub waive_late: Vec<String>,
    /// Put the comment column of --marks in each student's feedback
    #[arg(long, help_heading = "Parts")]
    pub comments: bool,
    /// What the grade is out of [default: what the gradebook says, else 100]
    #[arg(long, value_name = "N", help_heading = "Parts", value_parser = |value: &str| number(value, POINTS))]
    pub points: Option<f64>,
    /// Your gradebook's export. A file to upload is written, with --column filled in
    #[arg(long, value_name = "FILE", help_heading = "Gradebook")]
    pub gradebook: Option<PathBuf>,
    /// The assignment's column in the gradebook
    #[arg(
        long,
        value_name = "NAME",
        requires = "gradebook",
        help_heading = "Gradebook"
    )]
    pub column: Option<String>,
    /// Make that column if the gradebook has none
    #[arg(long, requires = "column", help_heading = "Gradebook")]
    pub add_column: bool,
    /// A list of the class, to name those who submitted nothing [default: the gradebook]
    #[arg(long, value_name = "FILE", help_heading = "Gradebook")]
    pub roster: Option<PathBuf>,
    /// Check submissions even though this system cannot confine them. They can then do all that you can
    #[arg(long)]
    pub allow_unconfined: bool,
    /// Grade even though nearly the whole class failed to build or load in the same way
    #[arg(long, hide_short_help = true)]
    pub allow_load_failures: bool,
    /// Grade even though the student who sets the scale is not on the roster
    #[arg(long, hide_short_help = true)]
    pub allow_unlisted: bool,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub jobs: Jobs,
    #[command(flatten)]
    pub common: Common,
}

impl GradeFlags {
    pub fn weights(&self) -> Weights {
        let usual = || Weights::usual(self.marks.is_some());
        self.weights.clone().unwrap_or_else(usual)
    }
}
