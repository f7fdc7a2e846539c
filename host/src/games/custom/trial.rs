//! Tests a course's own game, before any student's grade depends on it.

use super::Custom;
use super::frames::{Frame, Recorder};
use super::rules::Rules;
use crate::base::error::{Error, Result};
use crate::base::seeds;
use crate::game::{Check, Checking, Game};
use crate::seats::isolation::{self, Seating};
use crate::seats::{House, Role};
use crate::text;
use plugin_api::abi::Answer;
use std::collections::BTreeSet;

const RANDOM_GAMES: u32 = 200;
/// In each of these games, every move of one position is tried, up to the most.
const BRANCHED_GAMES: u32 = 40;
const MOST_BRANCHES: usize = 200;
/// The match-ups of each of [`House::ALL`] against `house`.
const HOUSE_ROUNDS: [u32; 3] = [50, 20, 3];

/// What went well, or an error that says what did not.
type Test = fn(&Custom, &Seating, u64) -> Result<String>;

/// It stops at the first failure, which would only fail the rest as well.
pub fn check(game: &Custom, checking: &Checking) -> Result<Vec<Check>> {
    let tests: [(&str, Test); 4] = [
        ("random play ends", ends),
        ("the same seed repeats", repeats),
        ("every listed move is accepted", accepts),
        ("the house never forfeits", house_plays),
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
    let mut rules = Rules::start(game, seating, seed, round)?;
    let (mut recorder, mut turns) = (Recorder::start(&mut rules)?, Vec::new());
    let mut chance = seeds::generator(seed, "random play", &[&round.to_le_bytes()]);
    while let Some(turn) = rules.turn()? {
        if branch.is_some_and(|[step, _]| turns.len() > step) {
            break;
        }
        let texts = rules.texts()?;
        rules.draw(Some(turn.side))?;
        rules.draw(Some(turn.side.other()))?;
        if BTreeSet::from_iter(&texts).len() < texts.len() {
            return Err(rules.blame("lists two moves that {:?} shows alike. List each once"));
        }
        let drawn = chance.below(turn.moves as u32) as usize;
        let place = branch
            .filter(|[step, _]| *step == turns.len())
            .map_or(drawn, |[_, place]| place % turn.moves);
        if !recorder.play(
            &mut rules,
            turn.side,
            Answer::chosen(place, format_args!("{}", texts[place])),
        )? {
            return Err(rules.blame("has a move that {:?} does not always show alike"));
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
