//! What the two critters of one Dilemma are asked.

use super::{Rules, World};
use plugin_api::abi::Ask;
use plugin_api::{Animal, Choice, GameRng, View};

#[derive(Clone, Copy)]
pub(super) struct Dilemma {
    /// The mover, and whom it met.
    pub pair: [u32; 2],
    /// What each sees of the other and of the world, as they meet.
    sights: [(Animal, View); 2],
    /// The choices of the latest round.
    pub previous: Option<[Choice; 2]>,
}

impl Dilemma {
    pub fn new(pair: [u32; 2], world: &World) -> Self {
        let sight = |me: usize| (world.seen_by(pair[me], pair[1 - me]), world.view(pair[me]));
        Self {
            pair,
            sights: [sight(0), sight(1)],
            previous: None,
        }
    }

    /// Draws how many rounds the next one has.
    pub fn length(rules: &Rules, lengths: &mut GameRng) -> u32 {
        let [fewest, most] = rules.dilemma_rounds;
        fewest + lengths.below(most - fewest + 1)
    }

    /// For the next round.
    #[inline]
    pub fn question(&self, me: usize) -> Ask {
        let (opponent, view) = self.sights[me];
        let last = self.previous.map(|choices| choices[1 - me]);
        Ask::Decide {
            last,
            opponent,
            view,
        }
    }

    /// For after the last round, if there was one.
    pub fn ending(&self, me: usize) -> Option<Ask> {
        Some(Ask::Ended(self.previous?[1 - me]))
    }
}
