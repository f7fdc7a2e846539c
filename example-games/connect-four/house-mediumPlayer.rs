//! `house-medium`: it wins if it can, else blocks, else plays by chance. Students are not handed this file.

use connect_four::*;
use plugin_api::game::*;

#[derive(Default)]
struct Careful;

impl Player<ConnectFour> for Careful {
    fn next_move(&mut self, view: &ConnectFour, rng: &mut GameRng) -> Column {
        let (me, mut moves) = (view.to_move, ConnectFour::moves(view));
        moves.shuffle(rng);
        let urgency = |&column: &Column| (view.wins(me, column), view.wins(me.other(), column));
        moves.into_iter().max_by_key(urgency).unwrap()
    }
}

export! { player: Careful }
