//! `submissions.json`: what imports put into a plugin folder, for later imports and for grading.

use crate::classroom::roster::Uploader;
use crate::error::{Error, Result};
use crate::files;
use crate::plugins::names;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

const FILE_NAME: &str = "submissions.json";
const MAX_BYTES: u64 = 64 << 20;

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    pub students: BTreeMap<String, Receipt>,
}

#[derive(Serialize, Deserialize)]
pub struct Receipt {
    pub uploader: Uploader,
    /// Whether the course system or the instructor vouched for the username.
    pub certain: bool,
    /// By the role's name.
    pub roles: BTreeMap<String, Handed>,
}

#[derive(Serialize, Deserialize)]
pub struct Handed {
    /// The student's own name for the file.
    pub original: String,
    /// Blackboard's time of the attempt, and otherwise empty.
    pub attempt: String,
    pub late: bool,
    /// BLAKE3 of the file as it was handed in.
    pub hash: String,
    /// The same for files that are copies of each other.
    pub likeness: String,
}

impl Receipt {
    pub fn is_late(&self) -> bool {
        self.roles.values().any(|file| file.late)
    }
}

impl Ledger {
    /// Empty for a folder that nothing was imported into.
    pub fn read(dir: &Path) -> Result<Self> {
        let path = dir.join(FILE_NAME);
        if !path.exists() {
            return Ok(Self::default());
        }
        let damaged = |problem: String| {
            Error::Failed(format!(
                "{} is damaged: {problem}. Delete it and import the download again.",
                path.display()
            ))
        };
        let ledger: Self = serde_json::from_str(&files::read_text(&path, MAX_BYTES)?)
            .map_err(|error| damaged(error.to_string()))?;
        match ledger
            .students
            .keys()
            .find_map(|user| names::objection(user))
        {
            Some(objection) => Err(damaged(objection)),
            None => Ok(ledger),
        }
    }

    pub(super) fn write(&self, dir: &Path) -> Result<()> {
        let json = serde_json::to_vec_pretty(self).expect("a ledger holds only strings and flags");
        files::write(&dir.join(FILE_NAME), &json)
    }
}
