//! The five house animals. They use only what `plugin-api` offers every student.

use plugin_api::abi::Maker;
use plugin_api::prelude::*;

pub const MAKERS: [Maker; 5] = [
    Maker::critter::<Bird>(Kind::Bird),
    Maker::critter::<Frog>(Kind::Frog),
    Maker::critter::<Mouse>(Kind::Mouse),
    Maker::critter::<Turtle>(Kind::Turtle),
    Maker::critter::<Wolf>(Kind::Wolf),
];

fn any_direction(rng: &mut GameRng) -> Direction {
    Direction::ALL[rng.below(4) as usize]
}

#[derive(Default)]
struct Bird;

impl Critter for Bird {
    fn symbol(&self) -> char {
        'B'
    }

    fn next_move(&mut self, _: &View, rng: &mut GameRng) -> Direction {
        any_direction(rng)
    }

    fn decide(&mut self, _: Option<Choice>, _: Animal, _: &View, _: &mut GameRng) -> Choice {
        Choice::Cooperate
    }
}

#[derive(Default)]
struct Frog {
    /// The direction of this leap, and the hops left in it.
    leap: Option<(Direction, u8)>,
}

impl Critter for Frog {
    fn symbol(&self) -> char {
        'F'
    }

    fn next_move(&mut self, _: &View, rng: &mut GameRng) -> Direction {
        let (direction, left) = self.leap.unwrap_or_else(|| (any_direction(rng), 3));
        self.leap = (left > 1).then_some((direction, left - 1));
        direction
    }

    fn decide(&mut self, _: Option<Choice>, _: Animal, _: &View, rng: &mut GameRng) -> Choice {
        [Choice::Cooperate, Choice::Defect][rng.below(2) as usize]
    }
}

#[derive(Default)]
struct Mouse {
    went_west: bool,
}

impl Critter for Mouse {
    fn symbol(&self) -> char {
        'M'
    }

    fn next_move(&mut self, _: &View, _: &mut GameRng) -> Direction {
        self.went_west = !self.went_west;
        if self.went_west {
            Direction::West
        } else {
            Direction::North
        }
    }

    fn decide(&mut self, _: Option<Choice>, _: Animal, _: &View, _: &mut GameRng) -> Choice {
        Choice::Defect
    }
}

#[derive(Default)]
struct Turtle {
    moves: usize,
    cooperated: bool,
}

impl Critter for Turtle {
    fn symbol(&self) -> char {
        'T'
    }

    fn next_move(&mut self, _: &View, _: &mut GameRng) -> Direction {
        let side = self.moves / 5;
        self.moves = (self.moves + 1) % 20;
        [
            Direction::South,
            Direction::West,
            Direction::North,
            Direction::East,
        ][side]
    }

    fn decide(&mut self, _: Option<Choice>, _: Animal, _: &View, _: &mut GameRng) -> Choice {
        self.cooperated = !self.cooperated;
        if self.cooperated {
            Choice::Cooperate
        } else {
            Choice::Defect
        }
    }
}

/// Pounces on any stranger beside it, robs the animals that cannot retaliate, and treats another
/// wolf as that wolf last treated it.
#[derive(Default)]
struct Wolf;

impl Critter for Wolf {
    fn symbol(&self) -> char {
        'W'
    }

    fn next_move(&mut self, view: &View, rng: &mut GameRng) -> Direction {
        let packmate = Animal::new(Kind::Wolf, true);
        let prey = Direction::ALL.into_iter().find(|direction| {
            let (dx, dy) = direction.offset();
            view.neighbor(dx, dy)
                .is_some_and(|animal| animal != packmate)
        });
        prey.unwrap_or_else(|| any_direction(rng))
    }

    fn decide(
        &mut self,
        last: Option<Choice>,
        opponent: Animal,
        _: &View,
        _: &mut GameRng,
    ) -> Choice {
        match opponent.kind() {
            Kind::Wolf => last.unwrap_or(Choice::Cooperate),
            _ => Choice::Defect,
        }
    }
}
