//! Where the critters are, and what each can see.

use super::{Rules, Setup, Variety};
use plugin_api::{Animal, Direction, GameRng, Kind, View};
use std::ops::Range;

const NOBODY: u32 = u32::MAX;

/// The map. Critters are numbered species by species.
#[derive(Clone)]
pub struct World {
    width: i32,
    height: i32,
    critters: Vec<Critter>,
    /// For each cell, the last critter to arrive. The others there hang from it through `below`.
    tops: Vec<u32>,
    /// The meetings of the latest step, in order.
    pub encounters: Vec<Encounter>,
}

/// One meeting of two critters.
#[derive(Clone, Debug)]
pub struct Encounter {
    /// The first is a Dilemma's mover, or a fight's survivor.
    pub pair: [u32; 2],
    /// Where a Dilemma's choices are on the tape: two for each round, in the order of `pair`.
    pub choices: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Critter {
    /// Its place in [`Setup::species`].
    pub species: u16,
    pub kind: Kind,
    pub x: i32,
    pub y: i32,
    pub alive: bool,
    pub money: u64,
    /// That of its latest move.
    pub heading: Direction,
    /// Equal for critters of one owner.
    author: u16,
    /// The critters on its cell that arrived just before and just after it.
    below: u32,
    above: u32,
}

impl World {
    /// Puts every critter on a random cell of its own. The setup must be valid.
    pub(super) fn scatter(setup: &Setup, rng: &mut GameRng) -> Self {
        let mut world = Self::empty(setup);
        for species in 0..setup.species.len() {
            for _ in 0..setup.rules.count(setup.species[species].kind) {
                let cell = loop {
                    let cell = rng.below(world.tops.len() as u32);
                    if world.tops[cell as usize] == NOBODY {
                        break cell as i32;
                    }
                };
                world.add(setup, species, cell % world.width, cell / world.width);
            }
        }
        world
    }

    pub(super) fn empty(setup: &Setup) -> Self {
        let (width, height) = (setup.rules.width as i32, setup.rules.height as i32);
        Self {
            width,
            height,
            critters: Vec::new(),
            tops: vec![NOBODY; (width * height) as usize],
            encounters: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, setup: &Setup, species: usize, x: i32, y: i32) {
        let own = &setup.species[species];
        let author = setup
            .species
            .iter()
            .position(|other| other.owner == own.owner)
            .unwrap_or(species);
        self.critters.push(Critter {
            species: species as u16,
            kind: own.kind,
            x,
            y,
            alive: true,
            money: 0,
            heading: Direction::North,
            author: author as u16,
            below: NOBODY,
            above: NOBODY,
        });
        self.arrive(self.critters.len() as u32 - 1);
    }

    /// Every critter, the dead included.
    pub fn critters(&self) -> &[Critter] {
        &self.critters
    }

    #[inline]
    pub(super) fn critter(&self, id: u32) -> &Critter {
        &self.critters[id as usize]
    }

    #[inline]
    pub(super) fn view(&self, id: u32) -> View {
        let me = self.critter(id);
        let mut view = View::new(me.kind, me.x, me.y).with_size(self.width, self.height);
        let columns = [-1, 0, 1].map(|dx| (dx, wrap(me.x + dx, self.width)));
        for dy in [-1, 0, 1] {
            let row = wrap(me.y + dy, self.height) * self.width;
            for (dx, x) in columns {
                let top = self.tops[(row + x) as usize];
                if top != NOBODY && (dx, dy) != (0, 0) {
                    view = view.with_neighbor(dx, dy, self.seen_by(id, top));
                }
            }
        }
        view
    }

    #[inline]
    pub(super) fn seen_by(&self, viewer: u32, other: u32) -> Animal {
        let other = self.critter(other);
        Animal::new(other.kind, other.author == self.critter(viewer).author)
    }

    #[inline]
    pub(super) fn walk(&mut self, id: u32, direction: Direction) {
        self.leave(id);
        let (dx, dy) = direction.offset();
        let critter = &mut self.critters[id as usize];
        critter.heading = direction;
        critter.x = wrap(critter.x + dx, self.width);
        critter.y = wrap(critter.y + dy, self.height);
        self.arrive(id);
    }

    /// Whom a critter that has just moved meets: of those on its cell, the last to arrive.
    #[inline]
    pub(super) fn met_by(&self, mover: u32, rules: &Rules) -> Option<u32> {
        // A pack that only paid itself would beat every real strategy.
        let passes_over = |other| {
            rules.variety == Variety::Complex
                && !rules.pack_plays
                && self.critter(mover).kind == Kind::Wolf
                && self.seen_by(mover, other) == Animal::new(Kind::Wolf, true)
        };
        self.pile(self.critter(mover).below)
            .find(|&other| !passes_over(other))
    }

    /// All who are one step from this critter.
    #[inline]
    pub(super) fn beside(&self, id: u32) -> impl Iterator<Item = u32> {
        let me = self.critter(id);
        Direction::ALL.into_iter().flat_map(move |direction| {
            let (dx, dy) = direction.offset();
            let (x, y) = (wrap(me.x + dx, self.width), wrap(me.y + dy, self.height));
            self.pile(self.tops[(y * self.width + x) as usize])
        })
    }

    /// The greater of the gaps between two critters across and down.
    #[inline]
    pub(super) fn distance(&self, pair: [u32; 2]) -> i32 {
        let [a, b] = pair.map(|id| self.critter(id));
        let around = |gap: i32, size: i32| gap.abs().min(size - gap.abs());
        around(a.x - b.x, self.width).max(around(a.y - b.y, self.height))
    }

    /// This critter, if it is one, and those who were on its cell before it.
    #[inline]
    fn pile(&self, top: u32) -> impl Iterator<Item = u32> {
        let someone = |id: u32| (id != NOBODY).then_some(id);
        std::iter::successors(someone(top), move |&id| someone(self.critter(id).below))
    }

    pub(super) fn kill(&mut self, id: u32) {
        self.leave(id);
        self.critters[id as usize].alive = false;
    }

    pub(super) fn pay(&mut self, id: u32, money: u64) {
        self.critters[id as usize].money += money;
    }

    #[inline]
    fn cell(&self, id: u32) -> usize {
        let critter = self.critter(id);
        (critter.y * self.width + critter.x) as usize
    }

    #[inline]
    fn arrive(&mut self, id: u32) {
        let cell = self.cell(id);
        let below = std::mem::replace(&mut self.tops[cell], id);
        let critter = &mut self.critters[id as usize];
        (critter.below, critter.above) = (below, NOBODY);
        if below != NOBODY {
            self.critters[below as usize].above = id;
        }
    }

    #[inline]
    fn leave(&mut self, id: u32) {
        let Critter { below, above, .. } = *self.critter(id);
        if below != NOBODY {
            self.critters[below as usize].above = above;
        }
        if above == NOBODY {
            let cell = self.cell(id);
            self.tops[cell] = below;
        } else {
            self.critters[above as usize].below = below;
        }
    }
}

/// Brings a coordinate that is at most one step outside the world back into it.
#[inline]
fn wrap(coordinate: i32, size: i32) -> i32 {
    match coordinate {
        -1 => size - 1,
        _ if coordinate == size => 0,
        _ => coordinate,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::critters::{Rules, Species};

    /// Species 0 is ann's Wolf, 1 is ann's Bird, and 2 is bob's Mouse.
    fn world(critters: &[(usize, i32, i32)]) -> World {
        let species = [
            ("ann", Kind::Wolf),
            ("ann", Kind::Bird),
            ("bob", Kind::Mouse),
        ];
        let species = species
            .map(|(owner, kind)| Species {
                owner: owner.into(),
                kind,
            })
            .to_vec();
        let setup = Setup {
            rules: Rules::default(),
            seed: 0,
            species,
        };
        let mut world = World::empty(&setup);
        critters
            .iter()
            .for_each(|&(species, x, y)| world.add(&setup, species, x, y));
        world
    }

    #[test]
    fn all_four_edges_wrap_around() {
        for (from, direction, to) in [
            ((7, 0), Direction::North, (7, 49)),
            ((7, 49), Direction::South, (7, 0)),
            ((99, 7), Direction::East, (0, 7)),
            ((0, 7), Direction::West, (99, 7)),
        ] {
            let mut world = world(&[(0, from.0, from.1)]);
            world.walk(0, direction);
            assert_eq!((world.critter(0).x, world.critter(0).y), to);
        }
    }

    #[test]
    fn neighbors_are_seen_across_the_edges() {
        let world = world(&[(0, 0, 0), (1, 99, 0), (2, 99, 49)]);
        let view = world.view(0);
        assert_eq!(view.neighbor(-1, 0), Some(Animal::new(Kind::Bird, true)));
        assert_eq!(view.neighbor(-1, -1), Some(Animal::new(Kind::Mouse, false)));
        assert_eq!(view.neighbor(1, 0), None);
        assert_eq!(
            world.view(2).neighbor(1, 1),
            Some(Animal::new(Kind::Wolf, false))
        );
    }

    #[test]
    fn a_shared_cell_shows_the_last_to_arrive_and_yourself_at_the_centre() {
        let mut world = world(&[(0, 4, 5), (1, 5, 5), (2, 5, 6)]);
        world.walk(2, Direction::North);
        assert_eq!(world.view(0).neighbor(1, 0).unwrap().kind(), Kind::Mouse);
        assert_eq!(world.view(1).neighbor(0, 0).unwrap().kind(), Kind::Bird);
        world.walk(0, Direction::East);
        assert_eq!(Vec::from_iter(world.pile(0)), [0, 2, 1]);
        world.walk(2, Direction::North);
        assert_eq!(Vec::from_iter(world.pile(0)), [0, 1]);
    }
}
