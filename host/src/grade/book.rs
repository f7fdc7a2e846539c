//! A grading's share of a gradebook: its column in the full copy, and the file to upload.

use super::Grades;
use super::destination::{Destination, Files};
use super::history::History;
use crate::base::error::{Error, Result};
use crate::grade::gradebook::{EarlierColumn, Filled, Gradebook};
use serde::Serialize;
use std::path::PathBuf;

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

/// `place` is the game's in `history`.
pub fn refuse_anothers_column(book: &Gradebook, history: &History, place: usize) -> Result<()> {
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

/// Adds the gradebook's files to `files`. The full copy also gets the columns of the other games in
/// `history`, which gets this one's.
pub fn fill(
    book: &Gradebook,
    grades: &Grades,
    destination: &Destination,
    history: &mut History,
    place: usize,
    files: &mut Files,
) -> Book {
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
    files.insert(path.clone(), report.copy.clone());
    let upload = report.upload.clone().map(|bytes| {
        files.insert(upload.clone(), bytes);
        upload.display().to_string()
    });
    Book {
        path,
        upload,
        report,
    }
}
