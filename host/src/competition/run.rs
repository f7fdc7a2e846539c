//! A run's life: plan, lock, play, merge and publish.

use super::out::lock_store;
use super::runner::{Runner, Work};
use super::{
    Contest, Environment, Out, Publishing, Request, Results, Shard, Split, Store, Summaries,
    export, plan, prune, rounds, shards, slurm,
};
use crate::error::{Error, Result};
use crate::plugins::Folder;
use crate::text;
use std::time::Instant;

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
    let began = Instant::now();
    // Every wrong call is refused before anything is written.
    let draft = plan::draft(request)?;
    env.require_protection(&request.context.settings.limits)?;
    let folder = Folder::open(&request.context.dir)?;

    let lock = lock_store(&env.out.store(), env.console)?;
    let mut store = Store::create(&env.out.store())?;
    env.note_anonymity(&[])?;
    let is_whole = matches!(request.split, Split::Whole);
    let contest = plan::settle(request, env, draft, &folder, &mut store)?;
    if !is_whole {
        refuse_open_ended(request, &contest, env)?;
        store.begin_run(&contest.manifest, contest.game)?;
    }
    let mut runner = Runner::new(env, request.retry_forfeits, &[]);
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
            if jobs.iter().any(|job| job.has_failed) {
                return Err(explain_failed_jobs(&jobs, &contest, &mut store, env)?);
            }
            let (seed, jobs) = (contest.manifest.seed, jobs.map(|job| job.number));
            return Ok(Finished::Submitted { seed, shards, jobs });
        }
        env.console
            .note("Every shard has been played, so there is nothing to submit.");
    }
    let mut summaries = Summaries::default();
    let contest = rounds::play(
        request,
        began,
        contest,
        &mut store,
        &mut summaries,
        &mut runner,
    )?;
    complete(Results::new(contest, summaries, store)?, runner)
}

/// For an array and its merge that have ended, and not both well.
fn explain_failed_jobs(
    [array, merge]: &[slurm::Job; 2],
    contest: &Contest,
    store: &mut Store,
    env: &Environment,
) -> Result<Error> {
    let _lock = lock_store(&env.out.store(), env.console)?;
    shards::gather(&env.out, store)?;
    let (what, log) = match &shards::unfinished(contest, store)?[..] {
        [] if merge.has_failed => ("the merge".into(), format!("merge-{}.log", merge.number)),
        [] => ("a shard".into(), format!("slurm-{}_*.log", array.number)),
        failed @ [first, ..] => (
            format!("shard {}", text::list(failed)),
            format!("slurm-{}_{}.log", array.number, first.number),
        ),
    };
    Ok(Error::Failed(format!(
        "{what} failed; {} says why. Every game that was played is kept. Run the same command again, without --new-seed, for what is missing.",
        env.out.shards().join(log).display()
    )))
}

/// Shards cannot agree among themselves on when to stop, so this says how many rounds to ask for.
fn refuse_open_ended(request: &Request, contest: &Contest, env: &Environment) -> Result<()> {
    if contest.manifest.frozen || request.precision.is_none() && request.time_budget.is_none() {
        return Ok(());
    }
    let (wanted, fewest) = (
        request.precision.unwrap_or(rounds::SETTLED),
        rounds::fewest(contest),
    );
    let earlier = Results::open(&env.out, Some(contest.game.name), env.games).ok();
    let earlier = earlier.filter(|earlier| earlier.unplayed == 0);
    let estimate = earlier.and_then(|earlier| {
        Some(rounds::needed(
            wanted,
            earlier.contest.rounds(),
            earlier.precision()?,
        ))
    });
    let advice = match estimate {
        Some(rounds) => format!(
            "By the results so far, ± {wanted} takes about --rounds {}",
            rounds.max(fewest)
        ),
        None => format!(
            "Start with --rounds {fewest}; after those, this command will say how many ± {wanted} takes"
        ),
    };
    Err(Error::Usage(format!(
        "shards need --rounds in place of --precision or --time-budget. {advice}."
    )))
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
    let _lock = lock_store(&env.out.store(), env.console)?;
    let mut store = Store::create(&env.out.store())?;
    shards::merge(folders, &contest, &env.out, &mut store)?;
    env.note_anonymity(folders)?;
    complete(
        Results::load(contest, store)?,
        Runner::new(env, false, folders),
    )
}

fn play_shard(contest: Contest, shard: Shard, mut runner: Runner) -> Result<Finished> {
    let seed = contest.manifest.seed;
    let games = shards::play(shard, contest, &mut runner)?;
    let work = runner.work(games);
    Ok(Finished::Shard { seed, shard, work })
}

/// Makes a finished schedule the current run, plays its playoff, and writes every file that is made
/// from the results.
fn complete(mut results: Results, mut runner: Runner) -> Result<Finished> {
    results
        .store
        .begin_run(&results.contest.manifest, results.contest.game)?;
    let (mut results, env) = (runner.play_off(results)?, runner.env);
    export::write(&results, &env.out)?;
    if !env.no_site {
        let (anonymous, output) = (env.out.is_anonymous(), env.publish_output);
        (env.write_site)(
            &results,
            &env.out,
            Publishing { anonymous, output },
            env.console,
        )?;
    }
    if env.drop_old_runs {
        prune::drop_old_runs(&mut results.store, env)?;
    }
    let work = runner.work(results.bouts().count() * results.contest.games_per_bout());
    Ok(Finished::Run(Box::new(results), work))
}
