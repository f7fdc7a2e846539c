//! A game as the data that its page draws; `assets/types.d.ts` is the other side of it.

use super::{FireLog, PlayedFire, report};
use crate::game::page::{DIGITS, Notes};
use crate::game::{Played as _, record};
use plugin_api::{Board, Cell, CellSet, Piece, Tree};
use serde::Serialize;
use serde_json::value::RawValue;

// Digits 0 to 14 are a piece's move, and begin a state.
const FIRE: usize = 15;
const CAPTURE: usize = 16;
/// Plus the tree's new state, and followed by its x and y.
const TREE: usize = 17;

#[derive(Serialize)]
struct FireGame<'a> {
    players: &'a [String; 2],
    states: String,
    ending: &'static str,
    #[serde(flatten)]
    notes: Notes<'a>,
}

pub fn data(played: &PlayedFire) -> Box<RawValue> {
    record::raw(&FireGame {
        players: &played.players,
        states: states(&played.game),
        ending: report::ending(&played.game),
        notes: Notes::new(played.players()),
    })
}

/// The forest as 16 digits of four cells each, the pieces' x and then their y, and then how each state differs from the one before.
fn states(game: &FireLog) -> String {
    let frames = game.frames();
    let mut code = Vec::with_capacity(2 * frames.len() + 22);
    let mut put = |digit: usize| code.push(DIGITS[digit]);
    (0..16).for_each(|group| put((game.forest.bits() >> (4 * group) & 15) as usize));
    let first = game.first_board();
    let starts = Piece::ALL.map(|piece| first.position(piece).unwrap_or(piece.start()));
    starts.iter().for_each(|cell| put(cell.x() as usize));
    starts.iter().for_each(|cell| put(cell.y() as usize));
    let mut before = &Board::new(game.forest);
    for (number, frame) in frames.iter().enumerate() {
        let after = &frame.board;
        match frame.moved {
            Some((piece, _)) => put(5 * piece.index() + heading(piece, before, after)),
            None if number > 0 => put(FIRE),
            None => {}
        }
        if before.pyro().is_some() && after.pyro().is_none() {
            put(CAPTURE);
        }
        for tree in [Tree::Ignited, Tree::Burning, Tree::Burnt, Tree::Doused] {
            for cell in CellSet::from_bits(after.cells(tree).bits() & !before.cells(tree).bits()) {
                [TREE + tree as usize, cell.x() as usize, cell.y() as usize]
                    .into_iter()
                    .for_each(&mut put);
            }
        }
        before = after;
    }
    String::from_utf8(code).expect("the digits are ASCII")
}

/// Nowhere, north, south, east or west.
fn heading(piece: Piece, before: &Board, after: &Board) -> usize {
    let index = |board: &Board| {
        board
            .position(piece)
            .map_or(0, |cell: Cell| cell.index() as i32)
    };
    match index(after) - index(before) {
        -8 => 1,
        8 => 2,
        1 => 3,
        -1 => 4,
        _ => 0,
    }
}
