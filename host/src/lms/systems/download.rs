//! What a system's download says about who handed in what.

use super::Time;
use crate::lms::identity::Identity;
use serde::{Deserialize, Serialize};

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

/// One way to read a name in a download.
#[derive(Clone, Debug, Default)]
pub struct UploadTag {
    pub uploader: Uploader,
    /// Whose work it is, where the download lists them.
    pub people: Vec<Identity>,
    pub attempt: Option<Time>,
    /// A number that rises with each upload, or else 0.
    pub number: u64,
    pub late: bool,
    /// The student's own name for the file. Empty for a folder of their files.
    pub original: String,
    /// Whether the system wrote this file, and no student did.
    pub is_own_file: bool,
    /// Of several readings that no table tells apart, the one with the most is taken.
    pub merit: usize,
}

/// The names in one folder of a download.
pub struct Listing<'a> {
    pub names: &'a [&'a str],
    /// The text of the file at this place among them, or why there is none.
    pub text: &'a dyn Fn(usize) -> Result<String, String>,
}

/// What an export says of one student's submission.
#[derive(Clone, Copy)]
pub struct Status {
    pub attempt: Option<Time>,
    pub late: bool,
    pub is_draft: bool,
}

impl UploadTag {
    pub fn new(uploader: Uploader, original: &str) -> Self {
        Self {
            uploader,
            original: original.into(),
            ..Self::default()
        }
    }

    pub fn of_own_file() -> Self {
        Self {
            is_own_file: true,
            ..Self::default()
        }
    }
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

    /// Equal for two that are the same person.
    pub fn lasting_key(&self) -> (String, String) {
        (self.system.clone(), self.key().into())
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
