//! A page for each player: its figures, its forfeits, and the tables of its games.

use super::bouts::Bouts;
use super::faults::{self, Faults};
use super::season::Season;
use super::table::{Cell, Table};
use super::{Site, save};
use crate::base::error::Result;
use crate::base::files;
use crate::competition::{Status, columns};
use crate::game::page;
use crate::text;
use askama::Template;

#[derive(Template)]
#[template(path = "student.html")]
struct StudentPage<'a> {
    edition: &'a str,
    season: &'a Season,
    game: &'a str,
    name: &'a str,
    members: Option<&'a str>,
    version: Option<Version>,
    figures: &'a [(String, Cell)],
    faults: &'a Faults,
    /// `Ranks` in `assets/pages/season.js`, if there is more than one.
    ranks: Option<String>,
    heading: String,
    table: Table,
    /// Those against each opponent, if `table` sums them up.
    rounds: Option<Table>,
    /// How many rounds the list holds, if that is not all.
    listed: Option<u32>,
    /// Whether some of the rows have no replay.
    has_unseen: bool,
    homepage: Option<&'a str>,
}

/// What a page says of an entry that has come or gone since the freeze.
struct Version {
    words: &'static str,
    /// The text and the address of a link to its author's other one.
    other: Option<(&'static str, String)>,
}

/// `homepages` has one for each entry.
pub fn write(site: &Site, homepages: &[Option<String>]) -> Result<()> {
    let (public, index, contest) = (&site.public, &site.index, &site.results.contest);
    let folder = site.folder.join("students");
    files::create_folder(&folder)?;
    let (bouts, faults) = (Bouts::new(site)?, faults::of_everyone(site));
    // The files' times, and their order in the folder, show the order in which they were written.
    for entry in public.sorted(0..public.names.len()) {
        let ((table, rounds), ranks) = (bouts.tables(entry), site.season.ranks(entry));
        let has_line = ranks.len() > 1 && site.results.row(entry).is_some();
        let page = page::render(&StudentPage {
            edition: &site.edition,
            season: &site.season,
            game: contest.game.title,
            name: &public.names[entry],
            members: public.members[entry].as_deref(),
            version: version(site, entry),
            figures: &figures(site, entry),
            faults: &faults[entry],
            ranks: has_line.then(|| page::script_json(&ranks)),
            has_unseen: bouts.places[entry]
                .iter()
                .any(|&place| !index.bouts[place].has_replay),
            heading: text::capitalised(contest.game.bout()) + "s",
            table,
            rounds,
            listed: Some(index.rounds).filter(|&rounds| rounds < contest.rounds()),
            homepage: homepages[entry].as_deref(),
        });
        save(&folder.join(public.file(entry) + ".html"), &page)?;
    }
    Ok(())
}

fn version(site: &Site, entry: usize) -> Option<Version> {
    let (words, link) = match site.results.contest.manifest.entries[entry].status {
        Status::OnTime => return None,
        Status::Gone => (
            "This is the version that played when the standings were frozen. It keeps its place in them, and its games still count for its opponents.",
            "See the new version",
        ),
        Status::Late => (
            "These files came after the standings were frozen. They have played the same opponents, and change nobody else's result.",
            "See the frozen version",
        ),
    };
    let other = site.public.other_version(entry);
    Some(Version {
        words,
        other: other.map(|other| (link, site.page_of(other))),
    })
}

/// Nothing for a player that is not ranked.
fn figures(site: &Site, entry: usize) -> Vec<(String, Cell)> {
    let game = site.results.contest.game;
    let Some(row) = site.index.rows[entry] else {
        return Vec::new();
    };
    let is_late = row.status == Status::Late;
    let rank = Cell::new(row.rank).aside(format!(
        "of {}",
        site.index.field().count() + usize::from(is_late)
    ));
    let likely = Cell::new(columns::ranks(row.rank_interval));
    let mut figures = vec![(if is_late { "Would rank" } else { "Rank" }.into(), rank)];
    figures.extend(site.season.movement(row).map(|cell| ("Move".into(), cell)));
    figures.push(("Likely rank".into(), likely));
    if let Some(words) = game.match_ups() {
        let record = format!(
            "{}–{}–{}",
            row.tally.wins,
            row.tally.draws,
            row.tally.losses()
        );
        let side = |side| Cell::mean(words.shown(side, row.side(side)));
        figures.extend([
            ("Won, drawn, lost".into(), Cell::new(record)),
            ("Win rate".into(), Cell::share(row.win_rate())),
            (words.label(game, 0), side(0).class("first")),
            (words.label(game, 1), side(1).class("second")),
        ]);
    } else {
        figures.push((
            "Mean score, in average company".into(),
            Cell::mean(Some(row.mean).filter(|_| row.tally.count() > 0)),
        ));
        figures.push(("Heats".into(), Cell::new(row.tally.count())));
    }
    figures
}
