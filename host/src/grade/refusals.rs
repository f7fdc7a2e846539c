//! What stops a grading because the grades would probably be wrong. Each says how to go on.

use super::changes::Change;
use super::{Class, Destination, Grade, GradeFlags};
use crate::base::error::{Error, Result};
use crate::competition::{Assignment, Measure, Results, Scores, Status};
use crate::seats::ForfeitKind;
use crate::seats::isolation::Isolation;
use crate::submissions::names;
use crate::text;
use std::collections::{BTreeMap, BTreeSet};

/// In tenths of the class, and in students.
const NEARLY_ALL: usize = 8;
const FEWEST: usize = 3;

/// All that can be told from the run alone.
pub fn unfit_run(results: &Results, assignment: &Assignment, flags: &GradeFlags) -> Result<()> {
    results.require_finished()?;
    if !flags.allow_load_failures {
        widespread_load_failures(results)?;
    }
    if results.contest.settings.limits.isolation == Isolation::Thread && !flags.allow_unconfined {
        return Err(Error::Failed("this run was played with --isolation thread, where any plugin could tamper with the results. Run host compete without that, or add --allow-unconfined if you trust every submission.".into()));
    }
    if flags.draft {
        return Ok(());
    }
    results.require_final(assignment)
}

/// A waiver may come before the work, or outlast it, but a misspelt one would cost its student.
pub fn unknown_waiver(class: &Class, submitters: &[Grade], assignment: &Assignment) -> Result<()> {
    let known = || {
        submitters
            .iter()
            .flat_map(|one| [&*one.who.user, &*one.entry])
    };
    let saved = assignment.saved_choices("grade");
    let earlier = saved.iter().filter(|choice| choice.flag == "waive-late");
    let earlier = Vec::from_iter(earlier.map(|choice| names::normalise(&choice.value)));
    for name in &class.policy.waive_late {
        let is_listed = class
            .roster
            .is_some_and(|roster| !roster.with_login(name).is_empty());
        if !is_listed && !earlier.contains(name) && known().all(|known| known != name) {
            return Err(Error::Usage(format!(
                "--waive-late: {name} has submitted nothing.{} Name students or teams as the standings do.",
                text::suggestion(name, known())
            )));
        }
    }
    Ok(())
}

/// Whoever has the best score sets everyone's scale, and may have left the course.
pub fn unlisted_leader(class: &Class, submitters: &[Grade], assignment: &Assignment) -> Result<()> {
    let (contest, Some(roster)) = (&class.results.contest, class.roster) else {
        return Ok(());
    };
    let is_listed = |name: &str| {
        let mut members = submitters.iter().filter(|student| student.entry == name);
        members.any(|student| !roster.rows_of(&student.who).is_empty())
    };
    let mut unlisted = BTreeSet::new();
    for measure in class.measures()? {
        let leaders = leaders(class.results, measure);
        if !leaders.iter().any(|name| is_listed(name)) {
            unlisted.extend(leaders);
        }
    }
    if unlisted.is_empty() {
        return Ok(());
    }
    let unlisted = Vec::from_iter(unlisted.into_iter().map(String::from));
    let thaw = if contest.manifest.frozen {
        ", after host freeze --undo"
    } else {
        ""
    };
    Err(Error::Failed(format!(
        "the best score, which sets everyone's scale, is that of {}, who is not in {}.\n\
        If they have left the course, leave them out{thaw}, and then grade again: {}\n\
        To go on, as for one section of a joint competition, add --allow-unlisted.",
        text::list(&unlisted),
        roster.sheet.path.display(),
        contest
            .call("compete", &assignment.out)
            .list("exclude", &unlisted)
    )))
}

/// The present students who have the best score. Nobody has while that is nothing.
fn leaders(results: &Results, measure: Measure) -> Vec<&str> {
    let (contest, entries) = (&results.contest, &results.contest.manifest.entries);
    let scores = Scores::new(contest, &results.summaries, measure);
    let best = scores.students.iter().filter(|(at, score)| {
        entries[**at].status == Status::OnTime && score.mean == scores.best && score.mean > 0.0
    });
    best.map(|(&at, _)| contest.name(at)).collect()
}

/// A release before `assignment.json` kept no flags, so a bare command may lack those that made its grades.
pub fn lost_flags(changes: &[Change], results: &Results, destination: &Destination) -> Result<()> {
    let on_time = |user: &str| {
        let mut students = results.contest.manifest.students();
        students.any(|entry| entry.name == user && entry.status == Status::OnTime)
    };
    match changes
        .iter()
        .find(|change| change.to.is_some() && on_time(&change.user))
    {
        None => Ok(()),
        Some(change) => Err(Error::Failed(format!(
            "{} was written by an earlier Matchbox, which did not remember its flags, and without them {}'s grade would change ({}). Type those flags once more, or grade afresh into another --grades.",
            destination.table().display(),
            change.user,
            change.cause
        ))),
    }
}

/// When nearly a whole class fails to build or load in one way, the machine is the likelier cause.
fn widespread_load_failures(results: &Results) -> Result<()> {
    let (contest, entries) = (&results.contest, &results.contest.manifest.entries);
    let mut ways: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
    for group in results.forfeits() {
        let first = group[0];
        if let (ForfeitKind::Load, Some(file)) =
            (first.forfeit.kind, entries[first.entry].file(first.role))
        {
            let what = first.forfeit.message.lines().next().unwrap_or_default();
            let way = what.replace(&file.name, "the file");
            ways.entry(way).or_default().insert(first.entry);
        }
    }
    let class = contest.manifest.students().count();
    let is_widespread = |count: usize| count >= FEWEST && 10 * count >= NEARLY_ALL * class;
    match ways
        .iter()
        .find(|(_, students)| is_widespread(students.len()))
    {
        None => Ok(()),
        Some((way, students)) => Err(Error::Failed(format!(
            "{} of {class} students failed in the same way: {way}\nThat is more likely this machine's fault than theirs. Mend the cause and run host compete --retry-forfeits, or add --allow-load-failures to grade them as they stand.",
            students.len()
        ))),
    }
}
