//! Hands a run's shards to Slurm as a job array, with the merge to follow.

use super::{Contest, Environment, Shard};
use crate::base::error::{Error, OrFile, Result};
use crate::base::files;
use crate::text::posix_word;
use std::io::Write;
use std::process::{Command, Stdio};

/// The options of `sbatch` that size or place the array, and that the merge has no use for, with their
/// letters. A name stands for all that begin with it, as `mem` does for `mem-per-cpu`.
const ARRAYS_OWN: [&str; 20] = [
    "array",
    "cores",
    "cpus",
    "dependency",
    "error",
    "exclusive",
    "extra-node-info",
    "gpu",
    "gres",
    "job-name",
    "licenses",
    "mem",
    "mincpus",
    "nodefile",
    "nodelist",
    "nodes",
    "ntasks",
    "output",
    "sockets",
    "tmp",
];
const ARRAYS_OWN_LETTERS: &str = "aBcdeFGJLnNow";

pub struct Job {
    pub number: String,
    /// Known only under `--wait`.
    pub has_failed: bool,
}

/// `shards` is not empty. Returns the array and the merge.
pub fn submit(
    contest: &Contest,
    shards: &[Shard],
    retry_forfeits: bool,
    options: &[String],
    env: &Environment,
) -> Result<[Job; 2]> {
    files::create_private_folder(&env.out.shards())?;
    let host = std::env::current_exe()
        .map_err(|cause| Error::Failed(format!("cannot find this program's own path: {cause}.")))?;
    let folder = std::path::absolute(env.out.path()).or_file("find", env.out.path())?;
    let [host, out] = [&host, &folder].map(|path| posix_word(&path.to_string_lossy()).into_owned());
    let jobs = env
        .jobs
        .map_or(String::new(), |jobs| format!(" --jobs {jobs}"));
    // Slurm reads % in the name of a log as a pattern, so the logs are named from the folder.
    let place = format!("--chdir={}", folder.display());
    let job =
        |own_options: [&str; 3], options: &[&str], command: &str, switches: &[(bool, &str)]| {
            let mut script = format!("#!/bin/sh\nexec {host} {command} --out {out}{jobs}");
            let switches = [&[(env.allow_unconfined, " --allow-unconfined")], switches].concat();
            script.extend(switches.iter().filter(|on| on.0).map(|on| on.1));
            let own = own_options.into_iter().chain([place.as_str()]);
            sbatch(own.chain(options.iter().copied()), &(script + "\n"))
        };
    let options = Vec::from_iter(options.iter().map(String::as_str));

    let numbers: Vec<String> = shards.iter().map(|one| one.number.to_string()).collect();
    let id = contest.id();
    let of = shards[0].of;
    let tasks = format!("--array={}", numbers.join(","));
    let array = job(
        [
            "--job-name=matchbox",
            "--output=shards/slurm-%A_%a.log",
            &tasks,
        ],
        &options,
        &format!("compete --run {id} --shard \"$SLURM_ARRAY_TASK_ID/{of}\""),
        &[(retry_forfeits, " --retry-forfeits")],
    )?;
    // After the shards however they end, so that its log names any that were lost.
    let after = format!("--dependency=afterany:{}", array.number);
    let merge = job(
        [
            "--job-name=matchbox-merge",
            "--output=shards/merge-%j.log",
            &after,
        ],
        &for_the_merge(&options),
        &format!("merge {out} --slurm-job --game={}", contest.game.name),
        &[
            (!env.publishing.anonymous, " --anonymous=false"),
            (env.publishing.output, " --publish-output"),
            (env.publishing.no_site, " --no-site"),
            (env.drop_old_runs, " --drop-old-runs"),
        ],
    );
    let merge = merge.map_err(|error| Error::Failed(format!("{error}\nThe shards are job {}. When they have finished, run: host merge {out} --out {out}", array.number)))?;
    Ok([array, merge])
}

/// Those of the user's options that say where, when and for whom a job runs.
fn for_the_merge<'a>(options: &[&'a str]) -> Vec<&'a str> {
    let is_arrays_own = |option: &str| match option.strip_prefix("--") {
        Some(long) => {
            let name = long.split('=').next().unwrap_or(long);
            // `sbatch` takes any beginning of a name that fits only one.
            ARRAYS_OWN
                .iter()
                .any(|own| name.starts_with(own) || own.starts_with(name))
        }
        None => option
            .chars()
            .nth(1)
            .is_some_and(|letter| ARRAYS_OWN_LETTERS.contains(letter)),
    };
    let with_values = options.chunk_by(|_, next| !next.starts_with('-'));
    with_values
        .filter(|words| !is_arrays_own(words[0]))
        .flatten()
        .copied()
        .collect()
}

fn sbatch<'a>(options: impl Iterator<Item = &'a str>, script: &str) -> Result<Job> {
    let run = || {
        let mut child = Command::new("sbatch")
            .arg("--parsable")
            .args(options)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        if let Some(mut input) = child.stdin.take() {
            // If it has already refused its options it will not read this, and its own message says why.
            let _ = input.write_all(script.as_bytes());
        }
        child.wait_with_output()
    };
    let output = run().map_err(|cause: std::io::Error| {
            Error::Failed(format!("cannot run sbatch: {cause}. Use --slurm on a cluster's login node, or leave it out to play on this machine."))
        })?;
    let said = String::from_utf8_lossy(&output.stdout);
    // The answer is "number" or "number;cluster", perhaps after a site's own greeting.
    let number = said
        .lines()
        .rev()
        .filter_map(|line| line.trim().split(';').next())
        .find(|word| word.parse::<u64>().is_ok());
    // Under `--wait` it ends as the job did, so only the lack of a number is a refusal.
    number
        .map(|number| Job {
            number: number.into(),
            has_failed: !output.status.success(),
        })
        .ok_or_else(|| {
            Error::Failed(format!(
                "sbatch refused the job: {}\nCheck the options after --.",
                String::from_utf8_lossy(&output.stderr).trim()
            ))
        })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_merge_keeps_its_place_in_the_queue_and_drops_the_arrays_resources() {
        let options = "-p short -c 4 -N2 --mem-per-cpu=2G --exclude n1 --exclusive --gres gpu:1 --time=9 --cpus=3 --arr=1-9%2 -A cs --wait";
        let kept = super::for_the_merge(&Vec::from_iter(options.split(' ')));
        assert_eq!(
            kept.join(" "),
            "-p short --exclude n1 --time=9 -A cs --wait"
        );
    }
}
