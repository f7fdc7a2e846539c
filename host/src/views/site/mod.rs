//! The results site: `index.html` and the folder `site/`, which need no server and no network.

mod bracket;
mod front;
mod games;
mod index;
mod pseudonyms;
mod public;
mod student;
mod table;

use super::page::{self, ReplayPage, assets};
use crate::competition::{Out, Publishing, Results};
use crate::error::{Error, OrFile, Result};
use crate::files;
use index::Index;
use public::Public;
use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub const FRONT_PAGE: &str = "index.html";
pub const FOLDER: &str = "site";
/// In [`FOLDER`]. It marks the folder as ours to replace, and is empty until the site is whole.
const STAMP: &str = "edition.txt";

const STYLE: &str = assets!("base.css", "site.css");
const SCRIPT: &str = assets!("dom.js", "heatmap.js", "scatter.js", "site.js");

/// Students' own pages, each shown in a sandbox on its author's page.
pub struct Homepages<'a> {
    /// Changes whenever any page does.
    pub stamp: String,
    /// A username's page, with its pictures inside it as `data:` addresses.
    pub html: &'a dyn Fn(&str) -> Option<String>,
}

/// What every page is made from.
struct Site<'a> {
    results: &'a Results,
    public: Public<'a>,
    index: Index<'a>,
    /// Added to the address of each script and style sheet, so that no browser uses an old copy.
    edition: String,
    folder: PathBuf,
}

/// Replaces the site in `out`, unless it already shows these results in this way. `teams` has the
/// usernames in each team.
pub fn write(
    results: &Results,
    out: &Out,
    shows: Publishing,
    homepages: &Homepages,
    teams: &BTreeMap<String, Vec<String>>,
) -> Result<()> {
    let public = Public::new(&results.contest, out, shows, teams)?;
    let out = out.path();
    let edition = edition(results, &public, homepages);
    let (front, folder) = (out.join(FRONT_PAGE), out.join(FOLDER));
    // The size notices a page that has been deleted or cut short.
    let stamp = || format!("{edition} {}\n", size(&front) + size(&folder));
    if fs::read_to_string(folder.join(STAMP)).is_ok_and(|found| found == stamp()) {
        return Ok(());
    }
    remove(out)?;
    files::create_folder(&folder)?;
    let site = Site {
        index: Index::new(results, &public, games::rounds_that_fit(results, &public)?),
        edition: edition.clone(),
        results,
        public,
        folder: folder.clone(),
    };
    save(&folder.join(STAMP), "")?;
    let replay = ReplayPage {
        game: results.contest.game,
        data: None,
        edition: &edition,
    };
    for (name, text) in [
        ("site.css", STYLE),
        ("site.js", SCRIPT),
        ("replay.css", &replay.style()),
        ("replay.js", &replay.script()),
        ("replay.html", &page::render(&replay)),
    ] {
        save(&folder.join(name), text)?;
    }
    games::write(&site)?;
    student::write(&site, homepages)?;
    files::write(&front, front::page(&site).as_bytes())?;
    save(&folder.join(STAMP), &stamp())
}

/// Removes the site in `out`, if there is one. A folder that the host did not make is refused.
fn remove(out: &Path) -> Result<()> {
    let (front, folder) = (out.join(FRONT_PAGE), out.join(FOLDER));
    let inside = match fs::read_dir(&folder) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(()),
        inside => inside.or_file("read", &folder)?,
    };
    let inside: Vec<_> = inside.collect::<Result<_, _>>().or_file("read", &folder)?;
    if !inside.is_empty() && !folder.join(STAMP).is_file() {
        return Err(Error::Failed(format!(
            "the site would replace {}, which Matchbox did not make. Move that folder, or add --no-site; the games are stored and will not be played again.",
            folder.display()
        )));
    }
    if front.is_file() {
        fs::remove_file(&front).or_file("remove", &front)?;
    }
    // The stamp stays, so that the folder is still known as ours if this is interrupted.
    for entry in inside.iter().filter(|entry| entry.file_name() != STAMP) {
        let path = entry.path();
        let removed = match entry.file_type() {
            Ok(kind) if kind.is_dir() => fs::remove_dir_all(&path),
            _ => fs::remove_file(&path),
        };
        removed.or_file("remove", &path)?;
    }
    Ok(())
}

/// A number that changes with anything that the pages show, and with the program that makes them.
fn edition(results: &Results, public: &Public, homepages: &Homepages) -> String {
    let program = std::env::current_exe().and_then(fs::metadata).ok();
    let facts = (
        results.fingerprint(),
        (
            &public.names,
            &public.members,
            public.anonymous,
            public.output,
        ),
        (!public.anonymous).then_some(&homepages.stamp),
        program.map(|file| (file.len(), file.modified().ok())),
    );
    let hash = blake3::hash(format!("{facts:?}").as_bytes());
    u64::from_le_bytes(hash.as_bytes().as_chunks().0[0]).to_string()
}

/// The bytes in a file or below a folder, the stamp aside.
fn size(path: &Path) -> u64 {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => {
            let inside = fs::read_dir(path).into_iter().flatten().flatten();
            inside
                .filter(|entry| entry.file_name() != STAMP)
                .map(|entry| size(&entry.path()))
                .sum()
        }
        found => found.map_or(0, |found| found.len()),
    }
}

fn save(path: &Path, text: &str) -> Result<()> {
    fs::write(path, text).or_file("write", path)
}
