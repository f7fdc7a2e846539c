//! A first Wolf: it roams east, pounces on Birds, and treats other wolves as they treat it.

use plugin_api::prelude::*;

// Every wolf on the map is its own `Wolf`, so what one keeps in its fields the others do not see.
#[derive(Default)]
struct Wolf {
    /// How often the opponent has defected in the Dilemma that is going on.
    betrayals: u32,
}

impl Critter for Wolf {
    fn symbol(&self) -> char {
        'W'
    }

    fn next_move(&mut self, view: &View, rng: &mut GameRng) -> Direction {
        // Stepping onto a critter starts a Dilemma, and a Bird is the best one to play against.
        for direction in Direction::ALL {
            let (dx, dy) = direction.offset();
            if view.neighbor(dx, dy).map(|animal| animal.kind()) == Some(Kind::Bird) {
                return direction;
            }
        }
        // The world wraps around, so a wolf that only went east would see the same row for ever.
        if rng.random_bool(0.2) {
            Direction::South
        } else {
            Direction::East
        }
    }

    fn decide(&mut self, last: Option<Choice>, other: Animal, _: &View, _: &mut GameRng) -> Choice {
        // `last` is what the opponent did in the previous round, and `None` in the first round.
        match last {
            None => self.betrayals = 0,
            Some(Choice::Defect) => self.betrayals += 1,
            Some(Choice::Cooperate) => {}
        }

        // The other four animals never strike back, so defecting against them always pays more.
        if other.kind() != Kind::Wolf {
            return Choice::Defect;
        }
        // A wolf can strike back, and $2 a round is better than $1. So begin kindly and then copy
        // its last choice ("tit for tat"), but give up on one that keeps cheating.
        if self.betrayals >= 3 {
            Choice::Defect
        } else {
            last.unwrap_or(Choice::Cooperate)
        }
    }
}

export! { wolf: Wolf }
