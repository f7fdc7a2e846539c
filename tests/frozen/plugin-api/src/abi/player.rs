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
}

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
}

/// How to make the players of one role.
#[derive(Clone, Copy)]
pub struct Maker {
    pub role: Role,
    strategy: fn() -> Strategy,
}

impl Maker {
    pub const fn offense<T: Offense + Default + 'static>() -> Self {
        Self {
            role: Role::Offense,
            strategy: || Strategy::Offense(Box::new(T::default())),
        }
    }

    pub const fn defense<T: Defense + Default + 'static>() -> Self {
        Self {
            role: Role::Defense,
            strategy: || Strategy::Defense(Box::new(T::default())),
        }
    }

    pub const fn critter<T: Critter + Default + 'static>(kind: Kind) -> Self {
        Self {
            role: Role::of(kind),
            strategy: || Strategy::Critter(Box::new(T::default())),
        }
    }

    pub fn make(&self, seed: [u8; 32]) -> Player {
        Player {
            strategy: (self.strategy)(),
            rng: GameRng::from_seed(seed),
        }
    }
}
