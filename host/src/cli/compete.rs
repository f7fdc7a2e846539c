//! `host compete`: the class-wide competition, whole, in shards, or on Slurm.

use super::flags::{self, Common, CritterFlags, FireFlags};
use super::running::RunFlags;
use super::{cast, output};
use crate::competition::shards::{self, MAX_SHARDS, Shard};
use crate::competition::{self, Contest, Format, Lock, Manifest, Out, Selection, Store, slurm};
use crate::error::{Error, Result};
use crate::games::{HOUSE_VERSION, REFEREE_VERSION};
use crate::isolation::Lineup;
use crate::plugins::Folder;
use crate::settings::{GameKind, values};
use crate::text;
use serde_json::json;

const MAX_HEAT_SIZE: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    /// Which game to play
    #[arg(long, value_enum, default_value_t)]
    game: GameKind,
    /// Match-ups between each two students [default: 1], or heats for each wolf [default: 10]
    #[arg(long, value_name = "N", value_parser = |value: &str| values::whole(value, 1..=1_000_000u32))]
    rounds: Option<u32>,
    /// The most students' wolves in a heat; 2 is head-to-head [default: 8]
    #[arg(long, value_name = "N", help_heading = "Critters", value_parser = |value: &str| values::whole(value, 2..=MAX_HEAT_SIZE))]
    heat_size: Option<usize>,
    /// Leave these students out
    #[arg(long, value_name = "USER", value_delimiter = ',')]
    exclude: Vec<String>,
    /// Rank built-in players too, as yardsticks: house, house-medium, house-hard
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    with: Vec<String>,
    /// Play everyone against these players only; they are not ranked
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    against: Vec<String>,
    /// Draw a seed that nobody has seen, in place of the stored one. Use it for final grades
    #[arg(long, conflicts_with_all = ["seed", "shard"])]
    new_seed: bool,
    /// Play timeouts and crashes again
    #[arg(long)]
    retry_forfeits: bool,
    /// Follow with a seeded knock-out of the top N students
    #[arg(long, value_name = "N", value_parser = |value: &str| values::whole(value, 2..=1024usize))]
    playoff: Option<usize>,
    /// Play only the Ith of N parts; `host merge` joins them
    #[arg(long, value_name = "I/N", help_heading = "Several machines")]
    shard: Option<Shard>,
    /// Submit N shards and their merge to Slurm
    #[arg(long, value_name = "N", conflicts_with = "shard", help_heading = "Several machines", value_parser = |value: &str| values::whole(value, 1..=MAX_SHARDS))]
    slurm: Option<u32>,
    /// With --slurm, options for sbatch, as in -- --partition=short --time=1:00:00
    #[arg(last = true, value_name = "SBATCH OPTIONS", requires = "slurm")]
    sbatch_options: Vec<String>,
    /// The stored run that a Slurm task plays its shard of
    #[arg(long, hide = true, requires = "shard")]
    run: Option<String>,
    #[command(flatten)]
    running: RunFlags,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    fire: FireFlags,
    #[command(flatten)]
    critters: CritterFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let out = args.running.out();
    if let (Some(id), Some(shard)) = (&args.run, args.shard) {
        let manifest = Store::open(&out.store())?
            .map(|store| store.run(id))
            .transpose()?
            .flatten();
        let manifest = manifest.ok_or_else(|| {
            Error::Failed(format!(
                "{} does not hold the run {id}. Is that folder shared with this machine?",
                out.path().display()
            ))
        })?;
        let contest = Contest::new(manifest)?;
        // A compute node may lack what the login node has.
        args.running.require_protection(&contest.settings)?;
        return play_shard(args, contest, shard, &out);
    }
    let (draft, folder) = draft(args)?;
    let lock = Lock::take(&out.store(), &|line| output::note(line))?;
    let mut store = Store::create(&out.store())?;
    let contest = plan(args, draft, &folder, &out, &mut store)?;
    if let Some(shard) = args.shard {
        drop(lock);
        return play_shard(args, contest, shard, &out);
    }
    shards::gather(&out, &mut store)?;
    if let Some(of) = args.slurm {
        let every = || (1..=of).map(|number| Shard { number, of }).collect();
        let due: Vec<Shard> = if args.retry_forfeits {
            every()
        } else {
            shards::unfinished(&contest, &store)?
        };
        if !due.is_empty() {
            // `-- --wait` makes sbatch wait for the merge, which needs the lock.
            drop(lock);
            return submit(args, &contest, &due, &out);
        }
        output::note("Every shard has been played, so there is nothing to submit.");
    }
    args.running.complete(
        contest,
        store,
        args.retry_forfeits,
        Vec::new(),
        args.common.json,
    )
}

/// A manifest with neither seed nor entries yet. Every wrong call is refused here, before anything is written.
fn draft(args: &Args) -> Result<(Manifest, Folder)> {
    let context = args.common.context(
        args.game,
        [args.fire.pairs(), args.critters.pairs()].concat(),
    )?;
    if args.game == GameKind::Fire && args.heat_size.is_some() {
        return Err(Error::Usage(
            "--heat-size belongs to the other game. Add --game critters, or leave it out.".into(),
        ));
    }
    if args.game == GameKind::Critters {
        Lineup::check(&context.settings.critters, 2)?;
    }
    args.running.require_protection(&context.settings)?;
    let format = Format {
        game: args.game,
        settings: context
            .settings
            .pairs()
            .into_iter()
            .map(|(key, value)| (key.into(), value))
            .collect(),
        referee_version: REFEREE_VERSION,
        house_version: HOUSE_VERSION,
        rounds: args
            .rounds
            .unwrap_or(if args.game == GameKind::Fire { 1 } else { 10 }),
        heat_size: args.heat_size.unwrap_or(MAX_HEAT_SIZE),
    };
    let manifest = Manifest {
        format,
        seed: 0,
        entries: Vec::new(),
        selection: Selection {
            exclude: args.exclude.clone(),
            with: args.with.clone(),
            against: args.against.clone(),
        },
        playoff: args.playoff,
        shards: args.slurm.or(args.shard.map(|shard| shard.of)),
        dir: std::path::absolute(&context.dir)
            .unwrap_or(context.dir.clone())
            .to_string_lossy()
            .into_owned(),
        commands: context.commands,
    };
    Ok((manifest, Folder::open(&context.dir)?))
}

/// Fixes the seed, the roster and the libraries, and stores them as the current run.
fn plan(
    args: &Args,
    mut manifest: Manifest,
    folder: &Folder,
    out: &Out,
    store: &mut Store,
) -> Result<Contest> {
    let previous = store.current_run(Some(args.game))?;
    let stored_seed = previous.as_ref().map(|previous| previous.seed);
    manifest.seed = args
        .common
        .seed
        .or(stored_seed.filter(|_| !args.new_seed))
        .unwrap_or_else(flags::draw_seed);
    let jobs = args.running.jobs.count();
    manifest.entries = competition::enrol(
        folder,
        &manifest.format,
        &manifest.selection,
        &cast::builder(),
        out,
        jobs,
        &|line| output::note(line),
    )?;

    let dropped = previous.as_ref().map_or(Vec::new(), |previous| {
        dropped_flags(args, previous, &manifest)
    });
    if !dropped.is_empty() {
        output::note(format!(
            "Note: the last run had {}, and this one does not. Only the seed is remembered; repeat the flags to go on as before.",
            dropped.join(" ")
        ));
    }
    match previous {
        Some(previous) if previous.seed != manifest.seed => {
            output::note(format!(
                "The seed is now {}; to resume or extend this run, leave out --new-seed. The earlier results are kept, and --seed {} returns to them.",
                manifest.seed, previous.seed
            ));
        }
        Some(previous) if previous.format.settings != manifest.format.settings => {
            output::note(
                "The rules or limits differ from the last run's. Its results are kept, and count again under its rules.",
            );
        }
        Some(previous) if args.shard.is_some() && only_the_roster_differs(&previous, &manifest) => {
            shards::gather(out, store)?;
            let begun = Contest::new(previous)?;
            if !shards::unfinished(&begun, store)?.is_empty() {
                output::note(
                    "Submissions have changed since this run's first shard began. They count once all its shards are done.",
                );
                return Ok(begun);
            }
        }
        None if args.shard.is_some() && args.common.seed.is_none() => {
            output::note(format!(
                "Drew a seed. Give --seed {} to any shard that does not share this --out.",
                manifest.seed
            ));
        }
        _ => {}
    }
    let contest = Contest::new(manifest)?;
    if args.game == GameKind::Critters {
        let packs = contest
            .bouts
            .iter()
            .map(|bout| bout.players.len() + bout.fillers)
            .max();
        Lineup::check(&contest.settings.critters, packs.unwrap_or(0))?;
    }
    store.begin_run(&contest.manifest)?;
    Ok(contest)
}

/// The flags that shaped the previous run's standings and are not given now.
fn dropped_flags(args: &Args, previous: &Manifest, now: &Manifest) -> Vec<String> {
    let (then, format) = (&previous.selection, &previous.format);
    let names = |names: &[String], given: &[String]| {
        (given.is_empty() && !names.is_empty()).then(|| names.join(","))
    };
    let flags = [
        (
            "rounds",
            (args.rounds.is_none() && format.rounds != now.format.rounds)
                .then(|| format.rounds.to_string()),
        ),
        (
            "heat-size",
            (args.heat_size.is_none() && format.heat_size != now.format.heat_size)
                .then(|| format.heat_size.to_string()),
        ),
        (
            "playoff",
            previous
                .playoff
                .filter(|_| args.playoff.is_none())
                .map(|size| size.to_string()),
        ),
        ("exclude", names(&then.exclude, &args.exclude)),
        ("with", names(&then.with, &args.with)),
        ("against", names(&then.against, &args.against)),
    ];
    flags
        .into_iter()
        .filter_map(|(flag, value)| Some(format!("--{flag} {}", value?)))
        .collect()
}

fn only_the_roster_differs(previous: &Manifest, now: &Manifest) -> bool {
    previous.id() != now.id()
        && previous.selection == now.selection
        && previous.id()
            == Manifest {
                entries: previous.entries.clone(),
                ..now.clone()
            }
            .id()
}

fn play_shard(args: &Args, contest: Contest, shard: Shard, out: &Out) -> Result<()> {
    let (seed, settings) = (contest.manifest.seed, contest.settings);
    let (games, work) =
        args.running
            .with_runner(&settings, args.retry_forfeits, Vec::new(), |runner| {
                shard.play(contest, out, runner, &|line| output::note(line))
            })?;
    let reused = games - work.games_played;
    if args.common.json {
        output::json(&json!({
            "seed": seed, "shard": shard.to_string(), "games_played": work.games_played, "games_reused": reused, "moves": work.moves, "standings": [],
        }));
    } else {
        output::result(format!(
            "Shard {shard} is done: {} played and {reused} reused, with seed {seed}. When all are done, join them with host merge.",
            text::count(work.games_played, "game")
        ));
    }
    Ok(())
}

fn submit(args: &Args, contest: &Contest, due: &[Shard], out: &Out) -> Result<()> {
    let mut shard_flags = args.running.protection_flags();
    shard_flags.extend(args.retry_forfeits.then(|| "--retry-forfeits".into()));
    let submission = slurm::Submission {
        out,
        run: &contest.manifest.id(),
        shards: due,
        shard_flags,
        merge_flags: [
            args.running.merge_flags(),
            vec![format!("--game={}", args.game.name())],
        ]
        .concat(),
        jobs: args.running.jobs.jobs,
        sbatch_options: &args.sbatch_options,
    };
    let [array, merge] = submission.submit()?;
    let seed = contest.manifest.seed;
    if args.common.json {
        let shards: Vec<u32> = due.iter().map(|shard| shard.number).collect();
        output::json(
            &json!({ "seed": seed, "shards": shards, "array_job": array, "merge_job": merge }),
        );
    } else {
        output::result(format!(
            "Submitted {} as job {array}, and their merge as job {merge}, with seed {seed}.\nThe standings will be in {}, and the logs in {}.",
            text::count(due.len(), "shard"),
            out.path().display(),
            out.shards().display()
        ));
    }
    Ok(())
}
