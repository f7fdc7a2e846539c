//! A run's life: plan, lock, play, merge and publish.

use super::runner::{Runner, Work};
use super::{
    Assignment, CompeteFlags, Competing, Contest, Environment, Out, Results, Shard, Store,
    Summaries, adoption, export, plan, prune, rounds, shards, slurm,
};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::lock::Lock;
use crate::settings::choices::{Flags, LENGTHS};
use crate::submissions::Folder;
use crate::text;
use std::path::PathBuf;
use std::time::Instant;

/// What a call has achieved.
pub enum Finished {
    /// Every game has been played, and the results are published.
    Run {
        results: Box<Results>,
        work: Work,
        /// The front page of its site, if one was written.
        site: Option<PathBuf>,
    },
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

pub fn compete(
    request: &Competing,
    assignment: &mut Assignment,
    env: &Environment,
) -> Result<Finished> {
    // Every wrong call is refused before anything is written.
    let (draft, dir) = (plan::draft(request)?, &request.context.dir);
    env.require_protection()?;
    Folder::open(dir)?;

    assignment.lock(env.console)?;
    assignment.bind(dir)?;
    let no_import = Lock::to_read(dir, env.console)?;
    let began = Instant::now();
    let mut store = Store::create(&env.out.store())?;
    let contest = plan::settle(request, env, draft, &Folder::open(dir)?, &mut store)?;
    drop(no_import);
    refuse_to_unmask(&contest, assignment, env)?;
    let is_whole = request.flags.shards().is_none();
    if !is_whole {
        refuse_open_ended(request, &contest, env)?;
    }
    assignment.save()?;
    if !is_whole {
        store.begin_run(&contest.manifest, contest.game)?;
    }
    let mut runner = Runner::new(env, request.flags.retry_forfeits, &[]);
    if let Some(shard) = request.flags.shard {
        assignment.unlock();
        return play_shard(contest, shard, runner);
    }
    shards::gather(&env.out, &mut store)?;
    if let Some(of) = request.flags.slurm {
        let shards = if request.flags.retry_forfeits {
            Shard::all(of).collect()
        } else {
            shards::unfinished(&contest, &store)?
        };
        if !shards.is_empty() {
            return submit(request.flags, &contest, shards, &mut store, assignment, env);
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
    complete(Results::new(contest, summaries, store)?, assignment, runner)
}

/// Hands these shards to Slurm.
fn submit(
    flags: &CompeteFlags,
    contest: &Contest,
    shards: Vec<Shard>,
    store: &mut Store,
    assignment: &mut Assignment,
    env: &Environment,
) -> Result<Finished> {
    // `-- --wait` makes sbatch wait for the merge, which needs the lock.
    assignment.unlock();
    let jobs = slurm::submit(
        contest,
        &shards,
        flags.retry_forfeits,
        &flags.sbatch_options,
        env,
    )?;
    if jobs.iter().any(|job| job.has_failed) {
        assignment.lock(env.console)?;
        return Err(explain_failed_jobs(&jobs, contest, store, env)?);
    }
    let (seed, jobs) = (contest.manifest.seed, jobs.map(|job| job.number));
    Ok(Finished::Submitted { seed, shards, jobs })
}

/// The rows of a site with pseudonyms would be matched with those that were published under usernames.
fn refuse_to_unmask(contest: &Contest, assignment: &Assignment, env: &Environment) -> Result<()> {
    let (shows, run) = (env.publishing, &contest.manifest);
    if shows.no_site || !shows.anonymous || !assignment.memory().named_seeds.contains(&run.seed) {
        return Ok(());
    }
    let remedy = if run.frozen {
        "Add --no-site to take the site down. Other games need --new-seed, which this frozen run cannot have: use another --out"
    } else {
        "Add --new-seed to play other games, or --no-site to take the site down"
    };
    Err(Error::Usage(format!(
        "these games have been on a site with usernames, so the same rows would give every pseudonym away. {remedy}."
    )))
}

/// For an array and its merge that have ended, and not both well.
fn explain_failed_jobs(
    [array, merge]: &[slurm::Job; 2],
    contest: &Contest,
    store: &mut Store,
    env: &Environment,
) -> Result<Error> {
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
fn refuse_open_ended(request: &Competing, contest: &Contest, env: &Environment) -> Result<()> {
    if contest.manifest.frozen || !request.flags.has_goal() {
        return Ok(());
    }
    let wanted = request.flags.precision.unwrap_or(rounds::SETTLED);
    let fewest = rounds::fewest(contest);
    let earlier = Results::open(&env.out, Some(contest.game.name), env.games).ok();
    let earlier = earlier.filter(|earlier| earlier.unplayed == 0);
    let estimate = earlier.and_then(|earlier| {
        Some(rounds::needed(
            wanted,
            &earlier.contest,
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
    env.require_protection()?;
    play_shard(contest, shard, Runner::new(env, retry_forfeits, &[]))
}

/// Joins the shards of the assignment's game in these folders.
pub fn merge(folders: &[Out], assignment: &mut Assignment, env: &Environment) -> Result<Finished> {
    let contest = shards::common_run(folders, Some(&assignment.memory().game), env.games)?;
    if contest.manifest.playoff.is_some() {
        env.require_protection()?;
    }
    assignment.lock(env.console)?;
    refuse_to_unmask(&contest, assignment, env)?;
    if !files::is_same(folders[0].path(), env.out.path()) {
        take_over(&contest, &folders[0], assignment)?;
    }
    let mut store = Store::create(&env.out.store())?;
    let current = store.current_run(Some(contest.game.name))?;
    if current.is_some_and(|run| run.frozen) && !contest.manifest.frozen {
        return Err(Error::Usage(format!(
            "the run in {} is frozen, and these shards would change its grades. Run host freeze --undo first, or choose another --out.",
            env.out.path().display()
        )));
    }
    assignment.save()?;
    shards::merge(folders, &contest, &env.out, &mut store)?;
    let runner = Runner::new(env, false, folders);
    complete(Results::load(contest, store)?, assignment, runner)
}

/// Makes a run that was begun in another folder this assignment's.
fn take_over(contest: &Contest, from: &Out, assignment: &mut Assignment) -> Result<()> {
    let theirs = Assignment::open(from, contest.game.name)?;
    if let Some(plugins) = theirs.plugins() {
        assignment.bind(&plugins)?;
    }
    assignment.memory_mut().seconds_a_game = theirs.memory().seconds_a_game;
    let mut choices = assignment.choices("compete");
    LENGTHS.iter().for_each(|flag| choices.forget(flag));
    choices.add(&adoption::flags_of(&contest.manifest), &Flags::new());
    assignment.choose("compete", choices);
    Ok(())
}

fn play_shard(contest: Contest, shard: Shard, mut runner: Runner) -> Result<Finished> {
    let (seed, game, env) = (contest.manifest.seed, contest.game.name, runner.env);
    let games = shards::play(shard, contest, &mut runner)?;
    let work = runner.work(games);
    if work.games_played > 0 {
        let mut assignment = Assignment::open(&env.out, game)?;
        assignment.lock(env.console)?;
        note_pace(&work, &mut assignment);
        assignment.save()?;
    }
    Ok(Finished::Shard { seed, shard, work })
}

fn note_pace(work: &Work, assignment: &mut Assignment) {
    if work.games_played > 0 {
        let each = work.time.as_secs_f64() / work.games_played as f64;
        assignment.memory_mut().seconds_a_game = Some(each);
    }
}

/// Makes a finished schedule the current run, plays its playoff, and writes every file that is made
/// from the results.
fn complete(
    mut results: Results,
    assignment: &mut Assignment,
    mut runner: Runner,
) -> Result<Finished> {
    results
        .store
        .begin_run(&results.contest.manifest, results.contest.game)?;
    let (mut results, env) = (runner.play_off(results)?, runner.env);
    let work = runner.work(results.bouts().count() * results.contest.games_per_bout());
    note_pace(&work, assignment);
    if !env.publishing.no_site && !env.publishing.anonymous {
        let seed = results.contest.manifest.seed;
        assignment.memory_mut().named_seeds.insert(seed);
    }
    assignment.save()?;
    export::write(&results, assignment)?;
    let site = (env.publish)(&results, assignment, env.publishing, env.console)?;
    if env.drop_old_runs {
        prune::drop_old_runs(&mut results.store, assignment, env)?;
    }
    let results = Box::new(results);
    Ok(Finished::Run {
        results,
        work,
        site,
    })
}
