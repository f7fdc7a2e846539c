//! Makes the move that is likeliest to be right, as if the opponent's bids said nothing.

use liars_dice::*;
use plugin_api::game::*;

#[derive(Default)]
struct Beavis;

/// The chance that at least `wanted` of so many dice show one face.
fn chance(wanted: usize, dice: usize) -> f64 {
    match (wanted, dice) {
        (0, _) => 1.0,
        (_, 0) => 0.0,
        _ => (chance(wanted - 1, dice - 1) + 5.0 * chance(wanted, dice - 1)) / 6.0,
    }
}

impl Player<LiarsDice> for Beavis {
    fn next_move(&mut self, table: &Table, _: &mut GameRng) -> Move {
        let holds = |bid: Bid| {
            let wanted = bid.count.saturating_sub(showing(&table.mine, bid.face));
            chance(wanted, table.theirs)
        };
        let safety = |chosen: &Move| match *chosen {
            Move::Raise(bid) => holds(bid),
            Move::Call => 1.0 - table.bid.map_or(1.0, holds),
        };
        let moves = LiarsDice::moves(table).into_iter();
        moves
            .max_by(|a, b| safety(a).total_cmp(&safety(b)))
            .unwrap()
    }
}

export! { player: Beavis }
