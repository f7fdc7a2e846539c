//! Writes the results site with the class's homepages in it, and says how to publish it.

use super::homepage::{self, Homepage, Sanitised};
use super::import::Ledger;
use crate::competition::{Out, Publishing, Results};
use crate::console::Console;
use crate::error::Result;
use crate::text;
use crate::views::site::{self, FOLDER, FRONT_PAGE, Homepages};
use std::path::Path;

/// For the pictures of all homepages together. One page gets at most half.
const PICTURE_BYTES: usize = 30_000_000;
/// The same on a site of heats, whose replays need the room.
const PICTURE_BYTES_BESIDE_HEATS: usize = 8_000_000;

pub fn site(results: &Results, out: &Out, shows: Publishing, console: &dyn Console) -> Result<()> {
    let dir = Path::new(&results.contest.manifest.dir);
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
    console.note(&format!(
        "The site is {}. To publish it, copy only that file and the folder {FOLDER} beside it.",
        out.path().join(FRONT_PAGE).display()
    ));
    if shows.anonymous {
        console.note(&format!(
            "It is anonymous, and stays so until --anonymous=false. {} says who is who. Keep it private.",
            out.pseudonyms().display()
        ));
    }
    Ok(())
}
