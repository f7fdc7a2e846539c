//! Lists every file in a download, archives opened, and copies the packed ones out, within limits.

use super::Options;
use super::choose::{self, Strategy};
use super::source::{BUILD_OUTPUT, Body, ESCAPES, Entry, Failure, MAX_DOWNLOAD_BYTES, Walk};
use crate::base::cache::MAX_LIBRARY_BYTES;
use crate::base::error::{Error, OrFile, Result};
use crate::base::files;
use crate::homepage::MAX_ASSET_BYTES;
use crate::languages::{self, Tooling};
use crate::lms::systems::{self, Time};
use crate::text;
use std::cell::Cell;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

const MAX_ENTRIES: usize = 200_000;
/// For everyone's files together, archives aside.
const MAX_STAGED_BYTES: u64 = 16 << 30;
/// For one uploader: their archives, and what is taken out of those.
const MAX_UPLOAD_BYTES: u64 = 1 << 30;
/// The same limit, with the build output that has to be read past in a `.tar.gz` or a `.7z`.
const MAX_PASSED_BYTES: u64 = 4 << 30;
pub const MAX_UPLOAD_FILES: usize = 500;
/// For an archive that no system has named, which may be a whole class's.
const MAX_ARCHIVE_FILES: usize = 10_000;
const MAX_INNER_ENTRIES: usize = 50_000;
const MAX_NESTING: usize = 3;
const OPENED: [&str; 5] = ["zip", "7z", "tar", "gz", "tgz"];
const NOT_OPENED: [&str; 8] = ["rar", "xz", "txz", "bz2", "tbz2", "zst", "zipx", "dmg"];
pub const STARTER_API: &str = "it is the starter's copy of the API";

#[derive(Clone, Default)]
pub struct Unpacked {
    /// Its path, an archive counting as a folder: from the download's own name, and once it is
    /// sorted, as the student gave it.
    pub parts: Vec<String>,
    /// Where its bytes are.
    pub path: PathBuf,
    /// In seconds since 1970.
    pub modified: i64,
    /// Why it is not read, if it is not.
    pub refusal: Option<String>,
    pub strategy: Option<Strategy>,
    pub attempt: Option<Time>,
    pub number: u64,
    pub late: bool,
}

impl Unpacked {
    pub fn name(&self) -> &str {
        self.parts.last().map_or("", String::as_str)
    }

    pub fn shown(&self) -> String {
        self.parts.join("/")
    }

    pub fn extension(&self) -> String {
        extension(self.name())
    }

    pub fn contents(&self) -> Result<Vec<u8>> {
        files::read(&self.path, MAX_LIBRARY_BYTES)
    }
}

/// What one uploader, or one archive in a plain folder, may still use.
#[derive(Clone)]
struct Budget {
    /// Sources are counted apart, so that a heap of pictures cannot crowd them out.
    taken: [usize; 2],
    max_files: usize,
    bytes: u64,
}

struct Unpacker<'a> {
    options: &'a Options<'a>,
    /// Files are staged in it under numbers, so that no name from a download reaches the file system.
    staging: &'a Path,
    count: usize,
    bytes: u64,
    files: Vec<Unpacked>,
}

/// Every file, in order of path. `dir` is passed over, if it lies inside the download.
pub fn unpack(
    download: &Path,
    dir: &Path,
    staging: &Path,
    options: &Options,
) -> Result<Vec<Unpacked>> {
    let whole = download.canonicalize().or_file("read", download)?;
    let root = [whole
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()];
    let mut unpacker = Unpacker {
        options,
        staging,
        count: 0,
        bytes: 0,
        files: Vec::new(),
    };
    let mut budgets = HashMap::new();
    let walk = Walk {
        max_entries: MAX_ENTRIES,
        room: &Cell::new(MAX_DOWNLOAD_BYTES),
        encoding: options.reading.encoding,
        visit: &mut |entry| {
            let sender = if options.single {
                Some(String::new())
            } else {
                sender(&entry.parts)
            };
            let max_files = sender
                .as_ref()
                .map_or(MAX_ARCHIVE_FILES, |_| MAX_UPLOAD_FILES);
            let fresh = (
                Budget {
                    taken: [0; 2],
                    max_files,
                    bytes: 0,
                },
                Cell::new(MAX_PASSED_BYTES),
            );
            let (budget, room) = budgets
                .entry(sender.unwrap_or_else(|| entry.parts.join("/")))
                .or_insert(fresh);
            unpacker.take(&root, entry, budget, room, 0)
        },
    };
    let walked = match (whole.is_dir(), whole.is_file()) {
        (true, _) => walk.folder(&whole, dir.canonicalize().ok().as_deref()),
        (_, true) => walk.archive(&whole),
        _ => Err(Failure::Source(
            "it is neither an archive nor a folder".into(),
        )),
    };
    walked.map_err(|failure| match failure {
        Failure::Machine(error) => error,
        Failure::Source(problem) => Error::Failed(format!(
            "cannot import {}: {problem}. Give the zip of submissions as it was downloaded, or a folder of them.",
            download.display()
        )),
    })?;
    let mut files = unpacker.files;
    files.sort_by(|a, b| a.parts.cmp(&b.parts));
    files.dedup_by(|a, b| a.parts == b.parts && a.refusal.is_some());
    Ok(files)
}

/// Who a course system says handed in the file at this path, as far as limits need to know.
pub fn sender(parts: &[String]) -> Option<String> {
    parts
        .iter()
        .enumerate()
        .find_map(|(at, part)| match systems::tag(part) {
            // Canvas makes no folders, and the name of any dated one looks like its own.
            Some(tag) if tag.number == 0 || at + 1 == parts.len() || is_archive(part) => {
                Some(tag.uploader.to_string())
            }
            _ => part
                .strip_prefix("submission_")
                .filter(|id| id.parse::<u64>().is_ok())
                .map(str::to_owned),
        })
}

impl Unpacker<'_> {
    /// `nesting` counts the student's archives around the entry.
    fn take(
        &mut self,
        above: &[String],
        entry: Entry,
        budget: &mut Budget,
        room: &Cell<u64>,
        nesting: usize,
    ) -> Result<(), Failure> {
        let is_litter = |part: &String| {
            part.starts_with('.')
                || matches!(part.as_str(), "__MACOSX" | "Thumbs.db" | "desktop.ini")
        };
        if entry.parts.iter().any(is_litter) && !matches!(entry.body, Body::Refused(ESCAPES)) {
            return Ok(());
        }
        let mut file = Unpacked {
            parts: [above, &entry.parts].concat(),
            modified: entry.modified,
            ..Unpacked::default()
        };
        let folders = &entry.parts[..entry.parts.len() - 1];
        for (at, folder) in folders.iter().enumerate() {
            let reason = match languages::tooling(folder) {
                Some(Tooling::Output) => BUILD_OUTPUT,
                Some(Tooling::Api) => STARTER_API,
                _ => continue,
            };
            file.parts.truncate(above.len() + at + 1);
            return self.refuse(file, reason.into());
        }
        let is_archive = is_archive(file.name());
        let is_source = languages::of(file.name()).is_some();
        let taken = &mut budget.taken[usize::from(is_source)];
        *taken += 1;
        if *taken > budget.max_files + 1 {
            return Ok(());
        } else if *taken > budget.max_files {
            return self.refuse(file, too_many(budget.max_files));
        } else if let Some(reason) = why_refused(&file, entry.size, budget, nesting) {
            return self.refuse(file, reason);
        }
        budget.bytes += entry.size;
        match entry.body {
            Body::Refused(reason) => return self.refuse(file, reason.into()),
            Body::OnDisk(path) if File::open(path).is_err() => {
                return self.refuse(file, "it cannot be read".into());
            }
            Body::OnDisk(path) => file.path = path.into(),
            Body::Packed(reader) => {
                self.bytes += if is_archive { 0 } else { entry.size };
                if self.bytes > MAX_STAGED_BYTES {
                    let limit = text::bytes(MAX_STAGED_BYTES);
                    return Err(Error::Failed(format!("the submissions unpack to more than the limit of {limit}. Import them in parts.")).into());
                }
                self.count += 1;
                file.path = self.staging.join(self.count.to_string());
                if let Err(reason) = copy(reader, entry.size, &file.path)? {
                    return self.refuse(file, reason);
                }
            }
        }
        if is_archive {
            return self.open(file, budget, room, nesting + 1);
        }
        file.strategy = choose::strategy(&file)?;
        self.files.push(file);
        Ok(())
    }

    fn open(
        &mut self,
        archive: Unpacked,
        budget: &mut Budget,
        room: &Cell<u64>,
        nesting: usize,
    ) -> Result<(), Failure> {
        let before = self.files.len();
        let walk = Walk {
            max_entries: MAX_INNER_ENTRIES,
            room,
            encoding: self.options.reading.encoding,
            visit: &mut |entry| self.take(&archive.parts, entry, budget, room, nesting),
        };
        let walked = walk.archive(&archive.path);
        if archive.path.starts_with(self.staging) {
            fs::remove_file(&archive.path).or_file("remove", &archive.path)?;
        }
        if let Err(Failure::Source(reason)) = walked {
            self.files.truncate(before);
            let reason = format!("{reason}; {}", by_hand(&archive));
            return self.refuse(archive, reason);
        }
        walked
    }

    fn refuse(&mut self, mut file: Unpacked, reason: String) -> Result<(), Failure> {
        if self
            .files
            .last()
            .is_none_or(|last| last.parts != file.parts)
        {
            file.refusal = Some(reason);
            self.files.push(file);
        }
        Ok(())
    }
}

/// Under that name the files keep all that the course system said of the archive.
fn by_hand(archive: &Unpacked) -> String {
    let folder = without_endings(archive.name());
    format!("if you can, unpack it into a folder named {folder} in its place, and import again")
}

pub fn too_many(limit: usize) -> String {
    format!("there are more than the limit of {limit} files, so later ones are skipped too")
}

fn why_refused(file: &Unpacked, size: u64, budget: &Budget, nesting: usize) -> Option<String> {
    let extension = file.extension();
    let limit = match &*extension {
        _ if is_archive(file.name()) => MAX_UPLOAD_BYTES,
        _ if file.name() == systems::METADATA => systems::MAX_METADATA_BYTES,
        "so" | "dylib" | "dll" => MAX_LIBRARY_BYTES,
        _ => MAX_ASSET_BYTES,
    };
    if NOT_OPENED.contains(&&*extension) {
        Some(format!(
            "only .zip, .tar.gz and .7z are opened; {}",
            by_hand(file)
        ))
    } else if is_archive(file.name()) && nesting >= MAX_NESTING {
        Some(format!("archives are nested more than {MAX_NESTING} deep"))
    } else if size > limit {
        Some(format!(
            "it is larger than the limit of {}",
            text::bytes(limit)
        ))
    } else if budget.bytes + size > MAX_UPLOAD_BYTES {
        Some(format!(
            "the submission unpacks to more than the limit of {}",
            text::bytes(MAX_UPLOAD_BYTES)
        ))
    } else {
        None
    }
}

/// The outer error is this machine's, as when its disk is full; the inner one is the file's own.
fn copy(reader: &mut dyn Read, size: u64, to: &Path) -> Result<Result<(), String>> {
    let mut reader = reader.take(size + 1);
    let mut staged = File::create(to).or_file("write", to)?;
    let mut buffer = vec![0; 64 << 10];
    loop {
        match reader.read(&mut buffer) {
            Ok(0) if reader.limit() == 1 => return Ok(Ok(())),
            Ok(0) => return Ok(Err("it is not of the size that its archive states".into())),
            Ok(count) => staged.write_all(&buffer[..count]).or_file("write", to)?,
            Err(error) => return Ok(Err(format!("it cannot be unpacked ({error})"))),
        }
    }
}

fn extension(name: &str) -> String {
    name.rsplit_once('.').unwrap_or_default().1.to_lowercase()
}

pub fn is_archive(name: &str) -> bool {
    let extension = extension(name);
    OPENED
        .iter()
        .chain(&NOT_OPENED)
        .any(|known| *known == extension)
}

/// The name of a folder, or of an archive without `.zip` or `.tar.gz`.
pub fn without_endings(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, _)) if is_archive(name) => without_endings(stem),
        _ => name,
    }
}
