//! Forest fire: Offense against Defense.

mod game;
pub mod house;
mod referee;
mod replay;
mod rules;
mod score;

pub use game::{Act, Game, Played};
pub use referee::{Deal, follow_up, play};
pub use replay::Frame;
pub use rules::{Forest, MAX_STEPS, Rules};
pub use score::{Outcome, Tally, Verdict, judge};
