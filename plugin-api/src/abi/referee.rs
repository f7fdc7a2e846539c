//! What the host's referee asks of a course's own game: one method at a time, so that a failure has a name.
//!
//! The host builds this library itself, so none of this is frozen.

#![allow(missing_docs)]

use crate::game::{Colour, Picture, Setting, Settings, Side};
use serde::{Deserialize, Serialize};

/// What is known of a game without playing it. Stores and records hold it, so fields may only be added.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    pub title: String,
    pub type_name: String,
    pub settings: Vec<Setting>,
    /// Those that `export_game!` names: 0 for `house`, 1 for `house-medium` and 2 for `house-hard`.
    pub houses: Vec<u32>,
}

/// Each says what it is answered with.
#[derive(Serialize, Deserialize)]
pub enum Call {
    /// A [`Description`].
    Describe,
    /// Nothing.
    Start(Settings, [u8; 32]),
    /// Whether `imagine` gave a game for this view. That game is then the one in progress.
    Imagine(Vec<u8>, [u8; 32]),
    /// `Option<Side>`.
    Turn,
    /// The view itself.
    View(Side),
    /// Whether these bytes are a whole view, which is then the latest, as a player would have it.
    Receive(Vec<u8>),
    /// How many there are in the latest view.
    Moves,
    /// How each of those reads.
    Texts,
    /// Nothing. It has some of the turn before's moves explained, which are illegal now.
    Explain,
    /// `Option<String>`: how the move reads, if it is one of those.
    Play(u32, i32, i32),
    /// `[i64; 2]`.
    Score,
    /// A [`Picture`].
    Draw(Option<Side>),
    /// [`Redrawn`].
    Redraw,
}

/// How the pictures have changed since they were last asked for.
#[derive(Serialize, Deserialize)]
pub struct Redrawn {
    pub spectator: Changes,
    /// Each side's, unless both are the spectator's.
    pub sides: Option<[Changes; 2]>,
}

/// How a picture differs from another. Sending whole ones would be a third of a move's cost.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Changes {
    /// Each with its column and row.
    pub cells: Vec<(u8, u8, char, Colour)>,
    /// If they have changed.
    pub captions: Option<Vec<String>>,
}

impl Changes {
    pub fn between(before: &Picture, after: &Picture) -> Self {
        let mut cells = Vec::new();
        for y in 0..before.rows().len().max(after.rows().len()) {
            let [was, is] =
                [before, after].map(|one| one.rows().get(y).map_or(&[][..], Vec::as_slice));
            if was == is {
                continue;
            }
            for x in 0..was.len().max(is.len()) {
                let [was, is] = [was, is].map(|row| row.get(x).copied().unwrap_or(Picture::BLANK));
                cells.extend((was != is).then_some((x as u8, y as u8, is.0, is.1)));
            }
        }
        let captions = (before.captions() != after.captions()).then(|| after.captions().into());
        Self { cells, captions }
    }
}

pub fn encode(value: &impl Serialize, into: &mut Vec<u8>) {
    into.clear();
    if let Err(error) = postcard::to_extend(value, ByteByByte(into)) {
        panic!("the View cannot be sent: {error}");
    }
}

/// Most pieces are one byte long, for which a `Vec`'s own `extend` calls `memcpy`.
struct ByteByByte<'a>(&'a mut Vec<u8>);

impl Extend<u8> for ByteByByte<'_> {
    #[inline]
    fn extend<T: IntoIterator<Item = u8>>(&mut self, bytes: T) {
        bytes.into_iter().for_each(|byte| self.0.push(byte));
    }
}

pub fn decode<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}
