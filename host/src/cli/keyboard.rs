//! Rounds of forest fire in which a person plays one side, or both.

use super::flags::{self, Context, OUTPUT_CAP};
use super::output;
use crate::error::Result;
use crate::games::fire::{self, Deal, Played};
use crate::games::{Conduct, Role, Seat, Side, Stop};
use crate::isolation::{self, Chair, Entrant, Table};
use crate::plugins::names::PERSON;
use crate::views::terminal::{Keyboard, Person};
use plugin_api::abi::{Answer, Ask};
use std::cell::RefCell;
use std::ops::Range;

/// A game's Offense and Defense. `None` is the person.
pub type Pairing = [Option<Entrant>; 2];

/// The rounds that were finished before the person left.
pub fn play_rounds(
    context: &Context,
    seed: u64,
    rounds: Range<u32>,
    games: &[Pairing],
) -> Result<Vec<Vec<Played>>> {
    let arena = flags::arena(&context.settings, OUTPUT_CAP)?;
    let keyboard = Keyboard::open()?;
    let mut finished = Vec::new();
    let played = rounds.into_iter().try_for_each(|round| {
        let mut so_far = Vec::new();
        for pairing in games {
            let deal = Deal::new(&context.settings.fire, seed, round);
            let players = pairing.each_ref().map(|entrant| {
                entrant
                    .as_ref()
                    .map_or(PERSON.into(), |entrant| entrant.name.clone())
            });
            keyboard.begin(players.clone());
            let (pairing, shared) = (pairing.clone(), keyboard.clone());
            let (game, conduct) =
                isolation::run_one(&arena, move |table| play(table, &deal, &pairing, &shared))?;
            so_far.push(Played {
                players,
                seed,
                round,
                game,
                conduct,
            });
            keyboard.show_end(&so_far)?;
        }
        finished.push(so_far);
        Ok(())
    });
    let left = keyboard.has_left();
    keyboard.close();
    // Held back until now, since it would have been written across the board.
    let echo = output::echo();
    for game in finished.iter().flatten() {
        for side in Side::BOTH {
            for printed in &game.conduct[side as usize].printed {
                echo(&game.players[side as usize], side.role(), printed);
            }
        }
    }
    match played {
        Err(_) if left => {
            output::note("You left before the end of a match-up, so it has no result.")
        }
        other => other?,
    }
    Ok(finished)
}

fn play(
    table: &Table,
    deal: &Deal,
    pairing: &Pairing,
    keyboard: &Keyboard,
) -> Result<(fire::Game, [Conduct; 2])> {
    let person = RefCell::new(keyboard.seat());
    let [offense, defense] = pairing.each_ref().map(|entrant| match entrant {
        Some(entrant) => table.chair(entrant, None).map(Player::Program),
        None => Ok(Player::Person(&person)),
    });
    let (mut offense, mut defense) = (offense?, defense?);
    let mut game = fire::play(deal, [&mut offense, &mut defense])?;
    let conduct =
        [(offense, Side::Offense), (defense, Side::Defense)].map(|(player, side)| match player {
            Player::Program(chair) => chair.finish(
                game.forfeits
                    .iter_mut()
                    .find(|forfeit| forfeit.side == Some(side)),
            ),
            Player::Person(_) => Conduct::default(),
        });
    Ok((game, conduct))
}

enum Player<'a> {
    Program(Chair<'a>),
    Person(&'a RefCell<Person>),
}

impl Seat for Player<'_> {
    fn create(&mut self, role: Role, seed: [u8; 32]) -> Result<(), Stop> {
        match self {
            Self::Program(chair) => chair.create(role, seed),
            Self::Person(person) => person.borrow_mut().create(role, seed),
        }
    }

    fn ask(&mut self, step: u32, instance: u32, ask: &Ask) -> Result<Answer, Stop> {
        match self {
            Self::Program(chair) => chair.ask(step, instance, ask),
            Self::Person(person) => person.borrow_mut().ask(step, instance, ask),
        }
    }
}
