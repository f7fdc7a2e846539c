//! Grading a class: from the results and the instructor's files to grades, feedback and a gradebook.

use super::changes::Change;
use super::posting::{Book, Posting};
use super::tables::Tables;
use super::{
    Class, Destination, Findings, GradeFlags, Grades, Policy, USUAL_POINTS, correctness, refusals,
    report,
};
use crate::base::console::Console;
use crate::base::error::Result;
use crate::base::lock::Lock;
use crate::competition::{Assignment, Results};
use crate::game::Games;
use crate::grade::marks::Marks;
use crate::import::Ledger;
use crate::languages::Builder;
use crate::practice::check::Checker;
use crate::seats::isolation;
use crate::settings::Context;
use crate::site::Listing;
use crate::submissions::{Folder, names};
use std::collections::BTreeMap;
use std::path::PathBuf;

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

/// `is_bare` says that no flag, typed or remembered, says how to grade.
pub fn run(
    flags: &GradeFlags,
    is_bare: bool,
    results: &mut Results,
    assignment: &mut Assignment,
    games: &Games,
    console: &'static dyn Console,
) -> Result<Graded> {
    refusals::unfit_run(results, assignment, flags)?;
    let (run, game) = (&results.contest.manifest, results.contest.game);
    let dir = flags.common.dir.clone().or(assignment.plugins());
    let dir = dir.unwrap_or_else(Folder::default_path);
    assignment.bind(&dir)?;
    let _no_import = Lock::to_read(&dir, console)?;
    let (folder, ledger) = (Folder::open(&dir)?, Ledger::read(&dir, game.roles)?);
    let tables = Tables::read(flags, &ledger, run.students().map(|entry| &entry.name))?;
    let (points, points_from) = tables.points(flags.points).unzip();
    let class = Class {
        results,
        folder: &folder,
        ledger: &ledger,
        marks: tables.marks.as_ref(),
        roster: tables.roster(),
        policy: &policy(flags, &tables, points, game.draw())?,
    };
    check_tables(&class, &tables, flags, assignment, console)?;
    isolation::require_protection(flags.allow_unconfined, console)?;

    let book = tables.gradebook.as_ref();
    let mut posting = Posting::open(flags, &class, book, assignment, games, console)?;
    let grades = class.grade(examine(&class, flags, &posting, console)?)?;
    let changed = posting.compare_with_last(&grades, &class, is_bare && !flags.draft)?;

    let mut graded = Graded {
        destination: if flags.draft {
            posting.destination.draft()
        } else {
            posting.destination.clone()
        },
        grades,
        changed,
        points_from,
        marks: tables.marks,
        book: None,
        earlier: None,
        is_draft: flags.draft,
    };
    let site = Listing::of(&assignment.out, game)?;
    let mut files = report::files(&graded.grades, &site, &graded.destination);
    if flags.draft {
        graded.destination.write(&files)?;
        return Ok(graded);
    }
    graded.book = book.map(|book| posting.fill(book, &graded.grades, &mut files));
    graded.earlier = posting.post(&files, results, assignment)?;
    if let Some(warning) = graded
        .book
        .as_ref()
        .and_then(|book| book.report.warning.as_ref())
    {
        console.note(&format!("Warning: {warning}"));
    }
    Ok(graded)
}

fn policy(
    flags: &GradeFlags,
    tables: &Tables,
    points: Option<f64>,
    usual_draw: f64,
) -> Result<Policy> {
    let waived = flags.waive_late.iter();
    Ok(Policy {
        weights: flags.weights(),
        by_role: flags.by_role,
        draw: flags.draw.unwrap_or(usual_draw),
        late_penalty: flags.late_penalty / 100.0,
        waive_late: waived.map(|name| names::normalise(name)).collect(),
        comments: flags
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
    flags: &GradeFlags,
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
    if is_first && !flags.draft && !flags.allow_unlisted {
        refusals::unlisted_leader(class, &submitters, assignment)?;
    }
    for doubt in tables
        .doubts(flags)
        .into_iter()
        .chain(class.ledger.unknown_teams())
    {
        console.note(&format!("Note: {doubt}"));
    }
    Ok(())
}

/// What checking finds in each entry, in the fixed games unless a seed was chosen.
fn examine(
    class: &Class,
    flags: &GradeFlags,
    posting: &Posting,
    console: &'static dyn Console,
) -> Result<BTreeMap<String, Findings>> {
    let contest = &class.results.contest;
    let context = Context {
        dir: class.folder.path().to_owned(),
        settings: contest.settings.clone(),
        commands: contest.manifest.commands.clone(),
        chosen: Vec::new(),
    };
    let builder = Builder::new(console, contest.game.file()).for_class(flags.allow_unconfined);
    let mut checker = Checker::for_grading(context, flags.jobs.count(), builder);
    let seed = flags.common.seed.or(posting.check_seed());
    checker.seed = seed.unwrap_or(checker.seed);
    let posted = &posting.destination;
    let mut kept = [posted.checks(), posted.draft().checks()];
    if flags.draft {
        kept.reverse();
    }
    correctness::examine_class(contest, class.folder, &checker, &kept, console)
}
