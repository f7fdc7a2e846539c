//! Tells a fault of the game's from one of a student's: before anyone plays, and after each forfeit.
//!
//! A player's process runs the game's code too, to read the view and to list the moves. So a position is
//! sound only if that gives the referee's own moves there, within a player's limits.

use super::Custom;
use super::rules::{Deal, Rules, Turn};
use crate::base::error::{Error, Result};
use crate::base::seeds;
use crate::seats::isolation::{AnySeat, Seating};
use crate::seats::{ForfeitKind, Role, Seat, Stop};
use plugin_api::GameRng;
use plugin_api::abi::{Answer, Ask, Position};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A proof plays this many games, but starts none after so long.
const GAMES: u32 = 20;
const PATIENCE: Duration = Duration::from_secs(1);
/// How often a position's moves are listed again: in a proof, and after a forfeit.
const RELISTINGS: [u32; 2] = [1, 16];
/// How many imagined games are played out after a panic.
const PLAYOUTS: u32 = 20;

/// Plays by chance, and examines every position. Returns how many games it played.
pub fn prove(game: &Custom, seating: &Seating, seed: u64) -> Result<u32> {
    let began = Instant::now();
    for round in 1..=GAMES {
        let mut rules = Rules::start(game, seating, Deal::new(seed, round))?;
        play_on(&mut rules, |rules, turn| {
            examine(rules, turn, RELISTINGS[0])
        })?;
        if round == 1 {
            seat_stand_ins(game, seating, seed)?;
        }
        if began.elapsed() > PATIENCE {
            return Ok(round);
        }
    }
    Ok(GAMES)
}

/// Fails if a forfeit of this kind, at this turn, may be the game's doing.
pub fn acquit(rules: &mut Rules, turn: &Turn, kind: ForfeitKind) -> Result<()> {
    let (game, seating) = (rules.place.game, rules.seating);
    examine(rules, turn, RELISTINGS[1])?;
    let mut seat = stand_in(rules)?;
    ask_stand_in(&mut seat, rules, turn)?;
    drop(seat);
    match kind {
        // A total is used up over a whole game.
        ForfeitKind::Timeout => seat_stand_ins(game, seating, rules.place.seed),
        // A player that looks ahead meets positions that no game has reached.
        ForfeitKind::Panic => (0..PLAYOUTS).try_for_each(|one| play_imagined(rules, turn, one)),
        _ => Ok(()),
    }
}

/// Plays out one of the games that `imagine` makes of this turn, if it makes any.
pub fn play_imagined(rules: &Rules, turn: &Turn, number: u32) -> Result<()> {
    match rules.imagine(turn, number)? {
        Some(mut imagined) => play_on(&mut imagined, |_, _| Ok(())),
        None => Ok(()),
    }
}

/// Plays by chance to the end, and has each turn seen before its move.
pub fn play_on(
    rules: &mut Rules,
    mut see: impl FnMut(&mut Rules, &Turn) -> Result<()>,
) -> Result<()> {
    let mut chance = chance(rules);
    while let Some(turn) = rules.turn()? {
        see(rules, &turn)?;
        let (texts, place) = (rules.texts()?, chance.below(turn.moves as u32) as usize);
        if rules.play(answer(&texts, place))?.is_none() {
            return Err(unsteady(rules));
        }
    }
    Ok(())
}

pub fn chance(rules: &Rules) -> GameRng {
    let round = rules.place.round.to_le_bytes();
    seeds::generator(rules.place.seed, "random play", &[&round])
}

/// For the move at this place among those that read so.
pub fn answer(texts: &[String], place: usize) -> Answer {
    Answer::chosen(place, format_args!("{}", texts[place]))
}

pub fn unsteady(rules: &Rules) -> Error {
    rules.blame(
        "does not always list the same moves for one view, as {:?} shows them, so a player's would be refused.\n\
         In moves and in a Move, use a BTreeMap or a BTreeSet in place of a HashMap or a HashSet",
    )
}

/// Fails unless a player would find this turn's moves, in its view and in a game imagined from that.
fn examine(rules: &mut Rules, turn: &Turn, relistings: u32) -> Result<()> {
    let listed = sorted_texts(rules)?;
    for _ in 0..relistings {
        rules.list()?;
        if sorted_texts(rules)? != listed {
            return Err(unsteady(rules));
        }
    }
    if !rules.receive(&turn.view)? {
        return Err(rules.blame(
            "made a View that a player cannot read back.\nTake out serde's skip_serializing_if, flatten, tag and untagged",
        ));
    }
    rules.list()?;
    if sorted_texts(rules)? != listed {
        return Err(rules.blame(
            "lists other moves for a View once that has been sent to a player.\nLet moves read no field that has #[serde(skip)], and let no HashMap's order decide anything",
        ));
    }
    let Some(mut imagined) = rules.imagine(turn, 0)? else {
        return Ok(());
    };
    let side = imagined.turn()?.map(|turn| turn.side);
    if side != Some(turn.side) || sorted_texts(&mut imagined)? != listed {
        return Err(imagined.blame(
            "has an imagine whose game gives another turn or other moves than its view.\nKeep in the View, and copy in imagine, all that decides those",
        ));
    }
    Ok(())
}

fn sorted_texts(rules: &mut Rules) -> Result<Vec<String>> {
    let mut texts = rules.texts()?;
    texts.sort_unstable();
    Ok(texts)
}

/// Puts every question of one game to stand-ins.
fn seat_stand_ins(game: &Custom, seating: &Seating, seed: u64) -> Result<()> {
    let mut rules = Rules::start(game, seating, Deal::new(seed, 1))?;
    let mut seats = [stand_in(&rules)?, stand_in(&rules)?];
    play_on(&mut rules, |rules, turn| {
        ask_stand_in(&mut seats[turn.side], rules, turn)
    })
}

fn stand_in<'a>(rules: &Rules<'a>) -> Result<AnySeat<'a>> {
    let mut seat = rules.seating.stand_in(&rules.place.game.referee)?;
    let made = seat.create(Role::Player, [0; 32]);
    made.map(|()| seat).map_err(|stop| unplayable(rules, stop))
}

fn ask_stand_in(seat: &mut AnySeat, rules: &mut Rules, turn: &Turn) -> Result<()> {
    let ask = Ask::Turn(Arc::new(Position {
        view: turn.view.clone(),
        shown: None,
    }));
    let chosen = seat.ask(rules.step(), 0, &ask);
    let chosen = chosen.map_err(|stop| unplayable(rules, stop))?;
    let reads_so =
        |text: &String| Answer::chosen(chosen.value as usize, format_args!("{text}")) == chosen;
    if !rules.texts()?.iter().any(reads_so) {
        return Err(unsteady(rules));
    }
    Ok(())
}

fn unplayable(rules: &Rules, stop: Stop) -> Error {
    let fault = match stop.into_fault() {
        Ok(fault) => fault,
        Err(error) => return error,
    };
    let what = fault.message.lines().next().unwrap_or_default();
    match fault.kind {
        ForfeitKind::Timeout => rules.blame(
            "uses over half of a player's time just to read a View and to list its moves.\nMake moves quicker, or give players more time",
        ),
        ForfeitKind::IllegalMove => unsteady(rules),
        _ => rules.blame(&format!(
            "cannot be played even by Random, which only reads a View and calls moves: that {what}"
        )),
    }
}
