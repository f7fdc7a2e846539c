use plugin_api::prelude::*;

#[derive(Default)]
struct Mine;

impl Offense for Mine {
    fn next_move(&mut self, board: &Board, rng: &mut GameRng) -> Option<PyroMove> {
        let here = board.pyro()?;
        if board.tree(here) == Tree::Unburnt {
            println!("igniting {here}");
            return Some(PyroMove::ignite(here));
        }
        board.legal_pyro_moves().choose(rng)
    }
}

export! { offense: Mine }
