//! One worker thread's place to play: it seats entrants and hands them to a referee.

use super::entrant::Player;
use super::process_seat::ProcessSeat;
use super::thread_seat::ThreadSeat;
use super::watchdog::Watch;
use super::{Arena, Entrant, Isolation, Lineup, explain};
use crate::error::Result;
use crate::games::critters;
use crate::games::{Conduct, Fault, Forfeit, HouseSeat, Role, Seat, Side, Stop, fire};
use crate::system::Launcher;
use plugin_api::abi::{Answer, Ask};
use std::sync::Arc;
use std::time::Duration;

pub struct Table {
    arena: Arena,
    launcher: Launcher,
    watch: Arc<Watch>,
}

impl Table {
    pub(super) fn new(arena: Arena, watch: Arc<Watch>) -> Self {
        Self {
            launcher: Launcher::new(arena.limits.memory),
            arena,
            watch,
        }
    }

    /// One forest-fire game: the Offense, then the Defense.
    pub fn fire(
        &self,
        rules: &fire::Rules,
        seed: u64,
        round: u32,
        entrants: [&Entrant; 2],
    ) -> Result<fire::Played> {
        let (mut offense, mut defense) = (
            self.chair(entrants[0], None)?,
            self.chair(entrants[1], None)?,
        );
        let mut game = fire::play(
            &fire::Deal::new(rules, seed, round),
            [&mut offense, &mut defense],
        )?;
        let conduct = [(offense, Side::Offense), (defense, Side::Defense)].map(|(chair, side)| {
            chair.finish(
                game.forfeits
                    .iter_mut()
                    .find(|forfeit| forfeit.side == Some(side)),
            )
        });
        Ok(fire::Played {
            players: entrants.map(|entrant| entrant.name.clone()),
            seed,
            round,
            game,
            conduct,
        })
    }

    /// One Critters world.
    pub fn critters(&self, lineup: &Lineup) -> Result<critters::Played> {
        let setup = &lineup.setup;
        let seats = setup.species.iter().zip(&lineup.entrants);
        let chairs = seats.map(|(species, entrant)| {
            self.chair(entrant, Some(setup.rules.game_time(species.kind)))
        });
        let mut chairs: Vec<Chair> = chairs.collect::<Result<_>>()?;
        let mut game = critters::play(setup, &mut chairs, &mut |_, _| {})?;
        let conduct = chairs
            .into_iter()
            .zip(&mut game.standings)
            .map(|(chair, standing)| chair.finish(standing.forfeit.as_mut()));
        Ok(critters::Played {
            conduct: conduct.collect(),
            game,
        })
    }

    /// Why the entrant would forfeit every game before it starts, if it would.
    pub fn load_fault(&self, entrant: &Entrant) -> Result<Option<Fault>> {
        Ok(match self.chair(entrant, None)?.0 {
            Sitter::Nobody(fault) => Some(fault),
            _ => None,
        })
    }

    /// A seat for one game. `usual_game_time` holds unless the user chose another.
    pub fn chair<'a>(
        &'a self,
        entrant: &'a Entrant,
        usual_game_time: Option<Duration>,
    ) -> Result<Chair<'a>> {
        let library = match &entrant.player {
            Player::House(house) => return Ok(Chair(Sitter::House(HouseSeat::new(*house)))),
            Player::Unplayable(fault) => return Ok(Chair(Sitter::Nobody(fault.clone()))),
            Player::Library(library) => library,
        };
        let limits = &self.arena.limits;
        let game_time = limits.game_time(usual_game_time);
        let in_child = ProcessSeat::new(&self.arena, &self.launcher, entrant, library, game_time);
        Ok(Chair(match (in_child.vet()?, self.arena.isolation) {
            (Some(fault), _) => Sitter::Nobody(fault),
            (None, Isolation::Process) => Sitter::Process(Box::new(in_child)),
            (None, Isolation::Thread) => {
                ThreadSeat::new(library, self.watch.guard(game_time), limits.move_time)
                    .map_or_else(Sitter::Nobody, |seat| Sitter::Thread(Box::new(seat)))
            }
        }))
    }
}

/// An entrant's seat in one game.
pub struct Chair<'a>(Sitter<'a>);

enum Sitter<'a> {
    House(HouseSeat),
    Process(Box<ProcessSeat<'a>>),
    Thread(Box<ThreadSeat<'a>>),
    Nobody(Fault),
}

impl Chair<'_> {
    /// Ends the player. If confinement refused it anything, its forfeit is made to say so.
    pub fn finish(self, forfeit: Option<&mut Forfeit>) -> Conduct {
        match self.0 {
            Sitter::House(_) | Sitter::Nobody(_) => Conduct::default(),
            Sitter::Thread(seat) => seat.finish(),
            Sitter::Process(seat) => {
                let (conduct, refused) = seat.finish();
                if let Some(forfeit) = forfeit {
                    forfeit.message.extend(refused.map(explain::refusal));
                }
                conduct
            }
        }
    }
}

impl Seat for Chair<'_> {
    fn create(&mut self, role: Role, seed: [u8; 32]) -> Result<(), Stop> {
        match &mut self.0 {
            Sitter::House(seat) => seat.create(role, seed),
            Sitter::Process(seat) => seat.create(role, seed),
            Sitter::Thread(seat) => seat.create(role, seed),
            Sitter::Nobody(fault) => Err(fault.clone().into()),
        }
    }

    #[inline]
    fn ask(&mut self, step: u32, instance: u32, ask: &Ask) -> Result<Answer, Stop> {
        match &mut self.0 {
            Sitter::House(seat) => seat.ask(step, instance, ask),
            Sitter::Process(seat) => seat.ask(step, instance, ask),
            Sitter::Thread(seat) => seat.ask(step, instance, ask),
            Sitter::Nobody(fault) => Err(fault.clone().into()),
        }
    }
}
