//! Splitting a run into shards that need no coordinator, and joining them again.

use super::out::lock_store;
use super::runner::Runner;
use super::{Bout, Contest, Entry, Out, Shard, Store, Summaries, identity};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::game::Games;
use crate::text;
use std::sync::Arc;

/// Plays a shard's games, but for those already in the folder's main store or in its own. Returns
/// how many games the shard has.
pub fn play(shard: Shard, contest: Contest, runner: &mut Runner) -> Result<usize> {
    let (out, mut summaries) = (&runner.env.out, Summaries::default());
    let path = out.shard_store(shard);
    files::create_private_folder(&out.shards())?;
    let _lock = lock_store(&path, runner.env.console)?;
    let bouts: Vec<Bout> = shard.share(&contest.bouts).cloned().collect();
    let keys = contest.keys(&bouts);
    if let Some(main) = Store::open(&out.store())? {
        main.load(&keys, &mut summaries)?;
    }
    let mut own = Store::create(&path)?;
    own.load(&keys, &mut summaries)?;
    runner.play(&Arc::new(contest), &bouts, &mut own, &mut summaries)?;
    Ok(keys.len())
}

/// Copies the games of a folder's shards into a store.
pub fn gather(from: &Out, into: &mut Store) -> Result<()> {
    for path in from.shard_stores()? {
        Store::open(&path)?.map_or(Ok(()), |shard| into.absorb(&shard))?;
    }
    Ok(())
}

/// The shards of a run that have games which the store lacks. A run that was not split is one shard.
pub fn unfinished(contest: &Contest, store: &Store) -> Result<Vec<Shard>> {
    let mut summaries = Summaries::default();
    store.load(&contest.keys(&contest.bouts), &mut summaries)?;
    let lacks = |shard: &Shard| summaries.unplayed(contest, shard.share(&contest.bouts)) > 0;
    let all = Shard::all(contest.manifest.shards.unwrap_or(1));
    Ok(all.filter(lacks).collect())
}

/// The one run that all these folders hold a part of.
pub fn common_run(folders: &[Out], game: Option<&str>, games: &Games) -> Result<Contest> {
    let run_in = |folder: &Out| {
        let run =
            Store::open(&folder.store())?.map_or(Ok(None), |store| store.current_run(game))?;
        run.ok_or_else(|| {
            Error::Failed(format!(
                "{} holds no run. Name the folders that the shards had as --out.",
                folder.path().display()
            ))
        })
    };
    let (first, rest) = folders
        .split_first()
        .ok_or_else(|| Error::Usage("name the folders to merge.".into()))?;
    let contest = Contest::new(run_in(first)?, games)?;
    for folder in rest {
        if let Some(difference) =
            identity::difference(&contest.manifest, &run_in(folder)?, contest.game)
        {
            return Err(Error::Failed(format!(
                "{} and {} hold shards of different runs: {difference}. Nothing was merged. Give every shard the same submissions, flags and --seed.",
                first.path().display(),
                folder.path().display()
            )));
        }
    }
    Ok(contest)
}

/// Copies the folders' games into the store of `out`, and fails by name if that leaves shards missing.
pub fn merge(folders: &[Out], contest: &Contest, out: &Out, store: &mut Store) -> Result<()> {
    for folder in folders {
        if !files::is_same(&folder.store(), &out.store())
            && let Some(other) = Store::open(&folder.store())?
        {
            store.absorb(&other)?;
            let played = contest.manifest.entries.iter().flat_map(Entry::hashes);
            let sources = played.filter_map(|(_, hash)| other.source(hash).transpose());
            store.add_sources(&sources.collect::<Result<Vec<_>>>()?)?;
        }
        gather(folder, store)?;
    }
    match unfinished(contest, store)?.as_slice() {
        [] => Ok(()),
        _ if contest.manifest.shards.is_none() => Err(Error::Failed(
            "that run is unfinished. Run host compete again to finish it.".into(),
        )),
        missing => Err(Error::Failed(format!(
            "missing or unfinished: shard {}. The other shards' games are merged. Run the same host compete command again (without --new-seed) for what is missing, and then merge again.",
            text::list(missing)
        ))),
    }
}
