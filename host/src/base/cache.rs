//! The folder where builds and scaled pictures are remembered: checked when read, and pruned of what is no longer used.
//!
//! A library or a picture is named by its own hash. A *note* is named by a key, and holds the name of the library
//! that a source gave, or the reason it gave none.

use crate::base::error::{Error, OrFile, Result};
use crate::base::files;
use crate::base::scratch::{self, Scratch};
use crate::system;
use blake3::Hash;
use std::collections::HashSet;
use std::env::consts::DLL_EXTENSION;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

/// The most that is read of a library.
pub const MAX_LIBRARY_BYTES: u64 = 256 << 20;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const DAYS_KEPT: u32 = 30;
const PICTURE_EXTENSION: &str = "jpg";

pub struct Cache {
    folder: PathBuf,
    has_built: AtomicBool,
}

impl Cache {
    /// It may hold a whole class's work, so it is private.
    pub fn open(chosen: Option<&Path>) -> Result<Self> {
        let usual = || match std::env::var_os("MATCHBOX_CACHE") {
            Some(named) if !named.is_empty() => Some(named.into()),
            _ => Some(dirs::cache_dir()?.join("matchbox")),
        };
        let folder = chosen.map(Path::to_owned).or_else(usual).ok_or_else(|| {
            Error::Failed(
                "there is no home folder to keep builds in. Set MATCHBOX_CACHE to a folder.".into(),
            )
        })?;
        let folder = system::create_private_folder(&folder)
            .and_then(|()| std::path::absolute(&folder))
            .map_err(|cause| unusable(&folder, cause))?;
        if system::forbids_running(&folder) {
            return Err(unusable(&folder, "its file system is mounted noexec"));
        }
        scratch::clear_abandoned(&folder);
        Ok(Self {
            folder,
            has_built: AtomicBool::new(false),
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Its path and bytes, unless it is gone or damaged.
    pub fn library(&self, key: Hash) -> Option<(PathBuf, Vec<u8>)> {
        let name = self.note(key)?;
        let path = self.folder.join(&name);
        let bytes = files::read(&path, MAX_LIBRARY_BYTES).ok()?;
        name.starts_with(&stem(&bytes)).then_some((path, bytes))
    }

    /// The JPEG that was kept under this key, or else the one that `make` gives. That it gave none is
    /// kept too. A cache that cannot be written costs only time.
    pub fn picture(&self, key: Hash, make: impl FnOnce() -> Option<Vec<u8>>) -> Option<Vec<u8>> {
        if let Some((_, kept)) = self.library(key) {
            return (!kept.is_empty()).then_some(kept);
        }
        let made = make();
        let bytes = made.as_deref().unwrap_or_default();
        let name = format!("{}.{PICTURE_EXTENSION}", stem(bytes));
        let _ =
            files::write(&self.folder.join(&name), bytes).and_then(|()| self.add_note(key, &name));
        made
    }

    pub fn add_library(&self, key: Hash, bytes: &[u8]) -> Result<PathBuf> {
        let path = keep(bytes, &self.folder)?;
        self.add_note(key, &library_name(bytes))?;
        Ok(path)
    }

    pub fn note(&self, key: Hash) -> Option<String> {
        let path = self.note_path(key);
        mark_used(&path);
        read_note(&path)
    }

    pub fn add_note(&self, key: Hash, text: &str) -> Result<()> {
        files::write(
            &self.note_path(key),
            format!("{}\n{text}", blake3::hash(text.as_bytes())).as_bytes(),
        )
    }

    fn note_path(&self, key: Hash) -> PathBuf {
        self.folder.join(format!("{}.note", &key.to_hex()[..32]))
    }

    pub fn work_folder(&self) -> Result<Scratch> {
        self.has_built.store(true, Relaxed);
        Scratch::within(&self.folder).or_file("write in", &self.folder)
    }

    /// Touches only names of its own making, since the user may have chosen a folder that holds more.
    fn prune(&self) {
        let names = names_in(&self.folder);
        let is_stale = |path: &Path| is_older(path, DAY * DAYS_KEPT);
        let notes = names
            .iter()
            .filter(|name| name.ends_with(".note"))
            .map(|name| self.folder.join(name));
        let used: HashSet<String> = notes
            .filter(|path| !is_stale(path))
            .filter_map(|path| read_note(&path))
            .collect();
        for name in &names {
            let path = self.folder.join(name);
            let is_unwanted = match name.split_once('.') {
                Some((stem, "note" | DLL_EXTENSION | PICTURE_EXTENSION)) => {
                    is_hex(stem, 32) && !used.contains(name) && is_stale(&path)
                }
                None => {
                    name.strip_prefix("sdk-").is_some_and(|id| is_hex(id, 16))
                        && is_stale(&path.join("lock"))
                }
                _ => false,
            };
            if is_unwanted {
                let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
            }
        }
    }
}

/// A host that has built something prunes the cache, once it has marked all that it uses.
impl Drop for Cache {
    fn drop(&mut self) {
        if self.has_built.load(Relaxed) {
            self.prune();
        }
    }
}

/// Saves a library in a folder under its hash, unless a whole copy is there.
pub fn keep(bytes: &[u8], folder: &Path) -> Result<PathBuf> {
    let path = folder.join(library_name(bytes));
    if !files::holds(&path, bytes) {
        files::create_folder(folder)?;
        files::write(&path, bytes)?;
    }
    Ok(path)
}

/// Deletes the libraries that `keep` saved in a folder, unless wanted. Returns how many went.
pub fn drop_copies(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<usize> {
    let is_copy = |name: &str| matches!(name.split_once('.'), Some((stem, DLL_EXTENSION)) if is_hex(stem, 32));
    let mut names = names_in(folder);
    names.retain(|name| is_copy(name) && !is_wanted(name));
    for path in names.iter().map(|name| folder.join(name)) {
        fs::remove_file(&path).or_file("delete", &path)?;
    }
    Ok(names.len())
}

fn names_in(folder: &Path) -> Vec<String> {
    let listing = fs::read_dir(folder).into_iter().flatten().flatten();
    Vec::from_iter(listing.filter_map(|entry| entry.file_name().into_string().ok()))
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn unusable(folder: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Failed(format!(
        "cannot keep builds in {}: {cause}. Set MATCHBOX_CACHE to another folder, on a local disk.",
        folder.display()
    ))
}

/// Keeps a file from being pruned. A cache that cannot be written is not pruned either.
pub fn mark_used(path: &Path) {
    if is_older(path, DAY) {
        let _ = File::options()
            .write(true)
            .open(path)
            .and_then(|file| file.set_modified(SystemTime::now()));
    }
}

fn library_name(bytes: &[u8]) -> String {
    format!("{}.{DLL_EXTENSION}", stem(bytes))
}

fn stem(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].into()
}

/// A note's first line is the hash of the rest.
fn read_note(path: &Path) -> Option<String> {
    let note = fs::read_to_string(path).ok()?;
    let (hash, text) = note.split_once('\n')?;
    (*hash == *blake3::hash(text.as_bytes()).to_hex()).then(|| text.into())
}

fn is_older(path: &Path, age: Duration) -> bool {
    let modified = fs::symlink_metadata(path).and_then(|file| file.modified());
    modified.is_ok_and(|time| time.elapsed().is_ok_and(|elapsed| elapsed > age))
}
