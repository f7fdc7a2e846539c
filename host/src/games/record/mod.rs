//! The record: a versioned JSON file from which games are refereed again without their plugins.
//!
//! The file has types of its own, so that a change to the game's state cannot change the format.

mod critters;
mod fire;

use crate::games::{self, Conduct, Flaw, Forfeit};
use crate::text;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

const FORMAT: &str = "matchbox-record";
const VERSION: u32 = 1;

/// The largest record that is written or read.
pub const MAX_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Record {
    /// One or more games.
    Fire(Vec<games::fire::Played>),
    Critters(Box<games::critters::Played>),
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
}

#[derive(Serialize, Deserialize)]
struct File {
    format: String,
    version: u32,
    game: GameName,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    games: Vec<fire::Entry>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    world: Option<critters::Entry>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum GameName {
    Fire,
    Critters,
}

/// What every version of the file starts with.
#[derive(Deserialize)]
struct Preamble {
    format: Option<String>,
    version: Option<u64>,
}

impl Record {
    pub fn to_json(&self) -> Vec<u8> {
        let (game, games, world) = match self {
            Self::Fire(games) => (
                GameName::Fire,
                games.iter().map(fire::Entry::new).collect(),
                None,
            ),
            Self::Critters(played) => (
                GameName::Critters,
                Vec::new(),
                Some(critters::Entry::new(played)),
            ),
        };
        let file = File {
            format: FORMAT.into(),
            version: VERSION,
            game,
            games,
            world,
        };
        let mut json =
            serde_json::to_vec(&file).expect("a record holds only strings, numbers and lists");
        json.push(b'\n');
        json
    }

    /// Reads a record and referees it again, so that whatever this returns is a true game.
    pub fn from_json(json: &str) -> Result<Self, RecordError> {
        let damaged = |error: serde_json::Error| RecordError::Damaged(error.to_string());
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
        let file: File = serde_json::from_str(json).map_err(damaged)?;
        match (file.game, file.world) {
            (GameName::Fire, _) if !file.games.is_empty() => {
                let games = (1..)
                    .zip(file.games)
                    .map(|(game, entry)| entry.verify(game));
                games.collect::<Result<_, _>>().map(Self::Fire)
            }
            (GameName::Critters, Some(world)) => Ok(Self::Critters(Box::new(world.verify()?))),
            _ => Err(RecordError::Damaged("it holds no game".into())),
        }
    }
}

/// Two bytes a step, in Base64.
fn encode_checks(checks: &[u16]) -> String {
    BASE64_STANDARD.encode(
        checks
            .iter()
            .flat_map(|check| check.to_le_bytes())
            .collect::<Vec<u8>>(),
    )
}

fn decode_checks(text: &str) -> Result<Vec<u16>, RecordError> {
    Ok(decode_base64(text, "checks")?
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(u16::from_le_bytes)
        .collect())
}

fn decode_base64(text: &str, field: &str) -> Result<Vec<u8>, RecordError> {
    BASE64_STANDARD
        .decode(text)
        .map_err(|_| RecordError::Damaged(format!("its {field} are not Base64")))
}

// Anyone can write a record, so its text gets the same care as a plugin's.

fn clean_forfeit(forfeit: Forfeit) -> Forfeit {
    Forfeit {
        message: text::harmless(&forfeit.message).into_owned(),
        ..forfeit
    }
}

fn clean_conduct(mut conduct: Conduct) -> Conduct {
    for printed in &mut conduct.printed {
        printed.text = text::harmless(&printed.text).into_owned();
    }
    conduct
}
