//! Forest fire on the screen as it is played: for a person at the keyboard, and for slow plugins under `--watch`.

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

/// Round by round, the games that were finished; and whether the person left before the end.
pub fn play_rounds(
    context: &Context,
    seed: u64,
    rounds: Range<u32>,
    games: &[Pairing],
) -> Result<(Vec<Vec<Played>>, bool)> {
    let arena = flags::arena(&context.settings, OUTPUT_CAP)?;
    let keyboard = Keyboard::open()?;
    let mut finished: Vec<Vec<Played>> = Vec::new();
    let played = rounds.into_iter().try_for_each(|round| {
        let mut so_far = Vec::new();
        let outcome = games.iter().try_for_each(|pairing| {
            let deal = Deal::new(&context.settings.fire, seed, round);
            let name = |seat: &Option<Entrant>| {
                seat.as_ref()
                    .map_or(PERSON.into(), |entrant| entrant.name.clone())
            };
            let players = pairing.each_ref().map(name);
            keyboard.begin(players.clone());
            let (pairing, shared) = (pairing.clone(), keyboard.clone());
            let has_person = pairing.iter().any(Option::is_none);
            let work = move |table: &Table, _| play(table, &deal, &pairing, &shared);
            let mut ended = None;
            isolation::run(&arena, 1, 1, work, |mut results| {
                ended = ended.take().or(results.pop());
                if ended.is_some() {
                    Ok(())
                } else {
                    keyboard.refresh()
                }
            })?;
            let (_, (game, conduct)) = ended.expect("a run that succeeds has finished its task");
            so_far.push(Played {
                players,
                seed,
                round,
                game,
                conduct,
            });
            if has_person {
                keyboard.show_end(&so_far)
            } else {
                Ok(())
            }
        });
        finished.extend((!so_far.is_empty()).then_some(so_far));
        outcome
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
        Err(_) if left => output::note("You left before the end, so only finished games count."),
        other => other?,
    }
    Ok((finished, left))
}

fn play(
    table: &Table,
    deal: &Deal,
    pairing: &Pairing,
    keyboard: &Keyboard,
) -> Result<(fire::Game, [Conduct; 2])> {
    let person = RefCell::new(keyboard.seat());
    let [offense, defense] = pairing.each_ref().map(|entrant| match entrant {
        Some(entrant) => table
            .chair(entrant, None)
            .map(|chair| Player::Program(chair, keyboard)),
        None => Ok(Player::Person(&person)),
    });
    let (mut offense, mut defense) = (offense?, defense?);
    let mut game = fire::play(deal, [&mut offense, &mut defense])?;
    let conduct =
        [(offense, Side::Offense), (defense, Side::Defense)].map(|(player, side)| match player {
            Player::Program(chair, _) => chair.finish(
                game.forfeits
                    .iter_mut()
                    .find(|forfeit| forfeit.side == Some(side)),
            ),
            Player::Person(_) => Conduct::default(),
        });
    Ok((game, conduct))
}

enum Player<'a> {
    Program(Chair<'a>, &'a Keyboard),
    Person(&'a RefCell<Person>),
}

impl Seat for Player<'_> {
    fn create(&mut self, role: Role, seed: [u8; 32]) -> Result<(), Stop> {
        match self {
            Self::Program(chair, _) => chair.create(role, seed),
            Self::Person(person) => person.borrow_mut().create(role, seed),
        }
    }

    fn ask(&mut self, step: u32, instance: u32, ask: &Ask) -> Result<Answer, Stop> {
        match self {
            Self::Program(chair, keyboard) => {
                keyboard.observe(step, ask);
                chair.ask(step, instance, ask)
            }
            Self::Person(person) => person.borrow_mut().ask(step, instance, ask),
        }
    }
}
