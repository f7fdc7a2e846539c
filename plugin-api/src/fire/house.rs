//! The plain house player.

use super::{Board, Cell, Defense, Fighter, FighterMove, Offense, Piece, PyroMove, Tree};
use crate::GameRng;

/// `house`, as an [`Offense`] and as a [`Defense`]: it acts on the tree that it stands on if it can, and
/// otherwise wanders.
#[derive(Clone, Copy, Debug, Default)]
pub struct HousePlayer;

impl Offense for HousePlayer {
    fn next_move(&mut self, board: &Board, rng: &mut GameRng) -> Option<PyroMove> {
        let here = board.pyro()?;
        if board.tree(here) == Tree::Unburnt {
            return Some(PyroMove::ignite(here));
        }
        random_step(board, Piece::Pyro, rng).map(PyroMove::to)
    }
}

impl Defense for HousePlayer {
    fn next_move(
        &mut self,
        fighter: Fighter,
        board: &Board,
        rng: &mut GameRng,
    ) -> Option<FighterMove> {
        let here = board.fighter(fighter);
        if matches!(
            board.tree(here),
            Tree::Unburnt | Tree::Ignited | Tree::Burning
        ) {
            return Some(FighterMove::douse(here));
        }
        random_step(board, Piece::Fighter(fighter), rng).map(FighterMove::to)
    }
}

fn random_step(board: &Board, piece: Piece, rng: &mut GameRng) -> Option<Cell> {
    let steps = board.steps(piece);
    if steps.is_empty() {
        return None;
    }
    steps.iter().nth(rng.below(steps.len() as u32) as usize)
}
