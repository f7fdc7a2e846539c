//! What a strategy answers with.

use super::{Cell, CellSet, Cells};
use std::marker::PhantomData;

macro_rules! move_type {
    ($(#[$doc:meta])* $name:ident, $(#[$act_doc:meta])* $act:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name {
            x: i32,
            y: i32,
            flag: bool,
        }

        impl $name {
            #[doc = concat!("Any move, legal or not: go to `(x, y)`, or with `flag` set, ", stringify!($act), " there.")]
            #[inline]
            pub const fn new(x: i32, y: i32, flag: bool) -> Self {
                Self { x, y, flag }
            }

            /// Step to a neighbouring cell. Naming the piece's own cell is a pass.
            #[inline]
            pub const fn to(cell: Cell) -> Self {
                Self::new(cell.x(), cell.y(), false)
            }

            $(#[$act_doc])*
            #[inline]
            pub const fn $act(cell: Cell) -> Self {
                Self::new(cell.x(), cell.y(), true)
            }

            /// The column it names.
            #[inline]
            pub const fn x(&self) -> i32 {
                self.x
            }

            /// The row it names.
            #[inline]
            pub const fn y(&self) -> i32 {
                self.y
            }

            #[doc = concat!("Whether it is a move to ", stringify!($act), ".")]
            #[inline]
            pub const fn flag(&self) -> bool {
                self.flag
            }

            /// The cell it names, or `None` if that is off the board.
            #[inline]
            pub const fn cell(&self) -> Option<Cell> {
                Cell::new(self.x, self.y)
            }
        }

        impl Iterator for LegalMoves<$name> {
            type Item = $name;

            #[inline]
            fn next(&mut self) -> Option<$name> {
                self.act.take().map($name::$act).or_else(|| self.steps.next().map($name::to))
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                let left = usize::from(self.act.is_some()) + self.steps.len();
                (left, Some(left))
            }
        }

        impl ExactSizeIterator for LegalMoves<$name> {}
    };
}

move_type! {
    /// A move of the Pyromaniac: a step, or setting fire to the tree it stands on.
    PyroMove,
    /// Ignite the tree on the Pyromaniac's own cell, which must be unburnt.
    ignite
}

move_type! {
    /// A move of a fighter: a step, or dousing the tree it stands on. A step onto the Pyromaniac
    /// captures it.
    FighterMove,
    /// Douse the tree on the fighter's own cell, which must be unburnt, ignited or burning.
    douse
}

/// Every legal move of one piece: first igniting or dousing, where that is allowed, and then north,
/// west, staying put, east and south.
#[derive(Clone, Debug)]
pub struct LegalMoves<M> {
    act: Option<Cell>,
    steps: Cells,
    kind: PhantomData<M>,
}

impl<M> LegalMoves<M> {
    #[inline]
    pub(super) fn new(act: Option<Cell>, steps: CellSet) -> Self {
        Self {
            act,
            steps: steps.iter(),
            kind: PhantomData,
        }
    }
}
