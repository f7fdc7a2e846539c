//! Sorts a download's files by who uploaded them.

use super::page;
use super::source::{Source, SourceFile};
use super::unpack::{Stage, Staged, Unpacker, Upload};
use crate::classroom::homepage;
use crate::classroom::identity::Identity;
use crate::classroom::roster::Clues;
use crate::classroom::systems::{self, Context, LOOSE, Sender, Stamp, Uploader};
use crate::error::{Error, Result};
use crate::plugins::names;
use crate::text;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Path, PathBuf};

const MAX_UPLOADERS: usize = 5_000;

/// A download, sorted as far as its names alone allow.
pub struct Sorted {
    uploads: Vec<Upload>,
    /// The name of the folder that holds everything.
    folder: String,
    own_files: BTreeMap<String, String>,
}

/// Each uploader's files, unpacked into `staging`. With `is_one_students`, no name is a system's.
pub fn sort(mut source: Source, staging: &Path, is_one_students: bool) -> Result<Sorted> {
    let mut stage = Stage::new(staging);
    let mut entries = source.take_entries();
    let wrapper = unwrap(&mut entries);
    // These lie at the top of one student's own folder, and never of a class's.
    let is_own =
        |entry: &SourceFile| matches!(entry.parts[0].as_str(), "Cargo.toml" | homepage::FILE_NAME);
    let single = is_one_students || entries.iter().any(is_own);
    let tops: BTreeSet<&str> = entries.iter().map(|entry| &*entry.parts[0]).collect();
    let read = systems::reader_for(&tops);
    let mut own_files = BTreeMap::new();
    let mut groups: BTreeMap<Uploader, Vec<(&SourceFile, Staged)>> = BTreeMap::new();
    for entry in &entries {
        let top = &entry.parts[0];
        let stamp = read(top).filter(|_| !is_one_students);
        let wanted = systems::ALL
            .iter()
            .find_map(|system| system.own_file(top, &tops));
        let is_students = stamp
            .as_ref()
            .is_some_and(|stamp| !stamp.original.is_empty());
        if let Some(limit) =
            wanted.filter(|_| entry.parts.len() == 1 && !is_one_students && !is_students)
        {
            own_files.insert(top.clone(), start_of(&mut source, entry, limit));
            // A receipt may be all that is left of an attempt.
            stamp.map(|stamp| groups.entry(stamp.uploader).or_default());
            continue;
        }
        let (uploader, file) = match stamp {
            Some(stamp) => stamped(entry, stamp),
            None => plain(entry, wrapper.as_deref(), single),
        };
        groups.entry(uploader).or_default().push((entry, file));
    }
    if groups.len() > MAX_UPLOADERS {
        return Err(Error::Failed(format!(
            "the download holds more than the limit of {MAX_UPLOADERS} submissions. Check that it is the right one."
        )));
    }

    let mut uploads = Vec::new();
    for (uploader, entries) in groups {
        let mut unpacker = Unpacker::new(&mut stage, uploader);
        for (entry, file) in entries
            .into_iter()
            .filter(|(_, file)| !file.parts.is_empty())
        {
            unpacker.take(&mut source, entry, file, 0)?;
        }
        uploads.push(unpacker.upload);
    }
    Ok(Sorted {
        uploads,
        folder: wrapper.unwrap_or(source.name),
        own_files,
    })
}

impl Sorted {
    /// What a table of these students is likely to hold.
    pub fn clues(&self) -> Result<Clues, String> {
        let mut clues = Clues::default();
        for Sender {
            uploader,
            files,
            people,
            ..
        } in self.senders(&|_| false)?
        {
            let named = files.iter().filter_map(|file| names::parse(file, None));
            let named = named.map(|name| Identity::of_login(&name.user));
            let own = (!uploader.name.starts_with(LOOSE)).then(|| uploader.identity());
            named
                .chain(people)
                .chain(own)
                .for_each(|who| clues.add(&who));
            uploader
                .system()
                .team_names(&uploader)
                .into_iter()
                .for_each(|name| clues.add_name(name));
        }
        Ok(clues)
    }

    /// The uploads, with all that their system can tell of them. See [`Context`] for `is_listed`.
    pub fn complete(
        mut self,
        is_listed: &dyn Fn(&Uploader) -> bool,
    ) -> Result<Vec<Upload>, String> {
        let senders = self.senders(is_listed)?;
        for (upload, sender) in self.uploads.iter_mut().zip(senders) {
            (upload.uploader, upload.people) = (sender.uploader, sender.people);
            if let Some(attempt) = sender.attempt {
                upload
                    .files
                    .iter_mut()
                    .for_each(|file| file.attempt.clone_from(&attempt));
            }
            for skipped in &mut upload.skipped {
                skipped.uploader = upload.uploader.to_string();
            }
        }
        Ok(self.uploads)
    }

    fn senders(&self, is_listed: &dyn Fn(&Uploader) -> bool) -> Result<Vec<Sender>, String> {
        let sender = |upload: &Upload| Sender {
            uploader: upload.uploader.clone(),
            files: upload.files.iter().map(|file| file.name().into()).collect(),
            attempts: upload
                .files
                .iter()
                .map(|file| file.attempt.clone())
                .collect(),
            ..Sender::default()
        };
        let mut senders: Vec<Sender> = self.uploads.iter().map(sender).collect();
        let context = Context {
            folder: &self.folder,
            own_files: &self.own_files,
            is_listed,
        };
        for system in systems::ALL {
            system.complete(&mut senders, &context)?;
        }
        Ok(senders)
    }
}

/// As much of a file as can be read, up to a limit. Whoever wants it judges what is missing.
fn start_of(source: &mut Source, entry: &SourceFile, limit: u64) -> String {
    let mut bytes = Vec::new();
    if entry.refusal.is_none()
        && let Ok(reader) = source.read(entry)
    {
        let _ = reader.take(limit).read_to_end(&mut bytes);
    }
    text::decode(&bytes)
}

/// Removes the folders that hold everything, and returns the last one's name.
fn unwrap(entries: &mut [SourceFile]) -> Option<String> {
    let mut wrapper = None;
    loop {
        let mut readable = entries.iter().filter(|entry| entry.refusal.is_none());
        let Some(top) = readable.clone().next().map(|entry| entry.parts[0].clone()) else {
            return wrapper;
        };
        let inside = |entry: &SourceFile| entry.parts.len() > 1 && entry.parts[0] == top;
        if systems::stamp(&top).is_some() || !readable.all(inside) {
            return wrapper;
        }
        for entry in entries.iter_mut().filter(|entry| inside(entry)) {
            entry.parts.remove(0);
        }
        wrapper = Some(top);
    }
}

fn plain(entry: &SourceFile, wrapper: Option<&str>, single: bool) -> (Uploader, Staged) {
    let top = &entry.parts[0];
    // So that beavisOffense.java is known to be beavis's too.
    let as_source = top.rsplit_once('.').map(|(stem, _)| format!("{stem}.rs"));
    let as_source = as_source.filter(|_| !page::is_web_file(top));
    let named = names::parse(top, None)
        .or_else(|| names::parse(&as_source?, None))
        .map(|name| name.user);
    let name = match named.filter(|user| !user.is_empty()) {
        _ if single => wrapper.unwrap_or(LOOSE).to_owned(),
        _ if entry.parts.len() > 1 || top.to_lowercase().ends_with(".zip") => top.clone(),
        // A loose file goes with the other loose files that name the same student.
        Some(user) => format!("{LOOSE}{user}"),
        None => wrapper.unwrap_or(LOOSE).to_owned(),
    };
    let file = Staged {
        parts: entry.parts.clone(),
        ..Staged::default()
    };
    (Uploader::plain(&name), file)
}

fn stamped(entry: &SourceFile, stamp: Stamp) -> (Uploader, Staged) {
    let original = (!stamp.original.is_empty()).then_some(stamp.original);
    let below = entry.parts[1..].iter().cloned();
    let file = Staged {
        parts: original.into_iter().chain(below).collect(),
        path: PathBuf::new(),
        attempt: stamp.attempt,
        number: stamp.number,
        late: stamp.late,
    };
    (stamp.uploader, file)
}
