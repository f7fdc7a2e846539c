//! Writes the results site with the class's homepages in it.

use crate::base::console::Console;
use crate::base::error::Result;
use crate::base::lock::Lock;
use crate::competition::{Assignment, Publishing, Results};
use crate::homepage::{self, Homepage, Sanitised};
use crate::import::Ledger;
use crate::site::{self, FRONT_PAGE, Homepages, Place};
use crate::text;
use std::path::PathBuf;

/// For the pictures of all homepages together. One page gets at most half.
const PICTURE_BYTES: usize = 30_000_000;
/// The same on a site of heats, whose replays need the room.
const PICTURE_BYTES_BESIDE_HEATS: usize = 8_000_000;

/// Returns the front page. With no site asked for, an earlier one stays, unless it has names that are no
/// longer to be shown.
pub fn site(
    results: &Results,
    assignment: &Assignment,
    shows: Publishing,
    console: &dyn Console,
) -> Result<Option<PathBuf>> {
    let out = &assignment.out;
    let place = Place::of(out, results.contest.game);
    if shows.no_site {
        if shows.anonymous && !place.is_anonymous() && !assignment.memory().named_seeds.is_empty() {
            place.clear()?;
        }
        return Ok(None);
    }
    // Shards may be merged where the plugins are not, and then there are no homepages or teams.
    let dir = &assignment.plugins().unwrap_or(out.libraries());
    let _no_import = Lock::to_read(dir, console)?;
    let page = |user: &str| Homepage::imported(dir, user);
    let entries = results.contest.manifest.entries.iter();
    let pages = entries.filter_map(|entry| page(&entry.name)).count();
    let room = match results.contest.game.match_ups() {
        Some(_) => PICTURE_BYTES,
        None => PICTURE_BYTES_BESIDE_HEATS,
    } / pages.max(2);
    let html = &|user: &str| {
        let say = |error: &_| console.note(&format!("{user}'s homepage is not shown: {error}"));
        let Sanitised { html, left_out } = page(user)?.sanitised(room).inspect_err(say).ok()?;
        if left_out > 0 {
            console.note(&format!(
                "{user}'s homepage is shown without {}: each page has {} kB for pictures, and only a whole JPEG or PNG can be scaled to fit.",
                text::count(left_out, "picture"),
                room / 1000
            ));
        }
        Some(html)
    };
    let stamp = homepage::stamp(dir);
    let teams = Ledger::teams_in(dir, results.contest.game.roles, console);
    let (homepages, note) = (Homepages { stamp, html }, |text: &str| console.note(text));
    site::write(results, out, shows, &homepages, &teams, &note)?;
    Ok(Some(place.folder.join(FRONT_PAGE)))
}
