//! The files from which one plugin is built.

use super::{Language, USUAL};
use crate::base::error::Result;
use crate::base::files;
use crate::text;
use std::collections::BTreeMap;
use std::path::Path;

pub const MAX_SOURCE_BYTES: u64 = 2 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// The file that a build starts from. Its name gives the language.
    main: String,
    /// By path, as they were handed in. The main one is among them.
    files: BTreeMap<String, Vec<u8>>,
}

impl Source {
    pub fn new(file: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            main: file.into(),
            files: BTreeMap::from([(file.into(), bytes.into())]),
        }
    }

    /// The same with one more file.
    #[must_use]
    pub fn with(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.insert(path.into(), bytes.into());
        self
    }

    pub fn main(&self) -> &str {
        &self.main
    }

    pub fn language(&self) -> &'static dyn Language {
        super::of(&self.main).unwrap_or(USUAL)
    }

    /// Each file's path and bytes.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let files = self.files.iter();
        files.map(|(path, bytes)| (path.as_str(), bytes.as_slice()))
    }

    /// Writes them as UTF-8, however they were saved.
    pub(super) fn write_into(&self, folder: &Path) -> Result<()> {
        for (path, bytes) in self.files() {
            files::write(&folder.join(path), text::decode(bytes).as_bytes())?;
        }
        Ok(())
    }
}
