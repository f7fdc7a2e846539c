//! A course's own game as the host's referee calls it: one method at a time, so that a failure has a name.
//!
//! The host builds this library itself, so none of this is frozen.

#![allow(missing_docs)]

use super::{Answer, Exports, Maker};
use crate::GameRng;
use crate::game::{Colour, Game, Picture, Setting, Settings, Side};
use rand::SeedableRng;
use serde::{Deserialize, Serialize};
use std::marker::PhantomData;

/// What `export_game!` adds to a game.
pub trait Houses {
    /// The name of the game's type.
    const TYPE: &'static str;
    const HOUSES: &'static [Maker];
}

/// What is known of a game without playing it. Stores and records hold it, so fields may only be added.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    pub title: String,
    pub type_name: String,
    pub settings: Vec<Setting>,
    /// 0 for `house`, 1 for `house-medium` and 2 for `house-hard`.
    pub houses: Vec<u32>,
}

/// Each says what it is answered with.
#[derive(Serialize, Deserialize)]
pub enum Call {
    /// A [`Description`].
    Describe,
    /// Nothing.
    Start(Settings, [u8; 32]),
    /// `Option<Side>`.
    Turn,
    /// The view itself.
    View(Side),
    /// How many there are in the latest view.
    Moves,
    /// How each of those reads.
    Texts,
    /// `Option<String>`: how the move reads, if it is one of those.
    Play(u32, i32, i32),
    /// `[i64; 2]`.
    Score,
    /// A [`Picture`].
    Draw(Option<Side>),
    /// The [`Changes`] to a spectator's picture since the last such call.
    Redraw,
}

/// How a picture differs from another. Sending whole ones would be a third of a move's cost.
#[derive(Serialize, Deserialize)]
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

/// One game in progress.
pub trait Session {
    /// The answer lasts until the next call.
    fn call(&mut self, call: &[u8]) -> Option<&[u8]>;
}

pub struct Referee<G>(PhantomData<G>);

impl<G: Game + Houses> Exports for Referee<G> {
    const LABEL: &'static str = "";
    const MAKERS: &'static [Maker] = G::HOUSES;

    fn session() -> Option<Box<dyn Session>> {
        Some(Box::new(State::<G> {
            game: None,
            view: None,
            moves: Vec::new(),
            pictures: Default::default(),
            answer: Vec::new(),
        }))
    }
}

struct State<G: Game> {
    game: Option<(G, GameRng)>,
    view: Option<G::View>,
    moves: Vec<G::Move>,
    /// A spectator's latest, and one to draw the next in.
    pictures: [Picture; 2],
    answer: Vec<u8>,
}

impl<G: Game + Houses> Session for State<G> {
    fn call(&mut self, call: &[u8]) -> Option<&[u8]> {
        let answer = &mut self.answer;
        match (postcard::from_bytes(call).ok()?, &mut self.game) {
            (Call::Describe, _) => encode(
                &Description {
                    title: G::TITLE.into(),
                    type_name: G::TYPE.into(),
                    settings: G::SETTINGS.into(),
                    houses: G::HOUSES.iter().filter_map(|maker| maker.house).collect(),
                },
                answer,
            ),
            (Call::Start(settings, seed), game) => {
                let mut rng = GameRng::from_seed(seed);
                *game = Some((G::start(&settings, &mut rng), rng));
                answer.clear();
            }
            (_, None) => return None,
            (Call::Turn, Some((game, _))) => encode(&game.turn(), answer),
            (Call::View(side), Some((game, _))) => {
                encode(self.view.insert(game.view(side)), answer)
            }
            (Call::Moves, _) => {
                self.moves = G::moves(self.view.as_ref()?);
                encode(&self.moves.len(), answer);
            }
            (Call::Texts, _) => {
                let texts = self.moves.iter().map(|one| format!("{one:?}"));
                encode(&Vec::from_iter(texts), answer);
            }
            (Call::Play(value, x, y), Some((game, rng))) => {
                let place = Answer { value, x, y }.place_among(&self.moves);
                let chosen = place.map(|place| self.moves.swap_remove(place));
                encode(&chosen.as_ref().map(|one| format!("{one:?}")), answer);
                chosen.into_iter().for_each(|one| game.play(one, rng));
            }
            (Call::Score, Some((game, _))) => encode(&game.score(), answer),
            (Call::Draw(viewer), Some((game, _))) => {
                let mut picture = Picture::default();
                game.draw(viewer, &mut picture);
                encode(&picture, answer);
            }
            (Call::Redraw, Some((game, _))) => {
                let [latest, next] = &mut self.pictures;
                next.wipe();
                game.draw(None, next);
                encode(&Changes::between(latest, next), answer);
                std::mem::swap(latest, next);
            }
        }
        Some(answer)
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
