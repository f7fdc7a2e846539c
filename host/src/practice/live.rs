//! Match-ups on the screen as they are played: for a person at the keyboard, and for slow plugins
//! under `--watch`.

use super::match_ups::{Pair, Round};
use crate::base::error::Result;
use crate::game::{Contestant, Game, bout, record};
use crate::seats::isolation::{self, Entrant, Person, RunOptions, Seating};
use crate::submissions::names::PERSON;
use crate::terminal::{Keyboard, panel};
use std::ops::Range;
use std::sync::Arc;

/// Round by round, the games that were finished; and whether the person left before the end.
pub(super) fn play(
    game: &Arc<dyn Game>,
    mut options: RunOptions,
    seed: u64,
    mut rounds: Range<u32>,
    pair: &Pair,
) -> Result<(Vec<Round>, bool)> {
    let keyboard = Keyboard::open()?;
    let (rules, shared) = (game.clone(), keyboard.clone());
    let person: Person =
        Arc::new(move |step, ask| Ok(shared.answer(step, ask, rules.prompt(ask))?));
    let (rules, shared) = (game.clone(), keyboard.clone());
    options.on_question = Some(Arc::new(move |name, step, _, ask| {
        if name != PERSON {
            shared.observe(name, step, rules.prompt(ask));
        }
    }));

    let play_game = |round: u32, number: usize, so_far: &mut Round| {
        let seats = game.info().seats.iter();
        let person: Contestant = seats
            .map(|&role| Entrant::person(PERSON, role, person.clone(), number))
            .collect();
        let players = pair.players.each_ref();
        let sides = bout::seated(&players.map(|one| one.as_ref().unwrap_or(&person)), number);
        keyboard.begin_game(panel::versus(
            [0, 1].map(|side| (&*sides[side].name, sides[side].role)),
        ));
        let rules = game.clone();
        let work = move |seating: &Seating, _| rules.play(seating, &sides, seed, round);
        isolation::run(&options, 1, 1, work, |ended| {
            if ended.is_empty() {
                return keyboard.refresh();
            }
            so_far.extend(ended.into_iter().map(|(_, played)| played));
            Ok(())
        })?;
        if pair.players.iter().all(Option::is_some) {
            return Ok(());
        }
        let verdict = record::verdict(game.info(), so_far).unwrap_or_default();
        keyboard.show_end(&mut *so_far[so_far.len() - 1].show()?, &verdict)
    };
    let mut finished = Vec::new();
    let outcome = rounds.try_for_each(|round| {
        let mut so_far = Round::new();
        let outcome = pair
            .games
            .iter()
            .try_for_each(|&number| play_game(round, number, &mut so_far));
        finished.extend((!so_far.is_empty()).then_some(so_far));
        outcome
    });
    let left = keyboard.close();
    match outcome {
        Err(error) if !left => Err(error),
        _ => Ok((finished, left)),
    }
}
