//! Keeps two commands from changing the same files at once.
//!
//! A command that needs several locks takes them in this order: results, plugins, grades.

use crate::base::console::Console;
use crate::base::error::{Error, OrFile, Result};
use crate::base::files;
use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

const FOLDER_LOCK: &str = ".lock";

/// Held until it is dropped, or the process ends in any way.
pub struct Lock {
    _file: Option<File>,
}

impl Lock {
    /// Waits until no other command is using the folder, which it makes if need be.
    pub fn to_change(folder: &Path, console: &dyn Console) -> Result<Self> {
        Self::on_file(&folder.join(FOLDER_LOCK), console)
    }

    /// Waits until no command is changing the folder, and keeps any from starting to.
    pub fn to_read(folder: &Path, console: &dyn Console) -> Result<Self> {
        // A folder that was filled by hand has no such file, and need not be writable.
        let Ok(file) = File::open(folder.join(FOLDER_LOCK)) else {
            return Ok(Self { _file: None });
        };
        if must_wait(file.try_lock_shared(), folder, console)? {
            file.lock_shared().or_file("lock", folder)?;
        }
        Ok(Self { _file: Some(file) })
    }

    /// Waits until no other command holds the lock of this path. It makes the file and its folder.
    pub fn on_file(path: &Path, console: &dyn Console) -> Result<Self> {
        let folder = path.parent().unwrap_or(Path::new("."));
        files::create_folder(folder)?;
        let file = File::create(path).or_file("write in", folder)?;
        if must_wait(file.try_lock(), folder, console)? {
            file.lock().or_file("lock", folder)?;
        }
        Ok(Self { _file: Some(file) })
    }
}

/// For a file system that has no locks.
pub fn unavailable(folder: &Path, cause: &io::Error) -> Error {
    Error::Failed(format!(
        "files in {} cannot be locked ({cause}), so two commands could damage them. Use a folder on a local disk and copy it afterwards, or ask for this file system's lock service to be turned on.",
        folder.display()
    ))
}

fn must_wait(
    attempt: Result<(), TryLockError>,
    folder: &Path,
    console: &dyn Console,
) -> Result<bool> {
    match attempt {
        Ok(()) => Ok(false),
        Err(TryLockError::Error(cause)) => Err(unavailable(folder, &cause)),
        Err(TryLockError::WouldBlock) => {
            console.note(&format!(
                "Waiting for another command that is using {}.",
                folder.display()
            ));
            Ok(true)
        }
    }
}
