//! Looks a few moves ahead with the referee's own rules.

use connect_four::*;
use plugin_api::game::*;

const DEPTH: i32 = 4;

#[derive(Default)]
struct Beavis;

/// What this move is worth to whoever makes it. A sooner win is worth more.
fn worth(game: &ConnectFour, column: Column, depth: i32, rng: &mut GameRng) -> i32 {
    let mut after = game.clone();
    after.play(column, rng);
    if after.winner.is_some() {
        return depth;
    }
    let replies = ConnectFour::moves(&after).into_iter().filter(|_| depth > 1);
    let best = replies
        .map(|reply| worth(&after, reply, depth - 1, rng))
        .max();
    -best.unwrap_or(0)
}

impl Player<ConnectFour> for Beavis {
    fn next_move(&mut self, game: &ConnectFour, rng: &mut GameRng) -> Column {
        let (middle, mut moves) = (game.columns.len() / 2, ConnectFour::moves(game));
        moves.shuffle(rng);
        let merit = |&column: &Column| {
            let is_central = column.0.abs_diff(middle) <= 1;
            (worth(game, column, DEPTH, rng), is_central)
        };
        moves.into_iter().max_by_key(merit).unwrap()
    }
}

export! { player: Beavis }
