//! Freezing a run: from then on, late entrants play its field and move nobody in it.

use super::{
    Entry, Environment, Manifest, Out, Request, Results, Selection, Status, enrol::enrol,
    out::lock_store,
};
use crate::console::Console;
use crate::error::{Error, Result};
use crate::game::Games;
use crate::plugins::Folder;
use crate::seat::{House, Role};
use crate::text;

/// Freezes the current run of this game, or of the one played last, or with `frozen` false undoes
/// that. Returns its results from before, which say whether it was so already.
pub fn freeze(
    out: &Out,
    game: Option<&str>,
    frozen: bool,
    games: &Games,
    console: &dyn Console,
) -> Result<Results> {
    // Taking the lock would make a folder that is not there.
    let _lock = out
        .store()
        .exists()
        .then(|| lock_store(&out.store(), console))
        .transpose()?;
    let mut results = Results::open(out, game, games)?;
    let mut manifest = results.contest.manifest.clone();
    if manifest.frozen == frozen {
        return Ok(results);
    }
    if frozen && results.unplayed > 0 {
        return Err(Error::Failed(format!(
            "this run lacks {}, so it cannot be frozen yet. Finish it first: run host compete again, or host merge its shards.",
            text::count(results.unplayed, "game")
        )));
    }
    (manifest.frozen, manifest.entries) = (frozen, field(&manifest));
    results.store.begin_run(&manifest, results.contest.game)?;
    Ok(results)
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
    draft: Manifest,
    request: &Request,
    folder: &Folder,
    env: &Environment,
) -> Result<Manifest> {
    let (contest, then) = (&frozen.contest, &frozen.contest.manifest);
    if let Some(change) = change(frozen, &draft, request) {
        return Err(Error::Usage(format!(
            "this run is frozen, and {change} would change its grades. Leave that as it was, or run host freeze --undo first, or choose another --out. It was played by: {}",
            contest.command_line(&env.out, None)
        )));
    }
    let mut selection = then.selection.clone();
    // Someone who was named then may have no files now.
    let is_there = |name: &String| House::named(name).is_some() || folder.student(name).is_ok();
    selection.exclude.retain(is_there);
    if !draft.selection.exclude.is_empty() {
        selection.exclude = draft.selection.exclude;
    }
    let against = selection
        .against
        .iter()
        .filter(|name| is_there(name))
        .cloned()
        .collect();
    let present = enrol(
        folder,
        &*contest.settings.game,
        &Selection {
            against,
            ..selection.clone()
        },
        env,
    )?;

    let plays_as = |now: &Entry, then: &Entry| {
        let same = |&role: &Role| {
            now.file(role).map(|file| &file.hash) == then.file(role).map(|file| &file.hash)
        };
        now.name == then.name && (!then.ranked || contest.game.seats.iter().all(same))
    };
    let mut entries = field(then);
    let mut late = present.clone();
    late.retain(|now| !entries.iter().any(|then| plays_as(now, then)));
    late.iter_mut()
        .for_each(|entry| entry.status = Status::Late);
    for entry in &mut entries {
        match present.iter().find(|now| plays_as(now, entry)) {
            None => entry.status = Status::Gone,
            // The copy of a library that was built again has a new name.
            Some(now) => renew_libraries(entry, now),
        }
    }
    entries.extend(late);
    Ok(Manifest {
        entries,
        selection,
        playoff: draft.playoff.or(then.playoff),
        shards: draft.shards,
        dir: draft.dir,
        ..then.clone()
    })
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
fn change(frozen: &Results, now: &Manifest, request: &Request) -> Option<String> {
    let then = &frozen.contest.manifest;
    let (was, asked) = (&then.conditions, &request.selection);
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
    let is_bounded = request.time_budget.is_some() || request.rounds.is_some();
    let other_rounds =
        |rounds: u32| rounds < was.rounds || rounds > was.rounds && !is_most(request);
    Some(if let Some((key, value)) = chosen.next() {
        format!("{key} = {value}")
    } else if now.conditions.own != was.own {
        "a change to the game's file".into()
    } else if request.new_seed || request.seed.is_some_and(|seed| seed != then.seed) {
        "another seed".into()
    } else if request.rounds.is_some_and(other_rounds) {
        "another number of rounds".into()
    } else if !is_bounded && request.precision.is_some_and(unsettled) {
        "more rounds for that precision".into()
    } else if request.heat_size.is_some_and(|size| size != was.heat_size) {
        "another size of heat".into()
    } else if differs(&asked.with, &then.selection.with)
        || differs(&asked.against, &then.selection.against)
    {
        "another field".into()
    } else {
        return None;
    })
}

/// Whether `--rounds` is only the most to play.
fn is_most(request: &Request) -> bool {
    request.precision.is_some() || request.time_budget.is_some()
}
