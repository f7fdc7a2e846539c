//! The replay page: one file that needs nothing else.

use super::captions;
use super::reel::{self, Reel, Round, World};
use crate::error::{Error, Result};
use crate::games::record::Record;
use askama::Template;

/// The most forest-fire games on one page.
pub const MAX_GAMES: usize = 20_000;

/// Files of `assets/pages`, joined into one string inside the program.
macro_rules! assets {
    ($($file:literal),+) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/pages/", $file))),+)
    };
}

pub(super) use assets;

pub(super) const STYLE: &str = assets!("base.css", "replay.css");
pub(super) const SCRIPT: &str = assets!(
    "dom.js",
    "decode.js",
    "chart.js",
    "transport.js",
    "forest.js",
    "fire.js",
    "critters.js",
    "replay.js"
);

#[derive(Template)]
#[template(path = "replay.html")]
pub(super) struct ReplayPage<'a> {
    /// The games as JSON. A site's page has none, and loads those that its address names.
    pub reel: Option<String>,
    /// Added to the address of each file that a site's page loads, so that no old copy is used.
    pub edition: &'a str,
}

/// The page that replays a record.
pub fn replay(record: &Record) -> Result<String> {
    let reel = match record {
        Record::Fire(games) if games.len() > MAX_GAMES => {
            return Err(Error::Failed(format!(
                "{} games is more than the {MAX_GAMES} that a page can hold. Play fewer rounds, or use --watch.",
                games.len()
            )));
        }
        Record::Fire(games) => Reel::Fire {
            rounds: captions::rounds(games)
                .map(|round| Round::new(round, None))
                .collect(),
        },
        Record::Critters(played) => Reel::Critters(World::new(played, None)?),
    };
    Ok(render(&ReplayPage {
        reel: Some(reel::script_json(&reel)),
        edition: "",
    }))
}

pub(super) fn render(page: &impl Template) -> String {
    page.render()
        .expect("a page is made only of strings and numbers")
}
