//! A test of a mean gain that may be looked at after every round. Pure.
//!
//! The interval is the confidence sequence of the t-test with a normal mixture over the effect: the
//! means at which that likelihood ratio has not reached 1 / 5%. By Ville's inequality the true mean is
//! in all of them at once 95 times in 100. That is exact for normal gains only, and gains in games are
//! often 0 with a rare large one. So the spread always includes one large gain that has not been seen.

use crate::base::stats::Estimate;
use serde::Serialize;

const ERROR: f64 = 0.05;
/// The mixture's weight, in rounds. More would narrow late intervals a little, and delay the first.
const PRIOR: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Better,
    Worse,
    /// Any difference is too small to matter.
    Same,
    Undecided,
}

/// One gain for each round.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gains {
    count: f64,
    mean: f64,
    /// The sum of squares about the mean.
    scatter: f64,
}

impl Gains {
    pub fn add(&mut self, gain: f64) {
        self.count += 1.0;
        let off = gain - self.mean;
        self.mean += off / self.count;
        self.scatter += off * (gain - self.mean);
    }

    /// `surprise` is the size of a large gain or loss.
    pub fn estimate(&self, surprise: f64) -> Estimate {
        let (n, value) = (self.count, self.mean);
        let kept = (ERROR * ERROR * PRIOR / (n + PRIOR)).powf(1.0 / n);
        let variance = (self.scatter + surprise * surprise) / n;
        let room = kept * (n + PRIOR) - PRIOR;
        let radius = (room > 0.0).then(|| (variance * (1.0 - kept) * (n + PRIOR) / room).sqrt());
        Estimate {
            value,
            interval: radius.map(|radius| [value - radius, value + radius]),
        }
    }
}

impl Verdict {
    pub fn of(gain: Estimate, negligible: f64) -> Self {
        match gain.interval {
            Some([low, high]) if -negligible < low && high < negligible => Self::Same,
            Some([low, _]) if low > 0.0 => Self::Better,
            Some([_, high]) if high < 0.0 => Self::Worse,
            _ => Self::Undecided,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use plugin_api::GameRng;

    type Draw = fn(&mut GameRng) -> f64;

    /// Each has a mean of 0: bell-shaped, nearly always 0, and a small gain with a rare large loss.
    const SHAPES: [Draw; 3] = [
        |rng| (0..3).map(|_| f64::from(rng.below(7)) - 3.0).sum(),
        |rng| {
            [20.0, -20.0]
                .get(rng.below(100) as usize)
                .copied()
                .unwrap_or(0.0)
        },
        |rng| if rng.below(25) == 0 { -24.0 } else { 1.0 },
    ];

    /// The verdict and the last interval, in forest fire's terms.
    fn compare(seed: u64, draw: Draw, gain: f64) -> (Verdict, [f64; 2]) {
        let (mut rng, mut gains) = (GameRng::new(seed), Gains::default());
        loop {
            gains.add(gain + draw(&mut rng));
            let estimate = gains.estimate(32.0);
            let verdict = Verdict::of(estimate, 0.25);
            if verdict != Verdict::Undecided || gains.count == 10_000.0 {
                return (verdict, estimate.interval.unwrap());
            }
        }
    }

    #[test]
    fn equal_players_are_told_apart_in_at_most_one_seed_in_twenty() {
        for draw in SHAPES {
            let verdicts = (0..300).map(|seed| compare(seed, draw, 0.0).0);
            let wrong =
                verdicts.filter(|verdict| matches!(verdict, Verdict::Better | Verdict::Worse));
            let wrong = wrong.count();
            assert!(wrong <= 15, "{wrong} of 300");
        }
    }

    #[test]
    fn a_real_difference_is_found_and_lies_in_the_interval_at_which_it_stopped() {
        for (draw, (gain, verdict)) in SHAPES.into_iter().flat_map(|draw| {
            [
                (draw, (0.8, Verdict::Better)),
                (draw, (-0.5, Verdict::Worse)),
            ]
        }) {
            let is_right = |seed: &u64| {
                let (found, [low, high]) = compare(*seed, draw, gain);
                found == verdict && (low..high).contains(&gain)
            };
            let right = (0..200).filter(is_right).count();
            assert!(right >= 190, "{right} of 200 at {gain}");
        }
    }

    #[test]
    fn identical_play_is_the_same_but_not_at_once() {
        let mut gains = Gains::default();
        let rounds = (1..).find(|_| {
            gains.add(0.0);
            Verdict::of(gains.estimate(32.0), 0.25) == Verdict::Same
        });
        assert!((350..500).contains(&rounds.unwrap()), "{rounds:?}");
    }
}
