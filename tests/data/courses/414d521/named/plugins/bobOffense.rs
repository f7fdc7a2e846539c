use plugin_api::prelude::*;

#[derive(Default)]
struct Mine;

impl Offense for Mine {
    fn next_move(&mut self, board: &Board, rng: &mut GameRng) -> Option<PyroMove> {
        board.legal_pyro_moves().choose(rng)
    }
}

export! { offense: Mine }
