//! The seeded knock-out among the top students.

use super::{Bout, Contest, Summaries};
use crate::game::match_up::Outcome;

/// How many more times a level tie is played, each on a new seed, before the higher seed goes through.
pub const TIE_BREAKS: u32 = 4;

/// The bracket as far as results allow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Playoff {
    /// Places in the manifest, the top seed first.
    pub seeds: Vec<usize>,
    /// Each stage's ties from the top of the bracket down, ending with the final.
    pub stages: Vec<Vec<Tie>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tie {
    /// Places in the manifest: the higher seed, and the other, unless it is a bye.
    pub players: (usize, Option<usize>),
    /// In order. While there is no winner, the last is yet to be played.
    pub bouts: Vec<Bout>,
    pub winner: Option<usize>,
    /// Whether it stayed level, and the higher seed went through.
    pub by_seed: bool,
}

impl Playoff {
    /// `None` if none was asked for, or there are not two students. `students` are in order of rank.
    pub(super) fn new(
        contest: &Contest,
        students: &[usize],
        summaries: &Summaries,
    ) -> Option<Self> {
        let seeds = Vec::from_iter(students.iter().copied().take(contest.manifest.playoff?));
        let mut field: Vec<usize> = bracket(seeds.len().next_power_of_two());
        let mut stages = Vec::new();
        while field.len() > 1 {
            let pairs = field
                .as_chunks()
                .0
                .iter()
                .map(|&[a, b]| (seeds[a.min(b)], seeds.get(a.max(b)).copied()));
            let ties: Vec<Tie> = pairs
                .map(|players| Tie::new(contest, summaries, players))
                .collect();
            let winners = ties
                .iter()
                .map(|tie| seeds.iter().position(|&seed| Some(seed) == tie.winner));
            field = winners.collect::<Option<_>>().unwrap_or_default();
            stages.push(ties);
        }
        (seeds.len() > 1).then_some(Self { seeds, stages })
    }

    pub fn champion(&self) -> Option<usize> {
        self.stages.last().filter(|ties| ties.len() == 1)?[0].winner
    }

    /// From 1.
    pub fn seed_of(&self, entry: usize) -> usize {
        1 + self.seeds.iter().take_while(|&&seed| seed != entry).count()
    }

    pub fn bouts(&self) -> impl Iterator<Item = &Bout> {
        self.stages.iter().flatten().flat_map(|tie| &tie.bouts)
    }

    /// "Final", "Semi-finals", "Quarter-finals", "Round of 16".
    pub fn stage_name(ties: &[Tie]) -> String {
        match ties.len() {
            1 => "Final".into(),
            2 => "Semi-finals".into(),
            4 => "Quarter-finals".into(),
            ties => format!("Round of {}", 2 * ties),
        }
    }
}

impl Tie {
    fn new(contest: &Contest, summaries: &Summaries, players: (usize, Option<usize>)) -> Self {
        let mut tie = Self {
            players,
            bouts: Vec::new(),
            winner: Some(players.0),
            by_seed: false,
        };
        let (higher, Some(lower)) = players else {
            return tie;
        };
        for round in 1..=1 + TIE_BREAKS {
            let bout = Bout::new(&contest.manifest, round, vec![higher, lower], 0, true);
            let scores = summaries.scores(contest, &bout);
            let outcome = scores.map(|scores| Outcome::of([scores[0], scores[1]]));
            tie.winner = outcome.and_then(Outcome::winner).map(|at| bout.players[at]);
            tie.bouts.push(bout);
            if outcome.is_none() || tie.winner.is_some() {
                return tie;
            }
        }
        (tie.winner, tie.by_seed) = (Some(higher), true);
        tie
    }

    /// One for a bye.
    pub fn entries(&self) -> impl Iterator<Item = usize> {
        std::iter::once(self.players.0).chain(self.players.1)
    }
}

/// Seeds from 0 in bracket order, such that the best meet as late as they can.
fn bracket(size: usize) -> Vec<usize> {
    match size {
        ..=1 => vec![0],
        _ => bracket(size / 2)
            .into_iter()
            .flat_map(|seed| [seed, size - 1 - seed])
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_top_two_can_meet_only_in_the_final() {
        assert_eq!(super::bracket(8), [0, 7, 3, 4, 1, 6, 2, 5]);
    }
}
