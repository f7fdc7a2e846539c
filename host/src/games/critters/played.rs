//! A finished world.

use super::{Setup, Tape, Variety};
use crate::seat::{Conduct, Forfeit};

/// A world, and how each species' plugin behaved in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Played {
    pub game: Game,
    /// One for each species.
    pub conduct: Vec<Conduct>,
}

impl Played {
    /// The world behind what the rules of Critters played.
    pub fn of(played: &dyn crate::game::Played) -> &Self {
        let played: &dyn std::any::Any = played;
        played.downcast_ref().expect("Critters plays worlds")
    }
}

/// What the referee saw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub setup: Setup,
    /// One for each species.
    pub standings: Vec<Standing>,
    /// Each pair of species that met, once.
    pub meetings: Vec<Meeting>,
    /// Each critter's symbol, as its author gave it. Show it through [`crate::text::narrow`].
    pub symbols: Vec<char>,
    pub tape: Tape,
    /// For each step, a digest of the game so far, which shows where a record was altered.
    pub checks: Vec<u16>,
}

impl Game {
    /// Survivors or money, by the variety; 0 after a forfeit.
    pub fn score(&self, species: usize) -> u64 {
        let standing = &self.standings[species];
        match self.setup.rules.variety {
            _ if standing.forfeit.is_some() => 0,
            Variety::Simple => standing.alive.into(),
            Variety::Complex => standing.money,
        }
    }
}

/// How a species' critters ended, whoever was playing them by then.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub alive: u32,
    pub money: u64,
    pub forfeit: Option<Forfeit>,
}

/// All the meetings of two species. Where they are the same one, the first is the mover.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Meeting {
    /// Places in [`Setup::species`], the lower first.
    pub species: [usize; 2],
    pub count: u64,
    /// Rounds of the Dilemma.
    pub rounds: u64,
    pub money: [u64; 2],
    /// In how many of those rounds each cooperated.
    pub cooperated: [u64; 2],
    /// Fights survived, in the simple world.
    pub survived: [u64; 2],
}
