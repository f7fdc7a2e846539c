//! Sorts a download's files by who uploaded them.

use super::Options;
use super::source::{Source, SourceFile};
use super::systems::{self, Stamp};
use super::unpack::{Stage, Staged, Unpacker, Upload};
use crate::classroom::homepage;
use crate::classroom::roster::{self, Roster, Uploader};
use crate::error::{Error, Result};
use crate::plugins::names;
use crate::text;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Path, PathBuf};

const MAX_UPLOADERS: usize = 5_000;
const MAX_RECEIPT_BYTES: u64 = 64 << 10;

/// Each uploader's files, unpacked into `staging`.
pub fn uploads(mut source: Source, staging: &Path, options: &Options) -> Result<Vec<Upload>> {
    let mut stage = Stage::new(staging);
    let mut entries = source.take_entries();
    let wrapper = unwrap(&mut entries);
    // These lie at the top of one student's own folder, and never of a class's.
    let is_own =
        |entry: &SourceFile| matches!(entry.parts[0].as_str(), "Cargo.toml" | homepage::FILE_NAME);
    let single = options.single || entries.iter().any(is_own);
    let read = systems::reader_for(&entries.iter().map(|entry| &*entry.parts[0]).collect());
    let mut groups: BTreeMap<Uploader, Vec<(SourceFile, Staged)>> = BTreeMap::new();
    for entry in entries {
        let stamp = read(&entry.parts[0]).filter(|_| !options.single);
        let (uploader, file) = match stamp {
            Some(stamp) => stamped(&entry, stamp),
            None => plain(&entry, wrapper.as_deref(), single),
        };
        groups.entry(uploader).or_default().push((entry, file));
    }
    if groups.len() > MAX_UPLOADERS {
        return Err(Error::Failed(format!(
            "the download holds more than the limit of {MAX_UPLOADERS} submissions. Check that it is the right one."
        )));
    }

    let (mut uploads, mut receipts) = (Vec::new(), Vec::new());
    for (uploader, entries) in groups {
        let mut unpacker = Unpacker::new(&mut stage, uploader);
        let mut receipt = Vec::new();
        for (entry, file) in entries {
            if !file.parts.is_empty() {
                unpacker.take(&mut source, &entry, file, 0)?;
            } else if entry.refusal.is_none()
                && let Ok(reader) = source.read(&entry)
            {
                // It is only a hint, so one that cannot be read does no harm.
                receipt.clear();
                let _ = reader.take(MAX_RECEIPT_BYTES).read_to_end(&mut receipt);
            }
        }
        uploads.push(unpacker.upload);
        receipts.push(text::decode(&receipt));
    }
    name_blackboard_users(&mut uploads, &receipts, options.roster);
    for upload in &mut uploads {
        for skipped in &mut upload.skipped {
            skipped.uploader = upload.uploader.to_string();
        }
    }
    Ok(uploads)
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
    let named = names::parse(top, None).map(|name| name.user);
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
    (Uploader::Plain { name }, file)
}

fn stamped(entry: &SourceFile, stamp: Stamp) -> (Uploader, Staged) {
    let original = (!stamp.original.is_empty()).then(|| stamp.original.to_owned());
    let below = entry.parts[1..].iter().cloned();
    let file = Staged {
        parts: original.into_iter().chain(below).collect(),
        path: PathBuf::new(),
        attempt: stamp.attempt.into(),
        number: stamp.number,
        late: stamp.late,
    };
    (stamp.uploader, file)
}

/// How the uploader of files that lie loose in a plain folder begins.
pub const LOOSE: &str = "./";

fn name_blackboard_users(uploads: &mut [Upload], receipts: &[String], roster: Option<&Roster>) {
    let prefix = |(at, upload): (usize, &Upload)| match &upload.uploader {
        Uploader::Blackboard { username } => Some((at, username.clone())),
        _ => None,
    };
    let (places, prefixes): (Vec<usize>, Vec<String>) =
        uploads.iter().enumerate().filter_map(prefix).unzip();
    let prefixes: Vec<&str> = prefixes.iter().map(String::as_str).collect();
    let guessed = systems::usernames(&prefixes, |index, name| {
        let name = roster::login(name);
        let mut named = uploads[places[index]]
            .files
            .iter()
            .filter_map(|file| names::parse(file.name(), None));
        named.any(|file| file.user == name)
            || roster.is_some_and(|roster| !roster.with_login(&name).is_empty())
    });
    // One receipt that names its student settles the assignment's title for everyone.
    let title = |(at, prefix): (&usize, &&str)| {
        let title = prefix.strip_suffix(systems::username_in_receipt(&receipts[*at])?)?;
        title.ends_with('_').then(|| title.to_owned())
    };
    let titles: BTreeSet<String> = places.iter().zip(&prefixes).filter_map(title).collect();
    for ((at, prefix), guessed) in places.iter().zip(prefixes).zip(guessed) {
        let stated = titles
            .iter()
            .rev()
            .find_map(|title| prefix.strip_prefix(title));
        uploads[*at].uploader = Uploader::Blackboard {
            username: stated.unwrap_or(guessed).into(),
        };
    }
}
