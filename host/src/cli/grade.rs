//! `host grade`: from a competition to the gradebook, or one submission for Gradescope.

use super::flags::{Common, Context, CritterFlags, FireFlags, Jobs};
use super::progress::Progress;
use super::{cast, check, grade_report, output, running};
use crate::classroom::check::Examiner;
use crate::classroom::grade::gradescope::Autograder;
use crate::classroom::grade::{self, Class, Destination, Policy, Weights};
use crate::classroom::gradebook::{self, Column};
use crate::classroom::import::Ledger;
use crate::classroom::marks::Marks;
use crate::classroom::roster::Roster;
use crate::competition::{Out, Results};
use crate::error::{Error, Result};
use crate::games::House;
use crate::plugins::{Builder, Folder};
use crate::settings::{GameKind, Settings, values};
use crate::{files, text};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

const POINTS: RangeInclusive<f64> = 0.01..=1e6;
const USUAL_POINTS: f64 = 100.0;
/// The autograder's, unless `--seed` gives another.
const FIXED_SEED: u64 = 1;

#[derive(clap::Args)]
pub struct Args {
    /// The folder of results that host compete wrote
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// Which game to grade [default: the one played last; fire with --gradescope]
    #[arg(long, value_enum)]
    game: Option<GameKind>,
    /// The folder to write grades and feedback into. Keep it private
    #[arg(long, value_name = "DIR", default_value = "grades")]
    grades: PathBuf,
    /// Your own marks: a CSV with a column of usernames and a column for each mark
    #[arg(long, value_name = "FILE", help_heading = "Parts")]
    marks: Option<PathBuf>,
    /// What marks are out of, where their heading does not say [default: 100]
    #[arg(long, value_name = "N", requires = "marks", help_heading = "Parts", value_parser = |value: &str| number(value, POINTS))]
    marks_out_of: Option<f64>,
    /// How much each part counts; one that is not named counts for nothing [default: correctness=40,game=40,marks=20]
    #[arg(long, value_name = "PART=N,…", help_heading = "Parts")]
    weights: Option<Weights>,
    /// Score the Offense by trees burned and the Defense by trees saved, in place of wins
    #[arg(long, help_heading = "Parts")]
    by_role: bool,
    /// What a draw is worth, where a win is 1
    #[arg(long, value_name = "X", default_value = "0.5", help_heading = "Parts", value_parser = |value: &str| number(value, 0.0..=1.0))]
    draw: f64,
    /// The percentage that is taken off a late student's grade
    #[arg(long, value_name = "PERCENT", default_value = "0", help_heading = "Parts", value_parser = |value: &str| number(value.trim_end_matches('%'), 0.0..=100.0))]
    late_penalty: f64,
    /// What the grade is out of [default: what the gradebook says, else 100]
    #[arg(long, value_name = "N", help_heading = "Parts", value_parser = |value: &str| number(value, POINTS))]
    points: Option<f64>,
    /// Your gradebook's export. A copy is written with --column filled in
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
    /// Grade the one submission in --dir against the house, and write Gradescope's results to this file
    #[arg(long, value_name = "FILE", help_heading = "Gradescope", conflicts_with_all = ["gradebook", "roster", "marks", "by_role", "late_penalty", "grades"])]
    gradescope: Option<PathBuf>,
    /// The opponent in forest fire: house, house-medium or house-hard [default: house]
    #[arg(long, value_name = "NAME", requires = "gradescope", help_heading = "Gradescope", value_parser = |value: &str| values::choice(value, House::ALL.map(|house| (house.name(), house))))]
    against: Option<House>,
    /// How many match-ups [default: 50], or worlds [default: 5]
    #[arg(long, value_name = "N", requires = "gradescope", help_heading = "Gradescope", value_parser = |value: &str| values::whole(value, 1..=10_000u32))]
    rounds: Option<u32>,
    /// Check submissions even though this system cannot confine them. They can then do all that you can
    #[arg(long)]
    allow_unconfined: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    fire: FireFlags,
    #[command(flatten)]
    critters: CritterFlags,
}

fn number(value: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let number = crate::classroom::sheet::number(value).filter(|number| range.contains(number));
    number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
}

pub fn run(args: &Args) -> Result<()> {
    match &args.gradescope {
        Some(path) => autograde(args, path),
        None => grade_class(args),
    }
}

impl Args {
    fn weights(&self) -> Weights {
        self.weights
            .clone()
            .unwrap_or_else(|| Weights::usual(self.marks.is_some()))
    }

    fn game_flags(&self) -> Vec<(&'static str, &Option<String>)> {
        [self.fire.pairs(), self.critters.pairs()].concat()
    }

    /// Checks the roles of the game that `context` is for.
    fn examiner<'a>(
        &self,
        context: Context,
        seed: u64,
        builder: &'a Builder,
    ) -> Result<Examiner<'a>> {
        running::require_protection(&context.settings, self.allow_unconfined)?;
        let ground = |game| {
            let own = context.settings.game == game;
            check::ground(Context {
                dir: context.dir.clone(),
                settings: if own {
                    context.settings
                } else {
                    Settings::new(game)
                },
                // Students read these commands, in a folder of their own.
                commands: context.commands.without_dir(),
            })
        };
        Ok(Examiner {
            fire: ground(GameKind::Fire)?,
            critters: ground(GameKind::Critters)?,
            seed,
            required: Some(context.settings.game),
            builder,
            jobs: self.jobs.count(),
        })
    }
}

fn grade_class(args: &Args) -> Result<()> {
    if args.common.sets_rules() || args.game_flags().iter().any(|(_, value)| value.is_some()) {
        return Err(Error::Usage("grades follow the rules and limits that the competition was played under. Give those flags to host compete.".into()));
    }
    let book = args.gradebook.as_deref().map(Roster::read).transpose()?;
    let column = book.as_ref().map(|book| match &args.column {
        Some(heading) if args.add_column => Column::find_or_add(book, heading),
        heading => Column::find(book, heading.as_deref()),
    });
    let column = column.transpose()?;
    let roster = args.roster.as_deref().map(Roster::read).transpose()?;
    let marks = args
        .marks
        .as_deref()
        .map(|path| Marks::read(path, args.marks_out_of))
        .transpose()?;
    let destination = Destination(args.grades.clone());
    let inputs = [&args.gradebook, &args.roster, &args.marks].map(Option::as_deref);
    destination.spare(
        &inputs.into_iter().flatten().collect::<Vec<_>>(),
        args.gradebook.as_deref(),
    )?;

    let results = Results::open(&Out::new(&args.out), args.game)?;
    results
        .other_game()
        .filter(|_| args.game.is_none())
        .into_iter()
        .for_each(output::note);
    if results.unplayed > 0 {
        return Err(Error::Failed(format!(
            "the competition lacks {}. Finish it first: run host compete again, or host merge its shards.",
            text::count(results.unplayed, "game")
        )));
    }
    let manifest = &results.contest.manifest;
    let dir = args.common.dir.clone().unwrap_or_else(|| {
        // The course's folder may have moved since.
        Some(PathBuf::from(&manifest.dir))
            .filter(|dir| dir.is_dir())
            .unwrap_or_else(Folder::default_path)
    });
    let policy = Policy {
        weights: args.weights(),
        by_role: args.by_role,
        draw: args.draw,
        late_penalty: args.late_penalty / 100.0,
        points: args
            .points
            .or(column.as_ref().and_then(|column| column.points))
            .unwrap_or(USUAL_POINTS),
    };
    let class = Class {
        results: &results,
        folder: &Folder::open(&dir)?,
        ledger: &Ledger::read(&dir)?,
        marks: marks.as_ref(),
        roster: roster.as_ref().or(book.as_ref()),
        policy: &policy,
    };
    class.parts()?;
    marks.iter().for_each(grade_report::doubt_scales);

    let context = Context {
        dir,
        settings: results.contest.settings,
        commands: manifest.commands.clone(),
    };
    let builder = cast::builder();
    let examiner = args.examiner(context, args.common.seed.unwrap_or(manifest.seed), &builder)?;
    let mut progress = Progress::new(
        manifest.entries.iter().filter(|entry| !entry.house).count(),
        "student",
    );
    let findings = grade::examine_class(
        manifest,
        class.folder,
        &examiner,
        &destination.checks(),
        || progress.advance(1),
    )?;
    drop(progress);

    let grades = class.grade(findings)?;
    destination.write(&grades)?;
    let mut filled = None;
    if let (Some(book), Some(column), Some(export)) = (&book, column, &args.gradebook) {
        let report = gradebook::fill(book, &column, &grades.entries(), policy.points);
        let path = destination.gradebook(export);
        files::write(&path, &report.bytes)?;
        filled = Some(grade_report::Book {
            path,
            column: column.heading,
            report,
        });
    }
    grade_report::print(&grades, &destination, filled.as_ref(), args.common.json);
    Ok(())
}

fn autograde(args: &Args, path: &Path) -> Result<()> {
    let game = args.game.unwrap_or_default();
    if game == GameKind::Critters && args.against.is_some_and(|house| house != House::Plain) {
        return Err(Error::Usage(
            "only house has a Wolf. Leave out --against.".into(),
        ));
    }
    // The course's matchbox.toml is the one here: one in the submission would be the student's.
    let mut common = args.common.clone();
    let submission = common
        .dir
        .replace(".".into())
        .unwrap_or_else(Folder::default_path);
    let builder = cast::builder();
    let examiner = args.examiner(
        common.context(game, args.game_flags())?,
        common.seed.unwrap_or(FIXED_SEED),
        &builder,
    )?;
    let autograder = Autograder {
        examiner: &examiner,
        game,
        against: args.against.unwrap_or(House::Plain),
        rounds: args
            .rounds
            .unwrap_or(if game == GameKind::Fire { 50 } else { 5 }),
        weights: &args.weights(),
        draw: args.draw,
        points: args.points.unwrap_or(USUAL_POINTS),
    };
    let document = autograder.grade(&submission)?;
    let json = serde_json::to_string_pretty(&document)
        .expect("results hold only strings, numbers and lists");
    path.parent().map_or(Ok(()), files::create_folder)?;
    files::write(path, (json + "\n").as_bytes())?;
    if common.json {
        output::json(&document);
    } else {
        output::result(format!(
            "{}\nScore: {} out of {}. Wrote {}.",
            document.output,
            document.score,
            autograder.points,
            path.display()
        ));
    }
    Ok(())
}
