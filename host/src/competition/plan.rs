//! From a request to a run: its seed, its roster and its libraries.

use super::enrol::enrol;
use super::{
    Competing, Conditions, Contest, Environment, Manifest, RELEASED_DRAW, Results, Status, Store,
    freeze, identity, shards,
};
use crate::base::error::{Error, Result};
use crate::base::seeds;
use crate::game::MAX_HEAT_SIZE;
use crate::settings::Context;
use crate::submissions::Folder;
use std::collections::BTreeMap;

/// A manifest with neither seed nor entries yet.
pub(super) fn draft(request: &Competing) -> Result<Manifest> {
    let Context {
        settings, commands, ..
    } = &request.context;
    let game = settings.game.info();
    if game.match_ups().is_some() && request.flags.heat_size.is_some() {
        return Err(Error::Usage(format!(
            "--heat-size belongs to a game of heats, and {} has none. Add --game, or leave it out.",
            game.name
        )));
    }
    settings.game.admit(2)?;
    Ok(Manifest {
        conditions: Conditions {
            game: game.name.into(),
            settings: settings.pairs(),
            referee_version: game.referee_version,
            house_version: game.house_version,
            rounds: request
                .flags
                .rounds
                .unwrap_or(game.match_ups().map_or(10, |_| 1)),
            heat_size: request.flags.heat_size.unwrap_or(MAX_HEAT_SIZE),
            own: game.own.cloned(),
        },
        seed: 0,
        entries: Vec::new(),
        selection: request.flags.selection.clone(),
        playoff: request.flags.playoff,
        shards: request.flags.shards(),
        dir: String::new(),
        commands: commands.clone(),
        frozen: false,
        draw: Some(request.draw.unwrap_or(game.draw())),
        precision: request.flags.precision,
        // A length that takes a precision or a time is known only at the end.
        open_ended: request.flags.rounds.is_none() || request.flags.has_goal(),
        hosts_own: BTreeMap::new(),
    })
}

/// Fixes the seed, the roster and the libraries.
pub(super) fn settle(
    request: &Competing,
    env: &Environment,
    mut manifest: Manifest,
    folder: &Folder,
    store: &mut Store,
) -> Result<Contest> {
    let (game, console) = (&*request.context.settings.game, env.console);
    let previous = store.current_run(Some(game.info().name))?;
    if let Some(frozen) = previous.clone().filter(|run| run.frozen) {
        let frozen = Results::load(
            Contest::new(frozen, env.games)?,
            Store::create(&env.out.store())?,
        )?;
        return Contest::new(
            freeze::extend(&frozen, manifest, request, folder, store, env)?,
            env.games,
        );
    }
    let kept_seed = previous
        .as_ref()
        .filter(|_| !request.flags.new_seed)
        .map(|run| run.seed);
    let seed = request.seed.or(kept_seed).unwrap_or_else(seeds::draw);
    manifest.seed = seed;
    enrol(
        &mut manifest,
        previous.as_ref(),
        folder,
        &request.context.settings,
        store,
        env,
    )?;
    if let Some(earlier) = store.run_on_seed(game.info().name, seed)? {
        keep_seeds(&mut manifest, &earlier);
    }

    let is_shard = request.flags.shard.is_some();
    let only_the_roster_differs = |previous: &Manifest| {
        let id = |manifest: &Manifest| identity::run(manifest, game.info());
        let mut with_their_roster = manifest.clone();
        with_their_roster.entries.clone_from(&previous.entries);
        previous.selection == manifest.selection
            && id(previous) != id(&manifest)
            && id(previous) == id(&with_their_roster)
    };
    match previous {
        Some(previous) if previous.seed != seed => console.note(&format!(
            "The seed is now {seed}; to resume or extend this run, leave out --new-seed. The earlier results are kept, and --seed {} returns to them.",
            previous.seed
        )),
        Some(previous) if previous.conditions.own != manifest.conditions.own => console.note(
            "The game's file has changed since the last run, so every game is played again. The earlier results are kept, and count again with the earlier file.",
        ),
        Some(previous) if previous.conditions.settings != manifest.conditions.settings => console.note(
            "The rules or limits differ from the last run's. Its results are kept, and count again under its rules.",
        ),
        Some(previous) if is_shard && only_the_roster_differs(&previous) => {
            shards::gather(&env.out, store)?;
            let begun = Contest::new(previous, env.games)?;
            if !shards::unfinished(&begun, store)?.is_empty() {
                console.note("Submissions have changed since this run's first shard began. They count once all its shards are done.");
                return Ok(begun);
            }
        }
        None if is_shard && request.seed.is_none() => console.note(&format!(
            "Drew a seed. Give --seed {seed} to any shard that does not share this --out."
        )),
        _ => {}
    }
    let contest = Contest::new(manifest, env.games)?;
    let sizes = contest
        .bouts
        .iter()
        .map(|bout| bout.players.len() + bout.fillers);
    game.admit(sizes.max().unwrap_or(0))?;
    Ok(contest)
}

/// An entry from a store of format 1 keeps its seeds, and so its games, until its files change.
fn keep_seeds(run: &mut Manifest, earlier: &Manifest) {
    for then in earlier.entries.iter().filter(|entry| !entry.hashed) {
        if let Some(now) = run
            .entries
            .iter_mut()
            .find(|now| now.is_unchanged_from(then))
        {
            now.hashed = then.status == Status::Late;
        }
    }
    // While all do, it is the same run, and keeps its ranking and so its playoff.
    let is_same = earlier.is_released() && run.entries.iter().all(|entry| !entry.hashed);
    if is_same && run.draw == Some(RELEASED_DRAW) {
        (run.draw, run.dir) = (None, earlier.dir.clone());
    }
}
