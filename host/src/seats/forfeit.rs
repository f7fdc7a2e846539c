//! Why a player lost a game without finishing it.

use plugin_api::abi::Role;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A forfeit, as results and records show it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forfeit {
    /// `None` in a heat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    pub kind: ForfeitKind,
    /// 0 before the first step.
    pub step: u32,
    /// What happened, and from the second line on, what to do about it.
    pub message: String,
    /// The `(x, y, flag)` of an illegal move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempt: Option<(i32, i32, bool)>,
    /// Which of a species' critters was being asked, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<u32>,
}

/// "at step 12". Making a strategy and asking where it starts have the step 0.
pub fn when(step: u32) -> String {
    match step {
        0 => "before the first step".into(),
        step => format!("at step {step}"),
    }
}

impl Forfeit {
    /// "beavis (Offense) forfeits at step 12: tried to …", then the advice.
    pub fn explain(&self, name: &str, role: Role) -> String {
        let when = when(self.step);
        let which = self
            .by
            .map(|by| format!("\nIt happened to {}.", super::piece_name(role, by)));
        format!(
            "{name} ({role}) forfeits {when}: {}{}",
            self.message,
            which.unwrap_or_default()
        )
    }
}

/// What a seat knows of a forfeit; the referee adds when and for which side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub kind: ForfeitKind,
    pub message: String,
}

impl Fault {
    pub fn new(kind: ForfeitKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
        }
    }

    pub fn at(self, side: Option<Side>, step: u32) -> Forfeit {
        Forfeit {
            side,
            kind: self.kind,
            step,
            message: self.message,
            attempt: None,
            by: None,
        }
    }

    /// The plugin's process said something that the export macro never would.
    pub fn garbled() -> Self {
        Self::new(
            ForfeitKind::Crash,
            "sent the referee something that is not an answer.\n\
             Look for unsafe code that writes to memory or descriptors it does not own.",
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ForfeitKind {
    IllegalMove,
    Timeout,
    Panic,
    Crash,
    Load,
    Missing,
}

impl fmt::Display for ForfeitKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(
            [
                "illegal move",
                "timeout",
                "panic",
                "crash",
                "load",
                "missing",
            ][*self as usize],
        )
    }
}

/// A side in one game of a match-up. It indexes pairs. The names in JSON are those of the first release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Side {
    #[serde(rename = "offense")]
    First,
    #[serde(rename = "defense")]
    Second,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

impl<T> std::ops::Index<Side> for [T; 2] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}
