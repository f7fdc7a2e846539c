//! A move in a course's own game. The view crosses as bytes. The move never crosses: its place among
//! the legal ones does, so there is nothing for the referee to decode.

#![allow(missing_docs)]

use super::Answer;
use crate::GameRng;
use crate::game::{Game, Picture, Player};
use std::fmt::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Ties a library to one version of one game. The host finds it among the file's bytes.
pub trait Labelled {
    const LABEL: &'static str;
}

/// A question to the player whose turn it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub view: Vec<u8>,
    /// For someone at the keyboard, a picture and the moves. No player is sent it.
    pub shown: Option<(Picture, Vec<String>)>,
}

impl Answer {
    /// The move that reads like this, which is probably at this place in the list. The text decides,
    /// so that a list in another order cannot turn it into another move.
    pub fn chosen(place: usize, text: fmt::Arguments) -> Self {
        struct Fnv(u64);
        impl Write for Fnv {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
                self.0 = text.bytes().fold(self.0, mix);
                Ok(())
            }
        }
        let mut hash = Fnv(0xcbf2_9ce4_8422_2325);
        let _ = hash.write_fmt(text);
        Self {
            value: place as u32,
            x: hash.0 as i32,
            y: (hash.0 >> 32) as i32,
        }
    }

    /// Where the [chosen](Answer::chosen) move is in this list.
    pub(super) fn place_among(&self, moves: &[impl fmt::Debug]) -> Option<usize> {
        let is_it = |&place: &usize| {
            let same = |one| Self::chosen(self.value as usize, format_args!("{one:?}")) == *self;
            moves.get(place).is_some_and(same)
        };
        [self.value as usize]
            .into_iter()
            .chain(0..moves.len())
            .find(is_it)
    }
}

/// Asks a strategy. The error says what it tried, if that is no legal move.
pub(super) fn choose<G: Game>(
    strategy: &mut impl Player<G>,
    view: &[u8],
    rng: &mut GameRng,
) -> Result<Answer, String> {
    const MOST_LISTED: usize = 12;
    let view: G::View = match postcard::from_bytes(view) {
        Ok(view) => view,
        Err(error) => panic!("the game's View cannot be read back: {error}"),
    };
    // First, since a strategy could change a view that holds a `Cell`.
    let legal = G::moves(&view);
    let chosen = strategy.next_move(&view, rng);
    if let Some(place) = legal.iter().position(|one| *one == chosen) {
        return Ok(Answer::chosen(place, format_args!("{:?}", legal[place])));
    }
    let listed = legal.iter().take(MOST_LISTED).map(|one| format!("{one:?}"));
    let more =
        (legal.len() > MOST_LISTED).then(|| format!("and {} more", legal.len() - MOST_LISTED));
    // The move is illegal whatever becomes of this.
    let why = catch_unwind(AssertUnwindSafe(|| G::explain(&view, &chosen)))
        .unwrap_or_else(|_| Some("(The game's explain panicked on it.)".into()));
    Err(format!(
        "chose {:.200}, which is not a legal move.\n{}The legal moves were {}.",
        format!("{chosen:?}"),
        why.map_or(String::new(), |why| why + "\n"),
        Vec::from_iter(listed.chain(more)).join(", ")
    ))
}
