//! What two players' other results predict of their match-ups. Pure.
//!
//! Each player has a strength on each side, and the share that the first side scores is the logistic
//! function of the difference. A plain difference of margins would expect a good second side to gain
//! even against a first side that never scores.

use crate::base::stats::Sample;
use crate::game::match_up::MatchUp;
use crate::seats::Side;

/// From nothing, this many passes settle the strengths to well within a game's luck.
const PASSES: usize = 20;
/// Keeps a step finite for a player who scores nothing, or everything.
const LEAST_SLOPE: f64 = 0.05;

/// All the match-ups between two players.
#[derive(Clone, Debug, Default)]
pub struct Pair {
    pub players: [usize; 2],
    /// Whether a lead could name them. A house player's results only serve to predict.
    pub is_tested: bool,
    /// The first player's margin in each.
    pub margins: Sample,
    /// What each has scored on the first side, in all, and the most that either could have.
    scored: [i64; 2],
    out_of: u64,
    /// How many games each has forfeited.
    pub forfeits: [usize; 2],
}

impl Pair {
    pub fn new(players: [usize; 2], is_tested: bool) -> Self {
        Self {
            players,
            is_tested,
            ..Self::default()
        }
    }

    pub fn add(&mut self, match_up: MatchUp) {
        self.margins.add(match_up.margin(0));
        self.out_of += match_up.0[0].out_of;
        for player in 0..2 {
            self.scored[player] += match_up.0[player].counted(Side::First);
            self.forfeits[player] += match_up.forfeits(player);
        }
    }

    pub fn count(&self) -> u64 {
        self.margins.count()
    }

    /// The most that could be scored in one of their games, on average.
    pub fn out_of(&self) -> f64 {
        self.out_of.max(1) as f64 / self.count().max(1) as f64
    }

    /// What each scored on the first side, as a share of the most.
    pub fn shares(&self) -> [f64; 2] {
        self.scored
            .map(|scored| scored as f64 / self.out_of.max(1) as f64)
    }
}

/// Each player's, on each side.
pub struct Strengths(Vec<[f64; 2]>);

impl Strengths {
    /// Every pair counts alike, however often it has met.
    pub fn fit<'a>(players: usize, pairs: impl Iterator<Item = &'a Pair>) -> Self {
        let mut games = Vec::new();
        for pair in pairs {
            let ([a, b], shares) = (pair.players, pair.shares());
            games.extend([([a, b], shares[0]), ([b, a], shares[1])]);
        }
        let mut strengths = Self(vec![[0.0; 2]; players]);
        for (side, sign) in [(0, 1.0), (1, -1.0)].into_iter().cycle().take(2 * PASSES) {
            let mut steps = vec![(0.0, 0.0); players];
            for &(sides, share) in &games {
                let (expected, (miss, slope)) = (strengths.share(sides), &mut steps[sides[side]]);
                *miss += share - expected;
                *slope += LEAST_SLOPE.max(expected * (1.0 - expected));
            }
            for (strength, (miss, slope)) in strengths.0.iter_mut().zip(steps) {
                strength[side] += sign * (miss / LEAST_SLOPE.max(slope)).clamp(-1.0, 1.0);
            }
        }
        strengths
    }

    fn share(&self, [first, second]: [usize; 2]) -> f64 {
        1.0 / (1.0 + (self.0[second][1] - self.0[first][0]).exp())
    }

    /// What [`Pair::shares`] should be.
    pub fn shares(&self, pair: &Pair) -> [f64; 2] {
        let [a, b] = pair.players;
        [self.share([a, b]), self.share([b, a])]
    }

    /// How far the first player's margin is below what it should be, as a share of the most.
    pub fn shortfall(&self, pair: &Pair) -> f64 {
        let (expected, found) = (self.shares(pair), pair.shares());
        (expected[0] - expected[1]) - (found[0] - found[1])
    }
}
