//! A move as a person makes it, by keyboard.

use super::{Act, board};
use crate::terminal::panel::Panel;
use crate::terminal::{Prompt, Turn};
use plugin_api::abi::{Answer, Ask};
use plugin_api::{Board, Cell, Piece};
use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;
use ratatui::style::Style;

pub fn prompt(ask: &Ask) -> Prompt {
    match *ask {
        Ask::Start(piece, _) => {
            Prompt::Forced(Answer::moved(piece.start().x(), piece.start().y(), false))
        }
        Ask::Move(piece, board) => match board.position(piece) {
            Some(here) => Prompt::Choose(Box::new(Move { piece, here, board })),
            None => Prompt::Forced(Answer::NONE),
        },
        _ => Prompt::Forced(Answer::NONE),
    }
}

struct Move {
    piece: Piece,
    here: Cell,
    board: Board,
}

impl Move {
    fn verb(&self) -> &'static str {
        match self.piece {
            Piece::Pyro => "ignite",
            Piece::Fighter(_) => "douse",
        }
    }
}

impl Turn for Move {
    fn draw(&self, frame: &mut Frame, area: Rect) -> Panel {
        board::draw(frame, area, &self.board, Some(self.here), &[])
    }

    fn task(&self) -> (String, Style, &'static str) {
        let aim = match self.piece {
            Piece::Pyro => "Burn all the trees you can, and keep away from the fighters.",
            _ => "Douse trees to stop the fire, and step onto the Pyromaniac to capture it.",
        };
        let mover = format!("{} on {}", board::title(self.piece), self.here);
        (mover, board::colour(self.piece).into(), aim)
    }

    fn keys(&self) -> Vec<(&'static str, &'static str)> {
        let walk = ("← ↑ ↓ → or w a s d", "move");
        vec![walk, ("Space", self.verb()), (".", "wait")]
    }

    fn answer(&self, key: KeyCode) -> Result<Answer, String> {
        let act = match key {
            KeyCode::Up | KeyCode::Char('w') => Act::North,
            KeyCode::Down | KeyCode::Char('s') => Act::South,
            KeyCode::Left | KeyCode::Char('a') => Act::West,
            KeyCode::Right | KeyCode::Char('d') => Act::East,
            KeyCode::Char(' ') => Act::Flag,
            KeyCode::Char('.') | KeyCode::Enter => Act::Pass,
            _ => {
                return Err(format!(
                    "That key does nothing here.\nThe arrows move, Space is to {}, and . is to wait.",
                    self.verb()
                ));
            }
        };
        let ((x, y, flag), mut after) = (act.from_cell(self.here), self.board);
        match after.try_move(self.piece, x, y, flag) {
            Ok(_) => Ok(Answer::moved(x, y, flag)),
            Err(illegal) => Err(format!(
                "You {illegal}\nA plugin would forfeit. Choose another move."
            )),
        }
    }
}
