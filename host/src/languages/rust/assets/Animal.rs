//! Your {Role}. {task}
//!
//! Run it with `host critters {user}`, and run the test below with `cargo test`.

use plugin_api::prelude::*;

// Every {role} in the world is its own `{Role}`. To remember something from one call to the next,
// give it fields; they start at their defaults, such as 0 and `false`.
#[derive(Default)]
struct {Role} {}

impl Critter for {Role} {
    // The character that stands for this animal on the map.
    fn symbol(&self) -> char {
        '?' // A placeholder: replace it.
    }

    // Where to go: `Direction::North`, `South`, `East` or `West`. To use `view` (where you are and
    // who is near) or `rng` (chance, as in `rng.random_range(0..10)`), remove its underscore.
    fn next_move(&mut self, _view: &View, _rng: &mut GameRng) -> Direction {
        Direction::East // A placeholder: replace it.
    }

    // One round of the Prisoner's Dilemma: `Choice::Cooperate` or `Choice::Defect`. `last` is what
    // the opponent chose in the round before, and `None` in the first round.
    fn decide(
        &mut self,
        last: Option<Choice>,
        _opponent: Animal,
        _view: &View,
        _rng: &mut GameRng,
    ) -> Choice {
        last.unwrap_or(Choice::Defect) // A placeholder: replace it.
    }
}

// This line hands your animal to the host. Keep it.
export! { {role}: {Role} }

#[cfg(test)]
mod tests {
    use super::*;

    // To test an animal, build the `View` that it would be shown and ask what it does. This test
    // describes the placeholder: change it along with your {Role}.
    #[test]
    fn makes_its_first_move() {
        let view = View::new(Kind::{Role}, 10, 20);
        let mut {role} = {Role}::default();
        let direction = {role}.next_move(&view, &mut GameRng::new(1));
        assert_eq!(direction, Direction::East);
    }
}
