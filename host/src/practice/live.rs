//! Match-ups on the screen as they are played: for a person at the keyboard, and for slow plugins
//! under `--watch`.

use crate::base::error::Result;
use crate::game::{Game, Played, record};
use crate::seats::isolation::{self, Entrant, Person, RunOptions, Seating};
use crate::submissions::names::PERSON;
use crate::terminal::{Keyboard, panel};
use std::ops::Range;
use std::sync::Arc;

/// A game's two sides. `None` is the person.
pub type Pairing = [Option<Entrant>; 2];

type Round = Vec<Box<dyn Played>>;

/// Round by round, the games that were finished; and whether the person left before the end.
pub fn play(
    game: &Arc<dyn Game>,
    mut options: RunOptions,
    seed: u64,
    rounds: Range<u32>,
    pairings: &[Pairing],
) -> Result<(Vec<Round>, bool)> {
    let keyboard = Keyboard::open()?;
    let (rules, shared) = (game.clone(), keyboard.clone());
    let person: Person =
        Arc::new(move |step, ask| Ok(shared.answer(step, ask, rules.prompt(ask))?));
    let (rules, shared) = (game.clone(), keyboard.clone());
    options.onlooker = Some(Arc::new(move |name, step, _, ask| {
        if name != PERSON {
            shared.observe(name, step, rules.prompt(ask));
        }
    }));

    let mut finished: Vec<Round> = Vec::new();
    let outcome = rounds.into_iter().try_for_each(|round| {
        finished.push(Vec::new());
        let so_far = finished.last_mut().expect("a round has just been added");
        pairings.iter().try_for_each(|pairing| {
            let by_hand =
                |side: usize| Entrant::person(PERSON, game.info().seats[side], person.clone());
            let sides = [0, 1].map(|side| pairing[side].clone().unwrap_or_else(|| by_hand(side)));
            keyboard.begin_game(panel::versus(
                sides.each_ref().map(|one| (&*one.name, one.role)),
            ));
            let rules = game.clone();
            let work = move |seating: &Seating, _| rules.play(seating, &sides, seed, round);
            isolation::run(&options, 1, 1, work, |mut ended| match ended.pop() {
                Some((_, played)) => {
                    so_far.push(played);
                    Ok(())
                }
                None => keyboard.refresh(),
            })?;
            if pairing.iter().all(Option::is_some) {
                return Ok(());
            }
            let verdict = record::verdict(game.info(), so_far).unwrap_or_default();
            keyboard.show_end(&mut *so_far[so_far.len() - 1].show()?, &verdict)
        })
    });
    let left = keyboard.close();
    finished.retain(|round| !round.is_empty());
    match outcome {
        Err(error) if !left => Err(error),
        _ => Ok((finished, left)),
    }
}
