//! A board as text.

use super::{Board, Cell, CellSet, Piece, Tree};
use std::fmt;
use std::str::FromStr;

/// Why a picture is not a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PictureError {
    /// The line of the text, from 1.
    pub line: usize,
    /// The character on that line, from 1.
    pub column: usize,
    /// What is wrong there.
    pub problem: String,
}

impl fmt::Display for PictureError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "line {}, column {}: {}",
            self.line, self.column, self.problem
        )
    }
}

impl std::error::Error for PictureError {}

impl Board {
    /// The trees alone, as eight rows of eight characters.
    pub fn rows(&self) -> [String; 8] {
        let mut rows: [String; 8] = Default::default();
        for cell in Cell::all() {
            rows[cell.y() as usize].push(self.tree(cell).symbol());
        }
        rows
    }

    /// Reads a forest to start a game on: a picture that holds only `.` and `T`.
    ///
    /// # Errors
    ///
    /// Names the line and column of the first mistake.
    pub fn parse_forest(text: &str) -> Result<CellSet, PictureError> {
        let legend = Legend {
            trees: &Tree::ALL[..2],
            pieces: &[],
            hint: "use T for a tree and . for none",
        };
        read(text, &legend).map(|board| board.unburnt)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("   0  1  2  3  4  5  6  7")?;
        for cell in Cell::all() {
            if cell.x() == 0 {
                write!(f, "\n{}  ", cell.y())?;
            }
            write!(f, "{}", self.tree(cell).symbol())?;
            match (self.occupant(cell), cell.x()) {
                (Some(piece), 7) => write!(f, "{}", piece.symbol())?,
                (Some(piece), _) => write!(f, "{} ", piece.symbol())?,
                (None, 7) => {}
                (None, _) => f.write_str("  ")?,
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}\n")
    }
}

impl FromStr for Board {
    type Err = PictureError;

    fn from_str(text: &str) -> Result<Self, PictureError> {
        let legend = Legend {
            trees: &Tree::ALL,
            pieces: &Piece::ALL,
            hint: "a cell is one of . T i B # D, and P, 1 or 2 may follow it",
        };
        read(text, &legend)
    }
}

/// The symbols that a picture may hold.
struct Legend {
    trees: &'static [Tree],
    pieces: &'static [Piece],
    hint: &'static str,
}

/// What editors and spreadsheets put around cells.
fn is_filler(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | ',' | ';' | '|' | '"')
}

fn read(text: &str, legend: &Legend) -> Result<Board, PictureError> {
    let mut trees = [CellSet::EMPTY; 6];
    let mut pieces: [Option<Cell>; 3] = [None; 3];
    let (mut y, mut last_line) = (0, 0);
    let text = text.replace("\r\n", "\n");
    for (line, row) in (1..).zip(text.split(['\n', '\r'])) {
        let error = |column: usize, problem: String| PictureError {
            line,
            column,
            problem,
        };
        let mut marks: Vec<(usize, char)> = (1..)
            .zip(row.chars())
            .filter(|&(_, c)| !is_filler(c))
            .collect();
        if marks.is_empty()
            || row.contains("to move")
            || marks.iter().map(|mark| mark.1).eq("01234567".chars())
        {
            continue;
        }
        if marks[0].1.to_digit(8) == Some(y as u32) && marks.len() > 8 {
            marks.remove(0);
        }
        let mut x = 0;
        for (column, c) in marks {
            let is = |symbol: char| symbol.eq_ignore_ascii_case(&c);
            if let Some(&tree) = legend.trees.iter().find(|tree| is(tree.symbol())) {
                let too_many = if y > 7 {
                    "there are more than 8 rows"
                } else {
                    "this row has more than 8 cells"
                };
                trees[tree as usize] |=
                    Cell::new(x, y).ok_or_else(|| error(column, too_many.into()))?;
                x += 1;
            } else if let Some(&piece) = legend.pieces.iter().find(|piece| is(piece.symbol())) {
                let cell = Cell::new(x - 1, y).ok_or_else(|| {
                    error(column, format!("write {c} after the cell it stands on"))
                })?;
                if pieces[piece.index()].is_some() || pieces.contains(&Some(cell)) {
                    return Err(error(
                        column,
                        format!("{piece} is drawn twice, or shares a cell"),
                    ));
                }
                pieces[piece.index()] = Some(cell);
            } else {
                return Err(error(
                    column,
                    format!("{c:?} is not a cell; {}", legend.hint),
                ));
            }
        }
        if x < 8 {
            return Err(error(
                row.chars().count() + 1,
                format!("this row has {x} cells, and needs 8"),
            ));
        }
        (y, last_line) = (y + 1, line);
    }
    let at_end = |problem: String| PictureError {
        line: last_line + 1,
        column: 1,
        problem,
    };
    if y < 8 {
        return Err(at_end(format!("there are {y} rows, and there must be 8")));
    }
    let [pyro, one, two] = pieces;
    let start = Board::new(CellSet::EMPTY);
    let pyro = if pieces == [None; 3] {
        start.pyro
    } else {
        pyro
    };
    let fighters = [
        one.unwrap_or(start.fighters[0]),
        two.unwrap_or(start.fighters[1]),
    ];
    if fighters[0] == fighters[1] || pyro.is_some_and(|pyro| fighters.contains(&pyro)) {
        return Err(at_end("a piece stands on the starting cell of a fighter that is not drawn; draw both fighters".into()));
    }
    let [_, unburnt, ignited, burning, burnt, doused] = trees;
    Ok(Board {
        unburnt,
        ignited,
        burning,
        burnt,
        doused,
        pyro,
        fighters,
    })
}
