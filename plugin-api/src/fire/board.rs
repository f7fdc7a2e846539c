//! The state of a game, and the ways to read it.

use super::{Cell, CellSet};
use std::fmt;

/// The forest and the three pieces on it.
///
/// A board is small and `Copy`. To look ahead, copy it and apply the referee's own rules to the
/// copy. One step of the game is:
///
/// ```
/// use plugin_api::prelude::*;
///
/// let mut board = Board::new(CellSet::ALL);
/// let corner = board.pyro().unwrap();
///
/// board.advance_fire();
/// assert!(!board.is_over());
/// board.try_pyro_move(PyroMove::ignite(corner))?;
/// board.try_fighter_move(Fighter::One, FighterMove::new(5, 7, false))?;
/// board.try_fighter_move(Fighter::Two, None)?;
///
/// assert_eq!(board.tree(corner), Tree::Ignited);
/// # Ok::<(), IllegalMove>(())
/// ```
///
/// # Pictures
///
/// A board prints as a picture, and parses from one, which is the easy way to write a unit test.
/// Each cell is `.` no tree, `T` unburnt, `i` ignited, `B` burning, `#` burnt or `D` doused. A piece
/// is written straight after the cell it stands on: `P`, `1` or `2`. Spaces, blank lines, the
/// printed row and column numbers, and a line such as `Fighter 1 to move` are skipped.
///
/// A fighter that is not drawn stands on its starting cell. So does the Pyromaniac if no piece at
/// all is drawn; where only fighters are drawn, it has been captured.
///
/// ```
/// use plugin_api::prelude::*;
///
/// let mut board: Board = "
///     .  .  .  .  .  .  .  .
///     .  iP T  T  .  .  .  .
///     .  D  .  .  .  .  .  .
///     .  .  .  .  .  .  .  .
///     .  .  .  .  T1 .  .  .
///     .  .  .  .  .  .  .  .
///     .  .  .  .  .  .  .  .
///     .  .  .  .  .  .  .  .2".parse().unwrap();
/// assert_eq!(board.pyro(), Cell::new(1, 1));
///
/// board.advance_fire();
/// assert_eq!(board.tree(Cell::new(2, 1).unwrap()), Tree::Ignited);
/// assert_eq!(board.to_string().parse(), Ok(board));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    pub(crate) unburnt: CellSet,
    pub(crate) ignited: CellSet,
    pub(crate) burning: CellSet,
    pub(crate) burnt: CellSet,
    pub(crate) doused: CellSet,
    pub(crate) pyro: Option<Cell>,
    pub(crate) fighters: [Cell; 2],
}

impl Board {
    /// The start of a game, with an unburnt tree on each of these cells.
    pub fn new(trees: CellSet) -> Self {
        Self {
            unburnt: trees,
            ignited: CellSet::EMPTY,
            burning: CellSet::EMPTY,
            burnt: CellSet::EMPTY,
            doused: CellSet::EMPTY,
            pyro: Some(Piece::Pyro.start()),
            fighters: Fighter::BOTH.map(|fighter| Piece::Fighter(fighter).start()),
        }
    }

    /// The state of the tree on this cell.
    #[inline]
    pub fn tree(&self, cell: Cell) -> Tree {
        Tree::ALL[1..]
            .iter()
            .copied()
            .find(|&tree| self.cells(tree).contains(cell))
            .unwrap_or(Tree::Absent)
    }

    /// All the cells whose tree is in this state.
    #[inline]
    pub fn cells(&self, tree: Tree) -> CellSet {
        match tree {
            Tree::Absent => !self.trees(),
            Tree::Unburnt => self.unburnt,
            Tree::Ignited => self.ignited,
            Tree::Burning => self.burning,
            Tree::Burnt => self.burnt,
            Tree::Doused => self.doused,
        }
    }

    /// All the cells that have a tree, in whatever state.
    #[inline]
    pub fn trees(&self) -> CellSet {
        self.unburnt | self.ignited | self.burning | self.burnt | self.doused
    }

    /// The number of burnt trees: the Offense's score if the game ended now.
    #[inline]
    pub fn burned(&self) -> usize {
        self.burnt.len()
    }

    /// The piece on this cell, if any.
    #[inline]
    pub fn occupant(&self, cell: Cell) -> Option<Piece> {
        Piece::ALL
            .into_iter()
            .find(|&piece| self.position(piece) == Some(cell))
    }

    /// Where the Pyromaniac is, or `None` once it has been captured.
    #[inline]
    pub fn pyro(&self) -> Option<Cell> {
        self.pyro
    }

    /// Where this fighter is.
    #[inline]
    pub fn fighter(&self, fighter: Fighter) -> Cell {
        self.fighters[fighter as usize]
    }

    /// Where this piece is; `None` for a captured Pyromaniac.
    #[inline]
    pub fn position(&self, piece: Piece) -> Option<Cell> {
        match piece {
            Piece::Pyro => self.pyro,
            Piece::Fighter(fighter) => Some(self.fighter(fighter)),
        }
    }
}

/// What grows on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tree {
    /// No tree: `.`
    Absent,
    /// Can be ignited, catch fire or be doused: `T`
    Unburnt,
    /// Will be burning in the next step, unless doused: `i`
    Ignited,
    /// Has ignited its neighbours, and will be burnt in the next step unless doused: `B`
    Burning,
    /// Counts for the Offense: `#`
    Burnt,
    /// Safe for the rest of the game: `D`
    Doused,
}

impl Tree {
    /// Every state.
    pub const ALL: [Self; 6] = [
        Self::Absent,
        Self::Unburnt,
        Self::Ignited,
        Self::Burning,
        Self::Burnt,
        Self::Doused,
    ];

    /// Its character in a picture.
    pub const fn symbol(self) -> char {
        ['.', 'T', 'i', 'B', '#', 'D'][self as usize]
    }
}

/// One of the Defense's two pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fighter {
    /// Starts on (6,7) and moves first.
    One,
    /// Starts on (7,7) and moves second.
    Two,
}

impl Fighter {
    /// Both, in the order they move.
    pub const BOTH: [Self; 2] = [Self::One, Self::Two];

    /// Its partner.
    #[inline]
    #[must_use]
    pub const fn other(self) -> Self {
        match self {
            Self::One => Self::Two,
            Self::Two => Self::One,
        }
    }
}

/// Anything that stands on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    /// The Offense's Pyromaniac.
    Pyro,
    /// One of the Defense's fighters.
    Fighter(Fighter),
}

impl Piece {
    /// All three, in the order they move.
    pub const ALL: [Self; 3] = [
        Self::Pyro,
        Self::Fighter(Fighter::One),
        Self::Fighter(Fighter::Two),
    ];

    /// The cell it must start on.
    pub const fn start(self) -> Cell {
        Cell::wrapping([0, 62, 63][self.index()])
    }

    /// Its place in [`Piece::ALL`].
    #[inline]
    pub const fn index(self) -> usize {
        match self {
            Self::Pyro => 0,
            Self::Fighter(fighter) => 1 + fighter as usize,
        }
    }

    /// Its character in a picture.
    pub const fn symbol(self) -> char {
        ['P', '1', '2'][self.index()]
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["the Pyromaniac", "fighter 1", "fighter 2"][self.index()])
    }
}
