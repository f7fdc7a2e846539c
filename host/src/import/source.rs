//! The files in a folder, a zip, a `.tar.gz` or a `.7z`. Their names are only ever read, never used to write.

use crate::base::error::{Error, OrFile};
use crate::text;
use encoding_rs::Encoding;
use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

pub const MAX_DOWNLOAD_BYTES: u64 = 32 << 30;
const MAX_FOLDER_DEPTH: usize = 32;
/// For all that a tar says about one file.
const MAX_HEADER_BYTES: u64 = 1 << 20;
const MAX_DICTIONARY_KIB: usize = 512 << 10;

pub const BUILD_OUTPUT: &str = "it is build output";
pub const ESCAPES: &str = "its path leads outside the archive";
const LINK: &str = "it is a link, not a file";

pub struct Entry<'a> {
    /// The parts of its path; at least one.
    pub parts: Vec<String>,
    /// As stated.
    pub size: u64,
    /// In seconds since 1970.
    pub modified: i64,
    pub body: Body<'a>,
}

pub enum Body<'a> {
    OnDisk(&'a Path),
    Packed(&'a mut dyn Read),
    /// With why it must not be read.
    Refused(&'a str),
}

pub enum Failure {
    /// This machine's, as when its disk is full.
    Machine(Error),
    /// What is wrong with the archive or the folder.
    Source(String),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Machine(error)
    }
}

/// One pass over a source.
pub struct Walk<'a> {
    pub max_entries: usize,
    /// How many more bytes may be unpacked, wanted or not, to reach the files behind them.
    pub room: &'a Cell<u64>,
    /// For names that are not UTF-8.
    pub encoding: Option<&'static Encoding>,
    pub visit: &'a mut dyn FnMut(Entry) -> Result<(), Failure>,
}

impl Walk<'_> {
    /// Passes over `left_out`, which is a canonical path.
    pub fn folder(self, root: &Path, left_out: Option<&Path>) -> Result<(), Failure> {
        let root = root.canonicalize().or_file("read", root)?;
        let mut walk = walkdir::WalkDir::new(&root)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter();
        let mut count = 0;
        while let Some(found) = walk.next() {
            count += 1;
            self.count(count)?;
            let (path, metadata) = match &found {
                Ok(entry) => (entry.path(), entry.metadata().ok()),
                Err(error) => (error.path().unwrap_or(&root), None),
            };
            let below = path.strip_prefix(&root).unwrap_or(path).iter();
            let parts: Vec<String> = below.map(|part| part.to_string_lossy().into()).collect();
            let body = match &metadata {
                None if parts.is_empty() => {
                    return Err(Failure::Source("it cannot be read".into()));
                }
                None => Body::Refused("it cannot be read"),
                Some(file) if file.is_file() => Body::OnDisk(path),
                Some(file) if !file.is_dir() => Body::Refused(LINK),
                Some(_)
                    if Some(path) == left_out
                        || parts.last().is_some_and(|name| name.starts_with('.')) =>
                {
                    walk.skip_current_dir();
                    continue;
                }
                // Too large to list, in a class of 200.
                Some(_) if path.join("CACHEDIR.TAG").exists() => {
                    walk.skip_current_dir();
                    Body::Refused(BUILD_OUTPUT)
                }
                Some(_) => continue,
            };
            let size = metadata.as_ref().map_or(0, |file| file.len());
            let modified = metadata
                .and_then(|file| file.modified().ok())
                .map_or(0, seconds);
            (self.visit)(Entry {
                body: within_depth(&parts, body),
                parts,
                size,
                modified,
            })?;
        }
        Ok(())
    }

    /// Its first bytes tell which kind it is.
    pub fn archive(self, path: &Path) -> Result<(), Failure> {
        let mut file = BufReader::new(File::open(path).or_file("read", path)?);
        match file.fill_buf().or_file("read", path)? {
            [0x1f, 0x8b, ..] => self.tar(flate2::bufread::MultiGzDecoder::new(file)),
            [b'7', b'z', 0xbc, 0xaf, ..] => self.seven_zip(file),
            start if start.get(257..262) == Some(b"ustar") && !start.starts_with(b"PK\x03") => {
                self.tar(file)
            }
            _ => self.zip(file),
        }
    }

    fn zip(mut self, file: BufReader<File>) -> Result<(), Failure> {
        let mut archive = zip::ZipArchive::new(file).map_err(damaged)?;
        self.count(archive.len())?;
        if archive.decompressed_size() > Some(MAX_DOWNLOAD_BYTES.into()) {
            return Err(too_large());
        }
        for index in 0..archive.len() {
            let file = archive.by_index_data(index).map_err(damaged)?;
            let name = file.name_raw().to_vec();
            let size = file.size();
            let modified = file.last_modified();
            let modified = modified.and_then(|time| jiff::civil::DateTime::try_from(time).ok());
            let modified = modified.and_then(|time| jiff::tz::Offset::UTC.to_timestamp(time).ok());
            let modified = modified.map_or(0, |time| time.as_second());
            if file.is_symlink() || file.encrypted() {
                let refusal = if file.encrypted() {
                    "it needs a password"
                } else {
                    LINK
                };
                self.entry(&name, size, modified, Body::Refused(refusal))?;
                continue;
            }
            match archive.by_index(index) {
                Ok(mut reader) => self.entry(&name, size, modified, Body::Packed(&mut reader))?,
                Err(error) => self.entry(
                    &name,
                    size,
                    modified,
                    Body::Refused(&format!("it cannot be unpacked ({error})")),
                )?,
            }
        }
        Ok(())
    }

    fn tar(mut self, reader: impl Read) -> Result<(), Failure> {
        // The library reads a name of any length into memory, so it is let read no further than it needs.
        let allowed = Cell::new(MAX_HEADER_BYTES);
        let mut archive = tar::Archive::new(Metered(reader, &allowed));
        for (count, file) in (1..).zip(archive.entries().map_err(damaged)?) {
            let mut file = file.map_err(damaged)?;
            let name = file.path_bytes().to_vec();
            let size = file.size();
            let kind = file.header().entry_type();
            self.count(count)?;
            self.pass(size.saturating_add(MAX_HEADER_BYTES - allowed.get().min(MAX_HEADER_BYTES)))?;
            allowed.set(size + MAX_HEADER_BYTES);
            let modified = file.header().mtime().map_or(0, |time| time as i64);
            if kind.is_file() {
                self.entry(&name, size, modified, Body::Packed(&mut file))?;
            } else if !kind.is_dir() && !kind.is_pax_global_extensions() {
                self.entry(&name, size, modified, Body::Refused(LINK))?;
            }
        }
        // The checksum is at the very end.
        io::copy(&mut archive.into_inner(), &mut io::sink()).map_err(damaged)?;
        Ok(())
    }

    fn seven_zip(mut self, file: BufReader<File>) -> Result<(), Failure> {
        use sevenz_rust2::{ArchiveReader, EntryDecision, Password};
        let mut archive =
            ArchiveReader::new_with_memory_limit(file, Password::empty(), MAX_DICTIONARY_KIB)
                .map_err(damaged)?;
        archive.set_thread_count(1);
        let files = &archive.archive().files;
        self.count(files.len())?;
        self.pass(
            files
                .iter()
                .map(|file| file.size)
                .fold(0, u64::saturating_add),
        )?;
        let mut visited = Ok(());
        let walked = archive.for_each_entries_with_decision(|file, reader| {
            // The upper half holds a Unix mode.
            let is_link = file.windows_attributes >> 28 == 0xa;
            let body = if is_link {
                Body::Refused(LINK)
            } else {
                Body::Packed(reader)
            };
            if !file.is_directory {
                visited = self.entry(
                    file.name.as_bytes(),
                    file.size,
                    seconds(file.last_modified_date.into()),
                    body,
                );
            }
            Ok(if visited.is_ok() {
                EntryDecision::Continue
            } else {
                EntryDecision::Stop
            })
        });
        visited.and(walked.map_err(damaged))
    }

    fn entry(
        &mut self,
        name: &[u8],
        size: u64,
        modified: i64,
        mut body: Body,
    ) -> Result<(), Failure> {
        // Windows's tools may write backslashes.
        let name = text::decode_as(name, self.encoding).0.replace('\\', "/");
        let parts = name.split('/').filter(|part| !matches!(*part, "" | "."));
        let parts: Vec<String> = parts
            .take(MAX_FOLDER_DEPTH + 1)
            .map(str::to_owned)
            .collect();
        if name.ends_with('/') || parts.is_empty() {
            return Ok(());
        } else if name.starts_with('/')
            || name.get(1..3) == Some(":/")
            || parts.iter().any(|part| part == "..")
        {
            body = Body::Refused(ESCAPES);
        }
        (self.visit)(Entry {
            body: within_depth(&parts, body),
            parts,
            size,
            modified,
        })
    }

    fn count(&self, entries: usize) -> Result<(), Failure> {
        if entries > self.max_entries {
            return Err(Failure::Source(format!(
                "it holds more than the limit of {} files",
                self.max_entries
            )));
        }
        Ok(())
    }

    fn pass(&self, size: u64) -> Result<(), Failure> {
        self.room
            .set(self.room.get().checked_sub(size).ok_or_else(too_large)?);
        Ok(())
    }
}

/// Ends once it has yielded as many bytes as the cell allows.
struct Metered<'a, R>(R, &'a Cell<u64>);

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.by_ref().take(self.1.get()).read(buffer)?;
        self.1.set(self.1.get() - count as u64);
        Ok(count)
    }
}

fn within_depth<'a>(parts: &[String], body: Body<'a>) -> Body<'a> {
    if parts.len() > MAX_FOLDER_DEPTH {
        return Body::Refused("it is more than 32 folders deep");
    }
    body
}

fn seconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH)
        .map_or(0, |since| since.as_secs() as i64)
}

fn damaged(error: impl std::fmt::Display) -> Failure {
    Failure::Source(format!(
        "it is not a zip, .tar.gz or .7z, or is damaged or needs a password ({error})"
    ))
}

fn too_large() -> Failure {
    Failure::Source("it unpacks to more than the limit".into())
}
