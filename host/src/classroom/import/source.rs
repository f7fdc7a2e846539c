//! The files in a zip or a folder. Their names are only ever read, never used to write.

use crate::error::{Error, OrFile, Result};
use crate::{files, text};
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use zip::ZipArchive;

pub const MAX_ENTRIES: usize = 200_000;
const MAX_DOWNLOAD_BYTES: u64 = 32 << 30;
const MAX_FOLDER_DEPTH: usize = 32;
const MAX_NAME_BYTES: usize = 200;

pub struct Source {
    /// That of the folder or the zip, without `.zip`. Empty for a zip within another.
    pub name: String,
    store: Store,
    entries: Vec<SourceFile>,
}

enum Store {
    Zip(ZipArchive<BufReader<File>>),
    /// The path of each entry.
    Folder(Vec<PathBuf>),
}

#[derive(Clone)]
pub struct SourceFile {
    index: usize,
    /// The parts of its path; at least one.
    pub parts: Vec<String>,
    /// As stated. No more than this is ever read.
    pub size: u64,
    /// Why it must not be read, if it must not.
    pub refusal: Option<&'static str>,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        let metadata = fs::metadata(path).or_file("read", path)?;
        let opened = if metadata.is_dir() {
            Self::folder(path)
        } else if metadata.is_file() {
            Self::zip(File::open(path).or_file("read", path)?, MAX_ENTRIES)
        } else {
            Err("it is neither a zip nor a folder".into())
        };
        let source = opened.and_then(|source| {
            let sizes = source.entries.iter().map(|entry| entry.size);
            if metadata.is_file() && sizes.fold(0, u64::saturating_add) > MAX_DOWNLOAD_BYTES {
                let limit = text::bytes(MAX_DOWNLOAD_BYTES);
                return Err(format!("it unpacks to more than the limit of {limit}"));
            }
            let whole = path.canonicalize().unwrap_or_default();
            let name = whole.file_name().unwrap_or_default().to_string_lossy();
            Ok(Self {
                name: name.trim_end_matches(".zip").into(),
                ..source
            })
        });
        source.map_err(|problem| {
            Error::Failed(format!(
                "cannot import {}: {problem}. Give the zip of submissions as it was downloaded, or a folder of them.",
                path.display()
            ))
        })
    }

    pub fn zip(file: File, max_entries: usize) -> Result<Self, String> {
        let damaged = |error| format!("it is not a zip, or is damaged ({error})");
        let archive = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        if archive.len() > max_entries {
            return Err(format!(
                "it holds more than the limit of {max_entries} files"
            ));
        }
        let mut entries = Vec::new();
        for index in 0..archive.len() {
            let file = archive.by_index_data(index).map_err(damaged)?;
            // Many tools write UTF-8 without saying so, and Windows's may write backslashes.
            let name = match str::from_utf8(file.name_raw()) {
                Ok(name) => name.replace('\\', "/"),
                Err(_) => file.name().map_err(damaged)?.replace('\\', "/"),
            };
            let parts = name.split('/').filter(|part| !matches!(*part, "" | "."));
            let parts: Vec<String> = parts.map(str::to_owned).collect();
            if name.ends_with('/') || parts.is_empty() {
                continue;
            }
            let absolute = name.starts_with('/') || name.get(1..3) == Some(":/");
            let refusal = if absolute || parts.iter().any(|part| part == "..") {
                Some(ESCAPES)
            } else if file.is_symlink() {
                Some(LINK)
            } else if file.encrypted() {
                Some("it needs a password")
            } else if parts.len() > MAX_FOLDER_DEPTH {
                Some(TOO_DEEP)
            } else {
                None
            };
            entries.push(SourceFile {
                index,
                parts,
                size: file.size(),
                refusal,
            });
        }
        entries.sort_by(|a, b| a.parts.cmp(&b.parts));
        Ok(Self {
            name: String::new(),
            store: Store::Zip(archive),
            entries,
        })
    }

    fn folder(root: &Path) -> Result<Self, String> {
        let (mut paths, mut entries) = (Vec::new(), Vec::new());
        let mut pending = vec![(root.to_owned(), Vec::new())];
        let mut seen = 0;
        while let Some((path, parts)) = pending.pop() {
            let is_root = parts.is_empty();
            let metadata = if is_root {
                path.metadata()
            } else {
                path.symlink_metadata()
            };
            let (size, refusal) = match metadata {
                Ok(file) if file.is_file() => (file.len(), None),
                Ok(file) if !file.is_dir() => (0, Some(LINK)),
                Ok(_) if parts.len() >= MAX_FOLDER_DEPTH => (0, Some(TOO_DEEP)),
                // Too large to list, in a class of 200.
                Ok(_) if !is_root && path.join("CACHEDIR.TAG").exists() => (0, Some(BUILD_OUTPUT)),
                _ => match fs::read_dir(&path) {
                    Ok(listing) => {
                        for child in listing.flatten() {
                            seen += 1;
                            if seen > MAX_ENTRIES {
                                return Err(format!(
                                    "it holds more than the limit of {MAX_ENTRIES} files"
                                ));
                            }
                            let name = child.file_name().to_string_lossy().into_owned();
                            pending.push((child.path(), [parts.clone(), vec![name]].concat()));
                        }
                        continue;
                    }
                    Err(error) if is_root => return Err(error.to_string()),
                    Err(_) => (0, Some("it cannot be read")),
                },
            };
            entries.push(SourceFile {
                index: paths.len(),
                parts,
                size,
                refusal,
            });
            paths.push(path);
        }
        entries.sort_by(|a, b| a.parts.cmp(&b.parts));
        Ok(Self {
            name: String::new(),
            store: Store::Folder(paths),
            entries,
        })
    }

    /// Forgets the plugin folder, where it lies inside the folder that is imported.
    pub fn leave_out(&mut self, dir: &Path) {
        if let (Store::Folder(paths), Ok(dir)) = (&self.store, dir.canonicalize()) {
            self.entries.retain(|entry| {
                let above = paths[entry.index]
                    .ancestors()
                    .skip(1)
                    .take(entry.parts.len() - 1);
                !above
                    .flat_map(Path::canonicalize)
                    .any(|folder| folder == dir)
            });
        }
    }

    /// Hands over the entries, without what operating systems, editors and Git leave behind.
    pub fn take_entries(&mut self) -> Vec<SourceFile> {
        let is_litter = |part: &String| {
            part.starts_with('.')
                || matches!(part.as_str(), "__MACOSX" | "Thumbs.db" | "desktop.ini")
        };
        let mut entries = std::mem::take(&mut self.entries);
        entries
            .retain(|entry| entry.refusal == Some(ESCAPES) || !entry.parts.iter().any(is_litter));
        entries
    }

    /// Yields at most one byte more than the entry's stated size.
    pub fn read(&mut self, entry: &SourceFile) -> io::Result<impl Read> {
        let reader: Box<dyn Read> = match &mut self.store {
            Store::Zip(archive) => Box::new(archive.by_index(entry.index)?),
            Store::Folder(paths) => Box::new(File::open(&paths[entry.index])?),
        };
        Ok(reader.take(entry.size.saturating_add(1)))
    }
}

pub const BUILD_OUTPUT: &str = "it is Cargo's build output";
const ESCAPES: &str = "its path leads outside the archive";
const LINK: &str = "it is a link, not a file";
const TOO_DEEP: &str = "it is more than 32 folders deep";

/// Whether one part of a path can be a file's name on every system, and nothing more than that.
pub fn is_plain_name(part: &str) -> bool {
    let is_reserved = files::is_device_name(part) || part.contains(['<', '>', '"', '|', '?', '*']);
    !(part.is_empty()
        || part.starts_with('.')
        || (cfg!(windows) && is_reserved)
        || part.len() > MAX_NAME_BYTES
        || part.contains(|c: char| c.is_control() || matches!(c, '/' | '\\' | ':')))
}
