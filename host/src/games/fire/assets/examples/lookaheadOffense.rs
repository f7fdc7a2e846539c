//! An Offense that thinks ahead: it tries every plan for the next few steps on copies of the board.
//!
//! A search has three parts, and you can improve each: a guess at what the opponent will do
//! (`chase`), a way to judge a board (`judge`), and the search itself (`value_of`).

use plugin_api::prelude::*;

/// How many steps to look ahead. Each one more is about five times the work.
const DEPTH: u32 = 4;

#[derive(Default)]
struct Lookahead;

impl Offense for Lookahead {
    fn next_move(&mut self, board: &Board, rng: &mut GameRng) -> Option<PyroMove> {
        let mut moves: Vec<PyroMove> = board.legal_pyro_moves().collect();
        moves.shuffle(rng);
        moves
            .into_iter()
            .max_by_key(|&m| value_of(m, *board, DEPTH))
    }
}

/// How well things go over the next `depth` steps if we make this move and then our best ones.
/// `board` is a copy, so nothing done to it here changes the real game.
fn value_of(choice: PyroMove, mut board: Board, depth: u32) -> i32 {
    board.try_pyro_move(choice).expect("a legal move");
    for fighter in Fighter::BOTH {
        let reply = chase(&board, fighter);
        board.try_fighter_move(fighter, reply).expect("a free cell");
    }
    board.advance_fire();

    // Every step of a plan counts, not only its last. Otherwise "ignite now" and "ignite later"
    // would tie, and we might put it off for ever.
    let now = judge(&board);
    if depth == 1 {
        return now;
    }
    let moves = board.legal_pyro_moves();
    let best = moves.map(|next| value_of(next, board, depth - 1)).max();
    // A captured Pyromaniac has no moves, and its lot stays the same for the steps that remain.
    now + best.unwrap_or(now * (depth as i32 - 1))
}

/// Our guess at a fighter's move: straight at us. Planning against that is what makes us evade.
fn chase(board: &Board, fighter: Fighter) -> Option<FighterMove> {
    let pyro = board.pyro()?;
    let steps = board.steps(Piece::Fighter(fighter));
    let nearest = steps.iter().min_by_key(|cell| cell.distance(pyro))?;
    Some(FighterMove::to(nearest))
}

/// How good a board is for us. A tree is worth 10 points.
fn judge(board: &Board) -> i32 {
    // A `CellSet` is a set of cells: `|` joins two sets and `-` takes one from another. `flood`
    // spreads a set through neighbouring cells, just as fire does.
    let alight = board.cells(Tree::Ignited) | board.cells(Tree::Burning);
    let doomed = alight.flood(board.cells(Tree::Unburnt));
    let spared = board.cells(Tree::Unburnt) - doomed;
    let points = 10 * (board.burned() + doomed.len()) as i32;

    match board.pyro() {
        // A capture costs us the trees we could still have lit.
        None => points - 20 - 5 * spared.len() as i32,
        // Being near one of them is a little better than being far.
        Some(pyro) => points - spared.iter().map(|c| c.distance(pyro)).min().unwrap_or(0),
    }
}

export! { offense: Lookahead }
