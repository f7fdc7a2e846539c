//! One game's place in a folder of grades, locked from before it is graded until its files are written.

use super::changes::{Change, Grading};
use super::destination::{Destination, Files};
use super::gradebook::{EarlierColumn, Filled, Gradebook};
use super::history::History;
use super::{Class, GradeFlags, Grades, refusals};
use crate::base::console::Console;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::lock::Lock;
use crate::competition::{self, Assignment, Results};
use crate::game::Games;
use serde::Serialize;
use std::path::{Path, PathBuf};

pub struct Posting {
    pub destination: Destination,
    history: History,
    /// This game's, in `history`.
    place: usize,
    _lock: Lock,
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

impl Posting {
    /// Refuses a folder in which these grades would replace the instructor's files, or another class's or
    /// game's grades.
    pub fn open(
        flags: &GradeFlags,
        class: &Class,
        book: Option<&Gradebook>,
        assignment: &Assignment,
        games: &Games,
        console: &dyn Console,
    ) -> Result<Self> {
        let (folder, contest) = (&flags.grades, &class.results.contest);
        let _lock = Lock::to_change(folder, console)?;
        close(folder, assignment)?;
        let mut history = History::read(folder, games)?;
        let place = history.place_of(contest.game.name);
        let export = book.map(|book| book.table.sheet.copy_path());
        let mut destination = Destination {
            folder: folder.clone(),
            game: (place > 0).then_some(contest.game.name),
            own_gradebook: false,
        };
        // The first release did not note which column it filled, so its copy cannot be added to.
        let has_copy = export
            .as_ref()
            .is_some_and(|export| destination.gradebook(export).exists());
        destination.own_gradebook = history.has_unknown_column && has_copy;
        let inputs = [&flags.gradebook, &flags.roster, &flags.marks];
        let inputs = Vec::from_iter(inputs.into_iter().filter_map(Option::as_deref));
        destination.spare(&inputs, export.as_deref())?;
        let graded = &mut history.games[place];
        graded.adopt(&destination, class.results);
        graded.bind(folder, class.folder.path(), &contest.manifest, class.ledger)?;
        let posting = Self {
            destination,
            history,
            place,
            _lock,
        };
        if let Some(book) = book {
            posting.refuse_anothers_column(book)?;
        }
        Ok(posting)
    }

    fn refuse_anothers_column(&self, book: &Gradebook) -> Result<()> {
        for (place, other) in self.history.games.iter().enumerate() {
            if place != self.place
                && other
                    .column
                    .as_ref()
                    .is_some_and(|column| book.is_filling(column))
            {
                return Err(Error::Usage(format!(
                    "\"{}\" holds the grades of --game {}. Name another --column, or another folder with --grades.",
                    book.column.heading, other.game
                )));
            }
        }
        Ok(())
    }

    pub fn check_seed(&self) -> Option<u64> {
        self.history.games[self.place].check_seed
    }

    /// The grades that differ from the last grading's, if there was one. With `may_lack_flags`, it
    /// refuses changes that flags which were never remembered could explain.
    pub fn compare_with_last(
        &mut self,
        grades: &Grades,
        class: &Class,
        may_lack_flags: bool,
    ) -> Result<Option<Vec<Change>>> {
        let now = Grading::of(grades, class);
        let last = &mut self.history.games[self.place].last;
        let changes = last.as_ref().map(|last| last.changes(&now, grades));
        if may_lack_flags && last.as_ref().is_some_and(Grading::is_only_a_table) {
            let changes = changes.as_deref().unwrap_or_default();
            refusals::lost_flags(changes, class.results, &self.destination)?;
        }
        *last = Some(now);
        Ok(changes)
    }

    /// Adds the gradebook's files to `files`. The full copy also gets the columns of the other games.
    pub fn fill(&mut self, book: &Gradebook, grades: &Grades, files: &mut Files) -> Book {
        let submitted = grades.students.iter().filter(|student| student.submitted);
        let own = EarlierColumn {
            heading: book.column.heading.clone(),
            is_new: book.column.index.is_none(),
            points: grades.points,
            grades: submitted.map(|one| (one.who.clone(), one.grade)).collect(),
        };
        self.history.has_unknown_column &= self.place > 0;
        let games = &mut self.history.games;
        games[self.place].column = None;
        let others = Vec::from_iter(games.iter().filter_map(|game| game.column.as_ref()));
        let report = book.fill(&own.grades, own.points, &others);
        games[self.place].column = Some(own);
        let export = &book.table.sheet.copy_path();
        let path = self.destination.gradebook(export);
        let upload = self.destination.upload(export);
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

    /// Freezes the run and writes the grading. Returns the folder in which the last one is kept.
    pub fn post(
        self,
        files: &Files,
        results: &mut Results,
        assignment: &mut Assignment,
    ) -> Result<Option<PathBuf>> {
        // In this order, an interruption leaves no grade that later work could move.
        keep_run(results, assignment)?;
        let earlier = self
            .destination
            .keep_last(files, results.contest.game.name)?;
        self.history.write(&self.destination.folder)?;
        self.destination.write(files)?;
        Ok(earlier)
    }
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

/// A folder that also holds the site has to stay open. The files of grades are closed all the same.
fn close(grades: &Path, assignment: &Assignment) -> Result<()> {
    let way = files::way_from(grades, &assignment.out.site());
    if way.starts_with("..") || way.is_absolute() {
        files::close(grades)?;
    }
    Ok(())
}
