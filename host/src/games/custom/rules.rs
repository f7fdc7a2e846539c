//! One game's rules, as its author wrote them. Whatever goes wrong here is the game's fault, and
//! never a student's.

use super::Custom;
use crate::base::error::{Error, Result};
use crate::base::seeds;
use crate::languages::game_file;
use crate::seats::Stop;
use crate::seats::isolation::{Seating, Session};
use crate::system::MAX_ATTACHED_BYTES;
use crate::text;
use compact_str::CompactString;
use plugin_api::abi::Answer;
use plugin_api::abi::referee::{Call, Changes, decode};
use plugin_api::game::{Picture, Settings, Side};
use serde::de::DeserializeOwned;

/// A game that takes more moves than this is taken never to end.
const MAX_MOVES: u32 = 10_000;
const MAX_MOVE_BYTES: usize = 200;

pub struct Rules<'a> {
    session: Session<'a>,
    place: Place<'a>,
}

#[derive(Clone, Copy)]
struct Place<'a> {
    game: &'a Custom,
    seed: u64,
    round: u32,
    /// The move that is being made, from 1; 0 at the start.
    step: u32,
}

/// What the player to move is asked.
pub struct Turn {
    pub side: Side,
    pub view: Vec<u8>,
    /// How many there are to choose from.
    pub moves: usize,
}

impl<'a> Rules<'a> {
    /// Chance depends on the seed and the round alone, so both games of a match-up are dealt alike.
    pub fn start(game: &'a Custom, seating: &'a Seating, seed: u64, round: u32) -> Result<Self> {
        let mut rules = Self {
            session: seating.session(&game.referee)?,
            place: Place {
                game,
                seed,
                round,
                step: 0,
            },
        };
        let set = |all: Settings, (key, &value): (&String, _)| all.with(key, value);
        let settings = game.settings.iter().fold(Settings::default(), set);
        let chance = seeds::key(seed, "game", &[&round.to_le_bytes()]);
        rules.bytes("start", &Call::Start(settings, chance))?;
        Ok(rules)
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
        match self.call("moves", &Call::Moves)? {
            0 => Err(self.blame(
                "gave a turn, but no legal move in moves. Add a move that passes, or end the game",
            )),
            moves => Ok(Some(Turn { side, view, moves })),
        }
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

    pub fn redraw(&mut self) -> Result<Changes> {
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
        self.session.call(method, call).map_err(|stop| match stop {
            Stop::Fault(fault) => self.place.blame(&fault.message),
            Stop::Host(error) => error,
        })
    }
}

impl Place<'_> {
    fn blame(self, what: &str) -> Error {
        let Self {
            game,
            seed,
            round,
            step,
        } = self;
        // The lines after the first are advice to a student.
        let what = what
            .lines()
            .next()
            .unwrap_or_default()
            .trim_end_matches('.');
        let check = super::commands(game.info, &game.settings)
            .complete(text::Call::new("check", &[]).flag("seed", seed));
        Error::Failed(format!(
            "{}{} {what}.\nThat was at step {step} of seed {seed}, round {round}. It is the game's fault, and nobody forfeits for it.\nMend the game, and test it: {check}",
            game.info.name,
            game_file::ENDING
        ))
    }
}
