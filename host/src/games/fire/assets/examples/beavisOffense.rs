//! A first Offense: set fire to the tree underfoot, then walk to the nearest one that is left.

use plugin_api::prelude::*;

// The host makes a new `Beavis` for every game, with `Default`. This one remembers nothing between
// moves, so it has no fields.
#[derive(Default)]
struct Beavis;

impl Offense for Beavis {
    fn next_move(&mut self, board: &Board, rng: &mut GameRng) -> Option<PyroMove> {
        // Returning `None` is a pass, and `?` does just that when there is nothing to unwrap.
        let here = board.pyro()?;
        if board.tree(here) == Tree::Unburnt && is_safe(board, here) {
            return Some(PyroMove::ignite(here));
        }

        // No fighter stands on a safe cell, so every one of these steps is legal.
        let mut steps: Vec<Cell> = here.neighbors().filter(|&c| is_safe(board, c)).collect();
        // Shuffling breaks ties by chance, which keeps us from pacing between two cells for ever.
        steps.shuffle(rng);
        let best = steps.into_iter().min_by_key(|&c| moves_to_tree(board, c))?;
        Some(PyroMove::to(best))
    }
}

/// The fighters move after us, so a cell is safe only if both are at least two moves from it.
fn is_safe(board: &Board, cell: Cell) -> bool {
    board.fighter(Fighter::One).distance(cell) > 1 && board.fighter(Fighter::Two).distance(cell) > 1
}

/// How far the nearest unburnt tree is, or `None` if there are none left.
fn moves_to_tree(board: &Board, from: Cell) -> Option<i32> {
    let trees = board.cells(Tree::Unburnt);
    trees.iter().map(|tree| from.distance(tree)).min()
}

// This line makes the file a plugin.
export! { offense: Beavis }
