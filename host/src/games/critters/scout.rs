//! Asks for moves ahead of the referee, so that one pass of the core serves many plugins.
//!
//! A species is asked only the question that is certain to be its next, and only after it has
//! answered the one before. So it gets the same calls in the same order, and learns nothing early.
//! The referee still plays every move in order, and takes an answer only to its own question.

use super::players::Players;
use super::{Rules, Variety, World};
use crate::error::{Error, Result};
use crate::seat::Seat;
use plugin_api::abi::Ask;
use plugin_api::{Direction, View};

/// Fewer plugins than this stay awake between their calls, and there is nothing to save.
const FEWEST_REMOTE: usize = 3;

/// How many moves that have not been asked for are looked past.
const HORIZON: usize = 48;

pub(super) struct Scout {
    rules: Rules,
    /// A copy, in which each move is made as soon as it is known. Only moves that are too far apart
    /// to affect each other change places, so it ends each phase like the referee's.
    world: World,
    /// This phase's, in order.
    moves: Vec<(u32, Option<Known>)>,
    /// How many of them the referee has taken.
    taken: usize,
    /// The places in `moves` whose question is certain.
    certain: Vec<usize>,
    /// The movers that were passed in looking for those.
    unasked: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Known {
    view: View,
    direction: Direction,
    met: Option<u32>,
}

impl Scout {
    /// `None` where it would save nothing, and where critters die, which it does not foresee.
    pub fn new(rules: &Rules, world: &World, remote_species: usize) -> Option<Self> {
        (rules.variety == Variety::Complex && remote_species >= FEWEST_REMOTE).then(|| Self {
            rules: *rules,
            world: world.clone(),
            moves: Vec::new(),
            taken: 0,
            certain: Vec::new(),
            unasked: Vec::new(),
        })
    }

    pub fn begin(&mut self, movers: &[u32]) {
        self.moves.clear();
        self.moves.extend(movers.iter().map(|&mover| (mover, None)));
        self.taken = 0;
    }

    /// The next mover's answer to this view. Every earlier move and its Dilemma have been played.
    pub fn next_direction<S: Seat>(
        &mut self,
        view: View,
        players: &mut Players<S>,
    ) -> Result<Direction> {
        if self.moves[self.taken].1.is_none() {
            self.find_certain();
            self.ask_certain(players)?;
            // Those that have just answered are awake, so their next trips are cheap.
            loop {
                self.find_certain();
                let mut movers = self.certain.iter().map(|&place| self.moves[place].0);
                if !movers.any(|mover| players.is_remote(mover)) {
                    break;
                }
                self.ask_certain(players)?;
            }
        }
        let known = self.moves[self.taken].1.filter(|known| known.view == view);
        self.taken += 1;
        let bug = || Error::Failed("the host has a bug: a critter was asked too early.".into());
        Ok(known.ok_or_else(bug)?.direction)
    }

    /// Fills `certain` with at most one move of each species.
    fn find_certain(&mut self) {
        let world = &self.world;
        let bit = |critter: u32| 1u128 << world.critter(critter).species;
        // Those that may be due some other call first.
        let mut held = 0;
        self.certain.clear();
        self.unasked.clear();
        for (place, &(mover, known)) in self.moves.iter().enumerate().skip(self.taken) {
            if let Some(known) = known {
                held |= known.met.map_or(0, |other| bit(mover) | bit(other));
                continue;
            }
            let is_near = |&earlier: &u32| world.are_near([earlier, mover]);
            if held & bit(mover) == 0 && !self.unasked.iter().any(is_near) {
                self.certain.push(place);
            }
            held = world
                .beside(mover)
                .fold(held | bit(mover), |held, other| held | bit(other));
            self.unasked.push(mover);
            if self.unasked.len() == HORIZON {
                break;
            }
        }
    }

    fn ask_certain<S: Seat>(&mut self, players: &mut Players<S>) -> Result<()> {
        for &place in &self.certain {
            let mover = self.moves[place].0;
            players.announce(mover, &Ask::Walk(self.world.view(mover)))?;
        }
        for &place in &self.certain {
            let (mover, known) = &mut self.moves[place];
            let view = self.world.view(*mover);
            let direction = players.direction(*mover, view)?;
            self.world.walk(*mover, direction);
            let met = self.world.met_by(*mover, &self.rules);
            *known = Some(Known {
                view,
                direction,
                met,
            });
        }
        Ok(())
    }
}
