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

/// Roams in long lines, stays with the best-paying animal it can see, robs those that cannot
/// retaliate, and treats another wolf as that wolf last treated it. It forgets an animal that slips
/// out of sight and never predicts one, which is the room it leaves for a better wolf.
#[derive(Default)]
struct Wolf {
    heading: Option<Direction>,
}

/// The dollars that the house Wolf expects from one round against this animal.
fn yield_of(animal: Animal) -> u32 {
    match animal.kind() {
        Kind::Wolf if animal.is_mine() => 0,
        Kind::Mouse => 1,
        Kind::Frog | Kind::Turtle | Kind::Wolf => 2,
        Kind::Bird => 3,
    }
}

/// What lies this way: a meeting now, or the chance of one with an animal on either diagonal.
fn promise(view: &View, direction: Direction) -> u32 {
    let worth = |dx, dy| view.neighbor(dx, dy).map_or(0, yield_of);
    let (dx, dy) = direction.offset();
    3 * worth(dx, dy) + worth(dx + dy, dy + dx) + worth(dx - dy, dy - dx)
}

impl Critter for Wolf {
    fn symbol(&self) -> char {
        'W'
    }

    fn next_move(&mut self, view: &View, rng: &mut GameRng) -> Direction {
        // A straight line sees more new cells than a random walk, and a rare turn changes the row.
        let mut best = match self.heading {
            Some(heading) if rng.below(16) > 0 => heading,
            _ => any_direction(rng),
        };
        let mut most = promise(view, best);
        for direction in Direction::ALL {
            let promised = promise(view, direction);
            if promised > most {
                (best, most) = (direction, promised);
            }
        }
        self.heading = Some(best);
        best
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

#[cfg(test)]
mod tests {
    use super::*;

    fn move_among(others: &[(i32, i32, Kind)]) -> Direction {
        let mut view = View::new(Kind::Wolf, 5, 5);
        for &(dx, dy, kind) in others {
            view = view.with_neighbor(dx, dy, Animal::new(kind, true));
        }
        Wolf::default().next_move(&view, &mut GameRng::new(1))
    }

    #[test]
    fn the_wolf_pounces_on_the_animal_that_pays_best() {
        let others = [
            (0, -1, Kind::Mouse),
            (1, 0, Kind::Frog),
            (-1, 0, Kind::Bird),
        ];
        assert_eq!(move_among(&others), Direction::West);
        assert_eq!(move_among(&others[..2]), Direction::East);
    }

    #[test]
    fn the_wolf_passes_its_pack_by_to_stalk_along_a_diagonal() {
        let others = [(0, -1, Kind::Wolf), (-1, 1, Kind::Bird), (1, 1, Kind::Frog)];
        assert_eq!(move_among(&others), Direction::South);
    }
}
