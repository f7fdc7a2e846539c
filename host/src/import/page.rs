//! Picks a student's homepage, and the files that go with it, out of their upload.

use super::choose::{precedence, split_copy};
use super::unpack::Unpacked;
use crate::base::error::Result;
use crate::base::files;
use crate::homepage::{self, Target};
use std::cmp::Reverse;
use std::collections::BTreeMap;

const MAX_NAME_BYTES: usize = 200;
/// Kept even if the page does not name them, since its style sheets and other pages may.
const WEB_FILES: [&str; 13] = [
    "png", "jpg", "jpeg", "jfif", "gif", "webp", "avif", "bmp", "svg", "ico", "css", "html", "htm",
];

pub fn is_page(file: &Unpacked) -> bool {
    matches!(
        &*split_copy(file.name()).0.to_lowercase(),
        "mypage.html" | "mypage.htm"
    )
}

pub fn is_web_file(name: &str) -> bool {
    let extension = name.rsplit_once('.').unwrap_or_default().1;
    WEB_FILES.contains(&extension.to_lowercase().as_str())
}

/// Canvas numbers a copy before its first dot, and browsers before the last.
fn is_copy_of(copy: &str, name: &str) -> bool {
    let before_first = copy
        .match_indices('.')
        .nth(1)
        .map(|(at, _)| split_copy(&copy[..at]).0 + &copy[at..]);
    copy == name
        || split_copy(copy).0 == name
        || before_first.is_some_and(|original| original == name)
}

/// The latest page and its files, by their paths in the homepage's folder. Each path is made of
/// plain names, and none lies inside another.
pub fn gather(files: &[Unpacked]) -> Result<BTreeMap<String, &Unpacked>> {
    let mut latest_first: Vec<&Unpacked> =
        files.iter().filter(|file| file.refusal.is_none()).collect();
    latest_first.sort_by_key(|file| Reverse((file.attempt, precedence(file))));
    let mut kept = BTreeMap::new();
    let Some(&page) = latest_first.iter().find(|file| is_page(file)) else {
        return Ok(kept);
    };
    let folder = &page.parts[..page.parts.len() - 1];
    let beside = |file: &Unpacked| Some(file.parts.strip_prefix(folder)?.join("/"));
    let mut wanted = vec![(homepage::FILE_NAME.to_owned(), page)];

    // An upload form flattens images/me.png to me.png, and Canvas renames a second one me-1.png.
    // The student did nothing wrong, so such a file is put where the page looks for it.
    for link in homepage::links(&homepage::decode(&page.contents()?)) {
        let Target::Local(path) = link.target else {
            continue;
        };
        let name = path.rsplit('/').next().unwrap_or_default();
        let fits = |file: &&&Unpacked| {
            let loose = file.parts.len() == 1 && is_copy_of(file.name(), name);
            beside(file).as_ref() == Some(&path) || (loose && folder.is_empty())
        };
        // Without Canvas's numbers, me-1.png may well be another picture than me.png.
        let exact = latest_first
            .iter()
            .find(|file| file.number == 0 && beside(file).as_ref() == Some(&path));
        let found = exact.or_else(|| latest_first.iter().find(fits));
        wanted.extend(found.map(|&file| (path.clone(), file)));
    }
    let others = latest_first
        .iter()
        .filter(|file| is_web_file(file.name()) && !is_page(file));
    wanted.extend(others.filter_map(|&file| Some((beside(file)?, file))));

    for (path, file) in wanted {
        let within = |a: &str, b: &str| {
            format!("{a}/")
                .to_lowercase()
                .starts_with(&format!("{b}/").to_lowercase())
        };
        let clashes = kept
            .keys()
            .any(|other: &String| within(other, &path) || within(&path, other));
        if !clashes && path.len() <= 500 && path.split('/').all(is_plain_name) {
            kept.insert(path, file);
        }
    }
    Ok(kept)
}

/// Whether one part of a path can be a file's name on every system, and nothing more than that.
fn is_plain_name(part: &str) -> bool {
    let is_reserved = files::is_device_name(part) || part.contains(['<', '>', '"', '|', '?', '*']);
    !(part.is_empty()
        || part.starts_with('.')
        || (cfg!(windows) && is_reserved)
        || part.len() > MAX_NAME_BYTES
        || part.contains(|c: char| c.is_control() || matches!(c, '/' | '\\' | ':')))
}
