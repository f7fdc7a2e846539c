//! A finished game.

use super::Start;
use crate::seats::{Conduct, Forfeit, Side};
use plugin_api::{Board, Cell, CellSet};

/// A game, who played it, and how to deal it again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayedFire {
    /// The Offense's name, then the Defense's.
    pub players: [String; 2],
    pub seed: u64,
    /// From 1.
    pub round: u32,
    pub game: FireLog,
    /// The Offense's, then the Defense's.
    pub conduct: [Conduct; 2],
}

/// What the referee saw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FireLog {
    pub forest: CellSet,
    /// Unless it is the usual one.
    pub start: Option<Start>,
    pub step_limit: u32,
    /// Every legal move, in the order asked for.
    pub moves: Vec<Act>,
    /// The board at the end.
    pub board: Board,
    /// The last step begun.
    pub steps: u32,
    /// Two only if neither side could start.
    pub forfeits: Vec<Forfeit>,
}

impl FireLog {
    pub fn first_board(&self) -> Board {
        self.start
            .map_or(Board::new(self.forest), |start| start.board)
    }

    pub fn forfeit(&self, side: Side) -> Option<&Forfeit> {
        self.forfeits.iter().find(|one| one.side == Some(side))
    }

    pub fn forfeit_mut(&mut self, side: Side) -> Option<&mut Forfeit> {
        self.forfeits.iter_mut().find(|one| one.side == Some(side))
    }

    pub fn captured(&self) -> bool {
        self.board.pyro().is_none()
    }
}

/// A legal move, relative to the piece that made it. Its value is its character in a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Act {
    Pass = b'.',
    North = b'N',
    South = b'S',
    East = b'E',
    West = b'W',
    /// Ignite, or douse.
    Flag = b'*',
}

impl Act {
    const ALL: [Self; 6] = [
        Self::Pass,
        Self::North,
        Self::South,
        Self::East,
        Self::West,
        Self::Flag,
    ];

    /// Names a move that is known to be legal from `here`.
    #[inline]
    pub fn of(here: Cell, (x, y, flag): (i32, i32, bool)) -> Self {
        match (x - here.x(), y - here.y()) {
            (0, -1) => Self::North,
            (0, 1) => Self::South,
            (1, 0) => Self::East,
            (-1, 0) => Self::West,
            _ if flag => Self::Flag,
            _ => Self::Pass,
        }
    }

    /// The `(x, y, flag)` that it means for a piece on `here`.
    pub fn from_cell(self, here: Cell) -> (i32, i32, bool) {
        let (dx, dy) = match self {
            Self::North => (0, -1),
            Self::South => (0, 1),
            Self::East => (1, 0),
            Self::West => (-1, 0),
            Self::Pass | Self::Flag => (0, 0),
        };
        (here.x() + dx, here.y() + dy, self == Self::Flag)
    }

    pub fn spell(moves: &[Self]) -> String {
        moves.iter().map(|&act| char::from(act as u8)).collect()
    }

    /// The reverse of [`Act::spell`]. The error is the first character that is no move.
    pub fn read(moves: &str) -> Result<Vec<Self>, char> {
        let act = |c: char| {
            Self::ALL
                .into_iter()
                .find(|&act| char::from(act as u8) == c)
                .ok_or(c)
        };
        moves.chars().map(act).collect()
    }
}
