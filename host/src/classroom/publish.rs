//! Writes the results site with the class's homepages in it, and says how to publish it.

use super::homepage::{self, Homepage};
use super::import::Ledger;
use crate::competition::{Out, Publishing, Results};
use crate::console::Console;
use crate::error::Result;
use crate::views::site::{self, FOLDER, FRONT_PAGE, Homepages};
use std::path::Path;

pub fn site(results: &Results, out: &Out, shows: Publishing, console: &dyn Console) -> Result<()> {
    let dir = Path::new(&results.contest.manifest.dir);
    let html = &|user: &str| {
        let page = Homepage::imported(dir, user)?.sanitised();
        let say = |error: &_| console.note(&format!("{user}'s homepage is not shown: {error}"));
        page.inspect_err(say).ok()
    };
    let stamp = homepage::stamp(dir);
    let teams = Ledger::teams_in(dir, console);
    site::write(results, out, shows, &Homepages { stamp, html }, &teams)?;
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
