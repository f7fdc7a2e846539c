//! Grading a class: from the results and the instructor's files to grades, feedback and a gradebook.

use super::history::{self, Change, History};
use super::tables::Tables;
use super::{
    Class, Destination, Grades, Policy, USUAL_POINTS, Weights, correctness, load_failures,
};
use crate::classroom::check::Checker;
use crate::classroom::gradebook::{EarlierColumn, Filled, Gradebook};
use crate::classroom::import::Ledger;
use crate::classroom::marks::Marks;
use crate::classroom::roster::Reading;
use crate::competition::{Out, Results, SETTLED, Status};
use crate::console::Console;
use crate::error::{Error, OrFile, Result};
use crate::game::Games;
use crate::plugins::{Builder, Folder, names};
use crate::settings::Context;
use crate::{files, isolation, seeds, text};
use serde::Serialize;
use std::path::{Path, PathBuf};

/// More luck than this, in points out of 100, gets a warning.
const MUCH_LUCK: f64 = 2.0;

/// A `None` is something that the instructor did not say.
pub struct Request<'a> {
    pub out: Out,
    pub game: Option<&'a str>,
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
    pub draw: f64,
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
}

/// What became of a gradebook.
#[derive(Serialize)]
pub struct Book {
    /// That of the full copy.
    #[serde(skip)]
    pub path: PathBuf,
    /// The path of the file to upload, if any grade was filled in.
    pub upload: Option<String>,
    #[serde(flatten)]
    pub report: Filled,
}

pub fn run(request: &Request, games: &Games, console: &'static dyn Console) -> Result<Graded> {
    let results = Results::open(&request.out, request.game, games)?;
    if let (None, Some(note)) = (request.game, results.other_games()) {
        console.note(&note);
    }
    if results.unplayed > 0 {
        return Err(Error::Failed(format!(
            "the competition lacks {}. Finish it first: run host compete again, or host merge its shards.",
            text::count(results.unplayed, "game")
        )));
    }
    let (contest, manifest) = (&results.contest, &results.contest.manifest);
    if !request.allow_load_failures {
        load_failures::refuse_if_widespread(&results)?;
    }
    let mut history = History::read(request.grades, games)?;
    let place = history.place_of(contest.game.name);
    let destination = destination(request, &history, place, contest.game.name);
    let inputs = [request.gradebook, request.roster, request.marks].into_iter();
    destination.spare(&Vec::from_iter(inputs.flatten()), request.gradebook)?;
    // The course's folder may have moved since.
    let dir = request
        .dir
        .or(Some(Path::new(&manifest.dir)).filter(|dir| dir.is_dir()));
    let dir = dir.map_or_else(Folder::default_path, Path::to_owned);
    let ledger = Ledger::read(&dir, contest.game.roles)?;
    let students = || {
        manifest
            .entries
            .iter()
            .filter(|entry| !entry.house && entry.status != Status::Gone)
    };
    let tables = Tables::read(request, &ledger, students().map(|entry| &entry.name))?;
    let (points, points_from) = tables.points(request.points).unzip();
    let policy = Policy {
        weights: request.weights.clone(),
        by_role: request.by_role,
        draw: request.draw,
        late_penalty: request.late_penalty,
        waive_late: request
            .waive_late
            .iter()
            .map(|name| names::normalise(name))
            .collect(),
        comments: request
            .comments
            .then(|| tables.comment_column())
            .transpose()?,
        points: points.unwrap_or(USUAL_POINTS),
    };
    let class = Class {
        results: &results,
        folder: &Folder::open(&dir)?,
        ledger: &ledger,
        marks: tables.marks.as_ref(),
        roster: tables.roster(),
        policy: &policy,
    };
    class.parts()?;
    let submitters = class.submitters()?;
    if let Some(book) = &tables.gradebook {
        book.check(&Vec::from_iter(
            submitters.iter().map(|student| &student.who),
        ))?;
        refuse_anothers_column(book, &history, place)?;
    }
    for doubt in tables
        .doubts(request)
        .into_iter()
        .chain(ledger.unknown_teams())
    {
        console.note(&format!("Note: {doubt}"));
    }

    isolation::require_protection(&contest.settings.limits, request.allow_unconfined, console)?;
    let context = Context {
        dir,
        settings: contest.settings.clone(),
        commands: manifest.commands.clone(),
        chosen: Vec::new(),
    };
    // Feedback must not give away the run's seed. The check of match-ups prints only seeds that it
    // derives, and any other check may print the one that it is given.
    let seed = request.seed.unwrap_or(manifest.seed);
    let hidden = seeds::derive(seed, "grading", &[]);
    let checker = Checker::for_grading(
        context,
        contest.game.match_ups().map_or(hidden, |_| seed),
        request.jobs,
        Builder::for_class(console, request.allow_unconfined),
    );
    let mut advance = console.progress(students().count(), "student");
    let findings = correctness::examine_class(
        contest,
        class.folder,
        &checker,
        &destination.checks(),
        move || advance(1),
    )?;

    let grades = class.grade(findings)?;
    let changed = history::changes(&destination.table(), &grades);
    destination.write(&grades)?;
    let book = tables.gradebook.as_ref();
    history.has_unknown_column &= place > 0 || book.is_none();
    let book = book.map(|book| write_gradebook(book, &grades, &destination, &mut history, place));
    let book = book.transpose()?;
    history.write(request.grades)?;
    if let Some(warning) = book.as_ref().and_then(|book| book.report.warning.as_ref()) {
        console.note(&format!("Warning: {warning}"));
    }
    if let Some(advice) = advice(&grades, &results, &request.out, book.is_some()) {
        console.note(&advice);
    }
    Ok(Graded {
        grades,
        destination,
        changed,
        points_from,
        marks: tables.marks,
        book,
    })
}

/// `place` is the game's in `history`.
fn destination(
    request: &Request,
    history: &History,
    place: usize,
    game: &'static str,
) -> Destination {
    let mut destination = Destination {
        folder: request.grades.to_owned(),
        game: (place > 0).then_some(game),
        own_gradebook: false,
    };
    // The first release did not note which column it filled, so its copy cannot be added to.
    let exists = |export| destination.gradebook(export).exists();
    destination.own_gradebook = history.has_unknown_column && request.gradebook.is_some_and(exists);
    destination
}

fn refuse_anothers_column(book: &Gradebook, history: &History, place: usize) -> Result<()> {
    let mut others = history
        .games
        .iter()
        .enumerate()
        .filter(|other| other.0 != place);
    let taken = others.find(|(_, other)| {
        other
            .column
            .as_ref()
            .is_some_and(|column| book.is_filling(column))
    });
    taken.map_or(Ok(()), |(_, other)| {
        Err(Error::Usage(format!(
            "\"{}\" holds the grades of --game {}. Name another --column, or another folder with --grades.",
            book.column.heading, other.game
        )))
    })
}

/// A warning of luck, and what to do before the grades are posted.
fn advice(grades: &Grades, results: &Results, out: &Out, has_gradebook: bool) -> Option<String> {
    let mut graded = grades
        .students
        .iter()
        .filter(|student| student.grade.is_some());
    let widest = graded.try_fold(0.0, |widest: f64, student| Some(widest.max(student.luck?)));
    let mut lines = Vec::new();
    if widest.is_none_or(|widest| 100.0 * widest / grades.points > MUCH_LUCK) {
        let found = widest.map_or("these grades may be mostly luck".into(), |widest| {
            format!(
                "luck moves these grades by up to ± {widest} out of {}",
                grades.points
            )
        });
        // The precision that would leave each within one point in 100.
        let ratio = results
            .precision()
            .zip(widest)
            .map(|(of_scores, widest)| of_scores * grades.points / (100.0 * widest));
        let wanted = ratio.map_or(SETTLED, |ratio| {
            ((ratio * 10.0).round() / 10.0).clamp(0.1, SETTLED)
        });
        let now = results.precision().map_or(String::new(), |now| {
            format!(", which are known to ± {now:.1}")
        });
        lines.push(format!(
            "Warning: {found}. It comes from the game scores{now}. {}",
            results.how_to_settle(wanted, out)
        ));
    }
    if has_gradebook && !results.contest.manifest.frozen {
        let folder = out
            .unusual()
            .map(|path| format!(" --out {}", text::shell_word(&path.to_string_lossy())));
        lines.push(format!(
            "Once you post these grades, keep late work from moving them: host freeze --game {}{}",
            results.contest.game.name,
            folder.unwrap_or_default()
        ));
    }
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// The full copy also gets the columns of the other games in `history`, which gets this one's.
fn write_gradebook(
    book: &Gradebook,
    grades: &Grades,
    destination: &Destination,
    history: &mut History,
    place: usize,
) -> Result<Book> {
    let submitted = grades.students.iter().filter(|student| student.submitted);
    let own = EarlierColumn {
        heading: book.column.heading.clone(),
        is_new: book.column.index.is_none(),
        points: grades.points,
        grades: submitted.map(|one| (one.who.clone(), one.grade)).collect(),
    };
    history.games[place].column = None;
    let others = history.games.iter().filter_map(|game| game.column.as_ref());
    let report = book.fill(&own.grades, own.points, &Vec::from_iter(others));
    history.games[place].column = Some(own);
    let export = &book.table.sheet.copy_path();
    let (path, upload) = (destination.gradebook(export), destination.upload(export));
    files::write(&path, &report.copy)?;
    match &report.upload {
        Some(bytes) => files::write(&upload, bytes)?,
        // That of an earlier grading must not be taken for this one's.
        None if upload.exists() => std::fs::remove_file(&upload).or_file("remove", &upload)?,
        None => {}
    }
    let upload = report
        .upload
        .is_some()
        .then(|| upload.display().to_string());
    Ok(Book {
        path,
        upload,
        report,
    })
}
