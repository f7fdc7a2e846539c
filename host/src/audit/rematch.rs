//! Plays more match-ups between pairs of a run, on seeds of the audit's own. Nothing is stored.

use super::expected::Pair;
use super::{Audit, OUTPUT_CAP};
use crate::base::error::Result;
use crate::base::seeds;
use crate::game::match_up::MatchUp;
use crate::seats::isolation::{self, RunOptions, Seating};
use std::time::Duration;

pub struct Rematches<'a> {
    audit: &'a Audit<'a>,
    /// For each pair, what each of its players took to think in one of their stored match-ups.
    costs: Vec<[Duration; 2]>,
    /// What is left of each entry's allowance.
    left: Vec<Duration>,
}

impl<'a> Rematches<'a> {
    pub fn new(audit: &'a Audit, costs: Vec<[Duration; 2]>) -> Self {
        let each = audit.allowances.iter();
        let left = each
            .map(|roles| roles.iter().map(|role| role.time()).sum())
            .collect();
        Self { audit, costs, left }
    }

    /// Brings the pairs in these places up to so many match-ups, in order, while both players have time left.
    pub fn play(&mut self, pairs: &mut [Pair], chosen: &[usize], match_ups: u64) -> Result<()> {
        let (audit, contest) = (self.audit, &self.audit.results.contest);
        let (mut places, mut tasks) = (Vec::new(), Vec::new());
        for &at in chosen {
            let players = pairs[at].players;
            let seed = seeds::derive(
                audit.seed,
                "rematch",
                &players.map(|one| contest.name(one).as_bytes()),
            );
            for round in pairs[at].count()..match_ups {
                let after =
                    [0, 1].map(|one| self.left[players[one]].checked_sub(self.costs[at][one]));
                let [Some(first), Some(second)] = after else {
                    break;
                };
                (self.left[players[0]], self.left[players[1]]) = (first, second);
                places.push(at);
                tasks.push((players, seed, round as u32));
            }
        }
        if tasks.is_empty() {
            return Ok(());
        }
        let (game, entrants) = (contest.settings.game.clone(), audit.entrants.clone());
        let work = move |seating: &Seating, index: usize| {
            let ([a, b], seed, round) = tasks[index];
            let games = game.play_bout(seating, &[&entrants[a], &entrants[b]], seed, round)?;
            Ok(MatchUp::of(&games))
        };
        let options = RunOptions::new(audit.limits, OUTPUT_CAP)?;
        let progress = audit.console.progress(places.len(), "match-up");
        isolation::run_each(
            &options,
            audit.jobs,
            places.len(),
            progress,
            work,
            |index, match_up| {
                if let Some(match_up) = match_up {
                    pairs[places[index]].add(match_up);
                }
            },
        )
    }
}
