//! The boundary between the host and a library. Strategies never name any of it.
//!
//! `boundary` and the numbers in `ask` are frozen: a library built against any 1.x must load in
//! every later host. The friendly traits live on the plugin's side of it, so they can grow.

mod adapter;
mod ask;
mod boundary;
#[cfg(feature = "matchbox-host")]
mod loaded;
mod player;
#[cfg(feature = "game")]
pub mod referee;
#[cfg(feature = "game")]
mod session;
#[cfg(feature = "game")]
mod turn;

pub use adapter::{Exports, header};
pub use ask::{Ask, Role};
pub use boundary::{Answer, Header, Question, Tools};
#[cfg(feature = "matchbox-host")]
pub use loaded::{Exported, Failure, Handle, Loaded};
pub use player::{Maker, Player};
#[cfg(feature = "game")]
pub use {
    session::{Houses, Referee},
    turn::{Labelled, Position},
};
