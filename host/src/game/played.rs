//! A finished game, and as much of it as standings need.

use crate::base::error::Result;
use crate::seats::{Conduct, Forfeit, Role, is_zero};
use crate::terminal::Show;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use std::any::Any;
use std::num::NonZeroU32;

/// One finished game.
pub trait Played: Any + Send + Sync {
    /// In a match-up, the two sides in order.
    fn players(&self) -> Vec<Player<'_>>;
    /// The seed and the round that it was played with.
    fn deal(&self) -> (u64, u32);
    /// The most that the first side of a match-up could have scored.
    fn out_of(&self) -> u64 {
        0
    }
    fn moves(&self) -> usize;
    /// Equal for two games that went alike: see [`digest`].
    fn digest(&self) -> NonZeroU32;
    /// The report for people, which explains any forfeit.
    fn text(&self) -> String;
    /// The position at the end, if the game began and has one to print.
    fn picture(&self) -> Option<String> {
        None
    }
    /// The report for programs.
    fn json(&self) -> Value;
    /// Its entry in a record.
    fn record(&self) -> Box<RawValue>;
    /// What the store keeps of it besides its [`Summary`].
    fn detail(&self) -> String;
    /// Who won, if it is a heat.
    fn verdict(&self) -> Option<String> {
        None
    }
    /// The command that plays it again, as far as its record tells.
    fn command(&self) -> String;
    /// The data that its page script draws. It leaves out details rather than go far past `room` bytes.
    fn page(&self, room: usize) -> Result<Box<RawValue>>;
    fn show(&self) -> Result<Box<dyn Show + '_>>;
    /// Lets `redact` change all that a student chose, before it is published.
    fn redact(&mut self, redact: &dyn Redact);
}

/// Of the bytes that tell how a game went.
pub fn digest(bytes: &[u8]) -> NonZeroU32 {
    let hash = u32::from_le_bytes(blake3::hash(bytes).as_bytes().as_chunks().0[0]);
    NonZeroU32::new(hash).unwrap_or(NonZeroU32::MIN)
}

/// Decides what a published game may say of its players.
pub trait Redact {
    fn player(&self, name: &mut String, forfeit: Option<&mut Forfeit>, conduct: &mut Conduct);
    /// If so, whatever else could identify a student has to go too.
    fn is_anonymous(&self) -> bool;
}

/// How one player did in a game.
#[derive(Clone, Copy)]
pub struct Player<'a> {
    pub name: &'a str,
    pub role: Role,
    /// In a match-up both sides have the same: the count that they played for.
    pub score: u64,
    pub forfeit: Option<&'a Forfeit>,
    pub conduct: &'a Conduct,
}

impl Player<'_> {
    /// Its forfeit, as a message that names it.
    pub fn explanation(&self) -> Option<String> {
        Some(self.forfeit?.explain(self.name, self.role))
    }
}

/// As much of a game as standings need. It is stored as JSON, under the first release's names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    #[serde(rename = "trees")]
    pub out_of: u64,
    /// One for each seat of the schedule.
    pub parts: Vec<Part>,
    /// Its [`Played::digest`], in a game that may have no chance in it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<NonZeroU32>,
}

/// The stored form of a [`Player`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub score: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<Box<Forfeit>>,
    pub thinking_us: u64,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub loading_us: u64,
    pub slowest_us: u64,
    pub slowest_step: u32,
}

impl From<&Player<'_>> for Part {
    fn from(player: &Player) -> Self {
        Self {
            score: player.score,
            forfeit: player.forfeit.cloned().map(Box::new),
            thinking_us: player.conduct.thinking_us,
            loading_us: player.conduct.loading_us,
            slowest_us: player.conduct.slowest_us,
            slowest_step: player.conduct.slowest_step,
        }
    }
}

impl dyn Played {
    /// The first player of this name in this role.
    pub fn player(&self, name: &str, role: Role) -> Option<Player<'_>> {
        let mut players = self.players().into_iter();
        players.find(|player| (player.name, player.role) == (name, role))
    }
}
