//! Grading a class: from the results and the instructor's files to grades, feedback and a gradebook.

use super::book::{self, Book};
use super::changes::{Change, Grading};
use super::history::History;
use super::tables::Tables;
use super::{
    Class, Destination, Findings, Grades, Policy, USUAL_POINTS, Weights, correctness, refusals,
    report,
};
use crate::base::console::Console;
use crate::base::error::Result;
use crate::base::files;
use crate::base::lock::Lock;
use crate::competition::{self, Assignment, Results};
use crate::game::Games;
use crate::grade::marks::Marks;
use crate::import::Ledger;
use crate::languages::Builder;
use crate::lms::roster::Reading;
use crate::practice::check::Checker;
use crate::seats::isolation;
use crate::settings::Context;
use crate::site::Listing;
use crate::submissions::{Folder, names};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const USUAL_FOLDER: &str = "grades";

/// A `None` is something that the instructor did not say.
pub struct Request<'a> {
    /// Only to look: nothing is frozen, remembered or made for uploading.
    pub draft: bool,
    /// Whether no flag says how to grade.
    pub is_bare: bool,
    /// The folder of plugins.
    pub dir: Option<&'a Path>,
    /// The folder to write into.
    pub grades: &'a Path,
    pub marks: Option<&'a Path>,
    pub marks_out_of: Option<f64>,
    pub roster: Option<&'a Path>,
    pub gradebook: Option<&'a Path>,
    pub column: Option<&'a str>,
    pub add_column: bool,
    pub reading: Reading,
    pub weights: Weights,
    pub by_role: bool,
    pub draw: Option<f64>,
    /// As a share.
    pub late_penalty: f64,
    pub waive_late: &'a [String],
    /// Put the marks file's comments in the feedback.
    pub comments: bool,
    pub points: Option<f64>,
    /// For the checks.
    pub seed: Option<u64>,
    pub jobs: usize,
    pub allow_unconfined: bool,
    pub allow_load_failures: bool,
    pub allow_unlisted: bool,
}

pub struct Graded {
    pub grades: Grades,
    pub destination: Destination,
    /// `None` at the first grading.
    pub changed: Option<Vec<Change>>,
    /// Where it is said what a grade is out of. `None` if that is assumed.
    pub points_from: Option<String>,
    pub marks: Option<Marks>,
    pub book: Option<Book>,
    /// Where the grading that this one replaced is kept.
    pub earlier: Option<PathBuf>,
    pub is_draft: bool,
}

pub fn run(
    request: &Request,
    results: &mut Results,
    assignment: &mut Assignment,
    games: &Games,
    console: &'static dyn Console,
) -> Result<Graded> {
    refusals::unfit_run(results, assignment, request)?;
    let (run, game) = (&results.contest.manifest, results.contest.game);
    let dir = request.dir.map(Path::to_owned).or(assignment.plugins());
    let dir = dir.unwrap_or_else(Folder::default_path);
    assignment.bind(&dir)?;
    let _no_import = Lock::to_read(&dir, console)?;
    let (folder, ledger) = (Folder::open(&dir)?, Ledger::read(&dir, game.roles)?);
    let tables = Tables::read(request, &ledger, run.students().map(|entry| &entry.name))?;
    let (points, points_from) = tables.points(request.points).unzip();
    let class = Class {
        results,
        folder: &folder,
        ledger: &ledger,
        marks: tables.marks.as_ref(),
        roster: tables.roster(),
        policy: &policy(request, &tables, points, game.draw())?,
    };
    check_tables(&class, &tables, request, assignment, console)?;
    isolation::require_protection(request.allow_unconfined, console)?;

    let _lock = Lock::to_change(request.grades, console)?;
    close(request.grades, assignment)?;
    let mut history = History::read(request.grades, games)?;
    let place = history.place_of(game.name);
    let export = tables
        .gradebook
        .as_ref()
        .map(|book| book.table.sheet.copy_path());
    let posted = destination(
        request.grades,
        export.as_deref(),
        &history,
        place,
        game.name,
    );
    let inputs = [request.gradebook, request.roster, request.marks].into_iter();
    posted.spare(&Vec::from_iter(inputs.flatten()), export.as_deref())?;
    history.games[place].adopt(&posted, results);
    history.games[place].bind(request.grades, &dir, run, &ledger)?;
    if let Some(book) = &tables.gradebook {
        book::refuse_anothers_column(book, &history, place)?;
    }

    let seed = request.seed.or(history.games[place].check_seed);
    let grades = class.grade(examine(&class, request, seed, &posted, console)?)?;
    let now = Grading::of(&grades, &class);
    let last = history.games[place].last.take();
    let changed = last.as_ref().map(|last| last.changes(&now, &grades));
    if last.is_some_and(|last| last.is_only_a_table()) && request.is_bare && !request.draft {
        refusals::lost_flags(changed.as_deref().unwrap_or_default(), results, &posted)?;
    }
    history.games[place].last = Some(now);

    let destination = if request.draft {
        posted.draft()
    } else {
        posted
    };
    let mut files = report::files(&grades, &Listing::of(&assignment.out, game)?, &destination);
    let (mut book, mut earlier) = (None, None);
    if !request.draft {
        if let Some(export) = &tables.gradebook {
            history.has_unknown_column &= place > 0;
            book = Some(book::fill(
                export,
                &grades,
                &destination,
                &mut history,
                place,
                &mut files,
            ));
        }
        // In this order, an interruption leaves no grade that later work could move.
        keep_run(results, assignment)?;
        earlier = destination.keep_last(&files, game.name)?;
        history.write(request.grades)?;
    }
    destination.write(&files)?;
    if let Some(warning) = book.as_ref().and_then(|book| book.report.warning.as_ref()) {
        console.note(&format!("Warning: {warning}"));
    }
    Ok(Graded {
        grades,
        destination,
        changed,
        points_from,
        marks: tables.marks,
        book,
        earlier,
        is_draft: request.draft,
    })
}

/// Freezes a locked assignment's run if a release that did not freeze has graded it into this folder.
pub fn keep_posted_grades(
    assignment: &mut Assignment,
    grades: &Path,
    games: &Games,
    console: &dyn Console,
) -> Result<()> {
    let game = assignment.memory().game.clone();
    let history = History::read(grades, games)?;
    if !history
        .games
        .iter()
        .any(|graded| graded.game == game && graded.last.is_none())
    {
        return Ok(());
    }
    let mut results = Results::open(&assignment.out, Some(&game), games)?;
    if results.unplayed == 0 {
        if !results.contest.manifest.frozen {
            console.note(&format!(
                "This run has been graded into {}, so it is now frozen, and late work moves nobody else's grade.",
                grades.display()
            ));
        }
        keep_run(&mut results, assignment)?;
    }
    Ok(())
}

/// Keeps a graded run from being changed or dropped, and remembers how it was graded.
fn keep_run(results: &mut Results, assignment: &mut Assignment) -> Result<()> {
    assignment
        .memory_mut()
        .graded_runs
        .insert(results.contest.id());
    assignment.save()?;
    competition::freeze(results, assignment, true)
}

fn policy(
    request: &Request,
    tables: &Tables,
    points: Option<f64>,
    usual_draw: f64,
) -> Result<Policy> {
    let waived = request.waive_late.iter();
    Ok(Policy {
        weights: request.weights.clone(),
        by_role: request.by_role,
        draw: request.draw.unwrap_or(usual_draw),
        late_penalty: request.late_penalty,
        waive_late: waived.map(|name| names::normalise(name)).collect(),
        comments: request
            .comments
            .then(|| tables.comment_column())
            .transpose()?,
        points: points.unwrap_or(USUAL_POINTS),
    })
}

/// Refuses tables that do not fit the class, before any slow checking.
fn check_tables(
    class: &Class,
    tables: &Tables,
    request: &Request,
    assignment: &Assignment,
    console: &dyn Console,
) -> Result<()> {
    class.parts()?;
    let submitters = class.submitters()?;
    refusals::unknown_waiver(class, &submitters, assignment)?;
    if let Some(book) = &tables.gradebook {
        book.check(&Vec::from_iter(
            submitters.iter().map(|student| &student.who),
        ))?;
    }
    let is_first = assignment.memory().graded_runs.is_empty();
    if is_first && !request.draft && !request.allow_unlisted {
        refusals::unlisted_leader(class, &submitters, assignment)?;
    }
    for doubt in tables
        .doubts(request)
        .into_iter()
        .chain(class.ledger.unknown_teams())
    {
        console.note(&format!("Note: {doubt}"));
    }
    Ok(())
}

/// A folder that also holds the site has to stay open. The files of grades are closed all the same.
fn close(grades: &Path, assignment: &Assignment) -> Result<()> {
    let way = files::way_from(grades, &assignment.out.site());
    if way.starts_with("..") || way.is_absolute() {
        files::close(grades)?;
    }
    Ok(())
}

/// What checking finds in each entry, in the fixed games or in those of `seed`.
fn examine(
    class: &Class,
    request: &Request,
    seed: Option<u64>,
    posted: &Destination,
    console: &'static dyn Console,
) -> Result<BTreeMap<String, Findings>> {
    let contest = &class.results.contest;
    let context = Context {
        dir: class.folder.path().to_owned(),
        settings: contest.settings.clone(),
        commands: contest.manifest.commands.clone(),
        chosen: Vec::new(),
    };
    let builder = Builder::new(console, contest.game.file()).for_class(request.allow_unconfined);
    let mut checker = Checker::for_grading(context, request.jobs, builder);
    checker.seed = seed.unwrap_or(checker.seed);
    let mut kept = [posted.checks(), posted.draft().checks()];
    if request.draft {
        kept.reverse();
    }
    correctness::examine_class(contest, class.folder, &checker, &kept, console)
}

/// `place` is the game's in `history`.
fn destination(
    folder: &Path,
    export: Option<&Path>,
    history: &History,
    place: usize,
    game: &'static str,
) -> Destination {
    let mut destination = Destination {
        folder: folder.to_owned(),
        game: (place > 0).then_some(game),
        own_gradebook: false,
    };
    // The first release did not note which column it filled, so its copy cannot be added to.
    let exists = |export| destination.gradebook(export).exists();
    destination.own_gradebook = history.has_unknown_column && export.is_some_and(exists);
    destination
}
