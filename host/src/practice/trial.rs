//! The games of one round of a comparison: what each of two players meets, and what it gains there.

use super::{Named, contestants};
use crate::base::console::Console;
use crate::base::error::{Error, Result};
use crate::game::MAX_HEAT_SIZE;
use crate::game::bout::seed_of_heat;
use crate::game::match_up::Leg;
use crate::game::{Commands, Contestant, Game, Played};
use crate::seats::isolation::Seating;
use crate::seats::{House, Side};
use std::sync::Arc;

pub struct Trial {
    pub game: Arc<dyn Game>,
    /// The two that are compared, and then their opponents.
    pub named: Vec<Named>,
    pub seed: u64,
    /// Places among the roles that compete: those that both players have.
    pub seats: Vec<usize>,
    /// What plays for each of `named`.
    entrants: Vec<Contestant>,
}

/// Which of the two played, and against which opponent. A heat has only one field, numbered 0.
pub type Which = [usize; 2];

/// One game of a round.
pub struct TrialGame {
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
        let seats = seats_to_compare(&**game, &named, console)?;
        if game.info().match_ups().is_none() {
            fill_heat(&mut named)?;
            game.admit(named.len() - 1)?;
        }
        let entrants = contestants(&**game, &Vec::from_iter(&named), console)?;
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

    /// Places in `named`: one of the two, and then whom it meets.
    fn players(&self, [player, field]: Which) -> Vec<usize> {
        match self.game.info().match_ups() {
            Some(_) => vec![player, 2 + field],
            None => [player].into_iter().chain(2..self.named.len()).collect(),
        }
    }

    pub fn play(&self, seating: &Seating, round: u32) -> Result<Vec<TrialGame>> {
        let mut games = Vec::new();
        for which in (0..self.fields()).flat_map(|field| [[0, field], [1, field]]) {
            let players =
                Vec::from_iter(self.players(which).into_iter().map(|at| &self.entrants[at]));
            for &seat in &self.seats {
                let played = self
                    .game
                    .play_game(seating, &players, seat, self.seed, round)?;
                let own = &players[0][seat];
                let score = match (self.game.info().match_ups(), Side::BOTH[seat]) {
                    (Some(_), Side::First) => Leg::of(&*played).counted(Side::First),
                    (Some(_), Side::Second) => -Leg::of(&*played).counted(Side::Second),
                    (None, _) => played
                        .player(&own.name, own.role)
                        .map_or(0, |one| one.score as i64),
                };
                games.push(TrialGame {
                    which,
                    seat,
                    score,
                    played,
                });
            }
        }
        Ok(games)
    }

    /// The command that plays one player's part of a round again.
    pub fn command(&self, commands: &Commands, round: u32, which: Which) -> String {
        let game = self.game.info();
        let words = Vec::from_iter(
            self.players(which)
                .into_iter()
                .map(|at| self.named[at].word()),
        );
        let words = Vec::from_iter(words.iter().map(String::as_str));
        match game.match_ups() {
            Some(_) => commands.rounds(game, [words[0], words[1]], self.seed, round..round + 1),
            None => commands.bout(game, &words, true, seed_of_heat(self.seed, round)),
        }
    }
}

/// The seats whose role both players have, while every opponent has the one that faces it.
fn seats_to_compare(game: &dyn Game, named: &[Named], console: &dyn Console) -> Result<Vec<usize>> {
    let roles = game.info().seats;
    let (mut seats, mut lacks) = (Vec::new(), Vec::new());
    for (seat, (&own, &facing)) in roles.iter().zip(roles.iter().rev()).enumerate() {
        let before = lacks.len();
        for (at, one) in named.iter().enumerate() {
            let role = if at < 2 { own } else { facing };
            lacks.extend((!one.plays(game, role)).then(|| one.lack(role)));
        }
        if lacks.len() == before {
            seats.push(seat);
        }
    }
    lacks.dedup();
    let lacks = lacks.join("\n");
    if seats.is_empty() {
        return Err(Error::Usage(format!(
            "there is no role in which these can be compared. --game chooses the game.\n{lacks}"
        )));
    }
    if seats.len() < roles.len() {
        console.note(&format!(
            "{lacks} Only the {} is compared.",
            roles[seats[0]]
        ));
    }
    Ok(seats)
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
        Named::House(House::Plain),
    );
    Ok(())
}
