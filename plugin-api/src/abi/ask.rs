//! Questions and answers, and the frozen numbers that stand for them.

#![allow(missing_docs)]

use super::{Answer, Question};
use crate::{Animal, Board, Cell, CellSet, Choice, Direction, Kind, Piece, View};
use std::fmt;

/// What a library can be asked to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Role {
    Offense,
    Defense,
    Bird,
    Frog,
    Mouse,
    Turtle,
    Wolf,
    /// In a course's own game, on either side.
    Player,
}

impl Role {
    pub const ALL: [Self; 8] = [
        Self::Offense,
        Self::Defense,
        Self::Bird,
        Self::Frog,
        Self::Mouse,
        Self::Turtle,
        Self::Wolf,
        Self::Player,
    ];

    pub const fn of(kind: Kind) -> Self {
        Self::ALL[kind as usize + 2]
    }

    pub fn kind(self) -> Option<Kind> {
        Kind::ALL.into_iter().find(|&kind| Self::of(kind) == self)
    }

    pub const fn name(self) -> &'static str {
        [
            "Offense", "Defense", "Bird", "Frog", "Mouse", "Turtle", "Wolf", "Player",
        ][self as usize]
    }

    /// The role of this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|role| role.name().eq_ignore_ascii_case(name))
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One call to a strategy's trait.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ask {
    Start(Piece, Board),
    Move(Piece, Board),
    Symbol,
    Walk(View),
    Decide {
        last: Option<Choice>,
        opponent: Animal,
        view: View,
    },
    Ended(Choice),
    /// In a course's own game. It goes through the general call, with its view.
    #[cfg(feature = "matchbox-host")]
    Turn(std::sync::Arc<super::Position>),
}

/// The operation of a [`Question`] that only says that a view is attached.
#[cfg(feature = "matchbox-host")]
pub(super) const TURN: u32 = 7;

const NO_PYRO: u64 = 64;

impl Ask {
    #[inline]
    pub fn encode(&self) -> Question {
        let (operation, detail, words) = match self {
            Self::Start(piece, board) => (1, piece.index() as u32, board_words(board)),
            Self::Move(piece, board) => (2, piece.index() as u32, board_words(board)),
            Self::Symbol => (3, 0, [0; 6]),
            Self::Walk(view) => (4, 0, view_words(view)),
            Self::Decide {
                last,
                opponent,
                view,
            } => {
                let last = last.map_or(0, |choice| 1 + choice as u32);
                (
                    5,
                    last | animal_code(Some(*opponent)) << 8,
                    view_words(view),
                )
            }
            Self::Ended(last) => (6, *last as u32, [0; 6]),
            #[cfg(feature = "matchbox-host")]
            Self::Turn(_) => (TURN, 0, [0; 6]),
        };
        Question {
            operation,
            detail,
            words,
        }
    }

    /// The bytes that go with its [`Question`].
    #[cfg(feature = "matchbox-host")]
    #[inline]
    pub fn attached(&self) -> &[u8] {
        match self {
            Self::Turn(position) => &position.view,
            _ => &[],
        }
    }

    #[inline]
    pub fn decode(question: &Question) -> Option<Self> {
        let Question {
            operation,
            detail,
            words,
        } = question;
        let piece = || Piece::ALL.get(*detail as usize).copied();
        Some(match operation {
            1 => Self::Start(piece()?, board_from(words)),
            2 => Self::Move(piece()?, board_from(words)),
            3 => Self::Symbol,
            4 => Self::Walk(view_from(words)),
            5 => Self::Decide {
                last: (detail & 0xff).checked_sub(1).and_then(choice_from),
                opponent: animal_from(detail >> 8)?,
                view: view_from(words),
            },
            6 => Self::Ended(choice_from(*detail)?),
            _ => return None,
        })
    }
}

impl Answer {
    /// A pass, and the answer to a call that returns nothing.
    pub const NONE: Self = Self::number(0);

    /// A symbol, [`Direction`] or [`Choice`], cast to a number.
    #[inline]
    pub const fn number(value: u32) -> Self {
        Self { value, x: 0, y: 0 }
    }

    #[inline]
    pub const fn moved(x: i32, y: i32, flag: bool) -> Self {
        Self {
            value: 1 + flag as u32,
            x,
            y,
        }
    }

    /// The move `(x, y, flag)`, or `None` for a pass.
    #[inline]
    pub fn as_move(&self) -> Option<(i32, i32, bool)> {
        (self.value != 0).then_some((self.x, self.y, self.value != 1))
    }

    #[inline]
    pub fn as_direction(&self) -> Option<Direction> {
        Direction::ALL.get(self.value as usize).copied()
    }

    #[inline]
    pub fn as_choice(&self) -> Option<Choice> {
        choice_from(self.value)
    }

    pub fn as_symbol(&self) -> Option<char> {
        char::from_u32(self.value)
    }
}

#[inline]
fn choice_from(code: u32) -> Option<Choice> {
    [Choice::Cooperate, Choice::Defect]
        .get(code as usize)
        .copied()
}

#[inline]
fn board_words(board: &Board) -> [u64; 6] {
    let [one, two] = board.fighters.map(|cell| cell.index() as u64);
    let pyro = board.pyro.map_or(NO_PYRO, |cell| cell.index() as u64);
    [
        board.unburnt.bits(),
        board.ignited.bits(),
        board.burning.bits(),
        board.burnt.bits(),
        board.doused.bits(),
        pyro | one << 8 | two << 16,
    ]
}

#[inline]
fn board_from(&[unburnt, ignited, burning, burnt, doused, pieces]: &[u64; 6]) -> Board {
    Board {
        unburnt: CellSet::from_bits(unburnt),
        ignited: CellSet::from_bits(ignited),
        burning: CellSet::from_bits(burning),
        burnt: CellSet::from_bits(burnt),
        doused: CellSet::from_bits(doused),
        pyro: (pieces & 0xff != NO_PYRO).then_some(Cell::wrapping(pieces)),
        fighters: [Cell::wrapping(pieces >> 8), Cell::wrapping(pieces >> 16)],
    }
}

/// Four bits: 0 for an empty cell, else the kind from 1, plus 8 for the same author.
#[inline]
fn animal_code(animal: Option<Animal>) -> u32 {
    animal.map_or(0, |animal| {
        (1 + animal.kind() as u32) | u32::from(animal.is_mine()) << 3
    })
}

#[inline]
fn animal_from(code: u32) -> Option<Animal> {
    let kind = Kind::ALL.get((code & 7).checked_sub(1)? as usize)?;
    Some(Animal::new(*kind, code & 8 != 0))
}

#[inline]
fn view_words(view: &View) -> [u64; 6] {
    let cells = view
        .cells
        .iter()
        .rev()
        .fold(0, |bits, &cell| bits << 4 | u64::from(animal_code(cell)));
    [
        view.x as u64,
        view.y as u64,
        view.width as u64,
        view.height as u64,
        cells,
        0,
    ]
}

#[inline]
fn view_from(&[x, y, width, height, cells, _]: &[u64; 6]) -> View {
    View {
        x: x as i32,
        y: y as i32,
        width: width as i32,
        height: height as i32,
        cells: std::array::from_fn(|slot| animal_from((cells >> (4 * slot)) as u32 & 15)),
    }
}
