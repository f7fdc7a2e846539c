//! A site that is written aside and then takes the old one's place, so that a full disk or a signal
//! leaves the old one whole.

use crate::error::{Error, OrFile, Result};
use crate::{files, system};
use std::fs;
use std::path::{Path, PathBuf};

pub const FRONT_PAGE: &str = "index.html";
pub const FOLDER: &str = "site";
/// Holds the new site, and after the swap the old one. A killed run's is removed by the next.
const ASIDE: &str = ".site-draft";
/// In [`FOLDER`]. It marks the folder as ours to replace.
const STAMP: &str = "edition.txt";
/// Near the top of every front page that Matchbox writes.
const OUR_MARK: &str = "href=\"site/site.css?";
const MAX_FRONT_BYTES: u64 = 256 << 20;

pub struct Draft<'a> {
    out: &'a Path,
    edition: &'a str,
}

impl<'a> Draft<'a> {
    /// `None` if `out` already has the whole of this edition. What Matchbox did not make is refused.
    pub fn begin(out: &'a Path, edition: &'a str) -> Result<Option<Self>> {
        let (draft, front, folder) = (
            Self { out, edition },
            out.join(FRONT_PAGE),
            out.join(FOLDER),
        );
        let stamp = fs::read_to_string(folder.join(STAMP)).ok();
        if stamp
            .as_ref()
            .is_some_and(|found| *found == draft.stamp(out))
        {
            return Ok(None);
        }
        let is_empty = fs::read_dir(&folder).is_ok_and(|mut inside| inside.next().is_none());
        let foreign = if folder.exists() && !is_empty && stamp.is_none() {
            Some(folder)
        } else {
            Some(front).filter(|front| front.exists() && !is_our_front(front, stamp.is_some()))
        };
        if let Some(path) = foreign {
            return Err(Error::Failed(format!(
                "the site would replace {}, which Matchbox did not make. Move it, or add --no-site; the games are stored and will not be played again.",
                path.display()
            )));
        }
        draft.clear();
        files::create_folder(&draft.folder())?;
        Ok(Some(draft))
    }

    /// Where the new site's pages go.
    pub fn folder(&self) -> PathBuf {
        self.out.join(ASIDE).join(FOLDER)
    }

    /// All that needs space is done before anything is replaced.
    pub fn publish(self, front_page: &str) -> Result<()> {
        let (aside, live) = (self.out.join(ASIDE), self.out.join(FOLDER));
        files::write(&aside.join(FRONT_PAGE), front_page.as_bytes())?;
        files::write(&self.folder().join(STAMP), self.stamp(&aside).as_bytes())?;
        system::swap_in(&self.folder(), &live, &aside.join("old")).or_file("replace", &live)?;
        let front = self.out.join(FRONT_PAGE);
        files::rename(&aside.join(FRONT_PAGE), &front).or_file("replace", &front)
    }

    /// Of the site in `root`. The size notices a page that has been deleted or cut short.
    fn stamp(&self, root: &Path) -> String {
        let bytes = size(&root.join(FRONT_PAGE)) + size(&root.join(FOLDER));
        format!("{} {bytes}\n", self.edition)
    }

    fn clear(&self) {
        // Whatever cannot be removed now is in the way of nothing that is published.
        let _ = fs::remove_dir_all(self.out.join(ASIDE));
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        self.clear();
    }
}

/// Beside a folder that is ours, so is a page that was emptied.
fn is_our_front(path: &Path, beside_ours: bool) -> bool {
    let text = files::read_text(path, MAX_FRONT_BYTES);
    text.is_ok_and(|text| text.contains(OUR_MARK) || beside_ours && text.is_empty())
}

/// The bytes in a file or below a folder, the stamp aside.
fn size(path: &Path) -> u64 {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => {
            let inside = fs::read_dir(path).into_iter().flatten().flatten();
            let pages = inside.filter(|entry| entry.file_name() != STAMP);
            pages.map(|entry| size(&entry.path())).sum()
        }
        found => found.map_or(0, |found| found.len()),
    }
}
