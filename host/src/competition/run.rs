//! A run's life: plan, lock, play, merge and publish.

use super::runner::{Runner, Work};
use super::{
    Contest, Environment, Lock, Out, Request, Results, Shard, Split, Store, export, plan, shards,
    slurm,
};
use crate::error::{Error, Result};
use crate::plugins::Folder;

/// What a call has achieved.
pub enum Finished {
    /// Every game has been played, and the results are published.
    Run(Box<Results>, Work),
    Shard {
        seed: u64,
        shard: Shard,
        work: Work,
    },
    /// `jobs` are Slurm's numbers for the array and for the merge.
    Submitted {
        seed: u64,
        shards: Vec<Shard>,
        jobs: [String; 2],
    },
}

pub fn compete(request: &Request, env: &Environment) -> Result<Finished> {
    // Every wrong call is refused before anything is written.
    let draft = plan::draft(request)?;
    env.require_protection(&request.context.settings.limits)?;
    let folder = Folder::open(&request.context.dir)?;

    let lock = Lock::take(&env.out.store(), env.console)?;
    let mut store = Store::create(&env.out.store())?;
    let contest = plan::settle(request, env, draft, &folder, &mut store)?;
    let runner = Runner::new(env, request.retry_forfeits, &[]);
    if let Split::Shard(shard) = request.split {
        drop(lock);
        return play_shard(contest, shard, runner);
    }
    shards::gather(&env.out, &mut store)?;
    if let Split::Slurm(of, options) = &request.split {
        let shards = if request.retry_forfeits {
            Shard::all(*of).collect()
        } else {
            shards::unfinished(&contest, &store)?
        };
        if !shards.is_empty() {
            // `-- --wait` makes sbatch wait for the merge, which needs the lock.
            drop(lock);
            let jobs = slurm::submit(&contest, &shards, request.retry_forfeits, options, env)?;
            let seed = contest.manifest.seed;
            return Ok(Finished::Submitted { seed, shards, jobs });
        }
        env.console
            .note("Every shard has been played, so there is nothing to submit.");
    }
    complete(contest, store, runner)
}

/// One task of a Slurm array, whose run is in the store already.
pub fn play_stored_shard(
    id: &str,
    shard: Shard,
    retry_forfeits: bool,
    env: &Environment,
) -> Result<Finished> {
    let stored = Store::open(&env.out.store())?.map_or(Ok(None), |store| store.run(id))?;
    let manifest = stored.ok_or_else(|| {
        Error::Failed(format!(
            "{} does not hold the run {id}. Is that folder shared with this machine?",
            env.out.path().display()
        ))
    })?;
    let contest = Contest::new(manifest, env.games)?;
    // A compute node may lack what the login node has.
    env.require_protection(&contest.settings.limits)?;
    play_shard(contest, shard, Runner::new(env, retry_forfeits, &[]))
}

/// Joins the shards in these folders, of the game of this name or the one played last.
pub fn merge(folders: &[Out], game: Option<&str>, env: &Environment) -> Result<Finished> {
    let contest = shards::common_run(folders, game, env.games)?;
    if contest.manifest.playoff.is_some() {
        env.require_protection(&contest.settings.limits)?;
    }
    let _lock = Lock::take(&env.out.store(), env.console)?;
    let mut store = Store::create(&env.out.store())?;
    shards::merge(folders, &contest, &env.out, &mut store)?;
    store.begin_run(&contest.id(), &contest.manifest)?;
    complete(contest, store, Runner::new(env, false, folders))
}

fn play_shard(contest: Contest, shard: Shard, mut runner: Runner) -> Result<Finished> {
    let seed = contest.manifest.seed;
    let games = shards::play(shard, contest, &mut runner)?;
    let work = runner.work(games);
    Ok(Finished::Shard { seed, shard, work })
}

/// Plays all that the run lacks, and writes every file that is made from the results.
fn complete(contest: Contest, store: Store, mut runner: Runner) -> Result<Finished> {
    let (results, env) = (runner.complete(contest, store)?, runner.env);
    export::write(&results, &env.out)?;
    if let Some(site) = env.site {
        (env.write_site)(&results, &env.out, site, env.console)?;
    }
    let work = runner.work(results.bouts().count() * results.contest.games_per_bout());
    Ok(Finished::Run(Box::new(results), work))
}
