//! How many rounds a run plays: as many as were asked for, as settle the scores, or as there is time for.
//!
//! The scores are judged only after certain rounds, each chosen from the results before it. So the
//! same seed stops at the same round, however often the run is interrupted.

use super::company::FEWEST_HEATS;
use super::runner::Runner;
use super::{Bout, Competing, Contest, Scores, Store, Summaries, repeats, schedule};
use crate::base::error::{Error, Result};
use crate::base::stats::student_t;
use crate::text;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A spread is not judged from fewer rounds than this, nor from fewer results for each student.
const FEWEST_ROUNDS: u32 = 2;
pub(super) const FEWEST_RESULTS: u32 = 20;

/// The round after which a forecast from very few is made again.
const SECOND_FORECAST: u32 = 12;

/// With the usual weights, game scores that are known to this leave each grade within one point in 100.
pub const SETTLED: f64 = 2.0;

/// Where nobody chose a length, no round is started after this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// About how many rounds give this precision, if those of the contest gave that one.
pub fn needed(wanted: f64, contest: &Contest, reached: f64) -> u32 {
    let (rounds, fewest) = (contest.rounds(), fewest(contest));
    // Some of the luck in a wolf's first heats is only doubt about their spread, which is gone when they are judged.
    let is_early = (FEWEST_HEATS as u32..fewest).contains(&rounds);
    let widened = match contest.game.match_ups() {
        None if is_early => student_t(u64::from(rounds) - 2) / student_t(u64::from(fewest) - 2),
        _ => 1.0,
    };
    (f64::from(rounds) * (reached / widened / wanted).powi(2)).ceil() as u32
}

/// The rounds after which the scores can first be judged.
pub(super) fn fewest(contest: &Contest) -> u32 {
    let each_round = schedule::bouts_for_each(&contest.manifest, &contest.game.format);
    FEWEST_RESULTS
        .div_ceil(each_round.max(1) as u32)
        .max(FEWEST_ROUNDS)
}

/// Plays the schedule, which it lengthens or cuts short as the request says, and returns it as it
/// ended. `began` is when the time budget began.
pub(super) fn play(
    request: &Competing,
    began: Instant,
    contest: Contest,
    store: &mut Store,
    summaries: &mut Summaries,
    runner: &mut Runner,
) -> Result<Arc<Contest>> {
    let manifest = &contest.manifest;
    let (end, precision) = if manifest.frozen {
        (End::Never, None)
    } else if request.flags.has_length() {
        let end = request
            .flags
            .time_budget
            .map(|time| End::FinishBy(began + time));
        (end.unwrap_or(End::Never), request.flags.precision)
    } else {
        (End::StartBy(began + PATIENCE), Some(SETTLED))
    };
    let budget = Budget { end, game: None };
    let ended = play_within(
        budget,
        precision,
        request.flags.rounds,
        contest,
        store,
        summaries,
        runner,
    )?;
    let limit = schedule::most_rounds(&ended.manifest, &ended.game.format);
    if !ended.manifest.open_ended || !request.flags.has_length() && ended.rounds() < limit {
        return Ok(ended);
    }
    let mut chosen = ended.with_rounds(ended.rounds())?;
    chosen.manifest.open_ended = false;
    Ok(Arc::new(chosen))
}

fn play_within(
    mut budget: Budget,
    precision: Option<f64>,
    at_most: Option<u32>,
    mut contest: Contest,
    store: &mut Store,
    summaries: &mut Summaries,
    runner: &mut Runner,
) -> Result<Arc<Contest>> {
    let limit = schedule::most_rounds(&contest.manifest, &contest.game.format);
    let is_timed = !matches!(budget.end, End::Never);
    let most = if precision.is_some() || is_timed {
        at_most.unwrap_or(limit)
    } else {
        contest.rounds()
    };
    let fewest = fewest(&contest);
    if precision.is_some() {
        let first = repeats::first_known(&contest).unwrap_or(fewest);
        contest = contest.with_rounds(first.min(first_forecast(&contest)).min(most))?;
    }
    let (mut contest, mut done) = (Arc::new(contest), 0);
    // The rounds that are likely to be played in the end.
    let mut likely = precision.map_or(0, |_| fewest.min(most));
    loop {
        let rounds = contest.rounds();
        let fresh = &contest.bouts[contest.bouts.partition_point(|bout| bout.round <= done)..];
        store.load(&contest.keys(fresh), summaries)?;
        runner.expect(summaries.unplayed(&contest, fresh) + games_until(likely, &contest));
        done = budget
            .play(&contest, fresh, store, summaries, runner)?
            .unwrap_or(rounds);
        if done < rounds {
            if let End::FinishBy(_) = budget.end {
                let played = text::count(done, "round");
                let note = format!("The time budget allows no more than {played}.");
                runner.env.console.note(&note);
            }
            return contest.with_rounds(done).map(Arc::new);
        }
        let next = match precision {
            _ if rounds >= most => return Ok(contest),
            _ if repeats::of_everyone(&contest, summaries) => return Ok(contest),
            None => rounds.saturating_mul(2),
            Some(wanted) => {
                let scores = Scores::new(&contest, summaries, contest.measure());
                let reached = scores.precision(|_| true).unwrap_or(100.0);
                if reached <= wanted && rounds >= fewest {
                    return Ok(contest);
                }
                let all = needed(wanted, &contest, reached).max(fewest);
                if rounds == fewest && all > limit && at_most.is_none() && !is_timed {
                    return Err(out_of_reach(wanted, &contest, reached, limit));
                }
                likely = all.min(most);
                runner.expect(games_until(likely, &contest));
                let next = next_look(rounds, fewest, all);
                if let Some(left) = runner.time_left().filter(|_| next > rounds + rounds / 4) {
                    runner.env.console.note(&format!(
                        "After {rounds} rounds, scores are known to ± {reached:.1}; ± {wanted} will take about {all}, or {} more.",
                        in_round_figures(left)
                    ));
                }
                next
            }
        };
        contest = Arc::new(contest.with_rounds(next.min(most))?);
    }
}

/// The round after which the scores are next judged. The estimate of `all` is rough at first, so the last steps are small.
fn next_look(rounds: u32, fewest: u32, all: u32) -> u32 {
    if rounds < fewest {
        return SECOND_FORECAST.max(rounds * 2).min(fewest);
    }
    let most_of_the_way = rounds.saturating_add((all - rounds) / 5 * 4);
    most_of_the_way.clamp(rounds + 1, rounds * 3)
}

fn out_of_reach(wanted: f64, contest: &Contest, reached: f64, limit: u32) -> Error {
    let (all, rounds) = (needed(wanted, contest, reached), contest.rounds());
    let reachable = reached * (f64::from(rounds) / f64::from(limit)).sqrt();
    Error::Usage(format!(
        "--precision {wanted} would take about {all} rounds, and the limit for this class is {limit}. The most that can be reached is about ± {reachable:.2}: ask for no less, or add --time-budget. The rounds so far are kept."
    ))
}

/// The round after which it is first said how long settling will take.
fn first_forecast(contest: &Contest) -> u32 {
    contest
        .game
        .match_ups()
        .map_or(FEWEST_HEATS as u32 + 1, |_| fewest(contest))
}

/// How many games it would take to lengthen the schedule to so many rounds.
pub(super) fn games_until(rounds: u32, contest: &Contest) -> usize {
    let each_round =
        contest.bouts.len() * contest.games_per_bout() / contest.rounds().max(1) as usize;
    each_round * rounds.saturating_sub(contest.rounds()) as usize
}

pub(super) fn in_round_figures(time: Duration) -> String {
    match time.as_secs() + 1 {
        seconds @ ..120 => text::count(seconds, "second"),
        seconds @ ..7200 => text::count(seconds.div_ceil(60), "minute"),
        seconds => text::count(seconds.div_ceil(3600), "hour"),
    }
}

#[derive(Clone, Copy)]
enum End {
    Never,
    /// No round is started that would end after this.
    FinishBy(Instant),
    /// No round is started after this, unless none has been played yet.
    StartBy(Instant),
}

struct Budget {
    end: End,
    /// What a game has taken of late.
    game: Option<Duration>,
}

impl Budget {
    /// Plays these whole rounds in order. If time runs out, returns the last round that is complete.
    fn play(
        &mut self,
        contest: &Arc<Contest>,
        mut bouts: &[Bout],
        store: &mut Store,
        summaries: &mut Summaries,
        runner: &mut Runner,
    ) -> Result<Option<u32>> {
        while let Some(next) = bouts.first() {
            let (size, games) = self.affordable(contest, bouts, summaries);
            if size == 0 {
                return Ok(Some(next.round - 1));
            }
            let began = Instant::now();
            runner.play_as_current(contest, &bouts[..size], store, summaries)?;
            self.game = began.elapsed().checked_div(games as u32).or(self.game);
            bouts = &bouts[size..];
        }
        Ok(None)
    }

    /// How many of these bouts to play before looking at the clock again, and the games that they lack.
    fn affordable(
        &self,
        contest: &Contest,
        bouts: &[Bout],
        summaries: &Summaries,
    ) -> (usize, usize) {
        let (end, is_strict) = match self.end {
            End::Never => return (bouts.len(), 0),
            End::FinishBy(end) => (end, true),
            End::StartBy(end) => (end, false),
        };
        let left = end.saturating_duration_since(Instant::now());
        let (mut size, mut games) = (0, 0);
        for round in bouts.chunk_by(|a, b| a.round == b.round) {
            let lacks = summaries.unplayed(contest, round);
            let fits = match self.game {
                _ if lacks == 0 || round[0].round == 1 => true,
                // One round has to be played to find out what a round takes.
                None => games == 0 && !(is_strict && left.is_zero()),
                Some(_) if games == 0 && !is_strict => !left.is_zero(),
                Some(game) if games == 0 => game.mul_f64(lacks as f64) <= left,
                Some(game) => game.mul_f64((games + lacks) as f64) <= left / 2,
            };
            if !fits {
                break;
            }
            (size, games) = (size + round.len(), games + lacks);
        }
        (size, games)
    }
}
