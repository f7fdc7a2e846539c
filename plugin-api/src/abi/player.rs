//! A strategy and its generator, answering questions. Plugins and house players both run as this.

#![allow(missing_docs)]

use super::{Answer, Ask, Role};
use crate::{Critter, Defense, GameRng, Kind, Offense, Piece};
use rand::SeedableRng;

pub struct Player {
    strategy: Strategy,
    rng: GameRng,
}

enum Strategy {
    Offense(Box<dyn Offense>),
    Defense(Box<dyn Defense>),
    Critter(Box<dyn Critter>),
    #[cfg_attr(not(feature = "game"), allow(dead_code))]
    Player(Box<Choose>),
}

type Choose = dyn FnMut(&[u8], &mut GameRng) -> Result<Answer, String>;

impl Player {
    /// Calls the strategy. `None` if the question is for another role.
    #[inline]
    pub fn answer(&mut self, ask: &Ask) -> Option<Answer> {
        let rng = &mut self.rng;
        Some(match (&mut self.strategy, ask) {
            (Strategy::Offense(offense), Ask::Start(Piece::Pyro, board)) => {
                let m = offense.initial_position(board);
                Answer::moved(m.x(), m.y(), m.flag())
            }
            (Strategy::Offense(offense), Ask::Move(Piece::Pyro, board)) => offense
                .next_move(board, rng)
                .map_or(Answer::NONE, |m| Answer::moved(m.x(), m.y(), m.flag())),
            (Strategy::Defense(defense), Ask::Start(Piece::Fighter(fighter), board)) => {
                let m = defense.initial_position(*fighter, board);
                Answer::moved(m.x(), m.y(), m.flag())
            }
            (Strategy::Defense(defense), Ask::Move(Piece::Fighter(fighter), board)) => defense
                .next_move(*fighter, board, rng)
                .map_or(Answer::NONE, |m| Answer::moved(m.x(), m.y(), m.flag())),
            (Strategy::Critter(critter), Ask::Symbol) => Answer::number(critter.symbol().into()),
            (Strategy::Critter(critter), Ask::Walk(view)) => {
                Answer::number(critter.next_move(view, rng) as u32)
            }
            (
                Strategy::Critter(critter),
                Ask::Decide {
                    last,
                    opponent,
                    view,
                },
            ) => Answer::number(critter.decide(*last, *opponent, view, rng) as u32),
            (Strategy::Critter(critter), Ask::Ended(last)) => {
                critter.dilemma_ended(*last);
                Answer::NONE
            }
            _ => return None,
        })
    }

    /// Likewise in a course's own game. The error says which illegal move it chose.
    pub(super) fn choose(&mut self, view: &[u8]) -> Option<Result<Answer, String>> {
        match &mut self.strategy {
            Strategy::Player(choose) => Some(choose(view, &mut self.rng)),
            _ => None,
        }
    }
}

/// How to make the players of one role.
#[derive(Clone, Copy)]
pub struct Maker {
    pub role: Role,
    /// Which house player it is, in the library of a course's own game.
    pub(super) house: Option<u32>,
    strategy: fn() -> Strategy,
}

impl Maker {
    pub const fn offense<T: Offense + Default + 'static>() -> Self {
        Self {
            role: Role::Offense,
            house: None,
            strategy: || Strategy::Offense(Box::new(T::default())),
        }
    }

    pub const fn defense<T: Defense + Default + 'static>() -> Self {
        Self {
            role: Role::Defense,
            house: None,
            strategy: || Strategy::Defense(Box::new(T::default())),
        }
    }

    pub const fn critter<T: Critter + Default + 'static>(kind: Kind) -> Self {
        Self {
            role: Role::of(kind),
            house: None,
            strategy: || Strategy::Critter(Box::new(T::default())),
        }
    }

    #[cfg(feature = "game")]
    pub const fn player<G, T>() -> Self
    where
        G: crate::game::Game + super::Labelled,
        T: crate::game::Player<G> + Default + 'static,
    {
        Self {
            role: Role::Player,
            house: None,
            strategy: || {
                // So that the label stays in the file.
                std::hint::black_box(G::LABEL);
                let mut strategy = T::default();
                Strategy::Player(Box::new(move |view, rng| {
                    super::turn::choose::<G>(&mut strategy, view, rng)
                }))
            },
        }
    }

    pub const fn of_house(mut self, level: u32) -> Self {
        self.house = Some(level);
        self
    }

    pub fn make(&self, seed: [u8; 32]) -> Player {
        Player {
            strategy: (self.strategy)(),
            rng: GameRng::from_seed(seed),
        }
    }
}

/// The number by which the host asks for a role, or for a house player in that role.
#[inline]
pub(super) fn code(role: Role, house: Option<u32>) -> u32 {
    role as u32 | house.map_or(0, |level| (level + 1) << 16)
}
