//! What `compete` and `merge` share: their flags, and what they print.

use super::flags::Jobs;
use super::output::{self, Terminal};
use super::standings_report;
use crate::classroom::publish;
use crate::competition::{Environment, Finished, Out, Publishing, Work, export};
use crate::{games, text};
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct RunFlags {
    /// The folder for results
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    #[command(flatten)]
    jobs: Jobs,
    /// Play even though this system cannot confine plugins. They can then do all that you can
    #[arg(long)]
    allow_unconfined: bool,
    /// Publish pseudonyms in place of usernames. The key is pseudonyms.csv, outside the site
    #[arg(long, help_heading = "The site")]
    anonymous: bool,
    /// Publish what plugins printed, which may give a strategy away
    #[arg(long, conflicts_with = "anonymous", help_heading = "The site")]
    publish_output: bool,
    /// Write no site, and leave any earlier one as it is
    #[arg(long, conflicts_with_all = ["anonymous", "publish_output"], help_heading = "The site")]
    no_site: bool,
}

impl RunFlags {
    pub fn environment(&self) -> Environment {
        Environment {
            games: games::all(),
            out: Out::new(&self.out),
            jobs: self.jobs.jobs,
            allow_unconfined: self.allow_unconfined,
            site: (!self.no_site).then_some(Publishing {
                anonymous: self.anonymous,
                output: self.publish_output,
            }),
            write_site: publish::site,
            console: &Terminal,
        }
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
            output::json(&joined(counts(work), export::document(results)))
        }
        Finished::Run(results, work) => output::result(format!(
            "{}\n\nSeed {}. {}. The results are in {folder}.",
            standings_report::text(results),
            results.contest.manifest.seed,
            words(work)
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

/// The fields of two objects.
fn joined(first: Value, second: Value) -> Value {
    let fields = [&first, &second].into_iter().filter_map(Value::as_object);
    fields.flat_map(Clone::clone).collect()
}
