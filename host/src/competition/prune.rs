//! Drops what only earlier runs need, so that a folder which is played every night stops growing.

use super::identity::KeyMap;
use super::out::lock_store;
use super::{Environment, Results, Store};
use crate::error::{OrFile, Result};
use crate::{plugins, text};
use std::collections::BTreeSet;
use std::fs;

/// Keeps the current run of each game. The caller holds the folder's lock.
pub fn drop_old_runs(store: &mut Store, env: &Environment) -> Result<()> {
    // A shard's file would bring its games back.
    for path in env.out.shard_stores()? {
        let _lock = lock_store(&path, env.console)?;
        Store::open(&path)?.map_or(Ok(()), |shard| store.absorb(&shard))?;
        fs::remove_file(&path).or_file("delete", &path)?;
    }
    let (mut runs, mut games, mut libraries) = (Vec::new(), KeyMap::default(), BTreeSet::new());
    for game in store.games()? {
        let results = Results::open(&env.out, Some(&game), env.games)?;
        let contest = &results.contest;
        runs.push(contest.id());
        libraries.extend(contest.game.own.map(|own| own.library_name()));
        let keys = contest.keys(results.bouts()).into_iter();
        games.extend(keys.filter_map(|(key, _)| Some((key, results.summaries.get(key)?.attempt))));
        let files = contest
            .manifest
            .entries
            .iter()
            .flat_map(|entry| entry.files.values());
        libraries.extend(files.filter_map(|file| file.library.clone().ok()));
    }
    let [runs, games] = store.keep_only(&runs, &games)?;
    let copies = plugins::drop_copies(&env.out.libraries(), |name| libraries.contains(name))?;
    if runs + games + copies > 0 {
        env.console.note(&format!(
            "Dropped {}, {} and {} that nothing current needs.",
            text::count(runs, "old run"),
            text::count(games, "game"),
            text::count(copies, "library file")
        ));
    }
    Ok(())
}
