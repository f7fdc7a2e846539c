//! The results site: the folder `site/`, which needs no server and no network.

mod bouts;
mod bracket;
mod draft;
mod faults;
mod front;
mod games;
mod index;
mod lapsed;
mod links;
mod pseudonyms;
mod public;
pub mod publish;
mod season;
mod student;
mod table;

pub use draft::{FRONT_PAGE, Place};
pub use pseudonyms::Key;

use crate::base::error::{OrFile, Result};
use crate::competition::{Out, Publishing, Results};
use crate::game::Info;
use crate::game::page::{self, ReplayPage, assets};
use index::Index;
use public::Public;
use season::Season;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const STYLE: &str = assets!("base.css", "site.css");
const SCRIPT: &str = assets!(
    "dom.js",
    "heatmap.js",
    "scatter.js",
    "season.js",
    "bracket.js",
    "site.js"
);
/// What homepages, the lists of bouts and their replays may take up. With the rest, a site stays
/// under 100 MB.
pub const BUDGET_BYTES: usize = 90_000_000;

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
    season: Season,
    /// Added to the address of each page, script and style sheet, so that no browser uses an old copy.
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
    note: &dyn Fn(&str),
) -> Result<()> {
    let public = Public::new(&results.contest, out, shows, teams)?;
    let season = Season::read(&out.season(), results, &public, note)?;
    let edition = edition(results, &public, &season, homepages);
    let place = Place::of(out, results.contest.game);
    let Some(draft) = place.draft(&edition)? else {
        return season.save(&out.season());
    };
    let homepage = |entry| public.username(entry).and_then(homepages.html);
    let homepages = Vec::from_iter((0..public.names.len()).map(homepage));
    let room = BUDGET_BYTES.saturating_sub(homepages.iter().flatten().map(String::len).sum());
    let (folder, kept_room) = (draft.folder(), room / 10);
    let room = games::Room::new(results, &public, room - kept_room)?;
    let mut site = Site {
        index: Index::new(results, &public, room.rounds),
        edition: edition.clone(),
        results,
        public,
        season,
        folder: folder.clone(),
    };
    let replay = ReplayPage {
        is_uncaptured: false,
        game: results.contest.game,
        data: None,
        viewer: "",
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
    let (places, firsts) = games::write(&site, &room)?;
    for place in places {
        site.index.bouts[place].has_replay = true;
    }
    lapsed::write_with_directory(&site, firsts, &replay.script(), &place.folder, kept_room)?;
    student::write(&site, &homepages)?;
    draft.publish(&front::page(&site), &edition, shows.anonymous)?;
    site.season.save(&out.season())
}

/// How a game's site shows its students.
pub struct Listing {
    /// `None` if there is no site.
    folder: Option<PathBuf>,
    /// Empty unless the site is anonymous.
    pub pseudonyms: Key,
}

impl Listing {
    pub fn of(out: &Out, game: &Info) -> Result<Self> {
        let place = Place::of(out, game);
        let pseudonyms = match place.is_anonymous() {
            true => pseudonyms::read(&out.pseudonyms())?,
            false => Key::new(),
        };
        let within = place.folder.strip_prefix(out.site()).ok();
        let is_there = place.folder.join(FRONT_PAGE).exists();
        let folder = within.filter(|_| is_there).map(Path::to_owned);
        Ok(Self { folder, pseudonyms })
    }

    /// The address of a player's page within the site.
    pub fn page(&self, user: &str) -> Option<String> {
        let name = self.pseudonyms.get(user).map_or(user, String::as_str);
        let page = self
            .folder
            .as_ref()?
            .join("students")
            .join(public::file_name(name) + ".html");
        Some(page.to_string_lossy().replace('\\', "/"))
    }
}

/// A number that changes with anything that the pages show, and with the program that makes them.
fn edition(results: &Results, public: &Public, season: &Season, homepages: &Homepages) -> String {
    let program = std::env::current_exe().and_then(fs::metadata).ok();
    let facts = (
        results.fingerprint(),
        season.points(),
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
    u32::from_le_bytes(hash.as_bytes().as_chunks().0[0]).to_string()
}

fn save(path: &Path, text: &str) -> Result<()> {
    fs::write(path, text).or_file("write", path)
}
