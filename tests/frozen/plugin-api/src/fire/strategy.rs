//! The two traits that a forest-fire strategy implements.

use super::{Board, Fighter, FighterMove, Piece, PyroMove};
use crate::GameRng;

/// Moves the Pyromaniac, to burn as many trees as it can. The [crate's front page](crate) has a
/// whole example.
pub trait Offense {
    /// Where the Pyromaniac starts. Only (0,0) is legal, which is what you get if you leave this out.
    fn initial_position(&mut self, board: &Board) -> PyroMove {
        let _ = board;
        PyroMove::to(Piece::Pyro.start())
    }

    /// The Pyromaniac's move in this step, or `None` to pass. Once it has been captured you are
    /// not asked again.
    fn next_move(&mut self, board: &Board, rng: &mut GameRng) -> Option<PyroMove>;
}

/// Moves both fighters, to capture the Pyromaniac and save as many trees as they can.
///
/// ```
/// use plugin_api::prelude::*;
///
/// #[derive(Default)]
/// struct Chaser;
///
/// impl Defense for Chaser {
///     fn next_move(&mut self, me: Fighter, board: &Board, _: &mut GameRng) -> Option<FighterMove> {
///         let pyro = board.pyro()?;
///         board
///             .legal_fighter_moves(me)
///             .min_by_key(|step| step.cell().map(|cell| cell.distance(pyro)))
///     }
/// }
///
/// export! { defense: Chaser }
///
/// let board = Board::new(CellSet::ALL);
/// let step = Chaser.next_move(Fighter::Two, &board, &mut GameRng::new(1));
/// assert_eq!(step, Some(FighterMove::new(7, 6, false)));
/// ```
pub trait Defense {
    /// Where a fighter starts. Only (6,7) for fighter 1 and (7,7) for fighter 2 are legal, which is
    /// what you get if you leave this out.
    fn initial_position(&mut self, fighter: Fighter, board: &Board) -> FighterMove {
        let _ = board;
        FighterMove::to(Piece::Fighter(fighter).start())
    }

    /// One fighter's move in this step, or `None` to pass. Fighter 1 is asked first, and fighter 2's
    /// board already shows that move.
    fn next_move(
        &mut self,
        fighter: Fighter,
        board: &Board,
        rng: &mut GameRng,
    ) -> Option<FighterMove>;
}
