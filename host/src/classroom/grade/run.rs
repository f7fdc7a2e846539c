//! Grading a class: from the results and the instructor's files to grades, feedback and a gradebook.

use super::tables::Tables;
use super::{Class, Destination, Grades, Policy, USUAL_POINTS, Weights, correctness};
use crate::classroom::check::Checker;
use crate::classroom::gradebook::{Filled, Gradebook};
use crate::classroom::import::Ledger;
use crate::classroom::marks::Marks;
use crate::classroom::roster::Reading;
use crate::competition::{Out, Results};
use crate::console::Console;
use crate::error::{Error, OrFile, Result};
use crate::game::Games;
use crate::plugins::Folder;
use crate::settings::Context;
use crate::{files, isolation, text};
use serde::Serialize;
use std::path::{Path, PathBuf};

/// A `None` is something that the instructor did not say.
pub struct Request<'a> {
    pub out: Out,
    pub game: Option<&'a str>,
    /// The folder of plugins.
    pub dir: Option<&'a Path>,
    pub destination: &'a Destination,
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
    pub points: Option<f64>,
    /// For the checks.
    pub seed: Option<u64>,
    pub jobs: usize,
    pub allow_unconfined: bool,
}

pub struct Graded {
    pub grades: Grades,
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
    let destination = request.destination;
    let inputs = [request.gradebook, request.roster, request.marks].into_iter();
    destination.spare(&Vec::from_iter(inputs.flatten()), request.gradebook)?;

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
    // The course's folder may have moved since.
    let dir = request
        .dir
        .or(Some(Path::new(&manifest.dir)).filter(|dir| dir.is_dir()));
    let dir = dir.map_or_else(Folder::default_path, Path::to_owned);
    let ledger = Ledger::read(&dir)?;
    let students = || manifest.entries.iter().filter(|entry| !entry.house);
    let tables = Tables::read(request, &ledger, students().map(|entry| &entry.name))?;
    let (points, points_from) = tables.points(request.points).unzip();
    let policy = Policy {
        weights: request.weights.clone(),
        by_role: request.by_role,
        draw: request.draw,
        late_penalty: request.late_penalty,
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
    let checker = Checker::for_grading(
        context,
        request.seed.unwrap_or(manifest.seed),
        request.jobs,
        console,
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
    destination.write(&grades)?;
    let book = tables
        .gradebook
        .as_ref()
        .map(|book| write_gradebook(book, &grades, destination));
    let book = book.transpose()?;
    if let Some(warning) = book.as_ref().and_then(|book| book.report.warning.as_ref()) {
        console.note(&format!("Warning: {warning}"));
    }
    Ok(Graded {
        grades,
        points_from,
        marks: tables.marks,
        book,
    })
}

fn write_gradebook(book: &Gradebook, grades: &Grades, destination: &Destination) -> Result<Book> {
    let submitted = grades.students.iter().filter(|student| student.submitted);
    let report = book.fill(
        &Vec::from_iter(submitted.map(|student| (&student.who, student.grade))),
        grades.points,
    );
    let export = &book.table.sheet.path;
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
