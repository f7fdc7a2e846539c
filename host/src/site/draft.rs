//! Where a game's site lies in `site/`, and how a new one takes its place. It is written aside first, so
//! that a full disk or a signal leaves the old one whole.
//!
//! The first game to be published has the folder itself, and each other game a folder within it.

use crate::base::error::{Error, OrFile, Result};
use crate::base::files;
use crate::base::scratch::Scratch;
use crate::competition::Out;
use crate::game::Info;
use crate::system;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub const FRONT_PAGE: &str = "index.html";
/// Marks a folder as ours to replace. It holds the site's edition, its size, its game and [`ANONYMOUS`].
const STAMP: &str = "edition.txt";
const ANONYMOUS: &str = "anonymous";
/// The folders of a site's own pages.
const OWN_FOLDERS: [&str; 2] = ["games", "students"];
/// Around a front page's links to the other games.
const LINKS: [&str; 2] = ["<!-- games -->", "<!-- /games -->"];
const MAX_FRONT_BYTES: u64 = 256 << 20;

/// One game's place.
pub struct Place<'a> {
    out: &'a Out,
    game: &'a Info,
    pub folder: PathBuf,
}

pub struct Draft<'a> {
    place: &'a Place<'a>,
    scratch: Scratch,
}

impl<'a> Place<'a> {
    pub fn of(out: &'a Out, game: &'a Info) -> Self {
        let root = out.site();
        let is_anothers = match stamp(&root).get(2) {
            Some(owner) => owner != game.name,
            None => released_front(out)
                .is_some_and(|page| !page.contains(&format!("<h1>{}</h1>", game.competition))),
        };
        let folder = match (is_anothers, OWN_FOLDERS.contains(&game.name)) {
            (false, _) => root,
            (true, false) => root.join(game.name),
            (true, true) => root.join(format!("{}~", game.name)),
        };
        Self { out, game, folder }
    }

    /// Whether the site that is there has pseudonyms.
    pub fn is_anonymous(&self) -> bool {
        stamp(&self.folder)
            .get(3)
            .is_some_and(|word| word == ANONYMOUS)
    }

    /// `None` if the whole of this edition is there already. What Matchbox did not make is refused.
    pub fn draft(&self, edition: &str) -> Result<Option<Draft<'_>>> {
        let stamp = stamp(&self.folder);
        if stamp.starts_with(&[edition.into(), size(&self.folder).to_string()]) {
            return Ok(None);
        }
        let mut inside = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let is_foreign = !self.folder.join(STAMP).exists()
            && (self.folder.is_file() || inside.any(|entry| !is_site(&entry.path())));
        if is_foreign {
            return Err(Error::Failed(format!(
                "the site would replace {}, which Matchbox did not make. Move it, or add --no-site; the games are stored and will not be played again.",
                self.folder.display()
            )));
        }
        self.blank().map(Some)
    }

    /// Takes this game's site away, and leaves the others.
    pub fn clear(&self) -> Result<()> {
        if !self.folder.join(STAMP).exists() {
            return Ok(());
        }
        self.blank()?.replace()?;
        // It stays if other games are in it.
        let _ = fs::remove_dir(&self.folder);
        link_games(&self.out.site())
    }

    fn blank(&self) -> Result<Draft<'_>> {
        let scratch = Scratch::within(self.out.path()).or_file("write in", self.out.path())?;
        let draft = Draft {
            place: self,
            scratch,
        };
        files::create_folder(&draft.folder())?;
        Ok(draft)
    }
}

impl Draft<'_> {
    /// Where the new site's pages go.
    pub fn folder(&self) -> PathBuf {
        self.scratch.path().join("site")
    }

    pub fn publish(self, front_page: &str, edition: &str, anonymous: bool) -> Result<()> {
        let (folder, Place { out, game, .. }) = (self.folder(), self.place);
        files::write(&folder.join(FRONT_PAGE), front_page.as_bytes())?;
        let names = if anonymous { ANONYMOUS } else { "named" };
        let stamp = format!("{edition} {} {} {names}\n", size(&folder), game.name);
        files::write(&folder.join(STAMP), stamp.as_bytes())?;
        self.replace()?;
        link_games(&out.site())
    }

    /// All that needs space is done before anything is replaced.
    fn replace(self) -> Result<()> {
        let (out, live) = (self.place.out, &self.place.folder);
        for name in other_games(live) {
            copy_folder(&live.join(&name), &self.folder().join(name))?;
        }
        let spare = self.scratch.path().join("old");
        system::swap_in(&self.folder(), live, &spare).or_file("replace", live)?;
        if *live == out.site() && released_front(out).is_some() {
            let front = out.path().join(FRONT_PAGE);
            fs::remove_file(&front).or_file("remove", &front)?;
        }
        Ok(())
    }
}

/// The front page that stands beside `site/` with a store of format 1.
fn released_front(out: &Out) -> Option<String> {
    let page = files::read_text(&out.path().join(FRONT_PAGE), MAX_FRONT_BYTES).ok()?;
    page.contains("href=\"site/site.css?").then_some(page)
}

fn stamp(folder: &Path) -> Vec<String> {
    let text = fs::read_to_string(folder.join(STAMP)).unwrap_or_default();
    text.split_whitespace().map(String::from).collect()
}

fn is_site(folder: &Path) -> bool {
    folder.join(STAMP).is_file()
}

/// The names of the folders that hold other games' sites.
fn other_games(site: &Path) -> Vec<String> {
    let inside = fs::read_dir(site).into_iter().flatten().flatten();
    let sites = inside.filter(|entry| is_site(&entry.path()));
    let mut names = Vec::from_iter(sites.filter_map(|entry| entry.file_name().into_string().ok()));
    names.sort();
    names
}

/// Links the first game's front page to the others, and changes nothing else in it.
fn link_games(root: &Path) -> Result<()> {
    let path = root.join(FRONT_PAGE);
    let page = files::read_text(&path, MAX_FRONT_BYTES).unwrap_or_default();
    let Some((before, (now, after))) = page
        .split_once(LINKS[0])
        .and_then(|(before, rest)| Some((before, rest.split_once(LINKS[1])?)))
    else {
        return Ok(());
    };
    let link = |name: String| {
        let name = super::public::escaped(&name);
        format!(
            " <a href=\"{name}/{FRONT_PAGE}\">{} ▸</a>",
            crate::text::capitalised(&name)
        )
    };
    let links = String::from_iter(other_games(root).into_iter().map(link));
    if links == now {
        return Ok(());
    }
    files::write(
        &path,
        [before, LINKS[0], &links, LINKS[1], after]
            .concat()
            .as_bytes(),
    )?;
    let mut stamp = stamp(root);
    if let Some(bytes) = stamp.get_mut(1) {
        let was = bytes.parse::<usize>().unwrap_or(0);
        *bytes = (was + links.len()).saturating_sub(now.len()).to_string();
    }
    files::write(&root.join(STAMP), (stamp.join(" ") + "\n").as_bytes())
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry.map_err(std::io::Error::from).or_file("read", from)?;
        let copy = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
        if entry.file_type().is_dir() {
            files::create_folder(&copy)?;
        } else {
            fs::copy(entry.path(), &copy).or_file("write", &copy)?;
        }
    }
    Ok(())
}

/// The bytes in one game's pages. It notices one that has been deleted or cut short.
fn size(site: &Path) -> u64 {
    let all = WalkDir::new(site).min_depth(1).into_iter();
    let own = all.filter_entry(|entry| {
        entry.file_name() != STAMP && !(entry.file_type().is_dir() && is_site(entry.path()))
    });
    let pages = own.flatten().filter(|entry| entry.file_type().is_file());
    pages
        .filter_map(|page| Some(page.metadata().ok()?.len()))
        .sum()
}
