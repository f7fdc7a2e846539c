//! Watching a game in the terminal.

use super::{Act, PlayedFire, ROLES, board, report};
use crate::game::{Played as _, Player};
use crate::seats::Mark;
use crate::terminal::Show;
use crate::terminal::panel::{self, Panel};
use crate::text;
use plugin_api::{Board, Cell, Piece, Tree};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

pub struct FireShow<'a> {
    played: &'a PlayedFire,
    frames: Vec<super::Frame>,
}

impl<'a> FireShow<'a> {
    pub fn new(played: &'a PlayedFire) -> Self {
        let frames = played.game.frames();
        Self { played, frames }
    }

    /// Those of this picture's step, up to its move. The last picture also has those of a move that forfeited.
    fn marks(&self, picture: usize) -> Vec<(Piece, &Mark)> {
        let now = &self.frames[picture];
        let moved = match now.moved {
            _ if picture == self.last() => Piece::ALL.len(),
            Some((piece, _)) => piece.index() + 1,
            None => 0,
        };
        let all = self.played.conduct.iter().flat_map(|one| &one.marks);
        let in_step = all.filter(|mark| mark.step == now.step);
        let with_piece = |mark: &'a Mark| {
            let piece = Piece::ALL[..moved].get(mark.by.unwrap_or(0) as usize)?;
            Some((*piece, mark))
        };
        in_step.filter_map(with_piece).collect()
    }
}

impl Show for FireShow<'_> {
    fn title(&self) -> Line<'static> {
        panel::versus([0, 1].map(|side| (&*self.played.players[side], ROLES[side])))
    }

    fn pace(&self) -> f64 {
        12.0
    }

    fn last(&self) -> usize {
        self.frames.len() - 1
    }

    fn step_of(&self, picture: usize) -> u32 {
        self.frames[picture].step
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, picture: usize, closing: &str) -> Panel {
        let (game, players) = (&self.played.game, self.played.players());
        let (now, ended) = (&self.frames[picture], picture == self.last());
        let attempt = game.forfeits.iter().find_map(|forfeit| forfeit.attempt);
        let pointed = attempt
            .filter(|_| ended)
            .and_then(|(x, y, _)| Cell::new(x, y));
        let mut notes = board::draw(frame, area, &now.board, pointed, &self.marks(picture));
        if ended {
            for forfeit in players.iter().filter_map(Player::explanation) {
                notes.warn(&forfeit);
            }
            if game.forfeits.is_empty() {
                notes.say(report::ending(game), Style::new().bold());
            }
            notes.say(closing, Style::new().bold());
            notes.gap();
        }
        let first = self.frames.partition_point(|frame| frame.step < now.step);
        for pair in self.frames[first.max(1) - 1..=picture].windows(2) {
            let colour = pair[1].moved.map(|(piece, _)| board::colour(piece));
            let style = colour.map_or(Style::new(), Style::from);
            notes.say(&describe(&pair[0].board, &pair[1]), style);
        }
        for player in players {
            notes.printed(player.name, player.role, player.conduct, now.step);
        }
        notes
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[(", .", "one move")]
    }
}

fn describe(before: &Board, frame: &super::Frame) -> String {
    let Some((piece, act)) = frame.moved else {
        let alight = |tree| frame.board.cells(tree).len();
        return match (alight(Tree::Ignited), alight(Tree::Burning)) {
            (0, 0) => "Nothing is burning".into(),
            (0, burning) => format!("{} burning", text::count(burning, "tree")),
            (caught, _) => format!("Fire spreads to {}", text::count(caught, "tree")),
        };
    };
    let verb = match (act, piece) {
        (Act::Pass, _) => "waits on",
        (Act::Flag, Piece::Pyro) => "ignites",
        (Act::Flag, _) => "douses",
        _ if before.pyro().is_some() && frame.board.pyro().is_none() => "captures on",
        _ => "moves to",
    };
    let cell = frame.board.position(piece).unwrap_or(piece.start());
    format!("{} {verb} {cell}", board::title(piece))
}
