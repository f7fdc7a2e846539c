//! Tests a course's own game, before any student's grade depends on it.

use super::frames::{self, Frame, Recorder};
use super::rules::{Deal, Rules, Turn};
use super::{Custom, proof};
use crate::base::error::{Error, Result};
use crate::game::{Check, Checking, Game};
use crate::seats::isolation::{self, Seating};
use crate::seats::{House, Role};
use crate::text;
use plugin_api::game::Side;
use std::collections::BTreeSet;

const RANDOM_GAMES: u32 = 200;
/// In each of these games, every move of one position is tried, up to the most.
const BRANCHED_GAMES: u32 = 40;
const MOST_BRANCHES: usize = 200;
/// How many games are played to try pictures, secrets and `explain`, and at each end of a setting's range.
const CLOSE_GAMES: u32 = 20;
const GAMES_AT_AN_END: u32 = 3;
/// How many games are imagined from each position.
const IMAGINED_GAMES: u32 = 3;
/// The match-ups of each of [`House::ALL`] against `house`.
const HOUSE_ROUNDS: [u32; 3] = [50, 20, 3];

/// What went well, or an error that says what did not.
type Test = fn(&Custom, &Seating, u64) -> Result<String>;

/// It stops at the first failure, which would only fail the rest as well.
pub fn check(game: &Custom, checking: &Checking) -> Result<Vec<Check>> {
    let tests: [(&str, Test); 9] = [
        ("random play ends", ends),
        ("a player finds the same moves", reaches_players),
        ("the same seed repeats", repeats),
        ("every listed move is accepted", accepts),
        ("explain does not panic", explains),
        ("every symbol can be drawn", draws),
        ("nothing hidden is shown", keeps_secrets),
        ("the house never forfeits", house_plays),
        ("each setting works at both ends", spans),
    ];
    let mut checks = Vec::new();
    for (name, test) in tests {
        let (game, seed) = (game.clone(), checking.seed);
        let outcome =
            isolation::run_one(&checking.options, move |seating| test(&game, seating, seed));
        let has_failed = outcome.is_err();
        checks.push(Check {
            role: "Game",
            ..Check::new(
                Role::Player,
                name,
                outcome.map_err(|error| error.to_string()),
            )
        });
        if has_failed {
            break;
        }
    }
    Ok(checks)
}

/// What one game showed: its frames, and each turn's view and moves.
#[derive(PartialEq)]
struct Seen {
    frames: Vec<Frame>,
    turns: Vec<(Vec<u8>, Vec<String>)>,
}

/// Plays by chance. With `branch`, it makes the move at that place at that step, and stops.
fn play(
    game: &Custom,
    seating: &Seating,
    seed: u64,
    round: u32,
    branch: Option<[usize; 2]>,
) -> Result<Seen> {
    let mut rules = Rules::start(game, seating, Deal::new(seed, round))?;
    let (mut recorder, mut turns) = (Recorder::start(&mut rules)?, Vec::new());
    let mut chance = proof::chance(&rules);
    while let Some(turn) = rules.turn()? {
        if branch.is_some_and(|[step, _]| turns.len() > step) {
            break;
        }
        let texts = rules.texts()?;
        if BTreeSet::from_iter(&texts).len() < texts.len() {
            return Err(rules.blame("lists two moves that {:?} shows alike. List each once"));
        }
        let drawn = chance.below(turn.moves as u32) as usize;
        let place = branch
            .filter(|[step, _]| *step == turns.len())
            .map_or(drawn, |[_, place]| place % turn.moves);
        if !recorder.play(&mut rules, turn.side, proof::answer(&texts, place))? {
            return Err(proof::unsteady(&rules));
        }
        turns.push((turn.view, texts));
    }
    Ok(Seen {
        frames: recorder.frames,
        turns,
    })
}

fn ends(game: &Custom, seating: &Seating, seed: u64) -> Result<String> {
    let (mut lengths, mut wins) = (BTreeSet::new(), [0; 3]);
    for round in 1..=RANDOM_GAMES {
        let frames = play(game, seating, seed, round, None)?.frames;
        let [first, second] = frames[frames.len() - 1].score;
        lengths.insert(frames.len() - 1);
        wins[(second.cmp(&first) as i8 + 1) as usize] += 1;
    }
    let ([first, drawn, second], ends) = (wins, [lengths.first(), lengths.last()]);
    let [shortest, longest] = ends.map(|length| length.copied().unwrap_or(0));
    Ok(format!(
        "{RANDOM_GAMES} games took {shortest} to {longest} moves. The first side won {first}, the second {second}, and {drawn} were drawn."
    ))
}

fn reaches_players(game: &Custom, seating: &Seating, seed: u64) -> Result<String> {
    let games = text::count(proof::prove(game, seating, seed)?, "game");
    Ok(format!(
        "In {games}, every view could be sent, and gave the referee's own moves."
    ))
}

fn repeats(game: &Custom, seating: &Seating, seed: u64) -> Result<String> {
    for round in 1..=RANDOM_GAMES {
        if play(game, seating, seed, round, None)? != play(game, seating, seed, round, None)? {
            return Err(Error::Failed(format!(
                "seed {seed}, round {round} gave two different games.\nDraw chance only from the rng that you are given, and use a BTreeMap in place of a HashMap."
            )));
        }
    }
    Ok(format!(
        "{RANDOM_GAMES} games gave the same views, moves and pictures twice."
    ))
}

fn accepts(game: &Custom, seating: &Seating, seed: u64) -> Result<String> {
    let mut tried = 0;
    for round in 1..=BRANCHED_GAMES {
        let turns = play(game, seating, seed, round, None)?.turns;
        // From the first position in the first game to the last position in the last.
        let step =
            turns.len().saturating_sub(1) * (round as usize - 1) / (BRANCHED_GAMES as usize - 1);
        for place in 0..turns
            .get(step)
            .map_or(0, |turn| turn.1.len().min(MOST_BRANCHES))
        {
            play(game, seating, seed, round, Some([step, place]))?;
            tried += 1;
        }
    }
    Ok(format!(
        "{} in {BRANCHED_GAMES} positions.",
        text::count(tried, "move")
    ))
}

/// Has every turn of some games seen.
fn each_turn(
    game: &Custom,
    seating: &Seating,
    seed: u64,
    mut see: impl FnMut(&mut Rules, &Turn) -> Result<()>,
) -> Result<()> {
    (1..=CLOSE_GAMES).try_for_each(|round| {
        let mut rules = Rules::start(game, seating, Deal::new(seed, round))?;
        proof::play_on(&mut rules, &mut see)
    })
}

fn explains(game: &Custom, seating: &Seating, seed: u64) -> Result<String> {
    each_turn(game, seating, seed, |rules, _| rules.explain())?;
    Ok("It was given moves that had been legal a turn before.".into())
}

fn draws(game: &Custom, seating: &Seating, seed: u64) -> Result<String> {
    let mut symbols = BTreeSet::new();
    each_turn(game, seating, seed, |rules, _| {
        for viewer in [None, Some(Side::First), Some(Side::Second)] {
            for &(symbol, _) in rules.draw(viewer)?.rows().iter().flatten() {
                if text::cells(symbol).is_none() {
                    return Err(rules.blame(&format!(
                        "draws {}, which is no symbol on its own, and is shown as ?.\nGive each cell one character",
                        symbol.escape_unicode()
                    )));
                }
                symbols.insert(symbol);
            }
        }
        Ok(())
    })?;
    symbols.remove(&' ');
    Ok(format!("{} seen.", text::count(symbols.len(), "symbol")))
}

/// What a side is shown must be the same in every game that its view could have come from.
fn keeps_secrets(game: &Custom, seating: &Seating, seed: u64) -> Result<String> {
    if !game.own.imagines {
        return Ok("Not tested: that needs imagine.".into());
    }
    let (mut positions, mut hides) = (0, false);
    each_turn(game, seating, seed, |rules, turn| {
        positions += 1;
        let picture = rules.draw(Some(turn.side))?;
        let whole = rules.draw(None)?;
        for number in 0..IMAGINED_GAMES {
            let Some(mut imagined) = rules.imagine(turn, number)? else {
                continue;
            };
            if imagined.turn()?.is_none_or(|same| same.view != turn.view) {
                return Err(rules.blame(
                    "gives another view of a game that was imagined from that view.\nEither the method view shows something that is hidden, or imagine loses something that is known",
                ));
            }
            hides |= imagined.draw(None)? != whole;
            let other = imagined.draw(Some(turn.side))?;
            if other != picture {
                let [real, other] =
                    [&picture, &other].map(|one| frames::spell(&frames::cleaned(one)));
                return Err(rules.blame(&format!(
                    "draws a side something that is not in its view.\nThe real game:\n{real}\nOne imagined from the same view:\n{other}\nHide that in draw, or put it in the View"
                )));
            }
        }
        // One playout in each game is enough, and each comes at another step.
        if rules.step() == rules.place.round {
            proof::play_imagined(rules, turn, 0)?;
        }
        Ok(())
    })?;
    if !hides {
        return Ok(format!(
            "In {positions} positions, every imagined game looked like the real one, so a player seems to know everything. If the game has secrets, take them out of its View."
        ));
    }
    Ok(format!(
        "In {positions} positions, games imagined from a view gave that view and the same picture."
    ))
}

fn spans(game: &Custom, seating: &Seating, seed: u64) -> Result<String> {
    let mut tried = Vec::new();
    for setting in &game.own.description.settings {
        let (key, range) = (&setting.key, &setting.range);
        for end in [range.start(), range.end()] {
            let mut varied = game.clone();
            varied.settings.insert(key.to_string(), *end);
            for round in 1..=GAMES_AT_AN_END {
                play(&varied, seating, seed, round, None).map_err(|error| {
                    Error::Failed(format!(
                        "with {key} = {end}, which its range in SETTINGS allows, {error}"
                    ))
                })?;
            }
        }
        tried.push(format!("{key} at {} and {}", range.start(), range.end()));
    }
    Ok(match tried.len() {
        0 => "It has no settings.".into(),
        _ => format!("Played with {}.", tried.join(", ")),
    })
}

fn house_plays(game: &Custom, seating: &Seating, seed: u64) -> Result<String> {
    let game: &dyn Game = game;
    let plain = game.contestant(House::Plain).unwrap_or_default();
    let mut records = Vec::new();
    for house in House::ALL {
        let Some(own) = game.contestant(house) else {
            continue;
        };
        let (rounds, mut points) = (HOUSE_ROUNDS[house as usize], 0);
        for round in 1..=rounds {
            let games = game.play_bout(seating, &[&own, &plain], seed, round)?;
            let [first, second] = [0, 1].map(|number| games[number].players()[0].score);
            points += first + 2 - second;
        }
        records.push(format!(
            "{} took {points} of {} points",
            house.name(),
            4 * rounds
        ));
    }
    Ok(format!("Against house, {}.", text::list(records)))
}
