//! A square of the board.

use super::{CellSet, Cells};
use std::fmt;

/// One of the 64 squares. `x` runs from 0 at the left to 7, and `y` from 0 at the top to 7.
///
/// ```
/// use plugin_api::prelude::*;
///
/// let corner = Cell::new(0, 0).unwrap();
/// assert_eq!(corner.neighbors().count(), 2);
/// assert_eq!(corner.distance(Cell::new(3, 4).unwrap()), 7);
/// assert_eq!(Cell::new(8, 0), None);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell(u8);

impl Cell {
    /// The cell at `(x, y)`, or `None` if that is off the board.
    #[inline]
    pub const fn new(x: i32, y: i32) -> Option<Self> {
        if 0 <= x && x < 8 && 0 <= y && y < 8 {
            Some(Self((y * 8 + x) as u8))
        } else {
            None
        }
    }

    /// Only the low six bits count, so that any number names a cell.
    #[inline]
    pub(crate) const fn wrapping(index: u64) -> Self {
        Self((index & 63) as u8)
    }

    /// Every cell, row by row from the top left.
    #[inline]
    pub fn all() -> Cells {
        CellSet::ALL.iter()
    }

    /// Its column.
    #[inline]
    pub const fn x(&self) -> i32 {
        (self.0 % 8) as i32
    }

    /// Its row.
    #[inline]
    pub const fn y(&self) -> i32 {
        (self.0 / 8) as i32
    }

    /// `8 * y + x`: its place in an array of 64.
    #[inline]
    pub const fn index(&self) -> usize {
        (self.0 & 63) as usize
    }

    /// The two to four cells beside it, in the order north, west, east, south.
    #[inline]
    pub fn neighbors(&self) -> Cells {
        CellSet::from(*self).neighbors().iter()
    }

    /// The number of moves from here to `other`.
    #[inline]
    pub const fn distance(&self, other: Self) -> i32 {
        (self.x() - other.x()).abs() + (self.y() - other.y()).abs()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.x(), self.y())
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
