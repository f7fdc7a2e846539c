//! Critters: animals on a torus, who fight or play the Prisoner's Dilemma when they meet.

pub mod house;
mod minds;
mod referee;
mod replay;
mod results;
mod rules;
mod tape;
mod world;

pub use referee::{payoff, play};
pub use replay::replay;
pub use results::{Game, Meeting, Played, Standing};
pub use rules::{MAX_CRITTERS, MAX_DILEMMA_ROUNDS, Rules, SIDES, Setup, Species, Variety};
pub use tape::Tape;
pub use world::{Critter, World};
