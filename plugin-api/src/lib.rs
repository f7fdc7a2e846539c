//! Everything you need to write a Matchbox strategy.
//!
//! # A first strategy
//!
//! Save this as `beavisOffense.rs`, with your own username in place of `beavis`, and run
//! `host play beavis house` in the same folder.
//!
//! ```
//! use plugin_api::prelude::*;
//!
//! #[derive(Default)]
//! struct Beavis;
//!
//! impl Offense for Beavis {
//!     fn next_move(&mut self, board: &Board, rng: &mut GameRng) -> Option<PyroMove> {
//!         let here = board.pyro()?;
//!         if board.tree(here) == Tree::Unburnt {
//!             return Some(PyroMove::ignite(here));
//!         }
//!         board.legal_pyro_moves().choose(rng)
//!     }
//! }
//!
//! export! { offense: Beavis }
//! ```
//!
//! # Where to look
//!
//! | To | Read |
//! | --- | --- |
//! | burn the forest | [`Offense`], [`PyroMove`] |
//! | save the forest | [`Defense`], [`FighterMove`] |
//! | read the board, look ahead, or write a unit test | [`Board`], [`Cell`], [`CellSet`] |
//! | write an animal | [`Critter`], [`View`] |
//! | write a course's own game, or play one | the module `game` |
//! | play whole games in a test | [`Board::play_out`], [`HousePlayer`] |
//! | tune it, and see what it thinks | [`param!`], [`mark`], [`time_left`] |
//! | use chance | [`GameRng`] |
//! | hand your types to the host | [`export!`] |
//!
//! # What a strategy may do
//!
//! It may compute, allocate, read the clock and print. It may not use files, sockets, threads or
//! other programs. Every call must return within [`move_time`]. An illegal move, a late answer or a
//! panic forfeits the game. Every game starts with a new value of your type, so keep what you want
//! to remember during a game in its fields.

#![warn(missing_docs)]

#[doc(hidden)]
pub mod abi;
mod critters;
mod export;
mod fire;
#[cfg(feature = "game")]
pub mod game;
mod limit;
mod rng;
#[cfg(feature = "matchbox-host")]
#[doc(hidden)]
pub mod sources;
#[doc(hidden)]
pub mod tools;

pub use critters::{Animal, Choice, Critter, Direction, Kind, View};
pub use fire::{
    Board, Cell, CellSet, Cells, Defense, Fighter, FighterMove, HousePlayer, IllegalMove,
    LegalMoves, Offense, PictureError, Piece, PyroMove, Reason, Tree,
};
pub use limit::move_time;
pub use rand;
pub use rng::GameRng;
#[doc(inline)]
pub use tools::{Spot, mark, time_left};

/// The one import a strategy needs: `use plugin_api::prelude::*;`.
pub mod prelude {
    pub use crate::{
        Animal, Board, Cell, CellSet, Choice, Critter, Defense, Direction, Fighter, FighterMove,
        GameRng, HousePlayer, IllegalMove, Kind, Offense, Piece, PyroMove, Tree, View, export,
        mark, move_time, param, time_left,
    };
    pub use rand;
    pub use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
    pub use rand::{Rng, RngExt, SeedableRng};
}
