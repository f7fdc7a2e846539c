//! How far chance may have moved each player's share of the best player's mean. Pure statistics.
//!
//! Each mean gets a standard error from its own results. The competition is then simulated many
//! times, which also shows how the best of several close means tends to be a lucky one.

use crate::base::seeds;
use crate::base::stats::{self, normal};
use std::collections::HashMap;
use std::sync::LazyLock;

/// A prime, so that any stride through that many draws meets each once.
const SIMULATIONS: usize = 1999;
/// Results against opponents of like strength are pooled until there are this many.
const SMALLEST_GROUP: usize = 3;
/// A player who is within this many standard errors of the best may really be as good.
const CONTENTION: f64 = 3.0;
/// In match-ups, errors are largest just when chance has spread the leaders most. So a tie gets the benefit of the doubt,
/// by this many standard errors of that spread.
const BENEFIT: f64 = 1.5;

/// One result of one player. Its mean is the sum of its values over the sum of their weights.
#[derive(Clone, Copy)]
pub struct Observation {
    /// Equal for the players of one bout.
    pub bout: u32,
    /// The opponent, where the schedule fixes one. Then only the scatter against each is chance.
    pub opponent: Option<u32>,
    pub value: f64,
    pub weight: f64,
}

#[derive(Clone, Default)]
pub struct Player {
    pub results: Vec<Observation>,
    /// Whether its mean may be the best, which all are divided by.
    pub sets_scale: bool,
    /// Added to its sum of squares, so that a short, perfect record leaves some doubt too.
    pub doubt: f64,
    /// Whether its results are known to be the same in every round.
    pub repeats: bool,
}

impl Player {
    /// The sums of its values and of its weights.
    pub fn totals(&self) -> [f64; 2] {
        let sum = |part: fn(&Observation) -> f64| self.results.iter().map(part).sum();
        [sum(|one| one.value), sum(|one| one.weight)]
    }

    pub fn mean(&self) -> f64 {
        let [value, weight] = self.totals();
        value / weight.max(f64::MIN_POSITIVE)
    }
}

/// For each player, the ± that holds its long-run share 95 times in 100; `None` with too few results.
/// A share is at most 1. Players who do not set the scale have no effect on anyone else's figure.
pub fn of_shares(players: &[Player]) -> Vec<Option<f64>> {
    let means: Vec<f64> = players.iter().map(Player::mean).collect();
    let scale = Vec::from_iter((0..players.len()).filter(|&at| players[at].sets_scale));
    let Some(&best) = scale
        .iter()
        .max_by(|&&a, &&b| means[a].total_cmp(&means[b]))
    else {
        return vec![None; players.len()];
    };
    let scatter: Vec<_> = players.iter().map(|one| Scatter::of(one, &means)).collect();
    let Some(of_best) = &scatter[best] else {
        return vec![None; players.len()];
    };
    let errors = Vec::from_iter(
        scatter
            .iter()
            .map(|one| one.as_ref().map_or(0.0, |one| one.error)),
    );
    let in_match_ups = players[best]
        .results
        .iter()
        .any(|one| one.opponent.is_some());
    let benefit = if in_match_ups { BENEFIT } else { 0.0 };
    let truth = plausible_truth(&means, &errors, &scale, best, benefit);

    let shared = Vec::from_iter(chance(best));
    let residuals = HashMap::from_iter(of_best.residuals.clone());
    let simulate = |player: usize| {
        let link = scatter[player]
            .as_ref()
            .map_or(0.0, |one| one.correlation(of_best, &residuals));
        let link = if player == best { 1.0 } else { link };
        let noise = chance(player)
            .zip(&shared)
            .map(move |(own, shared)| link * shared + (1.0 - link * link).sqrt() * own);
        let (mean, error) = (truth[player], errors[player]);
        noise.map(move |noise| mean + error * noise)
    };
    let mut bests = vec![f64::MIN_POSITIVE; SIMULATIONS];
    for &player in &scale {
        bests
            .iter_mut()
            .zip(simulate(player))
            .for_each(|(best, mean)| *best = best.max(mean));
    }
    let true_best = scale
        .iter()
        .map(|&at| truth[at])
        .fold(f64::MIN_POSITIVE, f64::max);
    let luck = |player: usize| {
        let share = |mean: f64, best: f64| (mean / best).clamp(0.0, 1.0);
        let miss = |(mean, &best)| (share(mean, best) - share(truth[player], true_best)).abs();
        let mut misses = Vec::from_iter(simulate(player).zip(&bests).map(miss));
        *misses
            .select_nth_unstable_by(SIMULATIONS * 95 / 100, f64::total_cmp)
            .1
    };
    (0..players.len())
        .map(|at| scatter[at].as_ref().map(|_| luck(at)))
        .collect()
}

/// A player's luck in each simulation, in standard errors: the same draws for all, each in an order of its own.
fn chance(player: usize) -> impl Iterator<Item = f64> {
    static DRAWS: LazyLock<[f64; SIMULATIONS]> = LazyLock::new(|| {
        let mut rng = seeds::generator(0, "luck", &[]);
        std::array::from_fn(|_| normal(&mut rng))
    });
    let (draws, stride) = (&*DRAWS, 1 + player % (SIMULATIONS - 1));
    (0..SIMULATIONS).map(move |turn| draws[(turn * stride + player) % SIMULATIONS])
}

/// The means to simulate from. Chance has spread the leaders' out, so they are drawn together until
/// their spread is what chance leaves unexplained.
fn plausible_truth(
    means: &[f64],
    errors: &[f64],
    scale: &[usize],
    best: usize,
    benefit: f64,
) -> Vec<f64> {
    // Not `hypot`, whose current symbol would make the Linux download need glibc 2.35.
    let gap_error = |at: usize| (errors[at].powi(2) + errors[best].powi(2)).sqrt();
    let contends = |&at: &usize| means[best] - means[at] <= CONTENTION * gap_error(at);
    let leaders = Vec::from_iter(scale.iter().copied().filter(contends));
    let count = leaders.len() as f64;
    let sum = |of: &dyn Fn(usize) -> f64| leaders.iter().map(|&at| of(at)).sum::<f64>();
    let centre = sum(&|at| means[at]) / count;
    let spread = sum(&|at| (means[at] - centre).powi(2)) / (count - 1.0).max(1.0);
    let by_chance = sum(&|at| errors[at].powi(2)) / count * (1.0 + benefit * (2.0 / count).sqrt());
    let real = 1.0 - by_chance / spread.max(f64::MIN_POSITIVE);
    let mut truth = means.to_vec();
    for &at in &leaders {
        truth[at] = centre + real.max(0.0) * (means[at] - centre);
    }
    truth
}

/// What chance did to one player's mean.
#[derive(Default)]
struct Scatter {
    /// The standard error, widened as Student's t is for few results.
    error: f64,
    /// What each bout added to the mean, beyond what was usual against such an opponent.
    residuals: Vec<(u32, f64)>,
    squares: f64,
}

impl Scatter {
    fn of(player: &Player, means: &[f64]) -> Option<Self> {
        let mean = player.mean();
        let [_, weight] = player.totals();
        let mut results = player.results.clone();
        if results.len() < 2 || weight == 0.0 {
            return None;
        }
        if player.repeats {
            return Some(Self::default());
        }
        let strength = |one: &Observation| one.opponent.map_or(0.0, |at| means[at as usize]);
        results.sort_by(|a, b| {
            strength(a)
                .total_cmp(&strength(b))
                .then(a.opponent.cmp(&b.opponent))
        });
        let (mut residuals, mut groups, mut rest) = (Vec::new(), 0, &results[..]);
        while !rest.is_empty() {
            let group = rest.split_off(..group_size(rest))?;
            let excess = |one: &Observation| (one.value - mean * one.weight) / weight;
            let size = group.len() as f64;
            let usual = group.iter().map(excess).sum::<f64>() / size;
            let unbias = (size / (size - 1.0)).sqrt();
            residuals.extend(
                group
                    .iter()
                    .map(|one| (one.bout, (excess(one) - usual) * unbias)),
            );
            groups += 1;
        }
        let squares: f64 = residuals.iter().map(|one| one.1 * one.1).sum();
        let widening = stats::widening((results.len() - groups) as u64);
        let error = widening * (squares + player.doubt / (weight * weight)).sqrt();
        Some(Self {
            error,
            residuals,
            squares,
        })
    }

    /// With another player, whose residuals are also given by bout.
    fn correlation(&self, other: &Self, by_bout: &HashMap<u32, f64>) -> f64 {
        let together = self
            .residuals
            .iter()
            .filter_map(|(bout, own)| Some(own * by_bout.get(bout)?));
        let scale = (self.squares * other.squares).sqrt().max(f64::MIN_POSITIVE);
        (together.sum::<f64>() / scale).clamp(-1.0, 1.0)
    }
}

/// How many of these results, which are in order of opponent, make the next group: all those against
/// one opponent, or where there is only one, those against the next few too.
fn group_size(results: &[Observation]) -> usize {
    let alike = results
        .iter()
        .take_while(|one| one.opponent == results[0].opponent);
    let size = match alike.count() {
        1 => SMALLEST_GROUP,
        size => size,
    };
    if results.len() < size + 2 {
        results.len()
    } else {
        size
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use plugin_api::GameRng;

    /// A round robin in which a player wins by its share of the two strengths.
    fn match_ups(strengths: &[f64], rounds: u32, rng: &mut GameRng) -> Vec<Player> {
        let mut players = class(strengths.len());
        let pairs = (0..strengths.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        for (bout, (a, b)) in (0..).zip((0..rounds).flat_map(|_| pairs.clone())) {
            let chance = strengths[a] / (strengths[a] + strengths[b]);
            let won = f64::from(f64::from(rng.below(1 << 20)) < chance * f64::from(1 << 20));
            for (player, other, value) in [(a, b, won), (b, a, 1.0 - won)] {
                let (opponent, weight) = (Some(other as u32), 1.0);
                players[player].results.push(Observation {
                    bout,
                    opponent,
                    value,
                    weight,
                });
            }
        }
        players
    }

    /// Heats of everyone, in which all are lucky or unlucky together as well as alone.
    fn heats(means: &[f64], rounds: u32, rng: &mut GameRng) -> Vec<Player> {
        let mut players = class(means.len());
        for bout in 0..rounds {
            let shared = normal(rng);
            for (player, mean) in players.iter_mut().zip(means) {
                let value = mean * (1.0 + 0.1 * shared + 0.15 * normal(rng));
                player.results.push(Observation {
                    bout,
                    opponent: None,
                    value,
                    weight: 1.0,
                });
            }
        }
        players
    }

    fn class(size: usize) -> Vec<Player> {
        vec![
            Player {
                results: Vec::new(),
                sets_scale: true,
                doubt: 0.25,
                repeats: false,
            };
            size
        ]
    }

    fn shares(means: impl Iterator<Item = f64>) -> Vec<f64> {
        let means = Vec::from_iter(means);
        let best = means.iter().copied().fold(0.0, f64::max);
        means.iter().map(|mean| mean / best).collect()
    }

    /// The stated luck must hold the truth about 95 times in 100, and three fifths of it must not.
    fn assert_honest(what: &str, truth: &[f64], play: impl Fn(&mut GameRng) -> Vec<Player>) {
        let (mut rng, mut covered, mut tries) = (GameRng::new(1), [0.0; 2], 0.0);
        for _ in 0..80 {
            let players = play(&mut rng);
            let seen = shares(players.iter().map(Player::mean));
            for ((seen, truth), luck) in seen.iter().zip(truth).zip(of_shares(&players)) {
                for (covered, part) in covered.iter_mut().zip([1.0, 0.6]) {
                    *covered += f64::from((seen - truth).abs() <= part * luck.unwrap());
                }
                tries += 1.0;
            }
        }
        let [whole, narrowed] = covered.map(|covered| covered / tries);
        assert!(
            (0.9..0.99).contains(&whole) && narrowed < 0.92,
            "{what}: {whole} {narrowed}"
        );
    }

    #[test]
    fn luck_covers_the_long_run_share_in_match_ups_and_is_not_padded() {
        let spread = Vec::from_iter((0..12).map(|rank| 1.35f64.powi(rank)));
        let (tiers, level) = ([[9.0; 4], [3.0; 4], [1.0; 4]].concat(), vec![1.0; 12]);
        for (name, strengths) in [
            ("spread", &spread[..]),
            ("tiers", &tiers),
            ("level", &level),
            ("three", &[1.0, 2.0, 3.0]),
        ] {
            let wins = |own: f64| {
                strengths
                    .iter()
                    .map(|other| own / (own + other))
                    .sum::<f64>()
                    - 0.5
            };
            let truth = shares(strengths.iter().copied().map(wins));
            for rounds in [1, 4, 40]
                .into_iter()
                .filter(|rounds| rounds * strengths.len() > 11)
            {
                let play = |rng: &mut GameRng| match_ups(strengths, rounds as u32, rng);
                assert_honest(&format!("{name}, {rounds} rounds"), &truth, play);
            }
        }
    }

    #[test]
    fn luck_covers_the_long_run_share_in_heats_and_is_not_padded() {
        for means in [
            [50.0, 60.0, 70.0, 80.0, 90.0, 100.0],
            [40.0, 70.0, 99.0, 100.0, 100.0, 100.0],
        ] {
            for rounds in [10, 100] {
                let play = |rng: &mut GameRng| heats(&means, rounds, rng);
                assert_honest(
                    &format!("{means:?}, {rounds} rounds"),
                    &shares(means.into_iter()),
                    play,
                );
            }
        }
    }

    #[test]
    fn one_result_says_nothing_of_its_luck() {
        assert_eq!(
            of_shares(&heats(&[5.0, 6.0], 1, &mut GameRng::new(1))),
            [None, None]
        );
    }
}
