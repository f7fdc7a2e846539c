//! From everyone's moves in the same positions to the pairs that are too alike. Pure.

use plugin_api::abi::Answer;
use std::collections::HashMap;

/// Two strategies that agree less than this are not a lead.
const AGREEMENT: f64 = 0.8;
/// Nor are two that share fewer telling moves.
pub const TELLING: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub answer: Answer,
    /// Whether it gave the same answer the last time. Always passing, or always going north, is an
    /// idea that two people have without copying.
    pub is_repeat: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Student,
    /// Anyone can read it.
    Public,
    /// Everyone is meant to begin with it.
    HandedOut,
}

pub struct Strategy {
    pub origin: Origin,
    /// Its move in each position, where it made one.
    pub moves: Vec<Option<Move>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Likeness {
    /// Positions in which both moved, and those in which they made the same move.
    pub positions: usize,
    pub same: usize,
    /// Of those, the moves that are no repeat and that nothing handed out makes. Between students,
    /// most others must not make them either.
    pub telling: usize,
    /// The share of their moves that is the same, each counted by how rare it is.
    pub agreement: f64,
    /// The rarity of all the moves that they share.
    pub weight: f64,
}

impl Likeness {
    pub fn is_lead(&self) -> bool {
        self.agreement >= AGREEMENT && self.telling >= TELLING
    }

    pub fn is_total(&self) -> bool {
        self.same == self.positions && self.positions >= TELLING
    }
}

/// Whether a few moves leave room for a lead. Sharing common moves is easy, so the bar can be nearly as high.
pub fn may_be_alike(a: &[Option<Move>], b: &[Option<Move>]) -> bool {
    let both = a.iter().zip(b).filter_map(|(a, b)| a.zip(*b));
    let same = both.clone().filter(|(a, b)| a.answer == b.answer).count();
    same > 0 && same as f64 >= (AGREEMENT - 0.05) * both.count() as f64
}

/// Everyone's moves, each with what the others make of the same position.
pub struct Field<'a> {
    strategies: &'a [Strategy],
    rarities: Vec<Vec<Rarity>>,
}

#[derive(Clone, Copy, Default)]
struct Rarity {
    /// The logarithm of how many moved for each that made this move. 0 for a move that was handed out.
    weight: f64,
    /// Whether, were it shared by a pair, fewer than half of the others would make it.
    is_rare: bool,
}

impl<'a> Field<'a> {
    pub fn new(strategies: &'a [Strategy]) -> Self {
        let positions = strategies.first().map_or(0, |one| one.moves.len());
        let mut rarities = vec![Vec::with_capacity(positions); strategies.len()];
        for position in 0..positions {
            let made = |one: &Strategy| {
                let Answer { value, x, y } = one.moves[position]?.answer;
                Some((value, x, y))
            };
            // For each move: how many make it, and whether one of them is handed out.
            let (mut makers, mut all) = (HashMap::<_, (usize, bool)>::new(), 0);
            for one in strategies {
                if let Some(answer) = made(one) {
                    let known = makers.entry(answer).or_default();
                    *known = (known.0 + 1, known.1 || one.origin == Origin::HandedOut);
                    all += 1;
                }
            }
            for (one, own) in strategies.iter().zip(&mut rarities) {
                own.push(match made(one).map(|answer| makers[&answer]) {
                    Some((count, false)) => Rarity {
                        weight: ((all + 1) as f64 / count as f64).ln(),
                        is_rare: 2 * count < all + 2,
                    },
                    _ => Rarity::default(),
                });
            }
        }
        Self {
            strategies,
            rarities,
        }
    }

    pub fn likeness(&self, a: usize, b: usize) -> Likeness {
        let (one, other) = (&self.strategies[a], &self.strategies[b]);
        let is_public = one.origin != Origin::Student || other.origin != Origin::Student;
        let (mut likeness, mut whole) = (Likeness::default(), 0.0);
        for (position, pair) in one.moves.iter().zip(&other.moves).enumerate() {
            let (Some(mine), Some(theirs)) = pair else {
                continue;
            };
            let rarity = self.rarities[a][position];
            let weight = (rarity.weight + self.rarities[b][position].weight) / 2.0;
            likeness.positions += 1;
            whole += weight;
            if mine.answer == theirs.answer {
                likeness.same += 1;
                likeness.weight += weight;
                let tells = weight > 0.0 && !mine.is_repeat && (rarity.is_rare || is_public);
                likeness.telling += usize::from(tells);
            }
        }
        likeness.agreement = likeness.weight / whole.max(f64::MIN_POSITIVE);
        likeness
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Origin::{HandedOut, Public, Student};

    /// One that makes the moves of `idea` in that share of the positions, and of `own` in the rest.
    fn strategy(origin: Origin, idea: u64, percent: usize, own: u64) -> Strategy {
        let [mut idea, mut own] = [idea, own].map(plugin_api::GameRng::new);
        let mut latest = None;
        let choose = |position: usize| {
            let choices = [own.below(5), idea.below(5)];
            let answer = Answer::number(choices[usize::from(position % 100 < percent)]);
            let is_repeat = latest.replace(answer) == Some(answer);
            Some(Move { answer, is_repeat })
        };
        Strategy {
            origin,
            moves: (0..800).map(choose).collect(),
        }
    }

    fn leads(strategies: &[Strategy]) -> Vec<(usize, usize)> {
        let field = Field::new(strategies);
        let pairs = (0..strategies.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        pairs
            .filter(|&(a, b)| field.likeness(a, b).is_lead())
            .collect()
    }

    #[test]
    fn a_copy_stands_out_in_a_class_that_agrees_on_nine_moves_in_ten() {
        let mut class = Vec::from_iter((1..=30).map(|own| strategy(Student, 0, 90, own)));
        assert_eq!(leads(&class), []);
        class.push(strategy(Student, 0, 90, 7));
        assert_eq!(leads(&class), [(6, 30)]);
    }

    #[test]
    fn a_copy_with_a_small_change_is_a_lead_of_less_agreement() {
        let mut class = Vec::from_iter((1..=10).map(|own| strategy(Student, 0, 0, own)));
        class.push(strategy(Student, 3, 92, 99));
        assert_eq!(leads(&class), [(2, 10)]);
        assert!(Field::new(&class).likeness(2, 10).agreement < 0.95);
    }

    #[test]
    fn what_is_left_of_a_starter_is_no_lead() {
        let mut class = Vec::from_iter((1..=20).map(|own| strategy(Student, 0, 0, own)));
        class.extend(
            [(100, 0), (100, 0), (95, 31), (95, 32)]
                .map(|(kept, own)| strategy(Student, 50, kept, own)),
        );
        assert_ne!(leads(&class), []);
        class.push(strategy(HandedOut, 50, 100, 0));
        assert_eq!(leads(&class), []);
    }

    #[test]
    fn what_most_of_a_class_does_is_a_lead_only_to_a_public_source() {
        let mut class = Vec::from_iter([1, 1, 1, 1, 2].map(|own| strategy(Student, 0, 0, own)));
        assert_eq!(leads(&class), []);
        class.push(strategy(Public, 0, 0, 1));
        assert_eq!(leads(&class), [(0, 5), (1, 5), (2, 5), (3, 5)]);
    }
}
