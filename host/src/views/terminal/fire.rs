//! Watching forest-fire games.

use super::board;
use super::panel::{self, DEFENSE, OFFENSE, Panel};
use super::playback::Show;
use crate::games::Side;
use crate::games::fire::{self, Act, Played};
use crate::text;
use crate::views::captions;
use plugin_api::{Board, Cell, Piece, Tree};
use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};

pub struct FireShow<'a> {
    games: &'a [Played],
    /// For the last game of each match-up, who won.
    verdicts: Vec<Option<String>>,
    current: usize,
    frames: Vec<fire::Frame>,
}

impl<'a> FireShow<'a> {
    pub fn new(games: &'a [Played]) -> Self {
        let verdicts = captions::rounds(games).flat_map(|round| {
            std::iter::repeat_n(None, round.len() - 1).chain([captions::verdict(round)])
        });
        Self {
            games,
            verdicts: verdicts.collect(),
            current: 0,
            frames: games[0].game.frames(),
        }
    }

    fn notes(&self, notes: &mut Panel, picture: usize) {
        let (played, step) = (&self.games[self.current], self.frames[picture].step);
        if picture == self.last() {
            played
                .explanations()
                .for_each(|forfeit| notes.warn(&forfeit));
            if played.game.forfeits.is_empty() {
                notes.say(captions::ending(&played.game), Style::new().bold());
            }
            if let Some(verdict) = &self.verdicts[self.current] {
                notes.say(verdict, Style::new().bold());
            }
            if self.current + 1 < self.games.len() {
                notes.say("Press n for the next game.", Style::new().dim());
            }
            notes.gap();
        }
        let first = self
            .frames
            .partition_point(|frame| frame.step < step)
            .max(1);
        for pair in self.frames[first - 1..=picture].windows(2) {
            let style = match pair[1].moved {
                None => Style::new(),
                Some((Piece::Pyro, _)) => Style::new().fg(OFFENSE),
                Some(_) => Style::new().fg(DEFENSE),
            };
            notes.say(&describe(&pair[0].board, &pair[1]), style);
        }
        for side in Side::BOTH {
            let index = side as usize;
            notes.printed(
                &played.players[index],
                side.role(),
                &played.conduct[index],
                step,
            );
        }
    }
}

fn describe(before: &Board, frame: &fire::Frame) -> String {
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

impl Show for FireShow<'_> {
    const PACE: f64 = 12.0;

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[
            (", .", "one move"),
            ("n p", "next/previous game"),
            ("PgUp PgDn", "ten steps"),
        ]
    }

    fn last(&self) -> usize {
        self.frames.len() - 1
    }

    fn step_of(&self, picture: usize) -> u32 {
        self.frames[picture].step
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, picture: usize, scroll: &mut usize) {
        let (played, board) = (&self.games[self.current], &self.frames[picture].board);
        let [title, body] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(area);
        let mut heading = panel::versus(&played.players);
        heading.push_span(format!("   Game {} of {}", self.current + 1, self.games.len()).dim());
        frame.render_widget(heading, title);

        let attempt = played
            .game
            .forfeits
            .iter()
            .find_map(|forfeit| forfeit.attempt);
        let mark = attempt
            .filter(|_| picture == self.last())
            .and_then(|(x, y, _)| Cell::new(x, y));
        let side = board::draw(frame, body, board, mark);
        let mut notes = Panel::new(side);
        board::score(board, side.width)
            .into_iter()
            .for_each(|line| notes.line(line));
        notes.gap();
        self.notes(&mut notes, picture);
        notes.draw(frame, scroll);
    }

    fn key(&mut self, key: KeyCode) -> bool {
        let count = self.games.len();
        self.current = match key {
            KeyCode::Char('n') | KeyCode::Tab | KeyCode::Enter => (self.current + 1) % count,
            KeyCode::Char('p') | KeyCode::BackTab => (self.current + count - 1) % count,
            _ => return false,
        };
        self.frames = self.games[self.current].game.frames();
        true
    }
}
