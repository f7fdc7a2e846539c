//! Finds the file that a page or a source names, among those that came with it.

use super::choose::{precedence, split_copy};
use super::unpack::Unpacked;
use std::cmp::Reverse;
use std::collections::HashMap;

pub struct Files<'a> {
    pub latest_first: Vec<&'a Unpacked>,
    /// In the same order, by each name that they may have had, in lower case.
    by_name: HashMap<String, Vec<&'a Unpacked>>,
}

impl<'a> Files<'a> {
    pub fn of(files: &'a [Unpacked]) -> Self {
        let mut latest_first = Vec::from_iter(files.iter().filter(|file| file.refusal.is_none()));
        latest_first.sort_by_cached_key(|file| Reverse((file.attempt, precedence(file))));
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for &file in &latest_first {
            for name in originals(file.name()) {
                by_name.entry(name.to_lowercase()).or_default().push(file);
            }
        }
        Self {
            latest_first,
            by_name,
        }
    }

    /// The file at this path from the folder of `from`, whatever its capitals.
    ///
    /// An upload form flattens images/me.png to me.png, and Canvas renames a second one me-1.png.
    /// The student did nothing wrong, so such a file is found too.
    pub fn find(&self, from: &Unpacked, path: &str) -> Option<&'a Unpacked> {
        let named = self.by_name.get(&path.rsplit('/').next()?.to_lowercase())?;
        let fits = |file: &&&Unpacked| {
            let is_there = |own: String| own.to_lowercase() == path.to_lowercase();
            (from.parts.len(), file.parts.len()) == (1, 1)
                || path_from(from, file).is_some_and(is_there)
        };
        // Without Canvas's numbers, me-1.png may well be another picture than me.png.
        let is_exact =
            |file: &&&Unpacked| file.number == 0 && path_from(from, file).as_deref() == Some(path);
        named
            .iter()
            .find(is_exact)
            .or_else(|| named.iter().find(fits))
            .copied()
    }
}

/// `None` unless `file` lies in the folder of `from`, or below it.
pub fn path_from(from: &Unpacked, file: &Unpacked) -> Option<String> {
    let folder = from.parts.split_last()?.1;
    Some(file.parts.strip_prefix(folder)?.join("/"))
}

/// Canvas numbers a copy before its first dot, and browsers before the last.
fn originals(name: &str) -> impl Iterator<Item = String> {
    let before_first = name.match_indices('.').nth(1);
    let before_first = before_first.map(|(at, _)| split_copy(&name[..at]).0 + &name[at..]);
    [name.into(), split_copy(name).0]
        .into_iter()
        .chain(before_first)
}
