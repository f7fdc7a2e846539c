//! The files from which one plugin is built.

use super::{Helper, Language, USUAL};
use crate::base::error::{OrFile, Result};
use crate::base::files;
use crate::text;
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

/// For the file that a build starts from.
pub const MAX_SOURCE_BYTES: u64 = 2 << 20;
const MAX_HELPERS: usize = 200;
/// For all of them together.
const MAX_HELPER_BYTES: u64 = 8 << 20;

/// Starts the packed form of a source with helpers. No source that builds starts so.
const PACKED: &[u8] = b"\0matchbox-files-1\0";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// The name of the file that a build starts from, which gives the language.
    main: String,
    bytes: Vec<u8>,
    /// By path from the main file's folder.
    helpers: BTreeMap<String, Vec<u8>>,
}

/// The files among which a source's helpers are looked for. Paths are from the folder of its main file.
pub trait Neighbours {
    /// Where the one with this path is.
    fn find(&mut self, path: &str) -> Option<PathBuf>;

    /// The path of the likeliest source in which [`Language::declarations`] finds this name.
    fn declaring(&mut self, name: &str) -> Option<String>;
}

/// Why a source is without a file that it names.
#[derive(Clone)]
pub enum Lack {
    Absent(String),
    Outside(String),
    TooMuch(String),
}

impl Source {
    pub fn new(file: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            main: file.into(),
            bytes: bytes.into(),
            helpers: BTreeMap::new(),
        }
    }

    /// The same with one more helper, unless that would take another file's place.
    #[must_use]
    pub fn with(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        if self.has_room_for(path) {
            self.helpers.insert(path.into(), bytes.into());
        }
        self
    }

    /// Adds every file that it names, and those that they name. Returns the first that it has to do without.
    pub fn gather(&mut self, around: &mut dyn Neighbours) -> Result<Option<Lack>> {
        let (language, mut lack, mut room) = (self.language(), None, MAX_HELPER_BYTES);
        let mut wanted = language.helpers_in(&self.main, true, &text::decode(&self.bytes));
        while let Some(helper) = wanted.pop() {
            let (places, is_required) = match helper {
                Helper::Required(places) => (places, true),
                Helper::Possible(places) => (places, false),
                Helper::Declaring(name) => (Vec::from_iter(around.declaring(&name)), false),
            };
            let inside = Vec::from_iter(places.iter().filter_map(|place| inside(place)));
            let is_taken = |path: &String| *path == self.main || self.helpers.contains_key(path);
            let look = |path: &String| match is_taken(path) {
                true => Some(None),
                false => Some(Some((
                    path.clone(),
                    self.has_room_for(path).then(|| around.find(path))??,
                ))),
            };
            let (path, file) = match inside.iter().find_map(look) {
                Some(Some(found)) => found,
                Some(None) => continue,
                None if !is_required => continue,
                None => {
                    let absent = inside.first().cloned().map(Lack::Absent);
                    lack = Some(absent.unwrap_or_else(|| Lack::Outside(places[0].clone())));
                    continue;
                }
            };
            let size = file.metadata().or_file("read", &file)?.len();
            if size > room || self.helpers.len() == MAX_HELPERS {
                return Ok(Some(Lack::TooMuch(path)));
            }
            let bytes = files::read(&file, room)?;
            room -= bytes.len() as u64;
            if language.is_code(&path) {
                wanted.extend(language.helpers_in(&path, false, &text::decode(&bytes)));
            }
            self.helpers.insert(path, bytes);
        }
        Ok(lack)
    }

    fn has_room_for(&self, path: &str) -> bool {
        files::fits_among(path, self.helpers.keys().chain([&self.main]))
    }

    pub fn main(&self) -> &str {
        &self.main
    }

    pub fn language(&self) -> &'static dyn Language {
        super::of(&self.main).unwrap_or(USUAL)
    }

    /// Each file's path and bytes, the main one first.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        [(self.main(), &*self.bytes)]
            .into_iter()
            .chain(self.helpers())
    }

    pub fn helpers(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let helpers = self.helpers.iter();
        helpers.map(|(path, bytes)| (path.as_str(), bytes.as_slice()))
    }

    /// The same with other contents in the main file.
    #[must_use]
    pub(super) fn rewritten(&self, text: String) -> Self {
        Self {
            bytes: text.into(),
            ..self.clone()
        }
    }

    /// Each file of code, with its text.
    pub fn code(&self) -> impl Iterator<Item = (&str, String)> {
        let code = self
            .files()
            .filter(|(path, _)| self.language().is_code(path));
        code.map(|(path, bytes)| (path, text::decode(bytes)))
    }

    /// All but the main file's name, as stores keep it. Without helpers it is that file's bytes.
    pub fn pack(&self) -> Vec<u8> {
        if self.helpers.is_empty() {
            return self.bytes.clone();
        }
        postcard::to_extend(&(&self.bytes, &self.helpers), PACKED.to_vec())
            .expect("a Vec takes any bytes")
    }

    pub fn unpack(file: &str, packed: &[u8]) -> Option<Self> {
        let Some(packed) = packed.strip_prefix(PACKED) else {
            return Some(Self::new(file, packed));
        };
        let (bytes, helpers): (Vec<u8>, Vec<(String, Vec<u8>)>) =
            postcard::from_bytes(packed).ok()?;
        let add = |source: Self, (path, bytes): (String, _)| source.with(&path, bytes);
        Some(helpers.into_iter().fold(Self::new(file, bytes), add))
    }

    /// Its identity in every result.
    pub fn hash(&self) -> blake3::Hash {
        blake3::hash(&self.pack())
    }

    /// Writes its files as they were handed in.
    pub fn save(&self, folder: &Path) -> Result<()> {
        files::write_tree(folder, &Vec::from_iter(self.files()))
    }

    /// Writes them for a compiler: code as UTF-8, however it was saved.
    pub(super) fn write_into(&self, folder: &Path) -> Result<()> {
        let data = self
            .helpers()
            .filter(|(path, _)| !self.language().is_code(path));
        files::write_tree(folder, &Vec::from_iter(data))?;
        files::write_tree(folder, &Vec::from_iter(self.code()))
    }
}

/// A relative path without its `.` and `..`. `None` if it leaves the folder that it starts in.
fn inside(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" if parts.is_empty() => return None,
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The end of a sentence that starts with the source's name.
impl fmt::Display for Lack {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Self::Absent(path) | Self::Outside(path) | Self::TooMuch(path)) = self;
        write!(f, "needs {}, which ", text::one_line(path))?;
        match self {
            Self::Absent(_) => write!(f, "is not among its author's files"),
            Self::Outside(_) => write!(f, "lies outside its own folder, where a build never looks"),
            Self::TooMuch(_) => write!(
                f,
                "takes its helpers past the limit of {MAX_HELPERS} files and {}",
                text::bytes(MAX_HELPER_BYTES)
            ),
        }
    }
}
