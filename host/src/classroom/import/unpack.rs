//! Copies one uploader's files, inner zips opened, to a staging folder, within limits.

use super::Skipped;
use super::source::{BUILD_OUTPUT, Source, SourceFile};
use crate::classroom::homepage::MAX_ASSET_BYTES;
use crate::classroom::identity::Identity;
use crate::classroom::systems::Uploader;
use crate::error::{Error, OrFile, Result};
use crate::plugins::inspect::MAX_LIBRARY_BYTES;
use crate::plugins::names::{self, Form};
use crate::{files, text};
use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

/// For one uploader: inner zips, and what is taken out of them.
const MAX_UPLOAD_BYTES: u64 = 1 << 30;
const MAX_UPLOAD_FILES: usize = 500;
const MAX_INNER_ENTRIES: usize = 50_000;
const MAX_NESTING: usize = 3;
/// For everyone's files together, inner zips aside.
const MAX_STAGED_BYTES: u64 = 16 << 30;

/// All that one uploader handed in.
pub struct Upload {
    pub uploader: Uploader,
    /// What its name alone said, before the rest of the download was known.
    pub by_name: Uploader,
    /// Whose work it is, where the download lists them.
    pub people: Vec<Identity>,
    pub files: Vec<Staged>,
    pub skipped: Vec<Skipped>,
}

#[derive(Clone, Default)]
pub struct Staged {
    /// The path that the student gave it, an inner zip counting as a folder.
    pub parts: Vec<String>,
    /// Where its bytes are.
    pub path: PathBuf,
    pub attempt: String,
    pub number: u64,
    pub late: bool,
}

impl Upload {
    /// What the download says of who handed it in.
    pub fn identity(&self) -> Identity {
        self.people
            .first()
            .cloned()
            .unwrap_or_else(|| self.uploader.identity())
    }
}

impl Staged {
    pub fn name(&self) -> &str {
        self.parts.last().map_or("", String::as_str)
    }

    pub fn shown(&self) -> String {
        self.parts.join("/")
    }

    /// Which of two files of one attempt to prefer: the later upload, the less buried, the later copy.
    pub fn precedence(&self) -> impl Ord + use<> {
        let copy = split_copy(self.name()).1;
        (self.number, Reverse(self.parts.len()), copy)
    }

    pub fn extension(&self) -> String {
        self.name()
            .rsplit_once('.')
            .unwrap_or_default()
            .1
            .to_lowercase()
    }
}

/// Files are staged under numbers, so that no name from a download reaches the file system here.
pub struct Stage<'a> {
    folder: &'a Path,
    count: usize,
    bytes: u64,
}

impl<'a> Stage<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self {
            folder,
            count: 0,
            bytes: 0,
        }
    }
}

pub struct Unpacker<'a, 'b> {
    stage: &'a mut Stage<'b>,
    pub upload: Upload,
    taken: usize,
    bytes: u64,
}

impl<'a, 'b> Unpacker<'a, 'b> {
    pub fn new(stage: &'a mut Stage<'b>, uploader: Uploader) -> Self {
        let upload = Upload {
            by_name: uploader.clone(),
            uploader,
            people: Vec::new(),
            files: Vec::new(),
            skipped: Vec::new(),
        };
        Self {
            stage,
            upload,
            taken: 0,
            bytes: 0,
        }
    }

    /// `nesting` counts the student's zips around the entry.
    pub fn take(
        &mut self,
        source: &mut Source,
        entry: &SourceFile,
        mut file: Staged,
        nesting: usize,
    ) -> Result<()> {
        if let Some((folder, reason)) = not_theirs(&file.parts) {
            self.skip(folder, reason.into());
            return Ok(());
        }
        let is_zip = file.extension() == "zip";
        if let Some(reason) = self.objection(entry, &file, nesting) {
            self.skip(file.shown(), reason);
            return Ok(());
        }
        self.taken += 1;
        if self.taken > MAX_UPLOAD_FILES {
            let reason = format!("there are more than the limit of {MAX_UPLOAD_FILES} files");
            self.skip("the remaining files".into(), reason);
            return Ok(());
        }
        self.bytes += entry.size;
        self.stage.bytes += if is_zip { 0 } else { entry.size };
        if self.stage.bytes > MAX_STAGED_BYTES {
            return Err(Error::Failed(format!(
                "the submissions unpack to more than the limit of {}. Import them in parts.",
                text::bytes(MAX_STAGED_BYTES)
            )));
        }
        self.stage.count += 1;
        file.path = self.stage.folder.join(self.stage.count.to_string());
        match copy(source, entry, &file.path)? {
            Err(reason) => self.skip(file.shown(), reason),
            Ok(()) if is_zip => self.open_zip(&file, nesting + 1)?,
            Ok(()) => self.upload.files.push(file),
        }
        Ok(())
    }

    fn objection(&self, entry: &SourceFile, file: &Staged, nesting: usize) -> Option<String> {
        let extension = file.extension();
        let limit = match names::parse(file.name(), None) {
            _ if extension == "zip" => MAX_UPLOAD_BYTES,
            Some(name) if name.form == Form::Library => MAX_LIBRARY_BYTES,
            _ => MAX_ASSET_BYTES,
        };
        if let Some(refusal) = entry.refusal {
            Some(refusal.into())
        } else if matches!(
            &*extension,
            "rar" | "7z" | "tar" | "gz" | "tgz" | "xz" | "bz2"
        ) {
            Some("only .zip archives are opened; unpack it and import the folder".into())
        } else if extension == "zip" && nesting >= MAX_NESTING {
            Some(format!("zips are nested more than {MAX_NESTING} deep"))
        } else if entry.size > limit {
            Some(format!(
                "it is larger than the limit of {}",
                text::bytes(limit)
            ))
        } else if self.bytes + entry.size > MAX_UPLOAD_BYTES {
            Some(format!(
                "the submission unpacks to more than the limit of {}",
                text::bytes(MAX_UPLOAD_BYTES)
            ))
        } else {
            None
        }
    }

    fn open_zip(&mut self, zip: &Staged, nesting: usize) -> Result<()> {
        match Source::zip(
            File::open(&zip.path).or_file("read", &zip.path)?,
            MAX_INNER_ENTRIES,
        ) {
            Err(reason) => self.skip(zip.shown(), reason),
            Ok(mut inner) => {
                let mut entries = inner.take_entries();
                // Sources first, so that a heap of pictures cannot use up the limits before them.
                entries.sort_by_key(|entry| !entry.parts[entry.parts.len() - 1].ends_with(".rs"));
                for entry in entries {
                    let mut file = zip.clone();
                    file.parts.extend_from_slice(&entry.parts);
                    self.take(&mut inner, &entry, file, nesting)?;
                }
            }
        }
        fs::remove_file(&zip.path).or_file("remove", &zip.path)
    }

    fn skip(&mut self, file: String, reason: String) {
        let skipped = &mut self.upload.skipped;
        let file = if skipped.len() < MAX_UPLOAD_FILES {
            file
        } else {
            "the remaining files".into()
        };
        if !skipped.iter().any(|earlier| earlier.file == file) {
            skipped.push(Skipped {
                uploader: String::new(),
                file,
                reason,
            });
        }
    }
}

/// The folder that this path lies in, if that is one which a student does not write.
fn not_theirs(parts: &[String]) -> Option<(String, &'static str)> {
    parts[..parts.len() - 1]
        .iter()
        .enumerate()
        .find_map(|(at, part)| {
            let reason = match part.as_str() {
                "target" => BUILD_OUTPUT,
                "plugin-api" => STARTER_API,
                _ => return None,
            };
            Some((parts[..=at].join("/"), reason))
        })
}

pub const STARTER_API: &str = "it is the starter's copy of the API";

/// The outer error is this machine's, as when its disk is full; the inner one is the file's own.
fn copy(source: &mut Source, entry: &SourceFile, to: &Path) -> Result<Result<(), String>> {
    let damaged = |error| Ok(Err(format!("it cannot be unpacked ({error})")));
    let mut reader = match source.read(entry) {
        Ok(reader) => reader,
        Err(error) => return damaged(error),
    };
    let mut staged = File::create(to).or_file("write", to)?;
    let (mut buffer, mut copied) = (vec![0; 64 << 10], 0);
    loop {
        match reader.read(&mut buffer) {
            Ok(0) if copied == entry.size => return Ok(Ok(())),
            Ok(0) => return Ok(Err("it is not of the size that its archive states".into())),
            Ok(count) => {
                staged.write_all(&buffer[..count]).or_file("write", to)?;
                copied += count as u64;
            }
            Err(error) => return damaged(error),
        }
    }
}

/// The bytes of a staged file.
pub fn contents(file: &Staged) -> Result<Vec<u8>> {
    files::read(&file.path, MAX_LIBRARY_BYTES)
}

/// A file's name without its copy number, and that number: the 2 of `a-2.rs` or `a (2).rs`, or 0.
pub fn split_copy(name: &str) -> (String, u64) {
    let split = || {
        let (stem, extension) = name.rsplit_once('.')?;
        let (stem, number) = match stem.strip_suffix(')') {
            Some(stem) => stem.rsplit_once('(')?,
            None => stem.rsplit_once('-')?,
        };
        Some((
            format!("{}.{extension}", stem.trim_end()),
            number.parse().ok()?,
        ))
    };
    split().unwrap_or((name.into(), 0))
}
