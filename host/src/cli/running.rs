//! What `compete` and `merge` share: their flags, and what they print.

use super::flags::Jobs;
use super::output::{self, Terminal};
use super::standings_report;
use crate::classroom::publish;
use crate::competition::{Environment, Finished, Out, Results, SETTLED, Work, export};
use crate::error::{Error, Result};
use crate::{games, text};
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct RunFlags {
    /// The folder for results
    #[arg(long, value_name = "DIR", default_value = Out::USUAL)]
    out: PathBuf,
    #[command(flatten)]
    jobs: Jobs,
    /// Play even though this system cannot confine plugins, or their builds. They can then do all that you can
    #[arg(long)]
    allow_unconfined: bool,
    /// Afterwards, delete the games and libraries that only earlier runs need
    #[arg(long, hide_short_help = true)]
    drop_old_runs: bool,
    /// Publish pseudonyms in place of usernames. The key is pseudonyms.csv, outside the site. It holds until --anonymous=false
    #[arg(long, value_name = "false", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true, help_heading = "The site")]
    anonymous: Option<bool>,
    /// Publish what plugins printed, which may give a strategy away
    #[arg(long, help_heading = "The site")]
    publish_output: bool,
    /// Write no site, and leave any earlier one as it is
    #[arg(long, conflicts_with = "publish_output", help_heading = "The site")]
    no_site: bool,
}

impl RunFlags {
    pub fn environment(&self) -> Result<Environment> {
        if self.publish_output && self.anonymous == Some(true) {
            let problem = "what a plugin printed could name its author. Leave out --publish-output, or add --anonymous=false.";
            return Err(Error::Usage(problem.into()));
        }
        Ok(Environment {
            games: games::all(),
            out: Out::new(&self.out),
            jobs: self.jobs.jobs,
            allow_unconfined: self.allow_unconfined,
            drop_old_runs: self.drop_old_runs,
            no_site: self.no_site,
            anonymous: self.anonymous,
            publish_output: self.publish_output,
            write_site: publish::site,
            console: &Terminal,
        })
    }
}

pub fn print(finished: &Finished, out: &Out, as_json: bool) {
    let counts = |work: &Work| json!({ "games_played": work.games_played, "games_reused": work.games_reused, "moves": work.moves });
    let words = |work: &Work| {
        let played = text::count(work.games_played, "game");
        format!("{played} played and {} reused", work.games_reused)
    };
    let (folder, logs) = (out.path().display(), out.shards());
    match finished {
        Finished::Run(results, work) if as_json => {
            let mut document = joined(counts(work), export::document(results));
            document["command"] = json!(results.contest.command_line(out, None));
            output::json(&document);
        }
        Finished::Run(results, work) => output::result(format!(
            "{}\n\nSeed {}. {}. The results are in {folder}.\nTo reproduce them: {}\n{}",
            standings_report::text(results),
            results.contest.manifest.seed,
            words(work),
            results.contest.command_line(out, None),
            luck(results, out)
        )),
        Finished::Shard { seed, shard, work } if as_json => {
            let facts = json!({ "seed": seed, "shard": shard.to_string(), "standings": [] });
            output::json(&joined(counts(work), facts));
        }
        Finished::Shard { seed, shard, work } => output::result(format!(
            "Shard {shard} is done: {}, with seed {seed}. When all are done, join them with host merge.",
            words(work)
        )),
        Finished::Submitted { seed, shards, jobs } if as_json => {
            let shards = Vec::from_iter(shards.iter().map(|shard| shard.number));
            output::json(
                &json!({ "seed": seed, "shards": shards, "array_job": jobs[0], "merge_job": jobs[1] }),
            );
        }
        Finished::Submitted { seed, shards, jobs } => output::result(format!(
            "Submitted {} as job {}, and their merge as job {}, with seed {seed}.\nThe standings will be in {folder}, and the logs in {}.",
            text::count(shards.len(), "shard"),
            jobs[0],
            jobs[1],
            logs.display()
        )),
    }
}

/// How much of the game scores is luck, and the remedy if that is much.
fn luck(results: &Results, out: &Out) -> String {
    let rounds = text::count(results.contest.rounds(), "round");
    let found = match results.precision() {
        Some(widest) => {
            format!("After {rounds}, luck moves a game score by up to ± {widest:.1} points in 100.")
        }
        None => format!("After {rounds}, the game scores may be mostly luck."),
    };
    if results.precision().is_some_and(|widest| widest <= SETTLED) {
        return found;
    }
    format!("{found} {}", results.how_to_settle(SETTLED, out))
}

/// The fields of two objects.
fn joined(first: Value, second: Value) -> Value {
    let fields = [&first, &second].into_iter().filter_map(Value::as_object);
    fields.flat_map(Clone::clone).collect()
}
