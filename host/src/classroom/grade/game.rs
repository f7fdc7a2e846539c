//! The game score: how each student did in the competition, as a share of the best student's.

use crate::competition::{Results, Standings};
use crate::games::Side;
use crate::text;
use std::collections::BTreeMap;

/// By place in the manifest. Built-in players and players who are not ranked have none.
pub type Scores = BTreeMap<usize, Score>;

pub struct Score {
    /// From 0 to 1.
    pub share: f64,
    /// What it was worked out from, for the student to read.
    pub basis: String,
}

/// Wins and a share of the draws in forest fire, and the Wolf's mean score in Critters.
pub fn overall(results: &Results, draw: f64) -> Scores {
    let raw: Vec<_> = match &results.standings {
        Standings::Fire(rows) => rows
            .iter()
            .map(|row| {
                let basis = format!(
                    "won {}, drew {} and lost {}",
                    row.wins, row.draws, row.losses
                );
                (row.entry, row.wins as f64 + draw * row.draws as f64, basis)
            })
            .collect(),
        Standings::Critters(rows) => rows
            .iter()
            .map(|row| {
                let basis = format!(
                    "mean score {:.1} in {}",
                    row.mean_score,
                    text::count(row.heats, "heat")
                );
                (row.entry, row.mean_score, basis)
            })
            .collect(),
    };
    of_the_best(results, raw)
}

/// The share of all trees that an Offense burned or a Defense saved. Its own forfeits count as the
/// worst case, and games that only the opponent forfeited are left out.
pub fn of_side(results: &Results, side: Side) -> Scores {
    let contest = &results.contest;
    let mut totals: BTreeMap<usize, (u64, u64)> = BTreeMap::new();
    for bout in &contest.bouts {
        for game in 0..contest.games_per_bout() {
            let summary = results.summaries.game(contest, bout, game);
            let seat = contest.seats(bout, game).nth(side as usize);
            let Some((tally, (entry, _))) = summary.map(|summary| summary.tally()).zip(seat) else {
                continue;
            };
            if tally.forfeited[side as usize] || !tally.forfeited[side.other() as usize] {
                let (burned, trees) = totals.entry(entry).or_default();
                *burned += u64::from(tally.counted(side).unsigned_abs());
                *trees += u64::from(tally.trees);
            }
        }
    }
    let raw = totals.into_iter().map(|(entry, (burned, trees))| {
        let (verb, count) = match side {
            Side::Offense => ("burned", burned),
            Side::Defense => ("saved", trees.saturating_sub(burned)),
        };
        let basis = format!("{verb} {count} of {}", text::count(trees, "tree"));
        (entry, count as f64 / trees.max(1) as f64, basis)
    });
    of_the_best(results, raw.collect())
}

fn of_the_best(results: &Results, mut raw: Vec<(usize, f64, String)>) -> Scores {
    let entries = &results.contest.manifest.entries;
    raw.retain(|&(entry, ..)| entries[entry].ranked && !entries[entry].house);
    let best = raw
        .iter()
        .map(|row| row.1)
        .fold(f64::MIN_POSITIVE, f64::max);
    let score = |(entry, value, basis)| {
        (
            entry,
            Score {
                share: value / best,
                basis,
            },
        )
    };
    raw.into_iter().map(score).collect()
}
