//! Plays an imagined game on from a board, quickly, for `house-hard` to judge a move by.

use super::medium::{MediumDefense, MediumOffense};
use super::tactics::{doomed, guarded, pick};
use plugin_api::{
    Board, Defense, Fighter, FighterMove, GameRng, HousePlayer, Offense, Piece, PyroMove,
};

/// How many steps a playout lasts at most. Good fighters make their capture in about half as many.
const HORIZON: i32 = 30;

/// How a side is imagined to play.
#[derive(Clone, Copy)]
pub enum Style {
    /// Like `house`.
    Aimless,
    /// Like `house-medium`, but this percentage of its moves are random. A search that expected
    /// one exact line of play would stake everything on it.
    Purposeful { slips: u32 },
}

/// The styles of both sides.
#[derive(Clone, Copy)]
pub struct Styles {
    pub offense: Style,
    pub defense: Style,
}

/// How a playout went.
pub struct Playout {
    /// The trees that were burnt or doomed at its end.
    pub burned: i32,
    /// The burnt trees of every step up to the horizon, added up: more when they burn sooner.
    pub haste: i32,
    /// The steps up to the horizon for which the Pyromaniac was free.
    pub freedom: i32,
}

/// Plays on from a board on which `moved` has just moved.
pub fn play_out(mut board: Board, moved: Piece, styles: Styles, rng: &mut GameRng) -> Playout {
    let (mut haste, mut freedom) = (0, 0);
    let mut steps_left = HORIZON;
    let mut fighters = &Fighter::BOTH[moved.index()..];
    while steps_left > 0 {
        for &fighter in fighters {
            let choice = fighter_move(styles.defense, fighter, &board, rng);
            let made = board.try_fighter_move(fighter, choice);
            debug_assert_eq!(made, Ok(()));
        }
        fighters = &Fighter::BOTH;

        board.advance_fire();
        if board.is_over() {
            break;
        }
        if board.pyro().is_some() {
            let choice = pyro_move(styles.offense, &board, rng);
            let made = board.try_pyro_move(choice);
            debug_assert_eq!(made, Ok(()));
            freedom += 1;
        }
        haste += board.burned() as i32;
        steps_left -= 1;
    }

    let burned = (board.burned() + doomed(&board).len()) as i32;
    Playout {
        burned,
        haste: haste + burned * steps_left,
        freedom: board.pyro().map_or(freedom, |_| HORIZON),
    }
}

fn pyro_move(style: Style, board: &Board, rng: &mut GameRng) -> Option<PyroMove> {
    let Style::Purposeful { slips } = style else {
        return Offense::next_move(&mut HousePlayer, board, rng);
    };
    // Even a slip does not walk into a capture.
    if rng.below(100) < slips
        && let Some(slip) = pick(board.legal_pyro_moves(), rng)
        && slip.cell().is_some_and(|to| !guarded(board).contains(to))
    {
        return Some(slip);
    }
    MediumOffense.next_move(board, rng)
}

fn fighter_move(
    style: Style,
    me: Fighter,
    board: &Board,
    rng: &mut GameRng,
) -> Option<FighterMove> {
    let Style::Purposeful { slips } = style else {
        return Defense::next_move(&mut HousePlayer, me, board, rng);
    };
    // Nor does a slip pass a capture up.
    let here = board.fighter(me);
    let can_capture = board.pyro().is_some_and(|pyro| pyro.distance(here) == 1);
    if !can_capture && rng.below(100) < slips {
        return pick(board.legal_fighter_moves(me), rng);
    }
    MediumDefense.next_move(me, board, rng)
}
