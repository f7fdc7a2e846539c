use plugin_api::prelude::*;

#[derive(Default)]
struct MyOffense {}

impl Offense for MyOffense {
    fn next_move(&mut self, board: &Board, _rng: &mut GameRng) -> Option<PyroMove> {
        let here = board.pyro()?;
        if board.tree(here) == Tree::Unburnt {
            return Some(PyroMove::ignite(here));
        }
        let trees = board.cells(Tree::Unburnt);
        let goal = trees.iter().min_by_key(|&tree| here.distance(tree))?;
        let free = here.neighbors().filter(|&cell| board.occupant(cell).is_none());
        free.min_by_key(|cell| cell.distance(goal)).map(PyroMove::to)
    }
}

export! { offense: MyOffense }
