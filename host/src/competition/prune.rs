//! Drops what only earlier runs need, so that a folder which is played every night stops growing.

use super::identity::KeyMap;
use super::out::lock_store;
use super::{Assignment, Contest, Environment, Results, Store};
use crate::base::error::{OrFile, Result};
use crate::text;
use std::collections::BTreeSet;
use std::fs;

/// Keeps the current run of each game, and each run that was graded. The assignment is locked.
pub fn drop_old_runs(store: &mut Store, assignment: &Assignment, env: &Environment) -> Result<()> {
    // A shard's file would bring its games back.
    for path in env.out.shard_stores()? {
        let _lock = lock_store(&path, env.console)?;
        Store::open(&path)?.map_or(Ok(()), |shard| store.absorb(&shard))?;
        fs::remove_file(&path).or_file("delete", &path)?;
    }
    let (mut runs, mut games, mut libraries) = (Vec::new(), KeyMap::default(), BTreeSet::new());
    let graded = BTreeSet::from_iter(assignment.graded_runs());
    let mut kept = store.current_runs()?;
    for id in &graded {
        kept.extend(store.run(id)?);
    }
    for run in kept {
        let results = Results::load(
            Contest::new(run, env.games)?,
            Store::create(&env.out.store())?,
        )?;
        let (contest, id) = (&results.contest, results.contest.id());
        // A game that was played again may have been graded at any attempt.
        let was_graded = graded.contains(&id) || contest.manifest.frozen;
        for (key, _) in contest.keys(results.bouts()) {
            if was_graded {
                games.insert(key, 0);
            } else if let Some(latest) = results.summaries.get(key) {
                games.entry(key).or_insert(latest.attempt);
            }
        }
        runs.push(id);
        libraries.extend(contest.game.own.map(|own| own.library_name()));
        let files = contest
            .manifest
            .entries
            .iter()
            .flat_map(|entry| entry.files.values());
        libraries.extend(files.filter_map(|file| file.library.clone().ok()));
    }
    let [runs, games] = store.keep_only(&runs, &games)?;
    let copies =
        crate::base::cache::drop_copies(&env.out.libraries(), |name| libraries.contains(name))?;
    if runs + games + copies > 0 {
        env.console.note(&format!(
            "Dropped {}, {} and {} that nothing current or graded needs.",
            text::count(runs, "old run"),
            text::count(games, "game"),
            text::count(copies, "library file")
        ));
    }
    Ok(())
}
