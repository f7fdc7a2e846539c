//! The referees, the scoring and the house players. No I/O, no clock and no processes.

pub mod critters;
pub mod fire;
mod flaw;
mod forfeit;
mod house;
pub mod record;
mod seat;
pub mod seeds;

pub use flaw::Flaw;
pub use forfeit::{Fault, Forfeit, ForfeitKind, Side};
pub use house::{House, HouseSeat};
pub use plugin_api::abi::Role;
pub use seat::{Conduct, Printed, Seat, Stop};

/// Raised whenever the same players and seed could be refereed to another result.
pub const REFEREE_VERSION: u32 = 1;

/// Raised whenever a house player could answer differently.
pub const HOUSE_VERSION: u32 = 1;
