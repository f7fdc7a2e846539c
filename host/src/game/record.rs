//! The record: a versioned JSON file from which games are refereed again without their plugins.
//!
//! Each game's entry has types of its own, so that a change to its state cannot change the format.

use super::match_up::{MatchUp, Tally};
use super::{Game, Games, Info, Own, Played};
use crate::seats::{Conduct, Forfeit, House, Mark};
use crate::text;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::sync::Arc;

const FORMAT: &str = "matchbox-record";
const VERSION: u32 = 1;

/// The largest record that is written or read.
pub const MAX_BYTES: u64 = 64 << 20;

/// Finished games: any number from match-ups, or one heat.
pub struct Record {
    pub info: &'static Info,
    pub games: Vec<Box<dyn Played>>,
}

/// Where and why a record is not a game that the referee could have seen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    pub step: u32,
    pub problem: String,
}

/// Why some bytes are not a true record. It completes the sentence "FILE …".
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecordError {
    #[error("is not a Matchbox record. Make one with --record.")]
    Foreign,
    #[error("is cut short or damaged ({0}). Copy it again, or make it again with --record.")]
    Damaged(String),
    #[error(
        "has format version {0}, and this host reads up to {VERSION}. Install a newer Matchbox."
    )]
    Newer(u64),
    #[error("fails at step {} of game {game}: {}. It has been altered or damaged; get it again from where it was made.", flaw.step, flaw.problem)]
    Flawed { game: usize, flaw: Flaw },
    #[error("cannot be refereed again: {0}")]
    Unrefereed(crate::base::error::Error),
}

impl From<Flaw> for RecordError {
    fn from(flaw: Flaw) -> Self {
        Self::Flawed { game: 1, flaw }
    }
}

#[derive(Serialize, Deserialize)]
struct File {
    format: String,
    version: u32,
    game: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    own: Option<Own>,
    /// Of match-ups.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    games: Vec<Box<RawValue>>,
    /// A heat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    world: Option<Box<RawValue>>,
}

/// What every version of the file starts with.
#[derive(Deserialize)]
struct Preamble {
    format: Option<String>,
    version: Option<u64>,
}

impl Record {
    /// The games of each match-up, which are two unless a role was missing; or the heat.
    pub fn rounds(&self) -> impl Iterator<Item = &[Box<dyn Played>]> {
        let runs = self.games.chunk_by(|a, b| {
            let (ours, theirs) = (a.players(), b.players());
            let swapped = theirs.iter().rev().map(|player| player.name);
            (a.deal(), a.out_of()) == (b.deal(), b.out_of())
                && ours.iter().map(|player| player.name).eq(swapped)
        });
        runs.flat_map(|run| run.chunks(2))
    }

    /// The first player who is not the house's, or nobody.
    pub fn first_student(&self) -> &str {
        let names = self.games.iter().flat_map(|game| game.players());
        let mut students = names.filter(|one| House::named(one.name).is_none());
        students.next().map_or("", |one| one.name)
    }

    /// How several match-ups add up for the first player who is in them all.
    pub fn overall(&self) -> Option<String> {
        let words = self.info.match_ups()?;
        let whole = |round| Some((names(round), MatchUp::of(round)?));
        let all = Vec::from_iter(self.rounds().filter_map(whole));
        let is_in_all = |name: &&str| all.iter().all(|(names, _)| names.contains(name));
        let name = all.get(1).and(all.first())?.0.into_iter().find(is_in_all)?;
        let mut tally = Tally::default();
        for (names, match_up) in &all {
            tally.add(*match_up, usize::from(names[0] != name));
        }
        Some(format!(
            "Of these {} match-ups, {name} {tally}, with a total {} of {:+}.",
            all.len(),
            words.margin,
            tally.scores.sum()
        ))
    }

    pub fn to_json(&self) -> String {
        file(self.info, self.games.iter().map(|game| game.record()))
    }

    /// Reads a record and referees it again, so that whatever this returns is a true game. Only a
    /// course's own game is taken on trust, since that needs its file.
    pub fn from_json(json: &str, games: &Games) -> Result<Self, RecordError> {
        Self::read(json, |file| {
            games.stored(
                &file.game,
                file.own.as_ref().map(Own::without_file).as_ref(),
            )
        })
    }

    /// The same for a record that is known to be of this game.
    pub fn of_game(json: &str, game: Arc<dyn Game>) -> Result<Self, RecordError> {
        Self::read(json, |_| Some(game))
    }

    fn read(
        json: &str,
        find: impl FnOnce(&File) -> Option<Arc<dyn Game>>,
    ) -> Result<Self, RecordError> {
        let preamble: Preamble = serde_json::from_str(json).map_err(|error| {
            if error.is_eof() || json.contains(FORMAT) {
                damaged(error)
            } else {
                RecordError::Foreign
            }
        })?;
        match (preamble.format.as_deref(), preamble.version) {
            (Some(FORMAT), Some(version)) if version > VERSION.into() => {
                return Err(RecordError::Newer(version));
            }
            (Some(FORMAT), _) => {}
            _ => return Err(RecordError::Foreign),
        }
        let file: File = parse(json)?;
        let unknown = || RecordError::Damaged(format!("{:?} is not a game", file.game));
        let game = find(&file).ok_or_else(unknown)?;
        let entries = match game.info().match_ups() {
            Some(_) => file.games,
            None => Vec::from_iter(file.world),
        };
        if entries.is_empty() {
            return Err(RecordError::Damaged("it holds no game".into()));
        }
        let read = |(number, entry): (usize, Box<RawValue>)| match game.read(entry.get()) {
            Err(RecordError::Flawed { flaw, .. }) => {
                Err(RecordError::Flawed { game: number, flaw })
            }
            other => other,
        };
        let games = (1..).zip(entries).map(read).collect::<Result<_, _>>()?;
        let info = game.info();
        Ok(Self { info, games })
    }
}

/// The names in a round's first game, in the order of their sides.
pub fn names(round: &[Box<dyn Played>]) -> [&str; 2] {
    let players = round[0].players();
    [players[0].name, players[1].name]
}

/// Who won, if these games are a heat or a whole match-up.
pub fn verdict(info: &Info, round: &[Box<dyn Played>]) -> Option<String> {
    match info.match_ups() {
        Some(words) => Some(MatchUp::of(round)?.verdict(names(round), words, true)),
        None => round[0].verdict(),
    }
}

/// The text of a record that holds these entries.
pub fn file(info: &Info, mut entries: impl Iterator<Item = Box<RawValue>>) -> String {
    let file = File {
        format: FORMAT.into(),
        version: VERSION,
        game: info.name.into(),
        own: info.own.map(Own::without_file),
        world: info.match_ups().is_none().then(|| entries.next()).flatten(),
        games: entries.collect(),
    };
    format!("{}\n", raw(&file))
}

/// JSON that is written as it stands wherever it is put.
pub fn raw(value: &impl Serialize) -> Box<RawValue> {
    serde_json::value::to_raw_value(value).expect("games hold only strings, numbers and lists")
}

/// Cheaper than [`raw`], which reads what it has written.
pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("games hold only strings, numbers and lists")
}

pub fn parse<T: DeserializeOwned>(json: &str) -> Result<T, RecordError> {
    serde_json::from_str(json).map_err(damaged)
}

fn damaged(error: serde_json::Error) -> RecordError {
    RecordError::Damaged(error.to_string())
}

/// Two bytes a step, in Base64.
pub fn encode_checks(checks: &[u16]) -> String {
    let bytes: Vec<u8> = checks.iter().copied().flat_map(u16::to_le_bytes).collect();
    BASE64_STANDARD.encode(bytes)
}

pub fn decode_checks(text: &str) -> Result<Vec<u16>, RecordError> {
    let bytes = decode_base64(text, "checks")?;
    let pairs = bytes.as_chunks().0.iter();
    Ok(pairs.copied().map(u16::from_le_bytes).collect())
}

pub fn decode_base64(text: &str, field: &str) -> Result<Vec<u8>, RecordError> {
    BASE64_STANDARD
        .decode(text)
        .map_err(|_| RecordError::Damaged(format!("its {field} are not Base64")))
}

// Anyone can write a record, so its text gets the same care as a plugin's.

pub fn clean_forfeit(forfeit: Forfeit) -> Forfeit {
    Forfeit {
        message: text::harmless(&forfeit.message).into_owned(),
        ..forfeit
    }
}

pub fn clean_conduct(mut conduct: Conduct) -> Conduct {
    for printed in &mut conduct.printed {
        printed.text = text::harmless(&printed.text).into_owned();
    }
    for mark in &mut conduct.marks {
        mark.text = Mark::cleaned(&mark.text);
    }
    conduct
}
