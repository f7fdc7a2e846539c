//! What `compete` and `merge` share: their flags, and what they print.

use super::flags::{Jobs, Json};
use super::output::{self, Terminal};
use super::standings_report;
use crate::base::error::{Error, Result};
use crate::competition::{
    Assignment, Environment, Finished, Out, Publishing, Results, Work, export,
};
use crate::site::{Listing, publish};
use crate::{games, text};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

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
    /// With =false, publish usernames and homepages in place of pseudonyms
    #[arg(long, value_name = "false", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true, help_heading = "The site")]
    anonymous: Option<bool>,
    /// Publish what plugins printed and the text of their panics, which may give a strategy away
    #[arg(long, help_heading = "The site")]
    publish_output: bool,
    /// Write no site
    #[arg(long, conflicts_with = "publish_output", help_heading = "The site")]
    no_site: bool,
}

impl RunFlags {
    pub fn environment(&self) -> Result<Environment> {
        let anonymous = self.anonymous.unwrap_or(true);
        if self.publish_output && anonymous {
            let problem = "what a plugin printed could name its author, and the site has pseudonyms. Add --anonymous=false, or give --publish-output=false.";
            return Err(Error::Usage(problem.into()));
        }
        Ok(Environment {
            games: games::all(),
            out: Out::new(&self.out),
            jobs: self.jobs.jobs,
            allow_unconfined: self.allow_unconfined,
            drop_old_runs: self.drop_old_runs,
            publishing: Publishing {
                no_site: self.no_site,
                anonymous,
                output: self.publish_output,
            },
            publish: publish::site,
            console: &Terminal,
        })
    }
}

pub fn print(finished: &Finished, env: &Environment, json: Json) -> Result<()> {
    let (out, as_json) = (&env.out, json.is_wanted);
    let counts = |work: &Work| json!({ "games_played": work.games_played, "games_reused": work.games_reused, "moves": work.moves });
    let words = |work: &Work| {
        let played = text::count(work.games_played, "game");
        format!("{played} played and {} reused", work.games_reused)
    };
    let (folder, logs) = (out.path().display(), out.shards());
    match finished {
        Finished::Run { results, work, .. } if as_json => {
            output::json(&joined(counts(work), document(results, out)));
        }
        Finished::Run {
            results,
            work,
            site,
        } => {
            let listing = Listing::of(out, results.contest.game)?;
            output::result(standings_report::brief(results, &listing.pseudonyms, out));
            output::result(format!(
                "\nSeed {}. {}. To reproduce them: {}",
                results.contest.manifest.seed,
                words(work),
                results.contest.command_line(out)
            ));
            site.iter()
                .for_each(|front| output::result(site_line(front, env)));
            output::result(next_step(results, out)?);
        }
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
    Ok(())
}

/// What `compete`, `merge` and `show` all say of a run.
pub fn document(results: &Results, out: &Out) -> Value {
    let mut document = export::document(results);
    document["settled"] = results.is_settled().into();
    document["command"] = results.contest.command_line(out).into();
    document
}

fn site_line(front: &Path, env: &Environment) -> String {
    let names = if env.publishing.anonymous {
        "pseudonyms"
    } else {
        "usernames"
    };
    format!(
        "The site, with {names}, is {}. To publish it, copy {}.",
        front.display(),
        env.out.site().display()
    )
}

/// How much of the game scores is luck, and what to do now.
fn next_step(results: &Results, out: &Out) -> Result<String> {
    let (contest, luck) = (&results.contest, results.luck_in_words());
    let grade = format!("Next: {}", contest.call("grade", out));
    if results.is_settled() || contest.manifest.frozen {
        return Ok(format!("{luck}\n{grade}"));
    }
    let settle = results.how_to_settle(&Assignment::open(out, contest.game.name)?);
    Ok(match results.needs_more_rounds() {
        true => format!("{luck} That is too much to grade: run this again to go on.\n{settle}"),
        false => format!("{luck} {settle}\n{grade}"),
    })
}

/// The fields of two objects.
fn joined(first: Value, second: Value) -> Value {
    let fields = [&first, &second].into_iter().filter_map(Value::as_object);
    fields.flat_map(Clone::clone).collect()
}
