//! Games as the data that a replay page draws; `assets/pages/types.d.ts` is the other side of it.
//!
//! States travel as differences, spelled in punctuation alone: a search of an anonymous site for a
//! username would find short ones by chance in megabytes of letters.

use super::captions;
use super::film::{Film, Spot};
use crate::error::{Error, Result};
use crate::games::critters::{self, Variety};
use crate::games::fire::{Game, Played};
use crate::games::{Conduct, Forfeit, Role, Side};
use crate::text;
use plugin_api::{Board, Cell, CellSet, Piece, Tree};
use serde::Serialize;

/// The most critters times steps that a page holds, at a byte each.
const MAX_CRITTER_STEPS: u64 = 20_000_000;

/// The digits of the code. `decode.js` reads the same.
const SIGNS: &[u8; 26] = b"!#$%&()*+,:;=>?@[]^{|}~/'`";
// In forest fire, 0 to 14 are a piece's move, and begin a state.
const FIRE: usize = 15;
const CAPTURE: usize = 16;
/// Plus the tree's new state, and followed by its x and y.
const TREE: usize = 17;
// In Critters, 0 to 24 are a shift.
const DEATH: usize = 25;

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Reel<'a> {
    Fire { rounds: Vec<Round<'a>> },
    Critters(World<'a>),
}

/// A match-up, or the one game of it that could be played.
#[derive(Serialize)]
pub struct Round<'a> {
    round: u32,
    games: Vec<FireGame<'a>>,
    verdict: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
}

#[derive(Serialize)]
struct FireGame<'a> {
    players: [&'a str; 2],
    states: String,
    ending: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    forfeits: Vec<Fault>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    printed: Vec<Output<'a>>,
}

#[derive(Serialize)]
pub struct World<'a> {
    variety: Variety,
    width: u32,
    height: u32,
    steps: u32,
    species: Vec<Species>,
    /// Each critter's species, x, y and symbol at the start.
    critters: Vec<(usize, i32, i32, char)>,
    changes: String,
    forfeits: Vec<Fault>,
    printed: Vec<Output<'a>>,
    command: Option<String>,
}

#[derive(Serialize)]
struct Species {
    owner: String,
    kind: String,
    /// What each step, from 0, added to its score.
    gains: Vec<i64>,
}

#[derive(Serialize)]
struct Fault {
    /// A side or a species.
    who: usize,
    step: u32,
    text: String,
    attempt: Option<(i32, i32, bool)>,
}

impl Fault {
    fn new(who: usize, name: &str, role: Role, forfeit: &Forfeit) -> Self {
        Self {
            who,
            step: forfeit.step,
            text: text::harmless(&forfeit.explain(name, role)).into_owned(),
            attempt: forfeit.attempt,
        }
    }
}

/// A side or a species, a step, and what was printed in it.
type Output<'a> = (usize, u32, &'a str);

fn outputs<'a>(conduct: impl IntoIterator<Item = &'a Conduct>) -> Vec<Output<'a>> {
    let mut outputs = Vec::new();
    for (
        who,
        Conduct {
            printed, truncated, ..
        },
    ) in conduct.into_iter().enumerate()
    {
        outputs.extend(printed.iter().map(|one| (who, one.step, one.text.as_str())));
        let cut = printed.last().filter(|_| *truncated);
        outputs.extend(cut.map(|last| (who, last.step, "\n(the rest was dropped)")));
    }
    outputs
}

impl<'a> Round<'a> {
    pub fn new(games: &'a [Played], command: Option<String>) -> Self {
        Self {
            round: games.first().map_or(1, |played| played.round),
            games: games.iter().map(FireGame::new).collect(),
            verdict: captions::verdict(games),
            command,
        }
    }
}

impl<'a> FireGame<'a> {
    fn new(
        Played {
            players,
            game,
            conduct,
            ..
        }: &'a Played,
    ) -> Self {
        let players = players.each_ref().map(String::as_str);
        let fault = |side: Side| {
            let who = side as usize;
            Some(Fault::new(
                who,
                players[who],
                side.role(),
                game.forfeit(side)?,
            ))
        };
        Self {
            players,
            states: states(game),
            ending: captions::ending(game),
            forfeits: Side::BOTH.into_iter().filter_map(fault).collect(),
            printed: outputs(conduct),
        }
    }
}

/// The forest as 16 signs of four cells each, the pieces' x and then their y, and then how each state differs from the one before.
fn states(game: &Game) -> String {
    let frames = game.frames();
    let mut code = Vec::with_capacity(2 * frames.len() + 22);
    let mut put = |sign: usize| code.push(SIGNS[sign]);
    (0..16).for_each(|group| put((game.forest.bits() >> (4 * group) & 15) as usize));
    Piece::ALL
        .into_iter()
        .for_each(|piece| put(piece.start().x() as usize));
    Piece::ALL
        .into_iter()
        .for_each(|piece| put(piece.start().y() as usize));
    for pair in frames.windows(2) {
        let (before, after) = (&pair[0].board, &pair[1].board);
        put(pair[1].moved.map_or(FIRE, |(piece, _)| {
            5 * piece.index() + heading(piece, before, after)
        }));
        if before.pyro().is_some() && after.pyro().is_none() {
            put(CAPTURE);
        }
        for tree in [Tree::Ignited, Tree::Burning, Tree::Burnt, Tree::Doused] {
            for cell in CellSet::from_bits(after.cells(tree).bits() & !before.cells(tree).bits()) {
                [TREE + tree as usize, cell.x() as usize, cell.y() as usize]
                    .into_iter()
                    .for_each(&mut put);
            }
        }
    }
    String::from_utf8(code).expect("the signs are ASCII")
}

/// Nowhere, north, south, east or west.
fn heading(piece: Piece, before: &Board, after: &Board) -> usize {
    let index = |board: &Board| {
        board
            .position(piece)
            .map_or(0, |cell: Cell| cell.index() as i32)
    };
    match index(after) - index(before) {
        -8 => 1,
        8 => 2,
        1 => 3,
        -1 => 4,
        _ => 0,
    }
}

impl<'a> World<'a> {
    pub fn new(
        critters::Played { game, conduct }: &'a critters::Played,
        command: Option<String>,
    ) -> Result<Self> {
        let (rules, species) = (&game.setup.rules, &game.setup.species);
        if !Self::fits(game.setup.population(), rules.steps) {
            return Err(Error::Failed(format!(
                "{} critters times {} steps is more than the {MAX_CRITTER_STEPS} that a page can hold. Lower --count or --steps, or use --watch.",
                game.setup.population(),
                rules.steps
            )));
        }
        // The referee's order is that of the usernames, which an anonymous site must not show.
        let mut order: Vec<usize> = (0..species.len()).collect();
        order.sort_by_key(|&index| (species[index].kind as usize, &species[index].owner));
        let place = |index: usize| order.iter().take_while(|&&other| other != index).count();

        let mut film = Film::shoot(game)?;
        let start = film.wind(0).to_vec();
        let mut ids: Vec<usize> = (0..start.len()).collect();
        ids.sort_by_cached_key(|&id| place(start[id].species));
        let critter = |&id: &usize| {
            let Spot { species, x, y, .. } = start[id];
            (place(species), x, y, text::narrow(game.symbols[id]))
        };
        let mut changes = String::with_capacity(film.changes.len());
        for step in film.changes.chunks(ids.len()) {
            for change in ids.iter().map(|&id| step[id]) {
                changes.extend(change.died().then_some(char::from(SIGNS[DEATH])));
                changes.push(SIGNS[usize::from(change.shift())].into());
            }
        }
        let one = |&index: &usize| {
            let scores = &film.scores[index];
            let gains = scores.iter().zip([0].iter().chain(scores));
            Species {
                owner: species[index].owner.clone(),
                kind: species[index].kind.to_string(),
                gains: gains
                    .map(|(&now, &before)| now as i64 - before as i64)
                    .collect(),
            }
        };
        let fault = |&index: &usize| {
            let (species, forfeit) = (&species[index], game.standings[index].forfeit.as_ref()?);
            Some(Fault::new(
                place(index),
                &species.owner,
                Role::of(species.kind),
                forfeit,
            ))
        };
        Ok(Self {
            variety: rules.variety,
            width: rules.width,
            height: rules.height,
            steps: rules.steps,
            species: order.iter().map(one).collect(),
            critters: ids.iter().map(critter).collect(),
            changes,
            forfeits: order.iter().filter_map(fault).collect(),
            printed: outputs(order.iter().map(|&index| &conduct[index])),
            command,
        })
    }

    /// Whether a page can hold a world of this size.
    pub fn fits(critters: u64, steps: u32) -> bool {
        critters * u64::from(steps) <= MAX_CRITTER_STEPS
    }
}

/// JSON that is also safe inside a `<script>` element, where `</script>` or `<!--` would end it.
pub fn script_json(value: &impl Serialize) -> String {
    let json =
        serde_json::to_string(value).expect("a page's data holds only strings, numbers and lists");
    if json.contains('<') {
        json.replace('<', "\\u003c")
    } else {
        json
    }
}
