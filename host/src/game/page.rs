//! The replay page: one file that needs nothing else. `assets/pages/types.d.ts` is the other side of
//! its data.

use crate::base::error::{Error, Result};
use crate::game::match_up::{Leg, MatchUp, Outcome};
use crate::game::record::{self, Record};
use crate::game::{Info, Played, Player};
use crate::seats::{Side, piece_name};
use crate::text;
use askama::Template;
use serde::Serialize;
use serde_json::value::RawValue;

/// The most games on one page.
pub const MAX_GAMES: usize = 20_000;

/// The digits in which games spell their states, as `replay.js` reads them. They are punctuation,
/// since a search of an anonymous site for a username would find short ones by chance among letters.
pub const DIGITS: &[u8; 26] = b"!#$%&()*+,:;=>?@[]^{|}~/'`";

/// Files of `assets/pages`, joined into one string inside the program.
macro_rules! assets {
    ($($file:literal),+) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/pages/", $file))),+)
    };
}

pub(crate) use assets;

/// The bytes that one game should take up at most: on a page of its own, and among a site's hundreds.
const OWN_ROOM: usize = 8_000_000;
const SITE_ROOM: usize = 170_000;

/// Gives the command that plays a round again, from its first game.
pub type Again<'a> = &'a dyn Fn(&dyn Played) -> String;

/// The page that replays a record. It opens as `viewer` saw the games.
pub fn replay(record: &Record, again: Again, viewer: &str) -> Result<String> {
    if record.games.len() > MAX_GAMES {
        return Err(Error::Failed(format!(
            "{} games is more than the {MAX_GAMES} that a page can hold. Play fewer rounds, or use --watch.",
            record.games.len()
        )));
    }
    let round = |games: &[Box<dyn Played>]| {
        Ok(Round {
            seed: Some(games[0].deal().0),
            command: Some(again(&*games[0])),
            ..Round::new(record.info, games, OWN_ROOM)?
        })
    };
    let mut rounds: Vec<Round> = record.rounds().map(round).collect::<Result<_>>()?;
    if let Some(last) = rounds.last_mut() {
        last.overall = record.overall();
    }
    Ok(render(&ReplayPage {
        game: record.info,
        data: Some(script_json(&rounds)),
        edition: "",
        viewer,
        is_uncaptured: record
            .games
            .iter()
            .flat_map(|game| game.players())
            .any(|one| one.conduct.uncaptured),
    }))
}

#[derive(Template)]
#[template(path = "replay.html")]
pub struct ReplayPage<'a> {
    pub game: &'a Info,
    /// The rounds as JSON. A site's page has none, and loads those that its address names.
    pub data: Option<String>,
    /// Added to the address of each file that a site's page loads, so that no old copy is used.
    pub edition: &'a str,
    /// The player whom it is for. On a site, the address says.
    pub viewer: &'a str,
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
            "moves.js",
            "result.js",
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
pub struct Round {
    round: u32,
    games: Vec<Box<RawValue>>,
    verdict: Option<String>,
    /// Who lost the match-up.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    losers: Vec<String>,
    /// Who lost each game, where one game can be lost.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    beaten: Vec<Option<String>>,
    /// The result of all the rounds, on the last of several.
    #[serde(skip_serializing_if = "Option::is_none")]
    overall: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
}

impl Round {
    fn new(info: &Info, games: &[Box<dyn Played>], room: usize) -> Result<Self> {
        let name = |game: usize, side: Side| games[game].players()[side as usize].name.to_owned();
        let lost = |&player: &usize| {
            let outcome = MatchUp::of(games).map(MatchUp::outcome);
            outcome
                .is_some_and(|outcome| outcome != Outcome::Draw && outcome != Outcome::Win(player))
        };
        let beaten = |game: usize| {
            let is_lost = |&side: &Side| Leg::of(&*games[game]).result(side) == "lost";
            Side::BOTH
                .into_iter()
                .find(is_lost)
                .map(|side| name(game, side))
        };
        let has_winners = info.match_ups().is_some_and(|words| words.pot.is_some());
        Ok(Self {
            losers: (0..2)
                .filter(lost)
                .map(|player| name(player, Side::First))
                .collect(),
            beaten: (0..games.len())
                .filter(|_| has_winners)
                .map(beaten)
                .collect(),
            round: games[0].deal().1,
            games: games
                .iter()
                .map(|game| game.page(room))
                .collect::<Result<_>>()?,
            verdict: record::verdict(info, games),
            overall: None,
            seed: None,
            command: None,
        })
    }
}

/// A record's rounds for a site, which may have to keep its seeds to itself.
pub fn rounds(record: &Record, command: Option<String>) -> Result<Vec<Round>> {
    let round = |games| {
        Ok(Round {
            command: command.clone(),
            ..Round::new(record.info, games, SITE_ROOM)?
        })
    };
    record.rounds().map(round).collect()
}

/// The forfeits and the output of one game, each with its player's place among those given.
#[derive(Default, Serialize)]
pub struct Notes<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forfeits: Vec<Fault>,
    /// A player, a step, what was printed in it, and for which of its pieces, such as "fighter 2".
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub printed: Vec<(usize, u32, &'a str, Option<String>)>,
    /// A player, a step, the number of its piece or 0, a cell's x and y, and its text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<(usize, u32, u32, i32, i32, &'a str)>,
    /// A player, and the first and the last step from which its output may be missing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<(usize, u32, u32)>,
}

#[derive(Serialize)]
pub struct Fault {
    who: usize,
    step: u32,
    pub text: String,
    attempt: Option<(i32, i32, bool)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<u32>,
}

impl<'a> Notes<'a> {
    pub fn new(players: impl IntoIterator<Item = Player<'a>>) -> Self {
        let mut notes = Self::default();
        for (who, player) in players.into_iter().enumerate() {
            if let Some((forfeit, words)) = player.forfeit.zip(player.explanation()) {
                notes.forfeits.push(Fault {
                    who,
                    step: forfeit.step,
                    text: text::harmless(&words).into(),
                    attempt: forfeit.attempt,
                    by: forfeit.by,
                });
            }
            for one in &player.conduct.printed {
                let piece = one.by.map(|number| piece_name(player.role, number));
                notes.printed.push((who, one.step, &one.text, piece));
            }
            for one in &player.conduct.marks {
                let by = one.by.unwrap_or(0);
                notes
                    .marks
                    .push((who, one.step, by, one.x, one.y, &one.text));
            }
            let dropped = player.conduct.dropped();
            notes
                .dropped
                .extend(dropped.map(|[first, last]| (who, first, last)));
        }
        notes
    }
}

/// JSON that is also safe inside a `<script>` element, where `</script>` or `<!--` would end it.
pub fn script_json(value: &impl Serialize) -> String {
    record::json(value).replace('<', "\\u003c")
}

pub fn render(page: &impl Template) -> String {
    page.render()
        .expect("a page is made only of strings and numbers")
}
