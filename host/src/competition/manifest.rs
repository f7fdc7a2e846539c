//! Everything that is fixed when a run starts. It is stored as JSON, so fields may only be added.

use crate::game::{Commands, Own};
use crate::seat::{Fault, Role};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    #[serde(rename = "format")]
    pub conditions: Conditions,
    pub seed: u64,
    /// In order of name, but with the late ones last.
    pub entries: Vec<Entry>,
    pub selection: Selection,
    /// How many of the top students go on to the knock-out.
    pub playoff: Option<usize>,
    /// Into how many shards the run was split.
    pub shards: Option<u32>,
    /// The folder that the submissions were read from.
    pub dir: String,
    pub commands: Commands,
    /// Whether the field and the scale are fixed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub frozen: bool,
}

/// What kind of competition it is, whoever enters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    pub game: String,
    /// As [`Settings::pairs`](crate::settings::Settings::pairs) spells them.
    pub settings: Vec<(String, String)>,
    pub referee_version: u32,
    pub house_version: u32,
    pub rounds: u32,
    /// The most players in a heat.
    pub heat_size: usize,
    /// If the game is a course's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own: Option<Own>,
}

/// The user's changes to "everyone in the folder".
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    pub exclude: Vec<String>,
    /// House players to rank with the students.
    pub with: Vec<String>,
    /// If there are any, the only opponents.
    pub against: Vec<String>,
}

/// A student or a house player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub house: bool,
    /// False for a player named by `--against`, who plays everyone else and is left out of the standings.
    pub ranked: bool,
    /// By the name of the role.
    pub files: BTreeMap<String, File>,
    #[serde(default, skip_serializing_if = "Status::is_on_time")]
    pub status: Status,
}

/// Where an entry stands since its run was frozen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    OnTime,
    /// New or changed. It plays the frozen field, and its games count for nobody else.
    Late,
    /// Withdrawn, or replaced by a late entry of its name. It stays in the field, and is not listed.
    Gone,
}

impl Status {
    fn is_on_time(&self) -> bool {
        *self == Self::OnTime
    }
}

/// The file that played a role.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    /// BLAKE3 of the submitted file: the source, where there is one.
    pub hash: String,
    /// In RFC 3339, UTC.
    pub modified: String,
    /// The name of the run's own copy of the library, or why there is none, compiler's message and all.
    pub library: Result<String, Fault>,
}

impl Entry {
    pub fn file(&self, role: Role) -> Option<&File> {
        self.files.get(role.name())
    }
}
