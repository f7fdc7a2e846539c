//! What a run or a record keeps of a course's own game, so that it opens without the game's file.

use super::{GameFile, game_file, sdk};
use plugin_api::abi::referee::Description;
use serde::{Deserialize, Serialize};
use std::env::consts::DLL_EXTENSION;

/// Stores and records hold it, so fields may only be added.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Own {
    /// Of its source. Every result depends on it.
    pub hash: String,
    pub description: Description,
    /// Whether it has `imagine`, and so the built-in search for house players.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub imagines: bool,
    /// A record has none: running what came in one would give its maker the reader's rights.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<GameFile>,
}

impl Own {
    #[must_use]
    pub fn without_file(&self) -> Self {
        Self {
            file: None,
            ..self.clone()
        }
    }

    /// The name of its referee among a run's libraries.
    pub fn library_name(&self) -> String {
        let facts = game_file::REFEREE.concat() + &self.hash;
        let hash = blake3::keyed_hash(sdk::version().as_bytes(), facts.as_bytes());
        format!("{}.{DLL_EXTENSION}", &hash.to_hex()[..32])
    }
}
