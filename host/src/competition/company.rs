//! Takes the luck of the deal out of scores in heats. Pure statistics.
//!
//! A heat's *company* is how much more its other players usually score than players drawn by lot would. Over all
//! possible heats that is 0. So the part of a player's scores that follows its company can be taken away, and
//! their mean still estimates the mean over all possible heats.

use crate::base::stats::{self, Estimate};

/// With fewer heats, a player's scores stay as they are.
pub const FEWEST_HEATS: usize = 5;
const FEWEST_FOR_A_CURVE: usize = 10;
/// The first pass judges company by plain means, which hold the luck of the deal too.
const PASSES: usize = 3;

/// One player's place in one heat.
pub struct Seat {
    pub score: f64,
    /// The other players, as far as the deal chose them.
    pub others: Vec<usize>,
}

#[derive(Default)]
pub struct Player {
    pub seats: Vec<Seat>,
    /// Whether the deal may put it in others' heats.
    pub is_dealt: bool,
    /// Among those who are, the one that it never meets: itself, or the entry that it has replaced.
    pub apart_from: Option<usize>,
}

/// One player's scores, each as if it had been made in average company.
#[derive(Clone, Default)]
pub struct Evened {
    pub scores: Vec<f64>,
    /// What it adds to their sum of squares, that the effect of company is itself only estimated.
    pub doubt: f64,
}

impl Evened {
    fn mean(&self) -> f64 {
        mean(&self.scores)
    }

    pub fn estimate(&self) -> Estimate {
        let (value, count) = (self.mean(), self.scores.len() as f64);
        let squares = scatter(&self.scores, &self.scores) * count / (count - 1.0) + self.doubt;
        let spread =
            (count > 1.0).then(|| squares.sqrt() / count * stats::student_t(count as u64 - 1));
        Estimate {
            value,
            interval: spread.map(|spread| [value - spread, value + spread]),
        }
    }
}

pub fn even_out(players: &[Player]) -> Vec<Evened> {
    let plain = |player: &Player| Evened {
        scores: player.seats.iter().map(|seat| seat.score).collect(),
        doubt: 0.0,
    };
    let plain = Vec::from_iter(players.iter().map(plain));
    let mut evened = plain.clone();
    for _ in 0..PASSES {
        let means = Vec::from_iter(evened.iter().map(Evened::mean));
        let companies = companies(players, &means);
        let usual_squares = [0, 1].map(|measure| {
            let dealt = players.iter().zip(&companies).filter(|one| one.0.is_dealt);
            mean(&Vec::from_iter(
                dealt
                    .flat_map(|one| &one.1[measure])
                    .map(|value| value * value),
            ))
        });
        // Where all meet in every heat, or all score alike, it is nothing but rounding.
        if usual_squares[0] < 1e-6 {
            break;
        }
        let even = |(own, company): (&Evened, &Company)| match own.scores.len() {
            ..FEWEST_HEATS => own.clone(),
            _ => without_company(&own.scores, company, usual_squares),
        };
        evened = plain.iter().zip(&companies).map(even).collect();
    }
    evened
}

/// That of each of a player's heats, and how much larger its square is than by lot. Over all possible heats both are 0.
type Company = [Vec<f64>; 2];

fn companies(players: &[Player], means: &[f64]) -> Vec<Company> {
    let of_player = |player: &Player| {
        let may_meet = |&at: &usize| players[at].is_dealt && Some(at) != player.apart_from;
        let pool = Vec::from_iter((0..players.len()).filter(may_meet).map(|at| means[at]));
        let (usual, size) = (mean(&pool), pool.len() as f64);
        let variance = scatter(&pool, &pool) / (size * (size - 1.0)).max(1.0);
        let measures = |seat: &Seat| {
            let company: f64 = seat.others.iter().map(|&at| means[at] - usual).sum();
            let drawn = seat.others.len() as f64;
            (
                company,
                company * company - variance * drawn * (size - drawn),
            )
        };
        let (company, square) = player.seats.iter().map(measures).unzip();
        [company, square]
    };
    players.iter().map(of_player).collect()
}

/// By the line, or with enough heats the parabola, that best gives the scores from the company.
fn without_company(scores: &[f64], [company, square]: &Company, usual_squares: [f64; 2]) -> Evened {
    let (mut evened, mut doubts) = take_out(scores, company, usual_squares[0]);
    let mut freedom = scores.len() - 2;
    if scores.len() >= FEWEST_FOR_A_CURVE {
        let (bend, _) = take_out(square, company, usual_squares[0]);
        let (straightened, more) = take_out(&evened, &bend, usual_squares[1]);
        (evened, doubts, freedom) = (straightened, doubts + more, freedom - 1);
    }
    // Nobody is given a mean that none of their heats reached.
    let [least, most] =
        [f64::min, f64::max].map(|pick| scores.iter().copied().reduce(pick).unwrap_or(0.0));
    let excess = mean(&evened) - mean(&evened).clamp(least, most);
    evened.iter_mut().for_each(|score| *score -= excess);
    Evened {
        doubt: doubts * scatter(&evened, &evened) / freedom as f64,
        scores: evened,
    }
}

/// The values less the part that follows `control`, and how many values' variance the doubt about that part is worth.
fn take_out(values: &[f64], control: &[f64], usual_square: f64) -> (Vec<f64>, f64) {
    let count = values.len() as f64;
    // A player who happened to meet much the same company every time shows no line that could be trusted further out.
    let spread = scatter(control, control)
        .max(usual_square * count / 4.0)
        .max(1e-6);
    let slope = scatter(control, values) / spread;
    let rest = values
        .iter()
        .zip(control)
        .map(|(value, control)| value - slope * control);
    (
        rest.collect(),
        1.0 + (count * mean(control)).powi(2) / spread,
    )
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

/// The sum of the products of their distances from their means.
fn scatter(first: &[f64], second: &[f64]) -> f64 {
    let centres = (mean(first), mean(second));
    let products = first
        .iter()
        .zip(second)
        .map(|(a, b)| (a - centres.0) * (b - centres.1));
    products.sum()
}

#[cfg(test)]
mod tests {
    use super::super::heats::Draw;
    use super::*;
    use crate::base::stats::normal;
    use plugin_api::GameRng;

    /// Every fourth player hunts, and earns more with each other hunter, though ever less so.
    fn usual_score(player: usize, others: &[usize]) -> f64 {
        let hunters = others.iter().filter(|&&other| other % 4 == 0).count() as f64;
        match player % 4 {
            0 => 1900.0 - 1410.0 * 0.7f64.powf(hunters),
            kind => 80.0 + 25.0 * kind as f64 - 4.0 * hunters,
        }
    }

    fn class(size: usize, rounds: usize, seed: u64) -> Vec<Player> {
        let (mut draw, mut rng) = (Draw::new(size, 8, seed), GameRng::new(seed));
        let mut players = Vec::from_iter((0..size).map(|at| Player {
            is_dealt: true,
            apart_from: Some(at),
            ..Player::default()
        }));
        for heat in (0..rounds).flat_map(|_| draw.next_round()) {
            for &at in &heat {
                let others = Vec::from_iter(heat.iter().copied().filter(|&other| other != at));
                let score = usual_score(at, &others) * (1.0 + 0.03 * normal(&mut rng));
                players[at].seats.push(Seat { score, others });
            }
        }
        players
    }

    /// Of a hunter, over very many heats that are drawn by lot.
    fn long_run(size: usize) -> f64 {
        let (mut rng, mut rest) = (GameRng::new(1), Vec::from_iter(1..size));
        let heat = |_| {
            for seat in 0..7 {
                let drawn = seat + rng.below((size - 1 - seat) as u32) as usize;
                rest.swap(seat, drawn);
            }
            usual_score(0, &rest[..7])
        };
        mean(&Vec::from_iter((0..100_000).map(heat)))
    }

    #[test]
    fn an_evened_mean_is_the_long_runs_and_is_surer_than_a_plain_one() {
        for (size, seeds) in [(16, 30), (200, 3)] {
            let (truth, mut misses, mut plain, mut held) =
                (long_run(size), Vec::new(), Vec::new(), Vec::new());
            for players in (0..seeds).map(|seed| class(size, 25, seed)) {
                for (player, evened) in players.iter().zip(even_out(&players)).step_by(4) {
                    let [low, high] = evened.estimate().interval.unwrap();
                    held.push(f64::from((low..high).contains(&truth)));
                    misses.push(evened.mean() / truth - 1.0);
                    plain.push(
                        mean(&Vec::from_iter(player.seats.iter().map(|seat| seat.score))) / truth
                            - 1.0,
                    );
                }
            }
            let size_of = |misses: &[f64]| {
                mean(&Vec::from_iter(misses.iter().map(|miss| miss * miss))).sqrt()
            };
            let figures = [
                mean(&misses),
                size_of(&misses),
                size_of(&plain),
                mean(&held),
            ];
            let [bias, evened, plain, held] = figures;
            assert!(
                bias.abs() < 0.005 && evened < 0.7 * plain && held >= 0.9,
                "{size}: {figures:?}"
            );
        }
    }

    #[test]
    fn scores_stay_where_company_never_varies_or_says_nothing_yet() {
        for players in [class(8, 20, 1), class(16, FEWEST_HEATS - 1, 1)] {
            for (player, evened) in players.iter().zip(even_out(&players)) {
                assert!(player.seats.iter().map(|seat| seat.score).eq(evened.scores));
            }
        }
    }
}
