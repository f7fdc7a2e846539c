//! `host compete`: the class-wide competition, whole, in shards, or on Slurm.

use super::flags::{self, Common, Forget, RuleFlags};
use super::parse::Memory;
use super::running::{self, RunFlags};
use crate::base::error::Result;
use crate::competition::{self, MAX_SHARDS, Request, Selection, Shard, Split};
use crate::game::MAX_HEAT_SIZE;
use crate::game::values;
use crate::lms::numbers;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Args {
    /// Which game to play [default: the first, or the folder's own]
    #[arg(long, value_parser = flags::GameName)]
    game: Option<String>,
    /// Match-ups between each two students, or heats for each [default: until the scores are settled, for up to 2 minutes at a time]
    #[arg(long, value_name = "N", value_parser = |value: &str| values::whole(value, 1..=1_000_000u32))]
    rounds: Option<u32>,
    /// Play whole rounds until every game score is known to ± P points in 100, however long it takes. --rounds is then the most to play
    #[arg(long, value_name = "P", value_parser = values::precision)]
    precision: Option<f64>,
    /// Start no round that would end after this long, such as 10min
    #[arg(long, value_name = "TIME", value_parser = |value: &str| values::time(value)?.ok_or_else(|| "give a time, such as 10min".to_owned()))]
    time_budget: Option<Duration>,
    /// The most students in a heat; 2 is head-to-head [default: 8]
    #[arg(long, value_name = "N", value_parser = |value: &str| values::whole(value, 2..=MAX_HEAT_SIZE))]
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
    /// Draw a seed that nobody has seen, in place of the stored one
    #[arg(long, hide_short_help = true, conflicts_with_all = ["seed", "shard"])]
    new_seed: bool,
    /// Play timeouts and crashes again
    #[arg(long)]
    retry_forfeits: bool,
    /// Go on with a frozen run although most of the class has come or changed since
    #[arg(long, hide_short_help = true)]
    allow_many_late: bool,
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
    forget: Forget,
    #[command(flatten)]
    running: RunFlags,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    rules: RuleFlags,
}

pub fn run(args: &Args, memory: Memory) -> Result<()> {
    let env = args.running.environment()?;
    if let Some((id, shard)) = args.run.as_ref().zip(args.shard) {
        let finished = competition::play_stored_shard(id, shard, args.retry_forfeits, &env)?;
        return running::print(&finished, &env, args.common.json);
    }
    // The standings follow the measure that grades will. `grade` reports a value that is wrong.
    let draw = memory.in_force("grade").remove("draw");
    let draw = draw.and_then(|draw| numbers::flag(draw.first()?, 0.0..=1.0).ok());
    let mut assignment = memory.assignment().expect("only a Slurm task has none");
    let request = request(args, &assignment.memory().game, draw)?;
    let finished = competition::compete(&request, &mut assignment, &env)?;
    running::print(&finished, &env, args.common.json)
}

fn request(args: &Args, game: &str, draw: Option<f64>) -> Result<Request> {
    Ok(Request {
        context: args.rules.context(Some(game), &args.common)?,
        draw,
        allow_many_late: args.allow_many_late,
        seed: args.common.seed,
        new_seed: args.new_seed,
        rounds: args.rounds,
        precision: args.precision,
        time_budget: args.time_budget,
        heat_size: args.heat_size,
        selection: Selection {
            exclude: args.exclude.clone(),
            with: args.with.clone(),
            against: args.against.clone(),
        },
        playoff: args.playoff,
        split: match (args.shard, args.slurm) {
            (Some(shard), _) => Split::Shard(shard),
            (_, Some(shards)) => Split::Slurm(shards, args.sbatch_options.clone()),
            _ => Split::Whole,
        },
        retry_forfeits: args.retry_forfeits,
    })
}
