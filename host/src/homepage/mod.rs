//! A student's `mypage.html`: where it is kept, whether it is whole, and a copy that is safe to show.

mod links;
mod picture;
mod sanitise;

pub use links::{Target, declared, decode, links};
pub use sanitise::{Sanitised, sanitise};

use crate::base::cache::Cache;
use crate::base::error::Result;
use crate::base::files;
use crate::text;
use std::fs;
use std::path::{Path, PathBuf};

pub const FILE_NAME: &str = "mypage.html";
/// In the plugin folder; it holds a folder for each student.
pub const FOLDER: &str = "homepages";
pub const MAX_PAGE_BYTES: u64 = 1 << 20;
/// For one picture, or anything else that the page uses.
pub const MAX_ASSET_BYTES: u64 = 16 << 20;

pub struct Homepage {
    folder: PathBuf,
}

/// What looking through a page found.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Review {
    /// How many pictures and local links resolve.
    pub resolved: usize,
    /// A sentence for each that does not.
    pub broken: Vec<String>,
    /// Pictures, styles and scripts on other sites, which the results site does not load.
    pub outside: Vec<String>,
}

impl Review {
    /// What is broken, or that nothing is.
    pub fn verdict(&self) -> String {
        match (self.resolved, self.broken.is_empty()) {
            (_, false) => self.broken.join("\n"),
            (0, true) => "It has no picture or local link.".into(),
            (count, true) => format!("Every picture and local link resolves ({count} in all)."),
        }
    }
}

/// Changes whenever an imported page, or a file beside one, does.
pub fn stamp(dir: &Path) -> String {
    let entries = walkdir::WalkDir::new(dir.join(FOLDER))
        .into_iter()
        .flatten();
    let mut facts = Vec::from_iter(entries.filter_map(|entry| {
        let file = entry.metadata().ok().filter(|file| !file.is_dir())?;
        Some((entry.into_path(), file.len(), file.modified().ok()))
    }));
    facts.sort();
    blake3::hash(format!("{facts:?}").as_bytes()).to_string()
}

/// Where `import` keeps this student's page.
pub fn folder_of(dir: &Path, user: &str) -> PathBuf {
    dir.join(FOLDER).join(files::name_for(user))
}

impl Homepage {
    /// For grading: 1 for a whole page, a half for one with something broken, and why.
    pub fn score(page: Option<&Self>) -> (f64, String) {
        page.map(Self::review)
            .map_or((0.0, format!("There is no {FILE_NAME}.")), |review| {
                (
                    if review.broken.is_empty() { 1.0 } else { 0.5 },
                    review.verdict(),
                )
            })
    }

    /// The page that `import` kept for this student.
    pub fn imported(dir: &Path, user: &str) -> Option<Self> {
        Self::within(folder_of(dir, user))
    }

    /// The imported page, or else the one beside the plugins, as in a student's own folder.
    pub fn find(dir: &Path, user: &str) -> Option<Self> {
        Self::imported(dir, user).or_else(|| Self::within(dir.to_owned()))
    }

    fn within(folder: PathBuf) -> Option<Self> {
        let page = Self { folder };
        page.locate(FILE_NAME).is_ok().then_some(page)
    }

    pub fn review(&self) -> Review {
        let mut review = Review::default();
        let html = match self.html() {
            Ok(html) => html,
            Err(error) => {
                review.broken.push(error.to_string());
                return review;
            }
        };
        for link in links(&html) {
            let problem = match &link.target {
                Target::Local(path) => self.locate(path).err(),
                Target::Unreachable => Some(format!(
                    "is outside the page's folder, so it will not be handed in. Copy the file next to {FILE_NAME} and use its name alone"
                )),
                Target::Outside if link.embedded => {
                    review.outside.push(text::one_line(&link.written));
                    continue;
                }
                Target::Outside | Target::Inline => continue,
            };
            match problem {
                None => review.resolved += 1,
                Some(problem) => review.broken.push(format!(
                    "The {} \"{}\" {problem}.",
                    if link.embedded { "file" } else { "link" },
                    text::one_line(&link.written)
                )),
            }
        }
        review
    }

    /// One self-contained document that runs no script and makes no request. Its pictures take up at
    /// most `room` bytes of it.
    pub fn sanitised(&self, room: usize) -> Result<Sanitised> {
        let read = |path: &str| files::read(&self.locate(path).ok()?, MAX_ASSET_BYTES).ok();
        let cache = Cache::open(None).ok();
        Ok(sanitise(&self.html()?, &read, room, cache.as_ref()))
    }

    fn html(&self) -> Result<String> {
        files::read(&self.folder.join(FILE_NAME), MAX_PAGE_BYTES).map(|bytes| decode(&bytes))
    }

    /// Follows a relative path as Linux would on every system, capitals included, and never through
    /// a symbolic link. The error is the rest of a sentence about the path.
    fn locate(&self, path: &str) -> Result<PathBuf, String> {
        let mut found = Path::new(".").join(&self.folder);
        for part in path.split('/') {
            let listing = fs::read_dir(&found).into_iter().flatten().flatten();
            let names: Vec<(String, PathBuf)> = listing
                .filter(|entry| {
                    entry
                        .file_type()
                        .is_ok_and(|kind| kind.is_file() || kind.is_dir())
                })
                .map(|entry| {
                    (
                        links::composed(&entry.file_name().to_string_lossy()),
                        entry.path(),
                    )
                })
                .collect();
            if let Some((_, path)) = names.iter().find(|(name, _)| name == part) {
                found.clone_from(path);
                continue;
            }
            let near = names
                .iter()
                .find(|(name, _)| name.to_lowercase() == part.to_lowercase());
            return Err(match near {
                Some((name, _)) => format!(
                    "differs from {} in its capitals, which matter on other machines. Spell them alike",
                    text::one_line(name)
                ),
                None => "is not in the page's folder. Add the file, or correct the name".into(),
            });
        }
        if found
            .metadata()
            .is_ok_and(|file| file.len() > MAX_ASSET_BYTES)
        {
            return Err(format!(
                "is larger than the limit of {}. Use a smaller one",
                text::bytes(MAX_ASSET_BYTES)
            ));
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_broken_picture_and_link_is_explained() {
        let folder = tempfile::tempdir().unwrap();
        let page = r##"<IMG SRC=my%20cat.png?v=2><img src="Dog.png"><a href='cv.html#top'>CV</a>
            <img src="C:\Users\me\me.jpg"><img src="../up.png"><!-- <img src=old.png> -->
            <a href="#top"></a><a href="https://example.edu"></a><img src="//example.edu/a.png">"##;
        for (name, contents) in [(FILE_NAME, page), ("my cat.png", ""), ("dog.png", "")] {
            fs::write(folder.path().join(name), contents).unwrap();
        }
        let review = Homepage::find(folder.path(), "anyone").unwrap().review();
        assert_eq!(review.resolved, 1);
        assert_eq!(review.outside, ["//example.edu/a.png"]);
        let expected = ["capitals", "not in the page's", "outside", "outside"];
        assert_eq!(review.broken.len(), expected.len(), "{review:?}");
        for (sentence, words) in review.broken.iter().zip(expected) {
            assert!(sentence.contains(words), "{sentence}");
        }
        assert!(Homepage::imported(folder.path(), "anyone").is_none());
    }

    #[cfg(unix)]
    #[test]
    fn a_symbolic_link_is_not_followed() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::write(path(FILE_NAME), "<link rel=stylesheet href=a.css>").unwrap();
        fs::write(path("private"), "private words").unwrap();
        std::os::unix::fs::symlink(path("private"), path("a.css")).unwrap();
        let page = Homepage::find(folder.path(), "anyone").unwrap();
        assert!(!page.sanitised(0).unwrap().html.contains("private"));
        assert_eq!(page.review().broken.len(), 1);
    }
}
