//! One game's rules, as its author wrote them. Whatever goes wrong here is the game's fault, and
//! never a student's.

use super::Custom;
use super::blame::Place;
use crate::base::error::{Error, Result};
use crate::base::seeds;
use crate::seats::Stop;
use crate::seats::isolation::{Seating, Session};
use crate::system::MAX_ATTACHED_BYTES;
use crate::text;
use compact_str::CompactString;
use plugin_api::abi::Answer;
use plugin_api::abi::referee::{Call, Redrawn, decode};
use plugin_api::game::{Picture, Settings, Side};
use serde::de::DeserializeOwned;

/// A game that takes more moves than this is taken never to end.
const MAX_MOVES: u32 = 10_000;
const MAX_LISTED: usize = 1_000_000;
const MAX_MOVE_BYTES: usize = 200;

pub struct Rules<'a> {
    pub seating: &'a Seating,
    pub place: Place<'a>,
    session: Session<'a>,
}

/// All that the game's chance depends on. Both games of a match-up are dealt alike, unless a person plays.
#[derive(Clone, Copy)]
pub struct Deal {
    pub seed: u64,
    pub round: u32,
    /// Whether it is the round's other deal, for a person who has seen the first.
    pub is_other: bool,
}

impl Deal {
    pub fn new(seed: u64, round: u32) -> Self {
        Self {
            seed,
            round,
            is_other: false,
        }
    }
}

/// What the player to move is asked.
pub struct Turn {
    pub side: Side,
    pub view: Vec<u8>,
    /// How many there are to choose from.
    pub moves: usize,
}

impl<'a> Rules<'a> {
    pub fn start(game: &'a Custom, seating: &'a Seating, deal: Deal) -> Result<Self> {
        let Deal { seed, round, .. } = deal;
        let mut rules = Self {
            seating,
            session: seating.session(&game.referee)?,
            place: Place {
                game,
                limits: seating.limits(),
                seed,
                round,
                step: 0,
                imagined_at: None,
            },
        };
        let set = |all: Settings, (key, &value): (&String, _)| all.with(key, value);
        let settings = game.settings.iter().fold(Settings::default(), set);
        let purpose = if deal.is_other { "other game" } else { "game" };
        let chance = seeds::key(seed, purpose, &[&round.to_le_bytes()]);
        rules.bytes("start", &Call::Start(settings, chance))?;
        Ok(rules)
    }

    /// The game of this number among those that `imagine` makes of this turn's view, if it makes any.
    pub fn imagine(&self, turn: &Turn, number: u32) -> Result<Option<Self>> {
        let Place { seed, step, .. } = self.place;
        let mut rules = Self {
            seating: self.seating,
            session: self.seating.session(&self.place.game.referee)?,
            place: Place {
                step: step - 1,
                imagined_at: Some(step),
                ..self.place
            },
        };
        let which = [self.place.round, step, number].map(u32::to_le_bytes);
        let chance = seeds::key(seed, "imagine", &[which.as_flattened()]);
        let is_made: bool = rules.call("imagine", &Call::Imagine(turn.view.clone(), chance))?;
        Ok(is_made.then_some(rules))
    }

    pub fn step(&self) -> u32 {
        self.place.step
    }

    /// Begins the next step, unless the game is over.
    pub fn turn(&mut self) -> Result<Option<Turn>> {
        let Some(side) = self.call("turn", &Call::Turn)? else {
            return Ok(None);
        };
        if self.place.step == MAX_MOVES {
            let moves = text::count(MAX_MOVES, "move");
            return Err(self.blame(&format!(
                "has not ended after {moves}: turn never gave None"
            )));
        }
        self.place.step += 1;
        let view = self.bytes("view", &Call::View(side))?.to_vec();
        if view.len() > MAX_ATTACHED_BYTES {
            let limit = text::bytes(MAX_ATTACHED_BYTES as u64);
            return Err(self.blame(&format!(
                "made a view that is larger than the limit of {limit}"
            )));
        }
        let moves = self.list()?;
        Ok(Some(Turn { side, view, moves }))
    }

    /// Has the moves of the latest view listed, and counts them.
    pub fn list(&mut self) -> Result<usize> {
        match self.call("moves", &Call::Moves)? {
            0 => Err(self.blame(
                "gave a turn, but no legal move in moves. Add a move that passes, or end the game",
            )),
            moves if moves > MAX_LISTED => Err(self.blame(&format!(
                "lists {moves} moves in moves, and the limit is {MAX_LISTED}. Split such a choice into several turns"
            ))),
            moves => Ok(moves),
        }
    }

    /// Makes the latest view the one that a player reads from these bytes. False if none can be.
    pub fn receive(&mut self, view: &[u8]) -> Result<bool> {
        self.call("its View's Deserialize", &Call::Receive(view.into()))
    }

    /// Has some moves explained that were legal a turn ago.
    pub fn explain(&mut self) -> Result<()> {
        self.bytes("explain", &Call::Explain).map(drop)
    }

    /// How each of this turn's moves reads.
    pub fn texts(&mut self) -> Result<Vec<String>> {
        self.call("a move's Debug", &Call::Texts)
    }

    /// Makes a move and returns how it reads; `None`, with nothing done, if it is not among this turn's.
    pub fn play(&mut self, Answer { value, x, y }: Answer) -> Result<Option<CompactString>> {
        match self.call::<Option<CompactString>>("play", &Call::Play(value, x, y))? {
            Some(text) if text.len() > MAX_MOVE_BYTES => Err(self.blame(&format!(
                "has a move that {{:?}} shows in more than {MAX_MOVE_BYTES} bytes"
            ))),
            text => Ok(text),
        }
    }

    pub fn score(&mut self) -> Result<[i64; 2]> {
        self.call("score", &Call::Score)
    }

    pub fn draw(&mut self, viewer: Option<Side>) -> Result<Picture> {
        self.call("draw", &Call::Draw(viewer))
    }

    pub fn redraw(&mut self) -> Result<Redrawn> {
        self.call("draw", &Call::Redraw)
    }

    /// `what` is the rest of a sentence that starts with the game's file.
    pub fn blame(&self, what: &str) -> Error {
        self.place.blame(what)
    }

    fn call<T: DeserializeOwned>(&mut self, method: &str, call: &Call) -> Result<T> {
        let value = decode(self.bytes(method, call)?);
        value.ok_or_else(|| self.blame(&format!("gave an answer in {method} that makes no sense")))
    }

    fn bytes(&mut self, method: &str, call: &Call) -> Result<&[u8]> {
        let Self { place, session, .. } = self;
        let answer = place.run(method, || session.call(method, call));
        answer.map_err(|stop| match stop {
            // The lines after the first are advice to a student.
            Stop::Fault(fault) => place.blame(fault.message.lines().next().unwrap_or_default()),
            Stop::Host(error) => error,
        })
    }
}
