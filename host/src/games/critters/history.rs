//! Every state of a Critters world, small enough to keep and quick to wind either way.

use super::world::Critter;
use super::{Variety, World, WorldLog, replay};
use crate::base::error::{Error, Result};
use plugin_api::Kind;

/// No move, and one in each direction. `history.js` has the same list.
const MOVES: [(i32, i32); 5] = [(0, 0), (0, -1), (0, 1), (1, 0), (-1, 0)];

/// Where a critter is after some step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub species: usize,
    pub x: i32,
    pub y: i32,
    pub alive: bool,
}

/// What one step did to one critter. A wolf moves twice.
#[derive(Clone, Copy)]
pub struct Change(u8);

/// The most that befell a critter in one step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Alone,
    Met,
    Died,
}

impl Change {
    const SHIFTS: u8 = 25;

    /// How a critter came from `before` to where it is, in a world of this size.
    fn new(before: Spot, now: &Critter, [width, height]: [i32; 2], fate: Fate) -> Self {
        let arrives = |&shift: &u8| {
            let (dx, dy) = Self(shift).offset();
            (
                (before.x + dx).rem_euclid(width),
                (before.y + dy).rem_euclid(height),
            ) == (now.x, now.y)
        };
        let last = MOVES
            .iter()
            .position(|&one| one == now.heading.offset())
            .unwrap_or(0) as u8;
        let (once, twice) = (
            (0..5).find(arrives),
            (1..5).map(|first| first + 5 * last).find(arrives),
        );
        let has_moved_twice = now.kind == Kind::Wolf && now.alive;
        let shift = if has_moved_twice {
            twice
        } else {
            once.or(twice)
        };
        Self(shift.unwrap_or(0) + fate as u8 * Self::SHIFTS)
    }

    fn offset(self) -> (i32, i32) {
        let [first, second] = [self.shift() % 5, self.shift() / 5].map(|at| MOVES[usize::from(at)]);
        (first.0 + second.0, first.1 + second.1)
    }

    /// The place of its first move in [`MOVES`], plus 5 times that of its second.
    pub fn shift(self) -> u8 {
        self.0 % Self::SHIFTS
    }

    pub fn fate(self) -> Fate {
        [Fate::Alone, Fate::Met, Fate::Died][usize::from(self.0 / Self::SHIFTS)]
    }
}

pub struct History {
    size: [i32; 2],
    /// The step that `spots` shows.
    step: usize,
    spots: Vec<Spot>,
    /// Step by step, and in each step critter by critter.
    pub changes: Vec<Change>,
    /// For each species, its survivors or money at the start and after each step.
    pub scores: Vec<Vec<u64>>,
}

impl History {
    /// Referees the world again, in sight of `watch`. It is wound to the start.
    pub fn of(game: &WorldLog, watch: &mut dyn FnMut(u32, &World)) -> Result<Self> {
        let rules = &game.setup.rules;
        let mut history = Self {
            size: [rules.width as i32, rules.height as i32],
            step: 0,
            spots: Vec::new(),
            changes: Vec::new(),
            scores: vec![Vec::new(); game.setup.species.len()],
        };
        replay(game, &mut |step, world| {
            history.add(step, world, rules.variety);
            watch(step, world);
        })
        .map_err(|flaw| {
            Error::Failed(format!(
                "the world cannot be shown, since it fails at step {}: {}. Play it again.",
                flaw.step, flaw.problem
            ))
        })?;
        history.wind(0);
        Ok(history)
    }

    fn add(&mut self, step: u32, world: &World, variety: Variety) {
        self.step = step as usize;
        self.scores.iter_mut().for_each(|scores| scores.push(0));
        let mut fates = vec![Fate::Alone; world.critters().len()];
        for id in world.encounters.iter().flat_map(|one| one.pair) {
            let is_alive = world.critters()[id as usize].alive;
            fates[id as usize] = if is_alive { Fate::Met } else { Fate::Died };
        }
        for (id, critter) in world.critters().iter().enumerate() {
            let now = Spot {
                species: critter.species.into(),
                x: critter.x,
                y: critter.y,
                alive: critter.alive,
            };
            self.scores[now.species][self.step] += match variety {
                Variety::Simple => critter.alive.into(),
                Variety::Complex => critter.money,
            };
            if step == 0 {
                self.spots.push(now);
            } else {
                let before = std::mem::replace(&mut self.spots[id], now);
                self.changes
                    .push(Change::new(before, critter, self.size, fates[id]));
            }
        }
    }

    /// The critters after this step, which must be one of the world's.
    pub fn wind(&mut self, step: usize) -> &[Spot] {
        while self.step != step {
            let sign = if self.step < step { 1 } else { -1 };
            let next = self.step.wrapping_add_signed(sign as isize);
            let changes = &self.changes[self.step.min(next) * self.spots.len()..];
            for (spot, change) in self.spots.iter_mut().zip(changes) {
                let (dx, dy) = change.offset();
                spot.x = (spot.x + sign * dx).rem_euclid(self.size[0]);
                spot.y = (spot.y + sign * dy).rem_euclid(self.size[1]);
                spot.alive ^= change.fate() == Fate::Died;
            }
            self.step = next;
        }
        &self.spots
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::critters::{self, Rules, Setup, Species, house};
    use crate::seats::HouseSeat;

    #[test]
    fn winding_either_way_gives_the_referees_own_states() {
        for (width, height, count) in [(2, 3, 1), (4, 5, 2), (30, 20, 12)] {
            let setup = Setup {
                rules: Rules {
                    variety: Variety::Simple,
                    width,
                    height,
                    steps: 40,
                    counts: [count; 5],
                    ..Rules::default()
                },
                seed: 3,
                species: Kind::ALL
                    .map(|kind| Species {
                        owner: "house".into(),
                        kind,
                    })
                    .into(),
            };
            let mut seats = house::MAKERS.map(HouseSeat::new);
            let mut seen: Vec<Vec<_>> = Vec::new();
            let game = critters::play(&setup, &mut seats, &mut |_, world| {
                seen.push(
                    world
                        .critters()
                        .iter()
                        .map(|c| (c.x, c.y, c.alive))
                        .collect(),
                );
            });
            let mut history = History::of(&game.unwrap(), &mut |_, _| {}).unwrap();
            for step in [0, 1, 40, 17, 18, 3] {
                let shown: Vec<_> = history
                    .wind(step)
                    .iter()
                    .map(|s| (s.x, s.y, s.alive))
                    .collect();
                assert_eq!(shown, seen[step]);
            }
        }
    }
}
