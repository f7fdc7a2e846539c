//! Hands a run's shards to Slurm as a job array, with the merge to follow.

use super::Out;
use super::shards::Shard;
use crate::error::{Error, OrFile, Result};
use crate::files;
use crate::text::shell_word;
use std::io::Write;
use std::process::{Command, Stdio};

pub struct Submission<'a> {
    pub out: &'a Out,
    /// The id of the stored manifest that the shards are to play.
    pub run: &'a str,
    /// Not empty, and all of one number.
    pub shards: &'a [Shard],
    /// More flags for each shard's `host compete`, and for `host merge`.
    pub shard_flags: Vec<String>,
    pub merge_flags: Vec<String>,
    /// `None` for as many as Slurm gives each task.
    pub jobs: Option<usize>,
    pub sbatch_options: &'a [String],
}

impl Submission<'_> {
    /// The job numbers of the array and of the merge.
    pub fn submit(&self) -> Result<[String; 2]> {
        files::create_folder(&self.out.shards())?;
        let host = std::env::current_exe().map_err(|cause| {
            Error::Failed(format!("cannot find this program's own path: {cause}."))
        })?;
        let script = |arguments: &str, flags: &[String]| {
            let jobs = self
                .jobs
                .map_or("\"${SLURM_CPUS_PER_TASK:-1}\"".into(), |jobs| {
                    jobs.to_string()
                });
            let flags: String = flags
                .iter()
                .map(|flag| format!(" {}", shell_word(flag)))
                .collect();
            format!(
                "#!/bin/sh\nexec {} {arguments} --jobs {jobs}{flags}\n",
                shell_word(&host.to_string_lossy())
            )
        };
        let folder = std::path::absolute(self.out.path()).or_file("find", self.out.path())?;
        let out = shell_word(&folder.to_string_lossy()).into_owned();
        // Slurm reads % in the name of a log as a pattern, so the logs are named from the folder.
        let place = format!("--chdir={}", folder.display());

        let numbers: Vec<String> = self
            .shards
            .iter()
            .map(|shard| shard.number.to_string())
            .collect();
        let play = format!(
            "compete --run {} --shard \"$SLURM_ARRAY_TASK_ID/{}\" --out {out}",
            self.run, self.shards[0].of
        );
        let array = self.sbatch(
            &[
                "--job-name=matchbox",
                &place,
                "--output=shards/slurm-%A_%a.log",
                &format!("--array={}", numbers.join(",")),
            ],
            &script(&play, &self.shard_flags),
        )?;
        // After the shards however they end, so that its log names any that were lost.
        let merge = self.sbatch(
            &[
                "--job-name=matchbox-merge",
                &place,
                "--output=shards/merge-%j.log",
                &format!("--dependency=afterany:{array}"),
            ],
            &script(&format!("merge {out} --out {out}"), &self.merge_flags),
        );
        let merge = merge.map_err(|error| Error::Failed(format!("{error}\nThe shards are job {array}. When they have finished, run: host merge {out} --out {out}")))?;
        Ok([array, merge])
    }

    fn sbatch(&self, own_options: &[&str], script: &str) -> Result<String> {
        let run = || {
            let mut sbatch = Command::new("sbatch");
            sbatch
                .arg("--parsable")
                .args(own_options)
                .args(self.sbatch_options);
            let mut child = sbatch
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()?;
            // If it has already refused its options it will not read this, and its own message says why.
            let _ = child
                .stdin
                .take()
                .map(|mut input| input.write_all(script.as_bytes()));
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
}
