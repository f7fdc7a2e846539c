//! Everything that is fixed when a run starts. It is stored as JSON, so fields may only be added.

use crate::game::{Commands, Own};
use crate::seats::{Fault, Role};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// The folder that the submissions were read from, in a store of format 1.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub dir: String,
    pub commands: Commands,
    /// Whether the field and the scale are fixed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub frozen: bool,
    /// What a draw is worth, in the ranking and in the scores. A store of format 1 has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draw: Option<f64>,
    /// The precision that was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub precision: Option<f64>,
    /// Whether its length is one that nobody chose.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub open_ended: bool,
    /// The BLAKE3 of each library of the host's own that lies among the run's, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub hosts_own: BTreeMap<String, String>,
}

impl Manifest {
    /// Whether it comes from a store of format 1.
    pub fn is_released(&self) -> bool {
        self.draw.is_none()
    }

    /// The present entry of each student.
    pub fn students(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.is_student())
    }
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
#[derive(clap::Args, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    /// Leave these students out
    #[arg(long, value_name = "USER", value_delimiter = ',')]
    pub exclude: Vec<String>,
    /// Rank built-in players too, as yardsticks: house, house-medium, house-hard
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub with: Vec<String>,
    /// Play everyone against these players only; they are not ranked
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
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
    /// Whether its files are hashed into its seeds. In a store of format 1, only a late entry's are.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hashed: bool,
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
    /// Such as "Python 3.12", where results depend on one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runtime: Option<String>,
    /// In RFC 3339, UTC.
    pub modified: String,
    /// The name of the run's own copy of the library, or why there is none, compiler's message and all.
    pub library: Result<String, Fault>,
}

impl Entry {
    /// Whether it is a student's present entry, and not one that was withdrawn or replaced after a freeze.
    pub fn is_student(&self) -> bool {
        !self.house && self.status != Status::Gone
    }

    pub fn file(&self, role: Role) -> Option<&File> {
        self.files.get(role.name())
    }

    /// Whether both are the same player with the same files.
    pub(super) fn is_unchanged_from(&self, other: &Self) -> bool {
        self.name == other.name && self.hashes().eq(other.hashes())
    }

    /// Each role's name, and its file's hash.
    pub(super) fn hashes(&self) -> impl Iterator<Item = (&str, &str)> {
        let files = self.files.iter();
        files.map(|(role, file)| (role.as_str(), file.hash.as_str()))
    }
}
