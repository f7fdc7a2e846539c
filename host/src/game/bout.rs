//! The one way to play a bout: the two games of a match-up, with sides swapped, or the one of a heat.

use super::{Format, Game, Played};
use crate::base::error::Result;
use crate::base::seeds;
use crate::seats::House;
use crate::seats::isolation::{Entrant, Seating};

/// One player's entrant for each of [`Info::seats`](super::Info::seats).
pub type Contestant = Vec<Entrant>;

/// Who sits in each seat in the game of this number, from 0. So in a match-up's game 1, the first of
/// `players` has the second side.
pub fn in_seat_order<T>(players: &[T], number: usize) -> impl Iterator<Item = &T> {
    players.iter().cycle().skip(number).take(players.len())
}

/// The entrants of the game of this number.
pub fn seated(players: &[&Contestant], number: usize) -> Vec<Entrant> {
    let seats = in_seat_order(players, number).enumerate();
    seats
        .map(|(seat, player)| player[seat % player.len()].clone())
        .collect()
}

/// A heat has no rounds, so each round has a seed of its own. The first has the one that was given.
pub fn seed_of_heat(seed: u64, round: u32) -> u64 {
    match round {
        1 => seed,
        _ => seeds::derive(seed, "heat", &[&round.to_le_bytes()]),
    }
}

impl dyn Game + '_ {
    /// The games of these players' bout, in order.
    pub fn play_bout(
        &self,
        seating: &Seating,
        players: &[&Contestant],
        seed: u64,
        round: u32,
    ) -> Result<Vec<Box<dyn Played>>> {
        let play = |number| self.play_game(seating, players, number, seed, round);
        (0..self.info().seats.len()).map(play).collect()
    }

    /// One of those games.
    pub fn play_game(
        &self,
        seating: &Seating,
        players: &[&Contestant],
        number: usize,
        seed: u64,
        round: u32,
    ) -> Result<Box<dyn Played>> {
        let entrants = seated(players, number);
        match self.info().format {
            Format::MatchUps(_) => self.play(seating, &entrants, seed, round),
            Format::Heats { .. } => self.play(seating, &entrants, seed_of_heat(seed, round), 1),
        }
    }

    /// `None` unless this built-in player has every role that competes.
    pub fn contestant(&self, house: House) -> Option<Contestant> {
        let seats = self.info().seats.iter();
        seats.map(|&role| self.house(house, role)).collect()
    }

    pub fn has(&self, house: House) -> bool {
        self.contestant(house).is_some()
    }

    /// Refuses rules under which a bout of this many players could not be played.
    pub fn admit(&self, players: usize) -> Result<()> {
        self.as_heats().map_or(Ok(()), |heats| heats.admit(players))
    }
}
