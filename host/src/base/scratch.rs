//! The one way to keep temporary files: in a folder that is closed to other users, and that goes
//! however the command ends.
//!
//! It goes when it is dropped, or before a signal ends the process. After `kill -9` its lock is free,
//! by which the next command tells it from one that is in use.

use crate::base::error::{OrFile, Result};
use crate::system;
use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

const PREFIX: &str = ".matchbox-scratch-";
/// Side by side in each scratch folder.
const LOCK: &str = "lock";
const CONTENTS: &str = "files";

/// An empty folder to work in.
pub struct Scratch {
    root: PathBuf,
    contents: PathBuf,
}

impl Scratch {
    /// In the system's folder for temporary files.
    pub fn new() -> Result<Self> {
        let parent = std::env::temp_dir();
        Self::within(&parent).or_file("write in", &parent)
    }

    /// Hidden in `parent`, so that what is made in it can be renamed into place.
    pub fn within(parent: &Path) -> io::Result<Self> {
        static WATCH: Once = Once::new();
        WATCH.call_once(|| system::before_ending(remove_all));
        let parent = std::path::absolute(parent)?;
        clear_abandoned(&parent);
        let mut state = state();
        loop {
            let name = format!("{PREFIX}{:016x}", RandomState::new().hash_one(()));
            let root = parent.join(name);
            system::private_folders().create(&root)?;
            match furnish(&root) {
                Ok(Some(lock)) => {
                    state.in_use.push((root.clone(), lock));
                    let contents = root.join(CONTENTS);
                    return Ok(Self { root, contents });
                }
                Ok(None) => continue,
                Err(cause) => {
                    let _ = fs::remove_dir_all(&root);
                    return Err(cause);
                }
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.contents
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // The slow part, while other threads may still make and drop theirs.
        let _ = fs::remove_dir_all(&self.contents);
        let mut state = state();
        for (root, lock) in state.in_use.extract_if(.., |(root, _)| *root == self.root) {
            remove(&root, lock);
        }
    }
}

/// Removes the scratch folders that killed commands left in `parent`. It looks once in a process.
pub fn clear_abandoned(parent: &Path) {
    let mut state = state();
    if !state.cleared.insert(parent.to_owned()) {
        return;
    }
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        // In a shared folder, anyone could give this name to a link.
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry
                .metadata()
                .is_ok_and(|found| found.is_dir() && system::is_own(&found))
            && let Ok(lock) = File::create(entry.path().join(LOCK))
            && lock.try_lock().is_ok()
        {
            remove(&entry.path(), lock);
        }
    }
}

/// Does `work` unless a signal is ending the process, when making a path could bring back a scratch
/// folder that has just been removed.
pub fn unless_ending<T>(work: impl FnOnce() -> T) -> T {
    let _state = state();
    work()
}

struct State {
    /// Each scratch folder of this process, with its lock.
    in_use: Vec<(PathBuf, File)>,
    /// Where [`clear_abandoned`] has looked.
    cleared: BTreeSet<PathBuf>,
}

fn state() -> MutexGuard<'static, State> {
    static STATE: Mutex<State> = Mutex::new(State {
        in_use: Vec::new(),
        cleared: BTreeSet::new(),
    });
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Locks a new folder. `None` if another command came first, took it for abandoned and removes it.
fn furnish(root: &Path) -> io::Result<Option<File>> {
    let lock = match File::create(root.join(LOCK)) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        lock => lock?,
    };
    // Where a file system has no locks, no other command gets this one either.
    let is_taken = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
    if is_taken || !root.join(LOCK).exists() {
        return Ok(None);
    }
    fs::create_dir(root.join(CONTENTS))?;
    Ok(Some(lock))
}

/// What cannot be removed now is left to a later command.
fn remove(root: &Path, lock: File) {
    // Another thread, or a compiler, may still be adding files.
    for _ in 0..100 {
        let outcome = fs::remove_dir_all(root.join(CONTENTS));
        if !outcome.is_err_and(|cause| cause.kind() == ErrorKind::DirectoryNotEmpty) {
            break;
        }
    }
    let _ = fs::remove_file(root.join(LOCK));
    // On NFS and Windows a file stays until it is closed.
    drop(lock);
    let _ = fs::remove_dir(root);
}

/// The state stays locked, so a thread that misses its files waits for the end and reports nothing.
fn remove_all() {
    let mut state = state();
    for (root, lock) in state.in_use.drain(..) {
        remove(&root, lock);
    }
    std::mem::forget(state);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(folder: &Path) -> usize {
        fs::read_dir(folder).unwrap().count()
    }

    #[test]
    fn it_is_empty_at_first_and_goes_with_all_that_it_holds() {
        let parent = Scratch::new().unwrap();
        let scratch = Scratch::within(parent.path()).unwrap();
        assert_eq!((count(parent.path()), count(scratch.path())), (1, 0));
        fs::create_dir_all(scratch.path().join("a/b")).unwrap();
        drop(scratch);
        assert_eq!(count(parent.path()), 0);
    }

    #[cfg(unix)]
    #[test]
    fn only_what_is_abandoned_is_cleared() {
        let parent = Scratch::new().unwrap();
        let path = |name: &str| parent.path().join(name.replace('*', PREFIX));
        for folder in ["*killed/files/a", "*killed-early", "*used", "mine/files"] {
            fs::create_dir_all(path(folder)).unwrap();
        }
        std::os::unix::fs::symlink(path("mine"), path("*link")).unwrap();
        let _lock = furnish(&path("*used")).unwrap().unwrap();
        clear_abandoned(parent.path());
        let left = ["*killed", "*killed-early", "*used/files", "mine/files"];
        assert_eq!(
            left.map(|name| path(name).exists()),
            [false, false, true, true]
        );
    }
}
