//! Reading users' files within a limit, and writing files whole or not at all.

use crate::base::error::{Error, OrFile, Result};
use crate::base::scratch::{self, Scratch};
use crate::{system, text};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

const MAX_PATH_BYTES: usize = 500;
const MAX_NAME_BYTES: usize = 200;

/// The bytes of a file, refused if there are more than `limit`.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let too_large = || {
        let limit = text::bytes(limit);
        Error::Failed(format!(
            "{} is larger than the limit of {limit}. Check that it is the right file.",
            path.display()
        ))
    };
    let file = system::retry_while_busy(|| File::open(path)).or_file("read", path)?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    if size > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    // A pipe or a device has no size to ask for.
    file.take(limit + 1)
        .read_to_end(&mut bytes)
        .or_file("read", path)?;
    if bytes.len() as u64 > limit {
        return Err(too_large());
    }
    Ok(bytes)
}

/// The text of a file, however an editor saved it. See [`text::decode`].
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    read(path, limit).map(|bytes| text::decode(&bytes))
}

/// Replaces a file in one step, so that a reader or a full disk never leaves half of it.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes, |_| Ok(()))
}

/// [`write()`], for this user's eyes only.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes, system::close_to_others)
}

fn replace(path: &Path, bytes: &[u8], finish: fn(&Path) -> io::Result<()>) -> Result<()> {
    // Renaming would replace a link or a device such as /dev/stdout instead of writing to it.
    if fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, bytes).or_file("write", path);
    }
    let folder = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    let scratch = Scratch::within(folder).or_file("write", path)?;
    let written = scratch.path().join("new");
    fs::write(&written, bytes).or_file("write", path)?;
    finish(&written).or_file("write", path)?;
    // Windows cannot replace a file that is in use, as it is when another thread has just written the same.
    let unless_same = |cause| {
        if holds(path, bytes) {
            Ok(())
        } else {
            Err(cause)
        }
    };
    system::retry_while_busy(|| fs::rename(&written, path).or_else(unless_same))
        .or_file("write", path)
}

/// Whether the file is there, with exactly these bytes.
pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::metadata(path).is_ok_and(|there| there.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|there| there == bytes)
}

/// Moves a file or a folder, waiting for an antivirus that is reading it.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    system::retry_while_busy(|| fs::rename(from, to))
}

/// Writes each file at its path from `folder`, and makes the folders on the way.
pub fn write_tree(folder: &Path, files: &[(&str, impl AsRef<[u8]>)]) -> Result<()> {
    for (name, contents) in files {
        let path = folder.join(name);
        create_folder(path.parent().unwrap_or(folder))?;
        write(&path, contents.as_ref())?;
    }
    Ok(())
}

pub fn create_folder(path: &Path) -> Result<()> {
    scratch::unless_ending(|| fs::create_dir_all(path)).or_file("create the folder", path)
}

/// Makes a folder, or takes one that is there, for this user's eyes only.
pub fn create_private_folder(path: &Path) -> Result<()> {
    create_folder(path)?;
    close(path)
}

/// Closes a file or folder to other users, if it is there.
pub fn close(path: &Path) -> Result<()> {
    match system::close_to_others(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome.or_file("set the permissions of", path),
    }
}

/// Whether both paths lead to one file or folder that is there.
pub fn is_same(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}

/// The path that leads from a folder to `target`, and still does when both are moved together.
pub fn way_from(folder: &Path, target: &Path) -> PathBuf {
    // A link stays a link, so that it can be pointed elsewhere.
    let target = match (target.parent(), target.file_name()) {
        (Some(parent), Some(name)) => real(&Path::new(".").join(parent)).join(name),
        _ => real(target),
    };
    between(&real(folder), target)
}

/// Where a [`way_from`] a folder leads, from the current folder.
pub fn follow(folder: &Path, way: &Path) -> PathBuf {
    let mut target = real(folder);
    for step in way.components() {
        match step {
            Component::ParentDir => _ = target.pop(),
            Component::CurDir => {}
            step => target.push(step),
        }
    }
    between(&real(Path::new(".")), target)
}

fn real(path: &Path) -> PathBuf {
    let found = path.canonicalize().or_else(|_| std::path::absolute(path));
    found.unwrap_or_else(|_| path.to_owned())
}

fn between(folder: &Path, target: PathBuf) -> PathBuf {
    // No relative path leads to another drive.
    if folder.components().next() != target.components().next() {
        return target;
    }
    match pathdiff::diff_paths(&target, folder) {
        Some(way) if way.as_os_str().is_empty() => ".".into(),
        way => way.unwrap_or(target),
    }
}

/// Whether a path that someone else chose can be written below a folder that holds the `others`.
pub fn fits_among<'a>(path: &str, mut others: impl Iterator<Item = &'a String>) -> bool {
    let folded = |path: &str| format!("{path}/").to_lowercase();
    let own = folded(path);
    path.len() <= MAX_PATH_BYTES
        && path.split('/').all(is_plain_name)
        && !others.any(|other| folded(other).starts_with(&own) || own.starts_with(&folded(other)))
}

/// Whether one part of a path can be a file's name on every system, and nothing more than that.
fn is_plain_name(part: &str) -> bool {
    let is_reserved = is_device_name(part) || part.contains(['<', '>', '"', '|', '?', '*']);
    !(part.is_empty()
        || part.starts_with('.')
        || (cfg!(windows) && is_reserved)
        || part.len() > MAX_NAME_BYTES
        || part.contains(|c: char| c.is_control() || matches!(c, '/' | '\\' | ':')))
}

/// Whether Windows takes a file of this name for a device, whatever its ending.
pub fn is_device_name(name: &str) -> bool {
    let stem = name
        .split('.')
        .next()
        .unwrap_or_default()
        .trim_end()
        .to_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    matches!(stem.as_str(), "con" | "prn" | "aux" | "nul")
        || port
            .is_some_and(|digit| digit.chars().count() == 1 && digit.starts_with(char::is_numeric))
}

/// What a user's own file or folder is called. On Windows `con` gets a `~`, which no username has.
pub fn name_for(user: &str) -> String {
    let mark = if cfg!(windows) && is_device_name(user) {
        "~"
    } else {
        ""
    };
    format!("{mark}{user}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn devices_are_told_from_names_that_begin_alike() {
        for name in ["con", "AUX.txt", "nul.leeOffense.rs", "com1", "lpt²"] {
            assert!(is_device_name(name), "{name}");
        }
        for name in ["conOffense.rs", "~con", "com", "com10", "coma", "a.con"] {
            assert!(!is_device_name(name), "{name}");
        }
    }
}
