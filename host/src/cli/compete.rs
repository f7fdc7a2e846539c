//! `host compete`: the class-wide competition, whole, in shards, or on Slurm.

use super::flags::{self, Common, Forget, RuleFlags};
use super::parse::Memory;
use super::running::{self, RunFlags};
use crate::base::error::Result;
use crate::competition::{self, CompeteFlags, Competing};
use crate::lms::numbers;

#[derive(clap::Args)]
pub struct Args {
    /// Which game to play [default: the first, or the folder's own]
    #[arg(long, value_parser = flags::GameName)]
    game: Option<String>,
    #[command(flatten)]
    flags: CompeteFlags,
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
    if let Some((id, shard)) = args.run.as_ref().zip(args.flags.shard) {
        let finished = competition::play_stored_shard(id, shard, args.flags.retry_forfeits, &env)?;
        return running::print(&finished, &env, args.common.json);
    }
    // The standings follow the measure that grades will. `grade` reports a value that is wrong.
    let draw = memory.in_force("grade").remove("draw");
    let draw = draw.and_then(|draw| numbers::flag(draw.first()?, 0.0..=1.0).ok());
    let mut assignment = memory.assignment().expect("only a Slurm task has none");
    let request = Competing {
        flags: &args.flags,
        context: args
            .rules
            .context(Some(&assignment.memory().game), &args.common)?,
        seed: args.common.seed,
        draw,
    };
    let finished = competition::compete(&request, &mut assignment, &env)?;
    running::print(&finished, &env, args.common.json)
}
