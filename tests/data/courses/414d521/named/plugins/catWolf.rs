use plugin_api::prelude::*;

#[derive(Default)]
struct Mine;

impl Critter for Mine {
    fn symbol(&self) -> char {
        'W'
    }

    fn next_move(&mut self, _: &View, rng: &mut GameRng) -> Direction {
        Direction::ALL[rng.below(4) as usize]
    }

    fn decide(&mut self, last: Option<Choice>, _: Animal, _: &View, _: &mut GameRng) -> Choice {
        last.expect("there was a last round")
    }
}

export! { wolf: Mine }
