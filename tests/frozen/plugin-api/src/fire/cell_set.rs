//! A set of cells, one bit each.

use super::Cell;
use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not, Sub, SubAssign};

const LEFT_EDGE: u64 = 0x0101_0101_0101_0101;
const RIGHT_EDGE: u64 = LEFT_EDGE << 7;

/// A set of cells that is as cheap as an integer. Combine sets with `|`, `&`, `-` and `!`.
///
/// ```
/// use plugin_api::prelude::*;
///
/// let board: Board = "
///     TT.T....
///     .T......
///     ........
///     ........
///     ........
///     ........
///     ........
///     ........".parse().unwrap();
/// let corner = CellSet::from(Cell::new(0, 0).unwrap());
/// // A fire in the corner would reach three of the four trees.
/// assert_eq!(corner.flood(board.cells(Tree::Unburnt)).len(), 3);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct CellSet(u64);

impl CellSet {
    /// No cell.
    pub const EMPTY: Self = Self(0);
    /// All 64 cells.
    pub const ALL: Self = Self(u64::MAX);

    /// The set whose bit number [`Cell::index`] is set for each member.
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The reverse of [`CellSet::from_bits`].
    #[inline]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// How many cells it holds.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether it holds none.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it holds this cell.
    #[inline]
    pub const fn contains(self, cell: Cell) -> bool {
        self.0 >> cell.index() & 1 == 1
    }

    /// Every cell that lies beside a member.
    #[inline]
    #[must_use]
    pub const fn neighbors(self) -> Self {
        let sideways = (self.0 & !LEFT_EDGE) >> 1 | (self.0 & !RIGHT_EDGE) << 1;
        Self(sideways | self.0 << 8 | self.0 >> 8)
    }

    /// These cells, and all that can be reached from them by stepping only on `through`.
    #[inline]
    #[must_use]
    pub fn flood(self, through: Self) -> Self {
        let mut reached = self;
        loop {
            let further = reached | (reached.neighbors() & through);
            if further == reached {
                return reached;
            }
            reached = further;
        }
    }

    /// Its cells, row by row from the top left.
    #[inline]
    pub const fn iter(self) -> Cells {
        Cells(self.0)
    }
}

/// The cells of a [`CellSet`], row by row from the top left.
#[derive(Clone, Debug)]
pub struct Cells(u64);

impl Iterator for Cells {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        if self.0 == 0 {
            return None;
        }
        let cell = Cell::wrapping(self.0.trailing_zeros().into());
        self.0 &= self.0 - 1;
        Some(cell)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.0.count_ones() as usize;
        (left, Some(left))
    }
}

impl ExactSizeIterator for Cells {}

impl IntoIterator for CellSet {
    type Item = Cell;
    type IntoIter = Cells;

    #[inline]
    fn into_iter(self) -> Cells {
        self.iter()
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells.into_iter().fold(Self::EMPTY, |set, cell| set | cell)
    }
}

impl From<Cell> for CellSet {
    #[inline]
    fn from(cell: Cell) -> Self {
        Self(1 << cell.index())
    }
}

impl Not for CellSet {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

macro_rules! operator {
    ($op:ident $method:ident, $assign:ident $assign_method:ident, $combine:expr) => {
        impl<T: Into<CellSet>> $op<T> for CellSet {
            type Output = Self;

            #[inline]
            fn $method(self, other: T) -> Self {
                let combine: fn(u64, u64) -> u64 = $combine;
                Self(combine(self.0, other.into().0))
            }
        }

        impl<T: Into<CellSet>> $assign<T> for CellSet {
            #[inline]
            fn $assign_method(&mut self, other: T) {
                *self = self.$method(other);
            }
        }
    };
}

operator!(BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
operator!(BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
operator!(Sub sub, SubAssign sub_assign, |a, b| a & !b);

impl fmt::Debug for CellSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
