//! The game score: each student's result as a share of the best student's, and how much of it is luck.

use super::company::{self, Evened};
use super::luck::{self, Observation, Player};
use super::rounds::FEWEST_RESULTS;
use super::{Bout, Contest, Status, Summaries, repeats};
use crate::game::match_up::Outcome;
use crate::seats::Side;
use std::collections::BTreeMap;

/// As much as one toss of a coin adds to a sum of squares.
const DOUBT: f64 = 0.25;

/// What is scored.
#[derive(Clone, Copy)]
pub enum Measure {
    /// Wins, with each draw worth this much; or the score in heats.
    Overall(f64),
    /// The share of all there was to score that one side of a match-up scored, or that the other saved.
    Side(Side),
}

pub struct Scores {
    /// By place in the manifest. Built-in players and players who are not ranked have none.
    pub students: BTreeMap<usize, Score>,
    /// The mean that sets the scale. A late entrant's never does.
    pub best: f64,
}

pub struct Score {
    /// For each match-up or heat, or under [`Measure::Side`] for each point that there was to score.
    pub mean: f64,
    /// From 0 to 1.
    pub share: f64,
    /// The ± of that share, at 95%. `None` with too few results to say.
    pub luck: Option<f64>,
}

impl Scores {
    pub fn new(contest: &Contest, summaries: &Summaries, measure: Measure) -> Self {
        let entries = &contest.manifest.entries;
        let mut players = vec![Player::default(); entries.len()];
        for (number, bout) in (0..).zip(&contest.bouts) {
            for (entry, mut result, forfeited) in results(contest, summaries, bout, measure) {
                result.bout = number;
                players[entry].results.push(result);
                // Someone who forfeits every time will go on doing so.
                if !forfeited {
                    players[entry].doubt = DOUBT;
                }
            }
        }
        for (player, evened) in players
            .iter_mut()
            .zip(in_average_company(contest, summaries))
        {
            let scores = player.results.iter_mut().zip(evened.scores);
            scores.for_each(|(result, score)| result.value = score);
            player.doubt += evened.doubt;
        }
        for (player, repeats) in players
            .iter_mut()
            .zip(repeats::of_entries(contest, summaries))
        {
            player.repeats = repeats;
        }
        let is_scored = |&at: &usize| entries[at].ranked && !entries[at].house;
        let mut scored = Vec::from_iter((0..entries.len()).filter(is_scored));
        scored.retain(|&at| !players[at].results.is_empty());
        for &at in &scored {
            players[at].sets_scale = entries[at].status != Status::Late;
        }
        let scale = players.iter().filter(|player| player.sets_scale);
        let best = scale.max_by(|a, b| a.mean().total_cmp(&b.mean()));
        let [most, out_of] = best.map_or([0.0, 1.0], Player::totals);
        let mut luck = luck::of_shares(&players);
        // Where nobody ever scores, every share is 0, and more rounds would never make that surer.
        let is_seasoned = |&at: &usize| players[at].results.len() >= FEWEST_RESULTS as usize;
        if most == 0.0 && scored.iter().all(is_seasoned) {
            luck.fill(Some(0.0));
        }
        let score = |at: usize| {
            // Sums are exact where means are not, and most players have equally many results.
            let [value, weight] = players[at].totals();
            let share = value / most.max(f64::MIN_POSITIVE) * (out_of / weight.max(1.0));
            let (mean, share, luck) = (players[at].mean(), share.min(1.0), luck[at]);
            (at, Score { mean, share, luck })
        };
        Self {
            students: scored.into_iter().map(score).collect(),
            best: best.map_or(0.0, Player::mean),
        }
    }

    /// The widest luck among these students, in points out of 100. `None` if any is unknown.
    pub fn precision(&self, among: impl Fn(usize) -> bool) -> Option<f64> {
        let mut all = self.students.iter().filter(|(entry, _)| among(**entry));
        all.try_fold(0.0, |widest: f64, (_, score)| {
            Some(widest.max(100.0 * score.luck?))
        })
    }
}

/// Each entry's scores in the heats that count for it. There are none for match-ups, in which all meet the same field.
pub(super) fn in_average_company(contest: &Contest, summaries: &Summaries) -> Vec<Evened> {
    if contest.game.match_ups().is_some() {
        return Vec::new();
    }
    let entries = &contest.manifest.entries;
    // A run from a store of format 1 keeps the plain means that it was graded by.
    let is_dealt = |at: &usize| {
        entries[*at].ranked
            && entries[*at].status != Status::Late
            && !contest.manifest.is_released()
    };
    let mut players = Vec::from_iter((0..entries.len()).map(|at| {
        company::Player {
            seats: Vec::new(),
            is_dealt: is_dealt(&at),
            apart_from: (0..entries.len())
                .filter(is_dealt)
                .find(|&other| entries[other].name == entries[at].name),
        }
    }));
    for bout in &contest.bouts {
        for (entry, result, _) in results(contest, summaries, bout, Measure::Overall(0.0)) {
            let others = bout
                .players
                .iter()
                .copied()
                .filter(|other| *other != entry && is_dealt(other));
            let (score, others) = (result.value, others.collect());
            players[entry].seats.push(company::Seat { score, others });
        }
    }
    company::even_out(&players)
}

/// For each player for whom a finished bout counts: its entry, its result, and whether it forfeited.
fn results(
    contest: &Contest,
    summaries: &Summaries,
    bout: &Bout,
    measure: Measure,
) -> Vec<(usize, Observation, bool)> {
    let match_up = summaries.match_up(contest, bout);
    let scores = match_up.map_or_else(
        || summaries.scores(contest, bout),
        |both| Some(both.scores().into()),
    );
    let result = |(seat, score): (usize, Option<i64>)| {
        let (value, weight) = match (match_up, measure) {
            (None, _) => (score.unwrap_or(0) as f64, 1),
            (Some(both), Measure::Overall(draw)) => match both.outcome() {
                Outcome::Draw => (draw, 1),
                outcome => (f64::from(outcome == Outcome::Win(seat)), 1),
            },
            (Some(both), Measure::Side(side)) => {
                let game = Some(both.game(seat, side)).filter(|game| game.tells_of(side))?;
                let scored = game.counted(side) as f64;
                ([scored, game.out_of as f64 - scored][side], game.out_of)
            }
        };
        let observation = Observation {
            bout: 0,
            opponent: match_up.map(|_| bout.players[1 - seat] as u32),
            value,
            weight: weight as f64,
        };
        let entry = bout.players[seat];
        contest
            .counts_for(bout, entry)
            .then_some((entry, observation, score.is_none()))
    };
    scores
        .into_iter()
        .flatten()
        .enumerate()
        .filter_map(result)
        .collect()
}
