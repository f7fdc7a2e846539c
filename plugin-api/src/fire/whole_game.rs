//! Whole games from code.

use super::{Board, Cell, Defense, Fighter, IllegalMove, Offense};
use crate::{GameRng, tools};

const USUAL_STEPS: u32 = 100;

impl Board {
    /// The start of a game on the usual random forest.
    pub fn random(rng: &mut GameRng) -> Self {
        Self::new(Cell::all().filter(|_| rng.below(2) == 0).collect())
    }

    /// Plays on from this board as the referee does, for at most 100 steps, and returns the board at the
    /// end. The first thing to happen is that the fire advances. Nothing is timed, and nobody is asked
    /// for an initial position.
    ///
    /// ```
    /// use plugin_api::prelude::*;
    ///
    /// let mut rng = GameRng::new(1);
    /// let mut burned = 0;
    /// for _ in 0..100 {
    ///     let start = Board::random(&mut rng);
    ///     burned += start.play_out(&mut HousePlayer, &mut HousePlayer, &mut rng)?.burned();
    /// }
    /// assert!((1400..2000).contains(&burned));
    /// # Ok::<(), IllegalMove>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first illegal move, which would forfeit the game.
    pub fn play_out(
        mut self,
        offense: &mut impl Offense,
        defense: &mut impl Defense,
        rng: &mut GameRng,
    ) -> Result<Self, IllegalMove> {
        for _ in 0..USUAL_STEPS {
            self.advance_fire();
            if self.is_over() {
                break;
            }
            if self.pyro().is_some() {
                tools::begin_move();
                self.try_pyro_move(offense.next_move(&self, rng))?;
            }
            for fighter in Fighter::BOTH {
                tools::begin_move();
                self.try_fighter_move(fighter, defense.next_move(fighter, &self, rng))?;
            }
        }
        Ok(self)
    }
}
