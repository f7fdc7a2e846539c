//! The games of one round of a comparison: what each of two players meets, and what it gains there.

use super::{Named, entrants, seed_of_heat};
use crate::base::console::Console;
use crate::base::error::{Error, Result};
use crate::game::MAX_HEAT_SIZE;
use crate::game::match_up::Tally;
use crate::game::{Commands, Game, Played};
use crate::seats::Side;
use crate::seats::isolation::{Entrant, Seating};
use std::sync::Arc;

pub struct Trial {
    pub game: Arc<dyn Game>,
    /// The two that are compared, and then their opponents.
    pub named: Vec<Named>,
    pub seed: u64,
    /// Places among the roles that compete: those that both players have.
    pub seats: Vec<usize>,
    /// For each of `named`, one for each role that competes.
    entrants: Vec<Vec<Entrant>>,
}

/// Which of the two played, and against which opponent. A heat has only one field, numbered 0.
pub type Which = [usize; 2];

/// One game of a round.
pub struct Outcome {
    pub which: Which,
    pub seat: usize,
    /// More is better for the player that is compared.
    pub score: i64,
    pub played: Box<dyn Played>,
}

impl Trial {
    pub fn new(
        game: &Arc<dyn Game>,
        mut named: Vec<Named>,
        seed: u64,
        console: &'static dyn Console,
    ) -> Result<Self> {
        let roles = game.info().seats;
        let (mut seats, mut lacks) = (Vec::new(), Vec::new());
        for (seat, &role) in roles.iter().enumerate() {
            let needed = |at: usize| {
                if at < 2 {
                    role
                } else {
                    roles[roles.len() - 1 - seat]
                }
            };
            let absent = (0..named.len()).filter(|&at| !named[at].plays(&**game, needed(at)));
            let absent = Vec::from_iter(absent.map(|at| named[at].lack(needed(at))));
            seats.extend(absent.is_empty().then_some(seat));
            lacks.extend(absent);
        }
        lacks.dedup();
        let lacks = lacks.join("\n");
        match seats[..] {
            [] => {
                return Err(Error::Usage(format!(
                    "there is no role in which these can be compared. --game chooses the game.\n{lacks}"
                )));
            }
            [only] if roles.len() > 1 => {
                console.note(&format!("{lacks} Only the {} is compared.", roles[only]))
            }
            _ => {}
        }
        if game.info().match_ups().is_none() {
            fill_heat(&mut named)?;
            game.admit(named.len() - 1)?;
        }
        let wanted = named
            .iter()
            .flat_map(|one| roles.iter().map(move |&role| (one, role)));
        let all = entrants(&**game, &Vec::from_iter(wanted), console)?;
        let entrants = all.chunks(roles.len()).map(Vec::from).collect();
        Ok(Self {
            game: game.clone(),
            named,
            seed,
            seats,
            entrants,
        })
    }

    /// How many opponents each meets in turn. A heat's are all met at once.
    pub fn fields(&self) -> usize {
        self.game
            .info()
            .match_ups()
            .map_or(1, |_| self.named.len() - 2)
    }

    pub fn play(&self, seating: &Seating, round: u32) -> Result<Vec<Outcome>> {
        let mut outcomes = Vec::new();
        for which in (0..self.fields()).flat_map(|field| [[0, field], [1, field]]) {
            for &seat in &self.seats {
                let (score, played) = match self.game.info().match_ups() {
                    Some(_) => self.play_side(seating, round, which, Side::BOTH[seat])?,
                    None => self.play_heat(seating, round, which[0])?,
                };
                outcomes.push(Outcome {
                    which,
                    seat,
                    score,
                    played,
                });
            }
        }
        Ok(outcomes)
    }

    fn play_side(
        &self,
        seating: &Seating,
        round: u32,
        [player, field]: Which,
        side: Side,
    ) -> Result<(i64, Box<dyn Played>)> {
        let sides = Side::BOTH.map(|one| {
            self.entrants[if one == side { player } else { 2 + field }][one as usize].clone()
        });
        let played = self.game.play(seating, &sides, self.seed, round)?;
        Ok(([1, -1][side] * Tally::of(&*played).counted(side), played))
    }

    fn play_heat(
        &self,
        seating: &Seating,
        round: u32,
        player: usize,
    ) -> Result<(i64, Box<dyn Played>)> {
        let own = &self.entrants[player][0];
        let all = Vec::from_iter(
            [own]
                .into_iter()
                .chain(self.entrants[2..].iter().flatten())
                .cloned(),
        );
        let played = self
            .game
            .play(seating, &all, seed_of_heat(self.seed, round), 1)?;
        let score = played
            .player(&own.name, own.role)
            .map_or(0, |one| one.score);
        Ok((score as i64, played))
    }

    /// The command that plays one player's part of a round again.
    pub fn command(&self, commands: &Commands, round: u32, [player, field]: Which) -> String {
        let (game, own) = (self.game.info(), self.named[player].word());
        if game.match_ups().is_some() {
            return commands.rounds(
                game,
                [own, self.named[2 + field].word()],
                self.seed,
                round..round + 1,
            );
        }
        let words = Vec::from_iter(
            [own]
                .into_iter()
                .chain(self.named[2..].iter().map(Named::word)),
        );
        commands.bout(game, &words, true, seed_of_heat(self.seed, round))
    }
}

/// Adds house players until either of the two would be in a heat as large as a tournament's.
fn fill_heat(named: &mut Vec<Named>) -> Result<()> {
    for (at, one) in named
        .iter()
        .enumerate()
        .skip(2)
        .filter(|(_, one)| one.student().is_some())
    {
        if named[..at]
            .iter()
            .any(|earlier| earlier.name() == one.name())
        {
            let name = one.name();
            return Err(Error::Usage(format!(
                "{name} would be in one heat twice. Leave it out of --against, or name a copy of it by its path."
            )));
        }
    }
    named.resize(
        named.len().max(MAX_HEAT_SIZE + 1),
        Named::House(crate::seats::House::Plain),
    );
    Ok(())
}
