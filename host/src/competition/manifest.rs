//! Everything that is fixed when a run starts. It is stored as JSON, so fields may only be added.

use crate::games::{Fault, Role};
use crate::settings::{Commands, GameKind};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: Format,
    pub seed: u64,
    /// In order of name.
    pub entries: Vec<Entry>,
    pub selection: Selection,
    /// How many of the top students go on to the knock-out.
    pub playoff: Option<usize>,
    /// Into how many shards the run was split.
    pub shards: Option<u32>,
    /// The folder that the submissions were read from.
    pub dir: String,
    pub commands: Commands,
}

/// What kind of competition it is, whoever enters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Format {
    pub game: GameKind,
    /// As [`Settings::pairs`](crate::settings::Settings::pairs) spells them.
    pub settings: Vec<(String, String)>,
    pub referee_version: u32,
    pub house_version: u32,
    pub rounds: u32,
    /// The most wolves in a heat.
    pub heat_size: usize,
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

    /// All that results depend on. Whether a source compiles can change with the compiler.
    pub(super) fn identity(&self, role: Role) -> String {
        let content = self
            .file(role)
            .map(|file| format!("{} {}", file.hash, file.library.is_ok()));
        format!("{} {role} {}", self.name, content.unwrap_or_default())
    }
}

impl Manifest {
    /// Equal for two runs exactly when they would play and rank the same games.
    pub fn id(&self) -> String {
        let facts = (
            &self.format,
            self.seed,
            self.roster(),
            self.playoff,
            self.shards,
        );
        let json =
            serde_json::to_vec(&facts).expect("a manifest holds only strings, numbers and lists");
        blake3::hash(&json).to_hex()[..16].to_owned()
    }

    /// What first sets another run apart from this one.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let (mine, theirs) = (self.roster(), other.roster());
        Some(if self.seed != other.seed {
            format!("their seeds are {} and {}", self.seed, other.seed)
        } else if self.format != other.format || self.playoff != other.playoff {
            "their rules, limits, rounds or versions differ".into()
        } else if let Some(name) = mine
            .keys()
            .chain(theirs.keys())
            .find(|name| mine.get(*name) != theirs.get(*name))
        {
            format!("{name}'s submission is not the same in both")
        } else if self.shards != other.shards {
            "they were split into different numbers of shards".into()
        } else {
            return None;
        })
    }

    fn roster(&self) -> BTreeMap<&str, (bool, Vec<String>)> {
        let identities = |entry: &Entry| {
            self.format
                .roles()
                .iter()
                .map(|&role| entry.identity(role))
                .collect()
        };
        self.entries
            .iter()
            .map(|entry| (entry.name.as_str(), (entry.ranked, identities(entry))))
            .collect()
    }
}

impl Format {
    /// The roles that compete.
    pub fn roles(&self) -> &'static [Role] {
        match self.game {
            GameKind::Fire => self.game.roles(),
            GameKind::Critters => &[Role::Wolf],
        }
    }
}
