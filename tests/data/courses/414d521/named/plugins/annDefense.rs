use plugin_api::prelude::*;

#[derive(Default)]
struct Mine;

impl Defense for Mine {
    fn next_move(&mut self, me: Fighter, board: &Board, rng: &mut GameRng) -> Option<FighterMove> {
        board.legal_fighter_moves(me).choose(rng)
    }
}

export! { defense: Mine }
