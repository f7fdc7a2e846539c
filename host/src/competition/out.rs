//! The layout of the `--out` folder, and the lock that keeps two runs from writing one store.

use super::Shard;
use crate::base::console::Console;
use crate::base::error::{OrFile, Result};
use crate::base::files;
use crate::base::lock::{self, Lock};
use crate::system;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Out(PathBuf);

impl Out {
    pub const USUAL: &str = "results";

    pub fn new(path: &Path) -> Self {
        Self(path.to_owned())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The path, if a command would have to name it.
    pub fn unusual(&self) -> Option<&Path> {
        Some(self.path()).filter(|path| *path != Path::new(Self::USUAL))
    }

    pub(super) fn assignment(&self) -> PathBuf {
        self.0.join("assignment.json")
    }

    /// All that is public.
    pub fn site(&self) -> PathBuf {
        self.0.join("site")
    }

    /// The key to an anonymous site. It is beside the site, and not part of it.
    pub fn pseudonyms(&self) -> PathBuf {
        self.0.join("pseudonyms.csv")
    }

    /// The ranks that the site has shown so far. It holds usernames, so it too is beside the site.
    pub fn season(&self) -> PathBuf {
        self.0.join("season.json")
    }

    pub fn store(&self) -> PathBuf {
        self.0.join("results.sqlite")
    }

    /// The run's own copies of the libraries, each named by its hash.
    pub fn libraries(&self) -> PathBuf {
        self.0.join("libraries")
    }

    pub fn shards(&self) -> PathBuf {
        self.0.join("shards")
    }

    pub fn shard_store(&self, shard: Shard) -> PathBuf {
        self.shards()
            .join(format!("{}-of-{}.sqlite", shard.number, shard.of))
    }

    /// Closes all but the site to other users.
    pub(super) fn close(&self) -> Result<()> {
        let standings = ["standings.csv", "standings.json"].map(|name| self.0.join(name));
        let own = [
            self.store(),
            self.libraries(),
            self.shards(),
            self.pseudonyms(),
            self.season(),
        ];
        own.iter()
            .chain(&standings)
            .try_for_each(|path| files::close(path))
    }

    /// Every shard's store that is there, from whichever run.
    pub fn shard_stores(&self) -> Result<Vec<PathBuf>> {
        let folder = self.shards();
        let listing = match fs::read_dir(&folder) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            listing => listing.or_file("read", &folder)?,
        };
        let mut paths: Vec<PathBuf> = listing
            .map(|entry| Ok(entry?.path()))
            .collect::<std::io::Result<_>>()
            .or_file("read", &folder)?;
        paths.retain(|path| {
            path.extension()
                .is_some_and(|extension| extension == "sqlite")
        });
        paths.sort();
        Ok(paths)
    }
}

/// Takes the right to write a store, waiting for any other command that has it. Makes its folder.
pub(super) fn lock_store(store: &Path, console: &dyn Console) -> Result<Lock> {
    let lock = Lock::on_file(&lock_file(store), console)?;
    let folder = store.parent().unwrap_or(Path::new("."));
    try_sqlites_lock(store).map_err(|cause| lock::unavailable(folder, &cause))?;
    Ok(lock)
}

/// Fails where SQLite could not lock this store. It would take that for a busy one, and wait.
pub(super) fn try_sqlites_lock(store: &Path) -> std::io::Result<()> {
    // Trying the store itself would release this process's locks on it, if it had any.
    let file = File::open(lock_file(store)).or_else(|_| File::open(store));
    file.map_or(Ok(()), |file| system::try_record_lock(&file))
}

fn lock_file(store: &Path) -> PathBuf {
    store.with_extension("lock")
}
