//! The ranking, and how far to trust it.

use super::{Contest, Summaries};
use crate::games::fire::{self, Outcome};
use crate::games::{Side, seeds};
use crate::settings::GameKind;
use crate::stats::{Estimate, Sample};
use plugin_api::rand::Rng;
use serde::Serialize;
use std::cmp::Ordering;

/// How many competitions are simulated for the intervals on ranks.
const SIMULATIONS: usize = 1000;

/// Best first; players who share a rank are in order of name.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Standings {
    Fire(Vec<FireRow>),
    Critters(Vec<WolfRow>),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FireRow {
    /// Its place in the manifest.
    #[serde(skip)]
    pub entry: usize,
    pub rank: usize,
    pub name: String,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// In games.
    pub forfeits: u64,
    pub tree_score: i64,
    pub house: bool,
    pub win_rate: Estimate,
    pub rank_interval: [usize; 2],
    /// Mean trees burned by its Offense, and against its Defense. Its own forfeits count as the
    /// worst case; games that only the opponent forfeited say nothing of it, and are left out.
    pub offense: Option<Estimate>,
    pub defense: Option<Estimate>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WolfRow {
    #[serde(skip)]
    pub entry: usize,
    pub rank: usize,
    pub name: String,
    pub heats: u64,
    pub mean_score: f64,
    pub forfeits: u64,
    pub house: bool,
    pub score_interval: Option<[f64; 2]>,
    pub rank_interval: [usize; 2],
}

impl Standings {
    /// From the bouts that have been played.
    pub(super) fn new(contest: &Contest, summaries: &Summaries) -> Self {
        match contest.game() {
            GameKind::Fire => Self::Fire(fire_rows(contest, summaries)),
            GameKind::Critters => Self::Critters(wolf_rows(contest, summaries)),
        }
    }

    /// Each row's place in the manifest and its rank.
    pub fn ranks(&self) -> Vec<(usize, usize)> {
        match self {
            Self::Fire(rows) => rows.iter().map(|row| (row.entry, row.rank)).collect(),
            Self::Critters(rows) => rows.iter().map(|row| (row.entry, row.rank)).collect(),
        }
    }
}

#[derive(Clone, Default)]
struct Totals {
    wins: u64,
    draws: u64,
    forfeits: u64,
    /// Tree-scores, or a wolf's scores.
    scores: Sample,
    burned: [Sample; 2],
}

fn fire_rows(contest: &Contest, summaries: &Summaries) -> Vec<FireRow> {
    let mut totals = vec![Totals::default(); contest.manifest.entries.len()];
    for bout in &contest.bouts {
        let Some(games) = summaries.bout(contest, bout) else {
            continue;
        };
        let tallies = [games[0].tally(), games[1].tally()];
        let verdict = fire::judge(tallies);
        for (player, &entry) in bout.players.iter().enumerate() {
            let totals = &mut totals[entry];
            totals.wins += u64::from(verdict.outcome == Outcome::Win(player));
            totals.draws += u64::from(verdict.outcome == Outcome::Draw);
            totals.scores.add(verdict.tree_score[player].into());
            for (side, tally) in [
                (Side::Offense, tallies[player]),
                (Side::Defense, tallies[1 - player]),
            ] {
                let own = tally.forfeited[side as usize];
                totals.forfeits += u64::from(own);
                if own || !tally.forfeited[side.other() as usize] {
                    totals.burned[side as usize].add(tally.counted(side).into());
                }
            }
        }
    }
    let merit = |totals: &Totals| (totals.wins, totals.draws, totals.scores.sum());
    let strength = |totals: &Totals| {
        // Two wins and two losses are added, so that a perfect record has some doubt too.
        let (wins, played) = (totals.wins as f64, totals.scores.count() as f64);
        let share = (wins + 2.0) / (played + 4.0);
        (share, (share * (1.0 - share) / (played + 4.0)).sqrt())
    };
    let row = |Place {
                   entry,
                   rank,
                   rank_interval,
               }| {
        let (
            Totals {
                wins,
                draws,
                forfeits,
                scores,
                burned,
            },
            who,
        ) = (totals[entry].clone(), &contest.manifest.entries[entry]);
        let [offense, defense] = burned.map(|sample| (sample.count() > 0).then(|| sample.mean()));
        FireRow {
            entry,
            rank,
            name: who.name.clone(),
            wins,
            draws,
            losses: scores.count() - wins - draws,
            forfeits,
            tree_score: scores.sum(),
            house: who.house,
            win_rate: Estimate::proportion(wins as f64, scores.count()),
            rank_interval,
            offense,
            defense,
        }
    };
    places(contest, &totals, |a, b| merit(a).cmp(&merit(b)), strength)
        .into_iter()
        .map(row)
        .collect()
}

fn wolf_rows(contest: &Contest, summaries: &Summaries) -> Vec<WolfRow> {
    let mut totals = vec![Totals::default(); contest.manifest.entries.len()];
    for bout in &contest.bouts {
        let Some(heat) = summaries.game(contest, bout, 0) else {
            continue;
        };
        for (&entry, part) in bout.players.iter().zip(&heat.parts) {
            totals[entry].scores.add(part.score as i64);
            totals[entry].forfeits += u64::from(part.forfeit.is_some());
        }
    }
    let mean = |totals: &Totals| totals.scores.mean().value;
    // One heat says nothing of its own spread, so then any order is possible.
    let strength = |totals: &Totals| (mean(totals), totals.scores.mean().spread().unwrap_or(1e30));
    let row = |Place {
                   entry,
                   rank,
                   rank_interval,
               }| {
        let (
            Totals {
                forfeits, scores, ..
            },
            who,
        ) = (&totals[entry], &contest.manifest.entries[entry]);
        WolfRow {
            entry,
            rank,
            name: who.name.clone(),
            heats: scores.count(),
            mean_score: scores.mean().value,
            forfeits: *forfeits,
            house: who.house,
            score_interval: scores.mean().interval,
            rank_interval,
        }
    };
    places(
        contest,
        &totals,
        |a, b| mean(a).total_cmp(&mean(b)),
        strength,
    )
    .into_iter()
    .map(row)
    .collect()
}

struct Place {
    entry: usize,
    rank: usize,
    rank_interval: [usize; 2],
}

/// Ranks the ranked entries. `strength` gives the figure that mainly decides rank, and its standard error.
fn places(
    contest: &Contest,
    totals: &[Totals],
    compare: impl Fn(&Totals, &Totals) -> Ordering,
    strength: impl Fn(&Totals) -> (f64, f64),
) -> Vec<Place> {
    let mut order: Vec<usize> = (0..totals.len())
        .filter(|&entry| contest.manifest.entries[entry].ranked)
        .collect();
    order.sort_by(|&a, &b| compare(&totals[b], &totals[a]));
    let strengths: Vec<_> = order
        .iter()
        .map(|&entry| strength(&totals[entry]))
        .collect();
    let place = |(&entry, [best, worst]): (&usize, [usize; 2])| {
        let rank =
            1 + order.partition_point(|&other| compare(&totals[other], &totals[entry]).is_gt());
        Place {
            entry,
            rank,
            rank_interval: [best.min(rank), worst.max(rank)],
        }
    };
    order
        .iter()
        .zip(rank_intervals(&strengths))
        .map(place)
        .collect()
}

/// The middle 95% of each player's ranks when every strength is drawn afresh from its own error.
fn rank_intervals(strengths: &[(f64, f64)]) -> Vec<[usize; 2]> {
    let mut rng = seeds::generator(0, "rank intervals", &[]);
    // Twelve uniform draws make a normal one by addition alone, so every machine agrees on it.
    let mut normal = || {
        (0..12)
            .map(|_| f64::from(rng.next_u32()) / 2f64.powi(32))
            .sum::<f64>()
            - 6.0
    };
    let mut ranks = vec![Vec::with_capacity(SIMULATIONS); strengths.len()];
    for _ in 0..SIMULATIONS {
        let drawn: Vec<f64> = strengths
            .iter()
            .map(|(value, error)| value + error * normal())
            .collect();
        let mut sorted = drawn.clone();
        sorted.sort_unstable_by(|a, b| b.total_cmp(a));
        for (ranks, value) in ranks.iter_mut().zip(drawn) {
            ranks.push(1 + sorted.partition_point(|&other| other > value));
        }
    }
    let interval = |mut ranks: Vec<usize>| {
        ranks.sort_unstable();
        [
            ranks[SIMULATIONS / 40],
            ranks[SIMULATIONS - 1 - SIMULATIONS / 40],
        ]
    };
    ranks.into_iter().map(interval).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn players_too_close_to_tell_apart_share_a_range_of_ranks() {
        let intervals = rank_intervals(&[(0.9, 0.01), (0.51, 0.02), (0.5, 0.02), (0.1, 0.01)]);
        assert_eq!(intervals, [[1, 1], [2, 3], [2, 3], [4, 4]]);
    }
}
