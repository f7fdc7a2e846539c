//! A quick strategy that makes a sensible move `SKILL` times in 100, and otherwise any move at all.

use plugin_api::prelude::*;

const SKILL: u32 = 0;

#[derive(Default)]
struct Graded;

/// The step that comes nearest to any of these cells.
fn towards(board: &Board, piece: Piece, goals: CellSet) -> Option<Cell> {
    let distance = |a: Cell, b: Cell| (a.x() - b.x()).abs() + (a.y() - b.y()).abs();
    let nearest = |&step: &Cell| goals.iter().map(|goal| distance(step, goal)).min();
    board.steps(piece).iter().min_by_key(nearest)
}

impl Offense for Graded {
    fn next_move(&mut self, board: &Board, rng: &mut GameRng) -> Option<PyroMove> {
        let here = board.pyro()?;
        if rng.below(100) >= SKILL {
            board.legal_pyro_moves().choose(rng)
        } else if board.tree(here) == Tree::Unburnt {
            Some(PyroMove::ignite(here))
        } else {
            towards(board, Piece::Pyro, board.cells(Tree::Unburnt)).map(PyroMove::to)
        }
    }
}

impl Defense for Graded {
    fn next_move(&mut self, me: Fighter, board: &Board, rng: &mut GameRng) -> Option<FighterMove> {
        let here = board.fighter(me);
        if rng.below(100) >= SKILL {
            board.legal_fighter_moves(me).choose(rng)
        } else if board.tree(here) == Tree::Unburnt {
            Some(FighterMove::douse(here))
        } else {
            towards(board, Piece::Fighter(me), board.cells(Tree::Unburnt)).map(FighterMove::to)
        }
    }
}

export! { offense: Graded, defense: Graded }
