//! Ways to look at games: in the terminal, as a page, and as a site for a class.
//!
//! A view shows states that the referee computed, and knows no rule of its own.

mod captions;
mod film;
pub mod page;
mod reel;
pub mod site;
pub mod terminal;

pub use captions::rounds;
