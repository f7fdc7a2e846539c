//! The forest-fire game: the same rules for the referee and for a student's search.

mod board;
mod cell;
mod cell_set;
mod house;
mod illegal;
mod moves;
mod picture;
mod rules;
mod strategy;
mod whole_game;

pub use board::{Board, Fighter, Piece, Tree};
pub use cell::Cell;
pub use cell_set::{CellSet, Cells};
pub use house::HousePlayer;
pub use illegal::{IllegalMove, Reason};
pub use moves::{FighterMove, LegalMoves, PyroMove};
pub use picture::PictureError;
pub use strategy::{Defense, Offense};
