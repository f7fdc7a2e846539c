//! Is one player better than another? Both play the same rounds until the answer is known.

use super::sequential::{Gains, Verdict};
use super::trial::{Trial, TrialGame, Which};
use super::{Named, Timing, params};
use crate::base::console::Console;
use crate::base::error::Result;
use crate::base::stats::{Estimate, Sample};
use crate::game::Forfeits;
use crate::game::match_up::{Leg, MatchUp, Outcome};
use crate::seats::House;
use crate::seats::isolation::{self, RunOptions, Seating};
use crate::settings::Context;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The most rounds to play, unless the user says otherwise.
const USUAL_MATCH_UPS: u32 = 10_000;
const USUAL_HEATS: u32 = 100;
const LOSSES_LISTED: usize = 3;
/// A large gain in a heat, as a share of the usual score. In a match-up it is all that a game can score.
const SURPRISE_IN_HEATS: f64 = 0.2;

pub struct Comparing<'a> {
    pub context: &'a Context,
    /// As they were typed.
    pub players: [&'a str; 2],
    /// None for the usual opponent.
    pub against: &'a [String],
    pub seed: u64,
    pub most_rounds: Option<u32>,
    pub jobs: usize,
}

pub struct Comparison {
    pub trial: Arc<Trial>,
    pub rounds: u32,
    pub forfeits: Forfeits<Which>,
    pub timing: Timing,
    /// The first player's over the second: in all, and in each role that competes.
    gains: Gains,
    by_seat: Vec<Gains>,
    /// In the share of match-ups won.
    wins: Gains,
    /// Of both players' games.
    scores: Sample,
    out_of: Sample,
    /// The gain, the round and the field of the greatest losses.
    pub losses: BTreeSet<(i64, u32, usize)>,
}

pub fn compare(request: &Comparing, console: &'static dyn Console) -> Result<Comparison> {
    let (settings, game) = (&request.context.settings, &request.context.settings.game);
    let usual = if game.has(House::Medium) {
        House::Medium
    } else {
        House::Plain
    };
    let mut words = Vec::from(request.players);
    let against = params::rejoin(request.against);
    words.extend(against.iter().map(String::as_str));
    words.extend(request.against.is_empty().then(|| usual.name()));
    let named = Named::find_all(&request.context.dir, &words, console)?;
    let trial = Arc::new(Trial::new(game, named, request.seed, console)?);
    let mut found = Comparison {
        rounds: 0,
        forfeits: Forfeits::default(),
        timing: Timing::new(settings.limits),
        gains: Gains::default(),
        wins: Gains::default(),
        by_seat: vec![Gains::default(); game.info().seats.len()],
        scores: Sample::default(),
        out_of: Sample::default(),
        losses: BTreeSet::new(),
        trial: trial.clone(),
    };

    let usual = game
        .info()
        .match_ups()
        .map_or(USUAL_HEATS, |_| USUAL_MATCH_UPS);
    let most = request.most_rounds.unwrap_or(usual) as usize;
    let is_known = Arc::new(AtomicBool::new(false));
    let has_ended = is_known.clone();
    let work = move |seating: &Seating, index: usize| match has_ended.load(Relaxed) {
        true => Ok(Vec::new()),
        false => trial.play(seating, index as u32 + 1),
    };
    // Rounds count strictly in order, so that the same seed stops at the same round on any machine.
    let (mut waiting, mut show) = (BTreeMap::new(), console.running_score(None, "round"));
    // What plugins print over thousands of games is dropped; the printed commands show it.
    let mut options = RunOptions::new(settings.limits, 0)?;
    options.is_interruptible = true;
    isolation::run(&options, request.jobs, most, work, |finished| {
        let before = found.rounds;
        waiting.extend(finished.into_iter().filter(|_| !is_known.load(Relaxed)));
        while !is_known.load(Relaxed)
            && let Some(round) = waiting.remove(&(found.rounds as usize))
        {
            found.add(&round);
            is_known.store(found.verdict() != Verdict::Undecided, Relaxed);
        }
        show((found.rounds - before) as usize, &found.so_far());
        Ok(())
    })?;
    Ok(found)
}

impl Comparison {
    fn add(&mut self, round: &[TrialGame]) {
        self.rounds += 1;
        let mut by_seat = vec![0; self.by_seat.len()];
        let mut by_field = vec![0; self.trial.fields()];
        for TrialGame {
            which,
            seat,
            score,
            played,
        } in round
        {
            let gain = [*score, -score][which[0]];
            by_seat[*seat] += gain;
            by_field[which[1]] += gain;
            self.scores.add(*score);
            self.out_of.add(played.out_of() as i64);
            self.forfeits.add(&**played, self.rounds, *which);
            self.timing.add(&**played, self.rounds);
        }
        let mut wins = 0;
        for games in round.chunk_by(|a, b| a.which == b.which) {
            if let [first, second] = games {
                let match_up = MatchUp([first, second].map(|game| Leg::of(&*game.played)));
                wins += i64::from(match_up.outcome() == Outcome::Win(0)) * [1, -1][first.which[0]];
            }
        }
        let mean = |sum: i64| sum as f64 / by_field.len() as f64;
        self.gains.add(mean(by_seat.iter().sum()));
        self.wins.add(mean(wins));
        self.by_seat
            .iter_mut()
            .zip(by_seat)
            .for_each(|(gains, sum)| gains.add(mean(sum)));
        let losses = by_field.iter().enumerate().filter(|(_, gain)| **gain < 0);
        self.losses
            .extend(losses.map(|(field, &gain)| (gain, self.rounds, field)));
        while self.losses.len() > LOSSES_LISTED {
            self.losses.pop_last();
        }
    }

    pub fn verdict(&self) -> Verdict {
        Verdict::of(self.difference(), self.negligible())
    }

    /// The first player's mean gain over the second, in one match-up or heat.
    pub fn difference(&self) -> Estimate {
        self.gains.estimate(self.surprise())
    }

    /// The same in one role, if that was compared.
    pub fn gain(&self, seat: usize) -> Option<Estimate> {
        self.trial
            .seats
            .contains(&seat)
            .then(|| self.by_seat[seat].estimate(self.surprise()))
    }

    /// The first player's gain in the share of match-ups won, if whole ones were played.
    pub fn win_rate(&self) -> Option<Estimate> {
        let gain = self.wins.estimate(1.0).mapped(|gain| gain.clamp(-1.0, 1.0));
        (self.trial.seats.len() == 2).then_some(gain)
    }

    fn so_far(&self) -> String {
        let (name, gain) = (self.trial.named[0].name(), self.difference());
        let range = gain
            .interval
            .map(|[low, high]| format!(" ({low:+.2} to {high:+.2})"));
        format!(
            "{name} gains {:+.2}{}",
            gain.value,
            range.unwrap_or_default()
        )
    }

    /// The difference that is too small to matter.
    pub fn negligible(&self) -> f64 {
        let threshold = &self.trial.game.info().negligible;
        threshold
            .least
            .max(threshold.share * self.scores.mean().value.abs())
    }

    fn surprise(&self) -> f64 {
        match self.trial.game.info().match_ups() {
            Some(_) => self.out_of.mean().value,
            None => SURPRISE_IN_HEATS * self.scores.mean().value,
        }
    }
}
