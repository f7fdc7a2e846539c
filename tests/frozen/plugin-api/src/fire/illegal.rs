//! Why a move was refused, in words for its author.

use super::{Cell, Piece, Tree};
use std::fmt;

/// A move that the rules refuse. It prints as an explanation.
///
/// ```
/// use plugin_api::prelude::*;
///
/// let mut board = Board::new(CellSet::EMPTY);
/// let refused = board.try_pyro_move(PyroMove::new(0, 0, true)).unwrap_err();
/// assert_eq!(
///     refused.to_string(),
///     "tried to ignite (0,0), but there is no tree there.\nOnly an unburnt tree can be ignited."
/// );
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IllegalMove {
    /// The piece that was to move.
    pub piece: Piece,
    /// The column that the move named.
    pub x: i32,
    /// The row that the move named.
    pub y: i32,
    /// Whether it was a move to ignite or douse.
    pub flag: bool,
    /// The rule that it broke.
    pub reason: Reason,
}

/// The rule that an [`IllegalMove`] broke.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The cell is not on the board.
    OffBoard,
    /// The cell is not beside the piece, which stands here.
    TooFar(Cell),
    /// The flag was set for a cell other than the piece's own, which is this one.
    NotOwnCell(Cell),
    /// This piece stands in the way.
    Blocked(Piece),
    /// A tree in this state cannot be ignited, or doused.
    WrongTree(Tree),
    /// The Pyromaniac has left the board.
    Captured,
    /// An initial position was not the required one.
    WrongStart,
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            piece,
            x,
            y,
            flag,
            reason,
        } = *self;
        let (act, allowed) = match piece {
            Piece::Pyro => ("ignite", "Only an unburnt tree can be ignited."),
            Piece::Fighter(_) => (
                "douse",
                "Only an unburnt, ignited or burning tree can be doused.",
            ),
        };
        match (reason, flag, piece) {
            (Reason::WrongStart, ..) => write!(f, "tried to start {piece} on ({x},{y})")?,
            (_, false, _) => write!(f, "tried to move {piece} to ({x},{y})")?,
            (_, true, Piece::Pyro) => write!(f, "tried to ignite ({x},{y})")?,
            (_, true, _) => write!(f, "tried to douse ({x},{y}) with {piece}")?,
        }
        match reason {
            Reason::OffBoard => {
                f.write_str(", but that is off the board.\nx and y run from 0 to 7.")
            }
            Reason::TooFar(from) => write!(
                f,
                ", but it stands on {from}.\nA piece moves one cell at a time: north, south, east or west."
            ),
            Reason::NotOwnCell(own) => write!(
                f,
                ", but {piece} stands on {own}.\nA piece cannot move and {act} at once: \
                 step onto the cell first, and {act} it in the next step."
            ),
            Reason::Blocked(other) => write!(
                f,
                ", but {other} stands there.\nNo piece can move onto a fighter; board.occupant(cell) tells who is where."
            ),
            Reason::WrongTree(tree) => write!(f, ", but {}.\n{allowed}", describe(tree)),
            Reason::Captured => {
                f.write_str(", but it has been captured.\nA captured Pyromaniac moves no more.")
            }
            Reason::WrongStart => write!(
                f,
                "{}.\nIt must start on {}, with the flag off. Leave out initial_position to get that.",
                if flag { " with the flag set" } else { "" },
                piece.start()
            ),
        }
    }
}

impl std::error::Error for IllegalMove {}

fn describe(tree: Tree) -> &'static str {
    match tree {
        Tree::Absent => "there is no tree there",
        Tree::Unburnt => "that tree is unburnt",
        Tree::Ignited => "that tree is already ignited",
        Tree::Burning => "that tree is already burning",
        Tree::Burnt => "that tree is already burnt",
        Tree::Doused => "that tree has been doused",
    }
}
