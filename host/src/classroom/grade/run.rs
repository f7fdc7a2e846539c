//! Grading a class: from the results and the instructor's files to grades, feedback and a gradebook.

use super::{Class, Destination, Grades, Policy, USUAL_POINTS, Weights, correctness};
use crate::classroom::check::Checker;
use crate::classroom::gradebook::{self, Column, Filled};
use crate::classroom::import::Ledger;
use crate::classroom::marks::Marks;
use crate::classroom::roster::Roster;
use crate::competition::{Out, Results};
use crate::console::Console;
use crate::error::{Error, Result};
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

/// The filled copy of a gradebook.
#[derive(Serialize)]
pub struct Book {
    #[serde(skip)]
    pub path: PathBuf,
    pub column: String,
    #[serde(flatten)]
    pub report: Filled,
}

pub fn run(
    request: &Request,
    games: &Games,
    console: &'static dyn Console,
) -> Result<(Grades, Option<Book>)> {
    let book = request.gradebook.map(Roster::read).transpose()?;
    let column = book.as_ref().map(|book| match request.column {
        Some(heading) if request.add_column => Column::find_or_add(book, heading),
        heading => Column::find(book, heading),
    });
    let column = column.transpose()?;
    let roster = request.roster.map(Roster::read).transpose()?;
    let marks = request
        .marks
        .map(|path| Marks::read(path, request.marks_out_of));
    let (marks, destination) = (marks.transpose()?, request.destination);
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
    let stated = column.as_ref().and_then(|column| column.points);
    let policy = Policy {
        weights: request.weights.clone(),
        by_role: request.by_role,
        draw: request.draw,
        late_penalty: request.late_penalty,
        points: request.points.or(stated).unwrap_or(USUAL_POINTS),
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
    for column in marks
        .iter()
        .flat_map(|marks| &marks.columns)
        .filter(|column| column.scale_in_doubt)
    {
        console.note(&format!(
            "Note: {0} is read as out of 100, but every mark is far lower. If it is out of 10, head the column {0}/10, or add --marks-out-of 10.",
            text::one_line(&column.name)
        ));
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
    let students = manifest.entries.iter().filter(|entry| !entry.house);
    let mut advance = console.progress(students.count(), "student");
    let findings = correctness::examine_class(
        contest,
        class.folder,
        &checker,
        &destination.checks(),
        move || advance(1),
    )?;

    let grades = class.grade(findings)?;
    destination.write(&grades)?;
    let (Some(book), Some(column), Some(export)) = (&book, column, request.gradebook) else {
        return Ok((grades, None));
    };
    let report = gradebook::fill(book, &column, &grades.entries(), policy.points);
    let (path, column) = (destination.gradebook(export), column.heading);
    files::write(&path, &report.bytes)?;
    Ok((
        grades,
        Some(Book {
            path,
            column,
            report,
        }),
    ))
}
