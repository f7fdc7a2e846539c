//! All that a referee sees of a player.

mod forfeit;
mod house;
pub mod inspect;
pub mod isolation;
mod meter;
pub mod tools;
pub mod worker;

pub use forfeit::{Fault, Forfeit, ForfeitKind, Side, when};
pub use house::{House, HouseSeat};
pub use plugin_api::abi::Role;
pub use tools::{Mark, Params};

use crate::base::error::Error;
use plugin_api::Piece;
use plugin_api::abi::{Answer, Ask};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// Someone who answers a referee's questions: a house player, a plugin, a record or a person.
pub trait Seat {
    /// Makes one more instance of the strategy. Instances are numbered from 0 in the order made.
    fn create(&mut self, role: Role, seed: [u8; 32]) -> Result<(), Stop>;

    /// Puts one question to one instance. `step` only labels what it prints; it is never passed on.
    fn ask(&mut self, step: u32, instance: u32, ask: &Ask) -> Result<Answer, Stop>;

    /// Says which question it is certain to be put next, so that it can answer while others do.
    fn announce(&mut self, _instance: u32, _ask: &Ask) {}

    /// Whether each question is a trip to another process.
    fn is_remote(&self) -> bool {
        false
    }
}

/// Why a seat gave no answer.
#[derive(Debug)]
pub enum Stop {
    /// The player's doing: it forfeits.
    Fault(Fault),
    /// The host's: the game has no result.
    Host(Error),
}

impl Stop {
    pub fn into_fault(self) -> Result<Fault, Error> {
        match self {
            Self::Fault(fault) => Ok(fault),
            Self::Host(error) => Err(error),
        }
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Host(error)
    }
}

/// What a plugin did in one game besides answering. None of it decides a result.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conduct {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub printed: Vec<Printed>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Mark>,
    /// Whether it printed more than was kept.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
    /// Whether it ran inside the host, where what it prints goes straight to the terminal.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub uncaptured: bool,
    /// The time charged for loading its library and for all its calls.
    pub thinking_us: u64,
    #[serde(skip_serializing_if = "is_zero")]
    pub loading_us: u64,
    pub slowest_us: u64,
    pub slowest_step: u32,
}

/// For leaving a time out of JSON.
pub fn is_zero(time: &u64) -> bool {
    *time == 0
}

/// A time for loading, if it is far more than any library needs.
pub fn slow_loading(loading_us: u64) -> Option<Duration> {
    (loading_us >= 50_000).then(|| Duration::from_micros(loading_us))
}

impl Conduct {
    pub fn thinking(&self) -> Duration {
        Duration::from_micros(self.thinking_us)
    }

    pub fn slowest(&self) -> Duration {
        Duration::from_micros(self.slowest_us)
    }

    /// The first and the last step from which output may be missing.
    pub fn dropped(&self) -> Option<[u32; 2]> {
        let printed = self.truncated.then_some(&self.printed)?;
        let Some(end) = printed
            .iter()
            .rposition(|one| one.text.contains(Printed::GAP))
        else {
            return Some([printed.last().map_or(0, |last| last.step), u32::MAX]);
        };
        // The start ends in the step before, unless some of it comes before the line on the gap.
        let start = end.saturating_sub(printed[end].text.starts_with("\n(").into());
        Some([printed[start].step, printed[end].step])
    }
}

/// What a plugin printed in one step, with control characters already spelled out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Printed {
    pub step: u32,
    /// Which fighter, or which of a species' critters, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<u32>,
    pub text: String,
}

/// See [`Printed::by`].
#[inline]
fn asked(instance: u32, ask: &Ask) -> Option<u32> {
    match ask {
        Ask::Start(Piece::Fighter(fighter), _) | Ask::Move(Piece::Fighter(fighter), _) => {
            Some(*fighter as u32 + 1)
        }
        Ask::Start(..) | Ask::Move(..) | Ask::Turn(_) => None,
        _ => Some(instance + 1),
    }
}

/// What people call the one of this number among those that a role moves: "fighter 2", "wolf 7".
pub fn piece_name(role: Role, number: u32) -> String {
    match role {
        Role::Defense => format!("fighter {number}"),
        _ => format!("{} {number}", role.name().to_lowercase()),
    }
}

impl Printed {
    /// How the line ends that stands for dropped output. Records hold it, so it cannot change.
    pub const GAP: &str = " dropped here)\n";
}
