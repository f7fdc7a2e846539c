//! Picks a student's homepage, and the files that go with it, out of their upload.

use super::beside::{Files, path_from};
use super::choose::split_copy;
use super::unpack::Unpacked;
use crate::base::error::Result;
use crate::base::files;
use crate::homepage::{self, Target};
use std::collections::BTreeMap;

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

/// The latest page and its files, by their paths in the homepage's folder. Each path is made of
/// plain names, and none lies inside another.
pub fn gather(files: &[Unpacked]) -> Result<BTreeMap<String, &Unpacked>> {
    let (files, mut kept) = (Files::of(files), BTreeMap::new());
    let Some(&page) = files.latest_first.iter().find(|file| is_page(file)) else {
        return Ok(kept);
    };
    let mut wanted = vec![(homepage::FILE_NAME.to_owned(), page)];
    for link in homepage::links(&homepage::decode(&page.contents()?)) {
        if let Target::Local(path) = link.target {
            wanted.extend(files.find(page, &path).map(|file| (path.clone(), file)));
        }
    }
    let others = files
        .latest_first
        .iter()
        .filter(|file| is_web_file(file.name()) && !is_page(file));
    wanted.extend(others.filter_map(|&file| Some((path_from(page, file)?, file))));
    for (path, file) in wanted {
        if files::fits_among(&path, kept.keys()) {
            kept.insert(path, file);
        }
    }
    Ok(kept)
}
