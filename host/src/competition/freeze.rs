//! Freezing a run: from then on, late entrants play its field and move nobody in it.

use super::enrol::enrol;
use super::{
    Assignment, Competing, Entry, Environment, Libraries, Manifest, Results, Status, Store,
};
use crate::base::error::{Error, Result};
use crate::seats::{House, Role};
use crate::submissions::Folder;
use crate::text;

/// Freezes a locked assignment's run, or with `frozen` false undoes that. `results` stay as they were.
pub fn freeze(results: &mut Results, assignment: &Assignment, frozen: bool) -> Result<()> {
    let mut manifest = results.contest.manifest.clone();
    if manifest.frozen == frozen {
        return Ok(());
    }
    manifest.frozen = frozen;
    if frozen {
        results.require_final(assignment)?;
        results.store.amend_run(&manifest, results.contest.game)
    } else {
        manifest.entries = field(&manifest);
        results.store.begin_run(&manifest, results.contest.game)
    }
}

/// The entries as they were when the run was frozen.
fn field(manifest: &Manifest) -> Vec<Entry> {
    let on_time = manifest
        .entries
        .iter()
        .filter(|entry| entry.status != Status::Late);
    on_time
        .map(|entry| Entry {
            status: Status::OnTime,
            ..entry.clone()
        })
        .collect()
}

/// The frozen run with whoever has come, changed or gone since. `draft` is what was asked for now;
/// whatever was not asked for stays as it was frozen.
pub(super) fn extend(
    frozen: &Results,
    mut draft: Manifest,
    request: &Competing,
    folder: &Folder,
    store: &mut Store,
    env: &Environment,
) -> Result<Manifest> {
    let (contest, then) = (&frozen.contest, &frozen.contest.manifest);
    if let Some(change) = change(frozen, &draft, request) {
        return Err(Error::Usage(format!(
            "this run is frozen, and {change} would change its grades. Leave that as it was, or run host freeze --undo first, or choose another --out. It was played by: {}",
            contest.command_line(&env.out)
        )));
    }
    let mut selection = then.selection.clone();
    selection.exclude.clone_from(&draft.selection.exclude);
    draft.selection.clone_from(&selection);
    // An opponent who was named then may have no files now.
    let is_there = |name: &String| House::named(name).is_some() || folder.student(name).is_ok();
    draft.selection.against.retain(is_there);
    enrol(
        &mut draft,
        Some(then),
        folder,
        &contest.settings,
        store,
        env,
    )?;
    let present = &draft.entries;

    let plays_as = |now: &Entry, then: &Entry| {
        now.is_unchanged_from(then) || (then.house || !then.ranked) && now.name == then.name
    };
    let mut entries = field(then);
    let mut late = present.clone();
    late.retain(|now| !entries.iter().any(|then| plays_as(now, then)));
    for entry in &mut late {
        entry.status = Status::Late;
        // Its games stand too, if all that has changed is the runtime.
        if let Some(earlier) = then
            .entries
            .iter()
            .find(|then| entry.is_unchanged_from(then))
        {
            for (now, then) in entry.files.values_mut().zip(earlier.files.values()) {
                now.runtime.clone_from(&then.runtime);
            }
        }
    }
    if !request.flags.allow_many_late {
        refuse_many_late(frozen, late.len(), env)?;
    }
    let libraries = Libraries {
        folders: std::slice::from_ref(&env.out),
        builder: env.builder(contest.game),
    };
    for entry in &mut entries {
        match present.iter().find(|now| plays_as(now, entry)) {
            None => {
                entry.status = Status::Gone;
                restore_libraries(entry, &libraries);
            }
            // The copy of a library that was built again has a new name.
            Some(now) => renew_libraries(entry, now),
        }
    }
    entries.extend(late);
    Ok(Manifest {
        entries,
        selection,
        playoff: draft.playoff,
        shards: draft.shards,
        hosts_own: draft.hosts_own,
        ..then.clone()
    })
}

/// A field that most of the class has left behind was probably frozen by a trial. This asks once.
fn refuse_many_late(frozen: &Results, late: usize, env: &Environment) -> Result<()> {
    let contest = &frozen.contest;
    let students = contest
        .manifest
        .entries
        .iter()
        .filter(|entry| entry.ranked && !entry.house);
    let (before, field): (Vec<_>, Vec<_>) =
        students.partition(|entry| entry.status == Status::Late);
    let is_many = |count: usize| 2 * count > field.len();
    if !is_many(late) || is_many(before.len()) {
        return Ok(());
    }
    Err(Error::Failed(format!(
        "this run was frozen with {}, and {late} have come or changed since.\n\
        If no grade has been posted, let everyone play everyone. Undo the freeze, and compete again:\n    {}\n\
        If grades have been posted, keep them, and let the others play the frozen field:\n    {}",
        text::count(field.len(), "student"),
        contest.call("freeze", &env.out).switch("undo", true),
        contest
            .call("compete", &env.out)
            .switch("allow-many-late", true),
    )))
}

/// Builds again what is lost or damaged, here where there is a compiler. What cannot be is reported when
/// a game needs it.
fn restore_libraries(entry: &mut Entry, libraries: &Libraries) {
    for (role, file) in &mut entry.files {
        if let (Some(role), Ok(name)) = (Role::named(role), &file.library)
            && let Ok(path) = libraries.whole_copy(file, name, role)
        {
            file.library = Ok(path.file_name().unwrap_or_default().display().to_string());
        }
    }
}

fn renew_libraries(entry: &mut Entry, now: &Entry) {
    for (role, file) in &mut entry.files {
        let same = now.files.get(role).filter(|new| new.hash == file.hash);
        if let (Ok(old), Some(Ok(new))) = (&mut file.library, same.map(|new| &new.library)) {
            old.clone_from(new);
        }
    }
}

/// The first thing asked for that a frozen run cannot give.
fn change(frozen: &Results, now: &Manifest, request: &Competing) -> Option<String> {
    let then = &frozen.contest.manifest;
    let (was, asked) = (&then.conditions, &request.flags.selection);
    let settings = now
        .conditions
        .settings
        .iter()
        .filter(|pair| !was.settings.contains(pair));
    let mut chosen = settings.filter(|(key, _)| request.context.chosen.contains(key));
    let differs = |names: &[String], then: &[String]| !names.is_empty() && names != then;
    let on_time = |entry: usize| then.entries[entry].status != Status::Late;
    let unsettled = |wanted: f64| {
        frozen
            .scores()
            .precision(on_time)
            .is_none_or(|reached| reached > wanted)
    };
    let is_bounded = request.flags.time_budget.is_some() || request.flags.rounds.is_some();
    let other_rounds =
        |rounds: u32| rounds < was.rounds || rounds > was.rounds && !request.flags.has_goal();
    Some(if let Some((key, value)) = chosen.next() {
        format!("{key} = {value}")
    } else if now.conditions.own != was.own {
        "a change to the game's file".into()
    } else if request.flags.new_seed || request.seed.is_some_and(|seed| seed != then.seed) {
        "another seed".into()
    } else if request.flags.rounds.is_some_and(other_rounds) {
        "another number of rounds".into()
    } else if !is_bounded && request.flags.precision.is_some_and(unsettled) {
        "more rounds for that precision".into()
    } else if request
        .flags
        .heat_size
        .is_some_and(|size| size != was.heat_size)
    {
        "another size of heat".into()
    } else if differs(&asked.with, &then.selection.with)
        || differs(&asked.against, &then.selection.against)
    {
        "another field".into()
    } else {
        return None;
    })
}
