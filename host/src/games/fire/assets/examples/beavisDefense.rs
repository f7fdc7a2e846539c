//! A first Defense: put out the fire underfoot, and otherwise run at the Pyromaniac.

use plugin_api::prelude::*;

#[derive(Default)]
struct Beavis;

impl Defense for Beavis {
    // The host calls this twice a step: first for fighter 1 and then for fighter 2.
    fn next_move(&mut self, me: Fighter, board: &Board, rng: &mut GameRng) -> Option<FighterMove> {
        let here = board.fighter(me);

        // To capture the Pyromaniac, step onto it.
        if let Some(pyro) = board.pyro().filter(|&pyro| here.distance(pyro) == 1) {
            return Some(FighterMove::to(pyro));
        }
        if matches!(board.tree(here), Tree::Ignited | Tree::Burning) {
            return Some(FighterMove::douse(here));
        }

        // After a capture, chase the fire. If there is none, `?` returns `None`, which is a pass.
        let goal = board.pyro().or(nearest_fire(board, here))?;

        // Stepping onto our partner would be illegal, and an illegal move forfeits the game.
        let partner = board.fighter(me.other());
        let mut steps: Vec<Cell> = here.neighbors().filter(|&c| c != partner).collect();
        // Shuffling breaks ties by chance, so that the two fighters take different paths.
        steps.shuffle(rng);
        let best = steps.into_iter().min_by_key(|c| c.distance(goal))?;
        Some(FighterMove::to(best))
    }
}

/// The nearest tree that has only just caught fire. A burning one would be burnt before we arrived.
fn nearest_fire(board: &Board, from: Cell) -> Option<Cell> {
    let fires = board.cells(Tree::Ignited);
    fires.iter().min_by_key(|&fire| from.distance(fire))
}

export! { defense: Beavis }
