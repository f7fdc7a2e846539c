//! What a system's download says about who handed in what.

use crate::classroom::identity::Identity;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub const PLAIN: &str = "plain";

/// How a system names whoever uploaded a file. Each fills in what it knows. It is stored in
/// `submissions.json`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Uploader {
    /// The system's key.
    pub system: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub id: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub username: String,
}

/// What one name at the top of a download says.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    pub uploader: Uploader,
    /// `YYYY-MM-DD-HH-MM-SS`, or empty where the system does not say when.
    pub attempt: String,
    /// A number that rises with each upload, or else 0.
    pub number: u64,
    pub late: bool,
    /// The student's own name for the file. Empty for a folder of their files.
    pub original: String,
}

/// An uploader, and what the rest of the download adds.
#[derive(Clone, Default)]
pub struct Sender {
    pub uploader: Uploader,
    /// The names of their files, inner zips opened.
    pub files: Vec<String>,
    /// The attempts that those belong to.
    pub attempts: BTreeSet<String>,
    /// The one that all of them belong to, in place of what their names said.
    pub attempt: Option<String>,
    /// Whose work it is, where the download lists them.
    pub people: Vec<Identity>,
}

pub struct Context<'a> {
    /// The name of the folder that holds everything.
    pub folder: &'a str,
    /// The text of the systems' own files, by name.
    pub own_files: &'a BTreeMap<String, String>,
    /// Whether this would be a person or a team in the instructor's tables.
    pub is_listed: &'a dyn Fn(&Uploader) -> bool,
}

impl Uploader {
    pub fn new(system: &str, id: &str, name: &str) -> Self {
        Self {
            system: system.into(),
            id: id.into(),
            name: name.into(),
            username: String::new(),
        }
    }

    /// A file, folder or zip of this name in a plain folder.
    pub fn plain(name: &str) -> Self {
        Self::new(PLAIN, "", name)
    }

    pub fn is_plain(&self) -> bool {
        self.system == PLAIN
    }

    /// What tells this uploader from the others in a download.
    pub fn key(&self) -> &str {
        let known = [&self.id, &self.username]
            .into_iter()
            .find(|part| !part.is_empty());
        known.unwrap_or(&self.name)
    }

    /// Whether both are the same person, who may have changed their name in between.
    pub fn is(&self, other: &Self) -> bool {
        self.system == other.system && self.key() == other.key()
    }
}

impl std::fmt::Display for Uploader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.name.is_empty() || self.name == self.key() {
            f.write_str(self.key())
        } else {
            write!(f, "{} ({})", self.name, self.key())
        }
    }
}
