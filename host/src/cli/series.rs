//! Sums up many rounds of `play`, so that a student can tell whether a change helped.

use super::fire_report;
use super::table::Table;
use crate::games::fire::{Outcome, Played};
use crate::games::{ForfeitKind, Side};
use crate::settings::Commands;
use crate::stats::{Estimate, Sample};
use crate::text;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Series {
    rounds: u64,
    wins: [u64; 2],
    draws: u64,
    /// The first player's.
    tree_score: Sample,
    trees: Sample,
    /// By each player's Offense, with forfeits at their worst case.
    burned: [Sample; 2],
    /// By game of the round, side and kind: how many, and the earliest.
    forfeits: BTreeMap<(usize, Side, ForfeitKind), (u64, Played)>,
}

#[derive(Serialize)]
pub struct SeriesJson {
    rounds: u64,
    wins: [u64; 2],
    draws: u64,
    win_rate: [Estimate; 2],
    tree_score: Option<Estimate>,
    trees: f64,
    burned: [Option<Estimate>; 2],
}

impl Series {
    pub fn add(&mut self, players: [&str; 2], games: &[Played]) {
        self.rounds += 1;
        self.trees.add(games[0].game.forest.len() as i64);
        for (index, played) in games.iter().enumerate() {
            let offense = if games.len() == 2 {
                index
            } else {
                usize::from(played.players[0] != players[0])
            };
            self.burned[offense].add(played.game.tally().counted(Side::Offense).into());
            for forfeit in &played.game.forfeits {
                let key = (offense, forfeit.side.unwrap_or(Side::Offense), forfeit.kind);
                let (count, earliest) = self
                    .forfeits
                    .entry(key)
                    .or_insert_with(|| (0, played.clone()));
                *count += 1;
                if played.round < earliest.round {
                    earliest.clone_from(played);
                }
            }
        }
        if let Some(verdict) = fire_report::verdict(games) {
            self.tree_score.add(verdict.tree_score[0].into());
            match verdict.outcome {
                Outcome::Win(winner) => self.wins[winner] += 1,
                Outcome::Draw => self.draws += 1,
                Outcome::DoubleForfeit => {}
            }
        }
    }

    fn win_rate(&self, player: usize) -> Estimate {
        Estimate::proportion(self.wins[player] as f64, self.tree_score.count())
    }

    pub fn json(&self) -> SeriesJson {
        SeriesJson {
            rounds: self.rounds,
            wins: self.wins,
            draws: self.draws,
            win_rate: [0, 1].map(|player| self.win_rate(player)),
            tree_score: mean(&self.tree_score),
            trees: self.trees.mean().value,
            burned: self.burned.each_ref().map(mean),
        }
    }

    pub fn text(&self, players: [&str; 2], commands: &Commands) -> String {
        let mut parts = Vec::new();
        for (&(_, side, kind), (count, played)) in &self.forfeits {
            parts.push(format!(
                "{} ({}) forfeited {} ({kind}). The first was in round {}: {}\nTo play that round again: {}",
                played.players[side as usize],
                side.role(),
                text::count(count, "game"),
                played.round,
                fire_report::game_text(played),
                commands.play(players, played.seed, played.round),
            ));
        }
        let trees = self.trees.mean().value;
        parts.push(format!(
            "{} on forests of {trees:.1} trees on average, with 95% confidence intervals:",
            text::count(self.rounds, "round")
        ));
        let mut table = Table::new(&[
            "Player",
            ">Wins",
            ">Draws",
            ">Losses",
            ">Win rate",
            ">Offense burned",
        ]);
        for (player, name) in players.into_iter().enumerate() {
            let losses = self.tree_score.count() - self.wins[player] - self.draws;
            let burned = mean(&self.burned[player]).map_or("-".into(), |burned| {
                format!(
                    "{} ({:.1}%)",
                    burned.plus_minus(),
                    100.0 * burned.value / trees.max(f64::MIN_POSITIVE)
                )
            });
            table.row([
                name.into(),
                self.wins[player].to_string(),
                self.draws.to_string(),
                losses.to_string(),
                self.win_rate(player).percent(),
                burned,
            ]);
        }
        parts.push(table.render());
        if let Some(score) = mean(&self.tree_score) {
            let reading = match score.interval {
                Some([low, _]) if low > 0.0 => {
                    format!("{} is ahead by more than luck explains.", players[0])
                }
                Some([_, high]) if high < 0.0 => {
                    format!("{} is ahead by more than luck explains.", players[1])
                }
                _ => "That is too close to call; more --rounds narrow the interval.".into(),
            };
            parts.push(format!(
                "{}'s mean tree-score is {}. {reading}",
                players[0],
                score.plus_minus()
            ));
        }
        parts.join("\n\n")
    }
}

fn mean(sample: &Sample) -> Option<Estimate> {
    (sample.count() > 0).then(|| sample.mean())
}
