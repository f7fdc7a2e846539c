//! A Defense that thinks ahead: each fighter tries every plan for its next few moves on copies of
//! the board. Nothing here says when to douse or when to chase; the search finds that out.
//!
//! Read `lookaheadOffense.rs` first. This is the same search from the other side.

use plugin_api::prelude::*;

/// How many steps to look ahead. Each one more is about five times the work.
const DEPTH: u32 = 4;

#[derive(Default)]
struct Lookahead;

impl Defense for Lookahead {
    fn next_move(&mut self, me: Fighter, board: &Board, rng: &mut GameRng) -> Option<FighterMove> {
        let mut moves: Vec<FighterMove> = board.legal_fighter_moves(me).collect();
        moves.shuffle(rng);
        moves
            .into_iter()
            .min_by_key(|&m| cost_of(m, me, *board, DEPTH))
    }
}

/// How badly things go over the next `depth` steps if `me` makes this move and then its best ones.
/// To keep the search small, we suppose that our partner stands still.
fn cost_of(choice: FighterMove, me: Fighter, mut board: Board, depth: u32) -> i32 {
    board.try_fighter_move(me, choice).expect("a legal move");
    board.advance_fire();
    let reply = burn_or_flee(&board);
    board.try_pyro_move(reply).expect("a legal reply");

    // Every step of a plan counts, not only its last, so sooner is better than later.
    let now = judge(&board, me);
    if depth == 1 {
        return now;
    }
    let moves = board.legal_fighter_moves(me);
    let best = moves.map(|next| cost_of(next, me, board, depth - 1)).min();
    now + best.expect("staying put is always legal")
}

/// Our guess at the Pyromaniac's move: it runs from a fighter beside it, and otherwise ignites if
/// it can.
fn burn_or_flee(board: &Board) -> Option<PyroMove> {
    let here = board.pyro()?;
    let fighters = CellSet::from(board.fighter(Fighter::One)) | board.fighter(Fighter::Two);
    let in_reach = fighters.neighbors();
    if in_reach.contains(here) {
        let ways_out = board.steps(Piece::Pyro) - in_reach;
        ways_out.iter().next().map(PyroMove::to)
    } else if board.tree(here) == Tree::Unburnt {
        Some(PyroMove::ignite(here))
    } else {
        None
    }
}

/// How bad a board is for us. A tree is worth 10 points.
fn judge(board: &Board, me: Fighter) -> i32 {
    let here = board.fighter(me);
    // A burning tree has already lit its neighbours, so the fire spreads from the ignited ones.
    let doomed = board.cells(Tree::Ignited).flood(board.cells(Tree::Unburnt));
    let lost = board.cells(Tree::Burnt) | board.cells(Tree::Burning) | doomed;
    let points = 10 * lost.len() as i32;

    match board.pyro() {
        // A free Pyromaniac will burn more, and the further off it is, the longer it stays free.
        Some(pyro) => points + 40 + 6 * here.distance(pyro),
        // Once it is captured, all that is left to do is to get to the fire.
        None => points + doomed.iter().map(|c| c.distance(here)).min().unwrap_or(0),
    }
}

export! { defense: Lookahead }
