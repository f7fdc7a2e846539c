//! Hands a run's shards to Slurm as a job array, with the merge to follow.

use super::{Contest, Environment, Shard};
use crate::error::{Error, OrFile, Result};
use crate::files;
use crate::text::posix_word;
use std::io::Write;
use std::process::{Command, Stdio};

/// `shards` is not empty. Returns the job numbers of the array and of the merge.
pub fn submit(
    contest: &Contest,
    shards: &[Shard],
    retry_forfeits: bool,
    options: &[String],
    env: &Environment,
) -> Result<[String; 2]> {
    files::create_folder(&env.out.shards())?;
    let host = std::env::current_exe()
        .map_err(|cause| Error::Failed(format!("cannot find this program's own path: {cause}.")))?;
    let folder = std::path::absolute(env.out.path()).or_file("find", env.out.path())?;
    let [host, out] = [&host, &folder].map(|path| posix_word(&path.to_string_lossy()).into_owned());
    let jobs = env
        .jobs
        .map_or("\"${SLURM_CPUS_PER_TASK:-1}\"".into(), |jobs| {
            jobs.to_string()
        });
    // Slurm reads % in the name of a log as a pattern, so the logs are named from the folder.
    let place = format!("--chdir={}", folder.display());
    let job = |own_options: [&str; 3], command: &str, switches: &[(bool, &str)]| {
        let mut script = format!("#!/bin/sh\nexec {host} {command} --out {out} --jobs {jobs}");
        let switches = [&[(env.allow_unconfined, " --allow-unconfined")], switches].concat();
        script.extend(switches.iter().filter(|on| on.0).map(|on| on.1));
        let own = own_options.into_iter().chain([place.as_str()]);
        sbatch(
            own.chain(options.iter().map(String::as_str)),
            &(script + "\n"),
        )
    };

    let numbers: Vec<String> = shards.iter().map(|one| one.number.to_string()).collect();
    let (id, of, tasks) = (
        contest.id(),
        shards[0].of,
        format!("--array={}", numbers.join(",")),
    );
    let array = job(
        [
            "--job-name=matchbox",
            "--output=shards/slurm-%A_%a.log",
            &tasks,
        ],
        &format!("compete --run {id} --shard \"$SLURM_ARRAY_TASK_ID/{of}\""),
        &[(retry_forfeits, " --retry-forfeits")],
    )?;
    // After the shards however they end, so that its log names any that were lost.
    let after = format!("--dependency=afterany:{array}");
    let merge = job(
        [
            "--job-name=matchbox-merge",
            "--output=shards/merge-%j.log",
            &after,
        ],
        &format!("merge {out} --game={}", contest.game.name),
        &[
            (env.publish_output, " --publish-output"),
            (env.no_site, " --no-site"),
        ],
    );
    let merge = merge.map_err(|error| Error::Failed(format!("{error}\nThe shards are job {array}. When they have finished, run: host merge {out} --out {out}")))?;
    Ok([array, merge])
}

fn sbatch<'a>(options: impl Iterator<Item = &'a str>, script: &str) -> Result<String> {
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
    number
        .filter(|_| output.status.success())
        .map(str::to_owned)
        .ok_or_else(|| {
            Error::Failed(format!(
                "sbatch refused the job: {}\nCheck the options after --.",
                String::from_utf8_lossy(&output.stderr).trim()
            ))
        })
}
