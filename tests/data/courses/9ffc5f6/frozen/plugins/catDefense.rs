use plugin_api::prelude::*;

#[derive(Default)]
struct Mine;

impl Defense for Mine {
    fn next_move(&mut self, me: Fighter, board: &Board, rng: &mut GameRng) -> Option<FighterMove> {
        assert!(board.burned() < 4, "too hot");
        None
    }
}

export! { defense: Mine }
