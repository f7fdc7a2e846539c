//! What `compete` and `merge` share: playing what is missing, and publishing the outcome.

use super::flags::{self, Jobs};
use super::progress::Progress;
use super::publishing::SiteFlags;
use super::{output, standings_report};
use crate::competition::{Contest, OUTPUT_CAP, Out, Pace, Results, Runner, Store, Work, export};
use crate::error::{Error, Result};
use crate::isolation::Isolation;
use crate::settings::Settings;
use crate::{system, text};
use serde::Serialize;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
pub struct RunFlags {
    /// The folder for results
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    #[command(flatten)]
    pub jobs: Jobs,
    /// Play even though this system cannot confine plugins. They can then do all that you can
    #[arg(long)]
    allow_unconfined: bool,
    #[command(flatten)]
    site: SiteFlags,
}

impl RunFlags {
    pub fn out(&self) -> Out {
        Out::new(&self.out)
    }

    pub fn require_protection(&self, settings: &Settings) -> Result<()> {
        require_protection(settings, self.allow_unconfined)
    }

    /// The flags that a Slurm job needs in order to play as this command would.
    pub fn protection_flags(&self) -> Vec<String> {
        self.allow_unconfined
            .then(|| "--allow-unconfined".into())
            .into_iter()
            .collect()
    }

    /// The flags that a Slurm job needs in order to publish as this command would.
    pub fn merge_flags(&self) -> Vec<String> {
        let flags = self.protection_flags().into_iter();
        flags.chain(self.site.words()).collect()
    }

    /// Lends `play` a runner that shows its progress. Libraries are looked for in `--out`, then in `elsewhere`.
    pub fn with_runner<T>(
        &self,
        settings: &Settings,
        retry_forfeits: bool,
        elsewhere: Vec<PathBuf>,
        play: impl FnOnce(&mut Runner) -> Result<T>,
    ) -> Result<(T, Work)> {
        let mut watcher = Watcher::default();
        let mut runner = Runner {
            arena: flags::arena(settings, OUTPUT_CAP)?,
            jobs: self.jobs.count(),
            retry_forfeits,
            libraries: [vec![self.out().libraries()], elsewhere].concat(),
            report: &mut |pace| watcher.report(pace),
            work: Work::default(),
        };
        Ok((play(&mut runner)?, runner.work))
    }

    /// Plays all that the run lacks, prints its standings and writes its files.
    pub fn complete(
        &self,
        contest: Contest,
        store: Store,
        retry_forfeits: bool,
        elsewhere: Vec<PathBuf>,
        json: bool,
    ) -> Result<()> {
        let settings = contest.settings;
        let (results, work) = self.with_runner(&settings, retry_forfeits, elsewhere, |runner| {
            runner.complete(contest, store)
        })?;
        let games_reused = (results.bouts().count() * results.contest.games_per_bout())
            .saturating_sub(work.games_played);
        self.publish(&results)?;
        if json {
            #[derive(Serialize)]
            struct Json<'a> {
                games_played: usize,
                games_reused: usize,
                moves: u64,
                #[serde(flatten)]
                document: export::Document<'a>,
            }
            output::json(&Json {
                games_played: work.games_played,
                games_reused,
                moves: work.moves,
                document: export::document(&results),
            });
        } else {
            output::result(standings_report::text(&results));
            output::result(format!(
                "\nSeed {}. {} played and {games_reused} reused. The results are in {}.",
                results.contest.manifest.seed,
                text::count(work.games_played, "game"),
                self.out.display()
            ));
        }
        Ok(())
    }

    /// Writes every file that is made from the results; `merge_flags` carries its flags to Slurm.
    fn publish(&self, results: &Results) -> Result<()> {
        export::write(results, &self.out())?;
        self.site.write(results, &self.out)
    }
}

/// A whole class's code runs unconfined only when a flag says so.
pub fn require_protection(settings: &Settings, allow_unconfined: bool) -> Result<()> {
    let missing = system::missing_protections();
    if !missing.is_empty() && !allow_unconfined {
        return Err(Error::Failed(format!(
            "this system lacks {}, so a submission could read or change your files. Use a recent Linux, or add --allow-unconfined if you trust every submission.",
            text::list(missing)
        )));
    }
    super::cast::warn_if_unprotected();
    if settings.isolation == Isolation::Thread {
        output::note(
            "Note: with --isolation thread, plugins are not confined, and one crash ends the run. Do not grade with it.",
        );
    }
    Ok(())
}

/// Shows progress, and says once whose thinking is holding the run up.
#[derive(Default)]
struct Watcher {
    progress: Option<(Progress, usize)>,
    has_named: bool,
}

impl Watcher {
    /// Less thinking than this is not worth a word, in a finished run and in one that goes on.
    const NOTABLE: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(15)];

    fn report(&mut self, pace: &Pace) {
        let (progress, shown) = self
            .progress
            .get_or_insert_with(|| (Progress::new(pace.total, "game"), 0));
        progress.advance(pace.done - std::mem::replace(shown, pace.done));
        let finished = pace.done == pace.total;
        if finished {
            self.progress = None;
        }
        if !self.has_named {
            let slow = dominant(
                pace.thinking,
                pace.busy,
                Self::NOTABLE[usize::from(!finished)],
            );
            let share = |entry: usize| {
                format!(
                    "{} ({:.0}%)",
                    pace.entries[entry].name,
                    100.0 * pace.thinking[entry].div_duration_f64(pace.busy).min(1.0)
                )
            };
            self.has_named = !slow.is_empty();
            if self.has_named {
                output::note(format!(
                    "Note: most of the time goes on thinking by {}. --game-time limits each plugin's total in a game, and --exclude leaves a student out.",
                    text::list(slow.into_iter().map(share))
                ));
            }
        }
    }
}

/// The few entries, slowest first, that are each far slower than is usual and together take most of the time.
fn dominant(thinking: &[Duration], busy: Duration, notable: Duration) -> Vec<usize> {
    let mut order: Vec<usize> = (0..thinking.len()).collect();
    order.sort_by_key(|&entry| std::cmp::Reverse(thinking[entry]));
    let usual = order
        .get(order.len() / 2)
        .map_or(Duration::ZERO, |&entry| thinking[entry]);
    order.retain(|&entry| thinking[entry] > usual * 3 && thinking[entry] > busy / 20);
    let together: Duration = order.iter().map(|&entry| thinking[entry]).sum();
    if together > notable.max(busy / 2) {
        order
    } else {
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_students_who_stand_out_and_dominate_are_named() {
        let named = |thinking: &[u64], busy| {
            let thinking: Vec<Duration> =
                thinking.iter().copied().map(Duration::from_secs).collect();
            dominant(&thinking, Duration::from_secs(busy), Duration::from_secs(1))
        };
        assert_eq!(named(&[1, 30, 1, 60, 1], 100), [3, 1]);
        assert_eq!(named(&[20, 20, 20, 20, 20], 100), [0; 0]);
        assert_eq!(named(&[1, 30, 1, 1, 1], 100), [0; 0]);
    }
}
