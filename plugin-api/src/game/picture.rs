//! A position as a grid of symbols, which serves the terminal and the page alike.

use serde::{Deserialize, Serialize};

/// Each has a shade for light screens and one for dark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Colour {
    /// That of ordinary text.
    #[default]
    Plain,
    Grey,
    Red,
    Yellow,
    Green,
    Blue,
    Purple,
    /// That in which the first side's name is shown.
    First,
    /// Likewise the second side's.
    Second,
}

/// A grid that grows to hold what is put in it, with lines of text below. `(0, 0)` is the top left.
///
/// Printed reports have no colours, so let the symbols alone tell things apart.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    rows: Vec<Vec<(char, Colour)>>,
    captions: Vec<String>,
}

impl Picture {
    /// The most columns, and the most rows.
    pub const MAX_SIDE: usize = 64;
    /// What an untouched cell holds.
    pub const BLANK: (char, Colour) = (' ', Colour::Plain);

    /// Sets one cell.
    ///
    /// # Panics
    ///
    /// If `x` or `y` is not below [`Picture::MAX_SIDE`].
    #[track_caller]
    #[inline]
    pub fn put(&mut self, x: usize, y: usize, symbol: char, colour: Colour) {
        match self.rows.get_mut(y).and_then(|row| row.get_mut(x)) {
            Some(cell) => *cell = (symbol, colour),
            None => self.grow_to(x, y)[x] = (symbol, colour),
        }
    }

    #[track_caller]
    fn grow_to(&mut self, x: usize, y: usize) -> &mut [(char, Colour)] {
        assert!(
            x.max(y) < Self::MAX_SIDE,
            "({x}, {y}) is outside the largest picture, which is 64 by 64"
        );
        if self.rows.len() <= y {
            let width = self.rows.last().map_or(8, Vec::len);
            self.rows.resize_with(y + 1, || Vec::with_capacity(width));
        }
        let row = &mut self.rows[y];
        row.resize(x + 1, Self::BLANK);
        row
    }

    /// Puts each character in a cell of its own, rightwards from `(x, y)`.
    #[track_caller]
    pub fn write(&mut self, x: usize, y: usize, symbols: &str, colour: Colour) {
        for (offset, symbol) in symbols.chars().enumerate() {
            self.put(x + offset, y, symbol, colour);
        }
    }

    /// Adds a line of text below the grid.
    pub fn caption(&mut self, text: impl Into<String>) {
        self.captions.push(text.into());
    }

    /// From the top. They may differ in length.
    pub fn rows(&self) -> &[Vec<(char, Colour)>] {
        &self.rows
    }

    /// In the order in which they were added.
    pub fn captions(&self) -> &[String] {
        &self.captions
    }

    /// Makes it blank, and keeps its size.
    pub(crate) fn wipe(&mut self) {
        self.rows.iter_mut().for_each(|row| row.fill(Self::BLANK));
        self.captions.clear();
    }
}
