//! A position in the middle of a game, for another game to start from.

use super::board;
use plugin_api::{Board, Piece};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start {
    /// As `piece` is shown it, so the fire has advanced already.
    pub board: Board,
    pub piece: Piece,
}

impl Start {
    /// A board's picture, in which `/` may end a row, and perhaps a line such as `Fighter 1 to move`.
    pub fn read(text: &str) -> Result<Self, String> {
        let picture = text.replace('/', "\n");
        let board = picture
            .parse::<Board>()
            .map_err(|error| error.to_string())?;
        let Some((before, _)) = picture.split_once("to move") else {
            let piece = Piece::Pyro;
            return Ok(Self { board, piece });
        };
        let is_named = |&piece: &Piece| {
            let name = board::title(piece).to_lowercase();
            before.trim_end().to_lowercase().ends_with(&name)
        };
        let piece = Piece::ALL.into_iter().find(is_named);
        let piece = piece.ok_or("only Pyromaniac, Fighter 1 or Fighter 2 can be to move")?;
        Ok(Self { board, piece })
    }

    /// On one line, as [`Start::read`] takes it.
    pub fn spell(&self) -> String {
        let picture = self.board.to_string();
        let rows = picture.lines().skip(1);
        let mut rows = Vec::from_iter(rows.map(|row| row[1..].replace(' ', "")));
        if self.piece != Piece::Pyro {
            rows.push(format!("{} to move", board::title(self.piece)));
        }
        rows.join("/")
    }
}
