//! Finds the pairs in which one player does far worse than expected. It plays nothing itself.
//!
//! One match-up proves nothing: an early capture or an honest panic moves a margin as far as a thrown
//! game does. So the pairs that look odd play again until luck is averaged out. What is left is then
//! measured against the other pairs, since honest styles also suit some opponents better than others.

use super::expected::{Pair, Strengths};
use crate::base::error::Result;
use crate::base::seeds;
use plugin_api::GameRng;

/// "Far worse": by this share of the most that a game can score.
const FAR: f64 = 0.3;
/// A pair that is off by this much is looked at again.
const ODD: f64 = 0.15;
/// The chance of any lead in a class whose shortfalls are normal, shared among all its pairs.
const ERROR: f64 = 0.05;

/// A pair is judged only on this many match-ups.
pub const ENOUGH: u64 = 8;
/// The odd pairs are thinned in stages: one in so many of all pairs is brought up to so many match-ups.
const STAGES: [(usize, u64); 3] = [(20, 2), (80, 4), (400, 2 * ENOUGH)];
/// But at least this many in each stage. As many again, drawn by lot, show what is usual.
const FEWEST: usize = 30;
/// Fewer players do not predict each other.
pub const FEWEST_PLAYERS: usize = 5;
const MAX_LEADS: usize = 100;

pub struct Findings {
    /// Places in the list of pairs, the greatest shortfall first.
    pub leads: Vec<usize>,
    /// Those that look far off, but could not be played often enough to tell.
    pub unsettled: Vec<usize>,
    /// By all the other pairs.
    pub strengths: Strengths,
    /// The standard deviation of those pairs' shortfalls.
    pub spread: f64,
}

/// `play` is to bring the pairs in these places up to so many match-ups, as far as it can.
pub fn search(
    players: usize,
    pairs: &mut [Pair],
    rng: &mut GameRng,
    mut play: impl FnMut(&mut [Pair], &[usize], u64) -> Result<()>,
) -> Result<Findings> {
    let mut odd = Vec::new();
    for (one_in, match_ups) in STAGES {
        let strengths = Strengths::fit(players, pairs.iter());
        odd = worst_first(pairs, &strengths, ODD);
        odd.truncate(FEWEST.max(pairs.len() / one_in));
        play(pairs, &odd, match_ups)?;
    }
    if !odd.is_empty() {
        let mut usual = Vec::from_iter((0..pairs.len()).filter(|at| !odd.contains(at)));
        seeds::shuffle(&mut usual, rng);
        usual.truncate(FEWEST);
        play(pairs, &usual, 2 * ENOUGH)?;
    }
    let mut findings = judge(players, pairs);
    odd.retain(|&at| {
        pairs[at].count() < ENOUGH && findings.strengths.shortfall(&pairs[at]).abs() >= FAR
    });
    findings.unsettled = odd;
    Ok(findings)
}

/// The tested pairs that are off by at least this much.
fn worst_first(pairs: &[Pair], strengths: &Strengths, least: f64) -> Vec<usize> {
    let sizes = pairs
        .iter()
        .map(|pair| strengths.shortfall(pair).abs())
        .enumerate();
    let mut odd = Vec::from_iter(sizes.filter(|&(at, size)| pairs[at].is_tested && size >= least));
    odd.sort_by(|a, b| b.1.total_cmp(&a.1));
    odd.into_iter().map(|(at, _)| at).collect()
}

/// A thrown pair distorts what is expected of its players' other pairs, and hides a second one. So the
/// worst are set aside one by one, and then taken back from the last until one stands out from the rest.
fn judge(players: usize, pairs: &[Pair]) -> Findings {
    let settled = pairs.iter().filter(|pair| pair.count() >= ENOUGH).count();
    let mut opponents = vec![0; players];
    pairs
        .iter()
        .flat_map(|pair| pair.players)
        .for_each(|player| opponents[player] += 1);
    let (mut aside, mut rests) = (Vec::new(), vec![Rest::new(players, pairs, &[])]);
    while aside.len() < MAX_LEADS.min(settled / 4) {
        let can_go = |at: &usize| {
            let is_predicted = pairs[*at].players.iter().all(|&one| opponents[one] > 2);
            is_predicted && pairs[*at].count() >= ENOUGH && !aside.contains(at)
        };
        let odd = worst_first(pairs, &rests[aside.len()].strengths, ODD);
        let Some(worst) = odd.into_iter().find(can_go) else {
            break;
        };
        pairs[worst]
            .players
            .iter()
            .for_each(|&player| opponents[player] -= 1);
        aside.push(worst);
        rests.push(Rest::new(players, pairs, &aside));
    }
    let tested = pairs.iter().filter(|pair| pair.is_tested).count();
    while aside
        .last()
        .is_some_and(|&last| !rests[aside.len()].is_far_from(&pairs[last], tested))
    {
        aside.pop();
    }
    let rest = rests.swap_remove(aside.len());
    let mut leads = worst_first(pairs, &rest.strengths, FAR);
    leads.retain(|&at| aside.contains(&at) && rest.is_far_from(&pairs[at], tested));
    Findings {
        leads,
        unsettled: Vec::new(),
        strengths: rest.strengths,
        spread: rest.spread,
    }
}

/// The pairs that have not been set aside.
struct Rest {
    strengths: Strengths,
    /// How far a pair that had no part in the fit may be expected to be off, as a standard deviation.
    spread: f64,
    /// The degrees of freedom of that figure.
    freedom: f64,
}

impl Rest {
    fn new(players: usize, pairs: &[Pair], aside: &[usize]) -> Self {
        let kept = (0..pairs.len())
            .filter(|at| !aside.contains(at))
            .map(|at| &pairs[at]);
        let kept = Vec::from_iter(kept);
        let strengths = Strengths::fit(players, kept.iter().copied());
        let mut met = Vec::from_iter(kept.iter().flat_map(|pair| pair.players));
        met.sort_unstable();
        met.dedup();
        // The fit draws its own pairs towards it, and errs by as much for any other.
        let unexplained = (1.0 - (met.len() as f64 - 1.0) / kept.len() as f64).max(f64::EPSILON);
        let settled = kept.iter().filter(|pair| pair.count() >= ENOUGH);
        let freedom = settled.clone().count() as f64 * unexplained;
        let squares: f64 = settled.map(|pair| strengths.shortfall(pair).powi(2)).sum();
        let spread = (squares / freedom.max(1.0) / unexplained).sqrt();
        Self {
            strengths,
            spread,
            freedom,
        }
    }

    fn is_far_from(&self, pair: &Pair, tested: usize) -> bool {
        let size = self.strengths.shortfall(pair).abs();
        let luck = pair.margins.error().unwrap_or(f64::INFINITY) / pair.out_of();
        size >= FAR
            && self.freedom >= 2.0
            && beyond(size / self.spread.max(luck), self.freedom) * (tested as f64) < ERROR
    }
}

/// The chance that Student's t is this far from 0, on either side. It is close only where it is small.
fn beyond(t: f64, freedom: f64) -> f64 {
    // Wallace's normal deviate, and then the first term of the normal tail.
    let z = (freedom * (t * t / freedom).ln_1p()).sqrt() * (8.0 * freedom + 1.0)
        / (8.0 * freedom + 3.0);
    2.0 * (-z * z / 2.0).exp() / (z * std::f64::consts::TAU.sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::match_up::{Leg, MatchUp};

    /// Players of all strengths, whose styles suit some opponents, and of whom one in five has a bug.
    /// The spreads are those of real forest-fire classes: 7 trees in a match-up, and 2 that never average out.
    struct Class {
        rng: GameRng,
        strengths: Vec<[f64; 2]>,
        styles: Vec<f64>,
        /// Who throws, and for whom.
        throws: Vec<[usize; 2]>,
    }

    fn normal(rng: &mut GameRng) -> f64 {
        (0..3)
            .map(|_| f64::from(rng.below(2001)) / 1000.0 - 1.0)
            .sum()
    }

    impl Class {
        fn game(&mut self, [a, b]: [usize; 2]) -> Leg {
            let lead = self.strengths[a][0] - self.strengths[b][1]
                + self.styles[a * self.strengths.len() + b];
            let share = 1.0 / (1.0 + (0.7 * normal(&mut self.rng) - lead).exp());
            let score = match () {
                () if self.throws.contains(&[a, b]) => 0,
                () if self.throws.contains(&[b, a]) => 30,
                () => (32.0 * share).round() as u64,
            };
            let forfeited = [a, b].map(|player| player % 5 == 4 && self.rng.below(20) == 0);
            Leg {
                score,
                out_of: 32,
                forfeited,
            }
        }

        fn play(&mut self, pair: &mut Pair, match_ups: u64) {
            let [a, b] = pair.players;
            while pair.count() < match_ups {
                pair.add(MatchUp([self.game([a, b]), self.game([b, a])]));
            }
        }
    }

    /// Who throws for whom, by the audit of a simulated class.
    fn leads(seed: u64, players: usize, rounds: u64, throws: &[[usize; 2]]) -> Vec<[usize; 2]> {
        let mut rng = GameRng::new(seed);
        let mut class = Class {
            strengths: (0..players)
                .map(|_| [0.4, 0.6].map(|spread| spread * normal(&mut rng)))
                .collect(),
            styles: (0..players * players)
                .map(|_| 0.22 * normal(&mut rng))
                .collect(),
            throws: throws.into(),
            rng,
        };
        let all = (0..players).flat_map(|b| (0..b).map(move |a| Pair::new([a, b], true)));
        let mut pairs = Vec::from_iter(all);
        pairs.iter_mut().for_each(|pair| class.play(pair, rounds));
        let found = search(
            players,
            &mut pairs,
            &mut GameRng::new(seed),
            |pairs, chosen, match_ups| {
                chosen
                    .iter()
                    .for_each(|&at| class.play(&mut pairs[at], match_ups));
                Ok(())
            },
        )
        .unwrap();
        let who = |&at: &usize| match (
            pairs[at].players,
            found.strengths.shortfall(&pairs[at]) > 0.0,
        ) {
            ([a, b], true) | ([b, a], false) => [a, b],
        };
        let mut leads = Vec::from_iter(found.leads.iter().map(who));
        leads.sort_unstable();
        leads
    }

    /// Players, rounds, and how many classes to try.
    const CLASSES: [(usize, u64, u64); 6] = [
        (6, 1, 100),
        (6, 100, 100),
        (12, 1, 100),
        (12, 100, 30),
        (30, 1, 50),
        (30, 100, 20),
    ];

    #[test]
    fn an_honest_class_rarely_has_a_lead() {
        let with_leads = |(players, rounds, tries)| {
            (0..tries)
                .filter(|&seed| !leads(seed, players, rounds, &[]).is_empty())
                .count()
        };
        let counts = CLASSES.map(with_leads);

        assert!(counts.iter().sum::<usize>() <= 8, "{counts:?} of 400");
    }

    #[test]
    fn a_player_who_throws_is_nearly_always_the_only_lead() {
        for (players, rounds, tries) in CLASSES {
            let found =
                (0..tries).filter(|&seed| leads(seed, players, rounds, &[[3, 1]]) == [[3, 1]]);
            let found = found.count() as u64;
            assert!(
                10 * found >= 9 * tries,
                "{found} of {tries}: {players} players, {rounds} rounds"
            );
        }
    }

    #[test]
    fn several_who_throw_do_not_hide_each_other() {
        let throws = [[0, 1], [2, 1], [3, 1], [5, 6]];
        for rounds in [1, 100] {
            assert_eq!(leads(1, 14, rounds, &throws), throws);
        }
    }

    #[test]
    fn one_thrown_match_up_is_found_among_twenty_thousand() {
        assert_eq!(leads(1, 200, 1, &[[150, 7]]), [[150, 7]]);
    }

    #[test]
    fn small_chances_match_the_tables() {
        for (t, freedom) in [(6.869, 5.0), (4.587, 10.0), (3.460, 60.0)] {
            assert!(
                (0.0009..0.0013).contains(&beyond(t, freedom)),
                "{}",
                beyond(t, freedom)
            );
        }
    }
}
