//! Splitting a run into shards that need no coordinator, and joining them again.

use super::{Bout, Contest, Lock, Manifest, Out, Runner, Store, Summaries};
use crate::error::{Error, Result};
use crate::settings::{GameKind, values};
use crate::text;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

pub const MAX_SHARDS: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    pub number: u32,
    pub of: u32,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let (number, of) = text.split_once('/')?;
            let of = values::whole(of, 1..=MAX_SHARDS).ok()?;
            Some(Self {
                number: values::whole(number, 1..=of).ok()?,
                of,
            })
        };
        read().ok_or_else(|| {
            format!("give I/N, such as 2/8, with I from 1 to N and N at most {MAX_SHARDS}")
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

impl Shard {
    /// Dealt like cards, so that a slow student's games are spread over all shards.
    fn bouts(self, contest: &Contest) -> impl Iterator<Item = &Bout> {
        contest
            .bouts
            .iter()
            .skip(self.number as usize - 1)
            .step_by(self.of as usize)
    }

    /// Plays this shard's games, but for those already in the folder's main store or in its own.
    /// Returns how many games the shard has.
    pub fn play(
        self,
        contest: Contest,
        out: &Out,
        runner: &mut Runner,
        say: &dyn Fn(&str),
    ) -> Result<usize> {
        let path = out.shard_store(self);
        let _lock = Lock::take(&path, say)?;
        let bouts: Vec<Bout> = self.bouts(&contest).cloned().collect();
        let mut summaries = Summaries::default();
        if let Some(main) = Store::open(&out.store())? {
            main.load(&contest.keys(&bouts), &mut summaries)?;
        }
        let games = bouts.len() * contest.games_per_bout();
        runner.play(
            &Arc::new(contest),
            &bouts,
            &mut Store::create(&path)?,
            &mut summaries,
        )?;
        Ok(games)
    }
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
    let of = contest.manifest.shards.unwrap_or(1);
    let shards = (1..=of).map(|number| Shard { number, of });
    Ok(shards
        .filter(|shard| summaries.unplayed(contest, shard.bouts(contest)) > 0)
        .collect())
}

/// The one run that all these folders hold a part of.
pub fn common_run(folders: &[Out], game: Option<GameKind>) -> Result<Manifest> {
    let run_in = |folder: &Out| {
        let manifest = Store::open(&folder.store())?
            .map(|store| store.current_run(game))
            .transpose()?
            .flatten();
        manifest.ok_or_else(|| {
            Error::Failed(format!(
                "{} holds no run. Name the folders that the shards had as --out.",
                folder.path().display()
            ))
        })
    };
    let (first, rest) = folders
        .split_first()
        .ok_or_else(|| Error::Usage("name the folders to merge.".into()))?;
    let manifest = run_in(first)?;
    for folder in rest {
        if let Some(difference) = manifest.difference(&run_in(folder)?) {
            return Err(Error::Failed(format!(
                "{} and {} hold shards of different runs: {difference}. Nothing was merged. Give every shard the same submissions, flags and --seed.",
                first.path().display(),
                folder.path().display()
            )));
        }
    }
    Ok(manifest)
}

/// Copies the folders' games into the store of `out`, and fails by name if that leaves shards missing.
pub fn merge(folders: &[Out], contest: &Contest, out: &Out, store: &mut Store) -> Result<()> {
    for folder in folders {
        if folder.store().canonicalize().ok() != out.store().canonicalize().ok() {
            Store::open(&folder.store())?.map_or(Ok(()), |other| store.absorb(&other))?;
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
