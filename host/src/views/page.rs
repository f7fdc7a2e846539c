//! The replay page: one file that needs nothing else. `assets/pages/types.d.ts` is the other side of
//! its data.

use crate::error::{Error, Result};
use crate::game::record::{self, Record};
use crate::game::{Info, Played, Player};
use crate::text;
use askama::Template;
use serde::Serialize;
use serde_json::value::RawValue;

/// The most games on one page.
pub const MAX_GAMES: usize = 20_000;

/// The digits in which games spell their states, as `replay.js` reads them. They are punctuation,
/// since a search of an anonymous site for a username would find short ones by chance among letters.
pub const SIGNS: &[u8; 26] = b"!#$%&()*+,:;=>?@[]^{|}~/'`";

/// Files of `assets/pages`, joined into one string inside the program.
macro_rules! assets {
    ($($file:literal),+) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/pages/", $file))),+)
    };
}

pub(super) use assets;

/// The page that replays a record.
pub fn replay(record: &Record) -> Result<String> {
    if record.games.len() > MAX_GAMES {
        return Err(Error::Failed(format!(
            "{} games is more than the {MAX_GAMES} that a page can hold. Play fewer rounds, or use --watch.",
            record.games.len()
        )));
    }
    Ok(render(&ReplayPage {
        game: record.info,
        data: Some(script_json(&rounds(record, None)?)),
        edition: "",
        is_uncaptured: record
            .games
            .iter()
            .flat_map(|game| game.players())
            .any(|one| one.conduct.uncaptured),
    }))
}

#[derive(Template)]
#[template(path = "replay.html")]
pub(super) struct ReplayPage<'a> {
    pub game: &'a Info,
    /// The rounds as JSON. A site's page has none, and loads those that its address names.
    pub data: Option<String>,
    /// Added to the address of each file that a site's page loads, so that no old copy is used.
    pub edition: &'a str,
    /// Whether a plugin may have printed what the page cannot show.
    pub is_uncaptured: bool,
}

impl ReplayPage<'_> {
    pub fn style(&self) -> String {
        [assets!("base.css", "replay.css"), self.game.page.style].concat()
    }

    pub fn script(&self) -> String {
        let shell = assets!(
            "dom.js",
            "chart.js",
            "transport.js",
            "address.js",
            "replay.js"
        );
        [shell, self.game.page.script].concat()
    }

    /// The game's markup for one place in the page.
    fn slot(&self, name: &str) -> &str {
        let mut pieces = self.game.page.markup.split("<!-- ");
        let own = pieces.find_map(|piece| piece.strip_prefix(name)?.strip_prefix(" -->"));
        own.unwrap_or_default()
    }
}

/// A match-up, the one game of it that could be played, or a heat.
#[derive(Serialize)]
pub(super) struct Round {
    round: u32,
    games: Vec<Box<RawValue>>,
    verdict: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
}

pub(super) fn rounds(record: &Record, command: Option<String>) -> Result<Vec<Round>> {
    let round = |games: &[Box<dyn Played>]| {
        Ok(Round {
            round: games[0].deal().1,
            games: games
                .iter()
                .map(|game| game.page())
                .collect::<Result<_>>()?,
            verdict: record::verdict(record.info, games),
            command: command.clone(),
        })
    };
    record.rounds().map(round).collect()
}

/// The forfeits and the output of one game, each with its player's place among those given.
#[derive(Default, Serialize)]
pub struct Notes<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forfeits: Vec<serde_json::Value>,
    /// A player, a step, and what was printed in it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub printed: Vec<(usize, u32, &'a str)>,
}

impl<'a> Notes<'a> {
    pub fn new(players: impl IntoIterator<Item = Player<'a>>) -> Self {
        let mut notes = Self::default();
        for (who, player) in players.into_iter().enumerate() {
            if let Some((forfeit, words)) = player.forfeit.zip(player.explanation()) {
                notes.forfeits.push(serde_json::json!({
                    "who": who, "step": forfeit.step, "text": text::harmless(&words), "attempt": forfeit.attempt,
                }));
            }
            let printed = &player.conduct.printed;
            notes
                .printed
                .extend(printed.iter().map(|one| (who, one.step, &*one.text)));
            if let Some(last) = printed.last().filter(|_| player.conduct.truncated) {
                notes
                    .printed
                    .push((who, last.step, "\n(some of its output was dropped)"));
            }
        }
        notes
    }
}

/// JSON that is also safe inside a `<script>` element, where `</script>` or `<!--` would end it.
pub(super) fn script_json(value: &impl Serialize) -> String {
    record::raw(value).get().replace('<', "\\u003c")
}

pub(super) fn render(page: &impl Template) -> String {
    page.render()
        .expect("a page is made only of strings and numbers")
}
