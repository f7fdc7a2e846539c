//! A course's own game in the terminal: watching it, and choosing a move by keyboard.

use super::frames;
use super::played::PlayedCustom;
use crate::game::{Played as _, Player};
use crate::seats::Role;
use crate::terminal::panel::{self, Panel, SIDES};
use crate::terminal::{Prompt, Show, Turn};
use crate::text;
use plugin_api::abi::{Answer, Ask};
use plugin_api::game::{Colour, Picture, Side};
use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use std::cell::Cell;

/// How many moves are listed at once.
const LISTED: usize = 9;
/// The least that is left for the notes beside the picture.
const NOTES_WIDTH: u16 = 24;

/// Draws the grid, and returns the notes beside it, which start with the captions.
fn draw(frame: &mut Frame, area: Rect, picture: &Picture) -> Panel {
    let columns = picture.rows().iter().map(Vec::len).max().unwrap_or(0) as u16;
    let mut symbols = picture.rows().iter().flatten();
    let is_spaced = 2 * columns + 4 + NOTES_WIDTH <= area.width
        || symbols.any(|cell| text::cells(cell.0) == Some(2));
    let cell = |&(symbol, colour): &(char, Colour)| match is_spaced {
        true => Span::styled(frames::padded(symbol), ink(colour)),
        false => Span::styled(symbol.to_string(), ink(colour)),
    };
    let rows = picture
        .rows()
        .iter()
        .map(|row| Line::from_iter(row.iter().map(cell)));
    let width = Constraint::Length(columns * (1 + u16::from(is_spaced)));
    let [grid, notes] = Layout::horizontal([width, Constraint::Min(NOTES_WIDTH)])
        .spacing(2)
        .margin(1)
        .areas(area);
    frame.render_widget(Paragraph::new(Vec::from_iter(rows)), grid);
    let mut notes = Panel::new(notes);
    for caption in picture.captions() {
        notes.say(caption, Style::new());
    }
    if !picture.captions().is_empty() {
        notes.gap();
    }
    notes
}

fn ink(colour: Colour) -> Color {
    match colour {
        Colour::Plain => Color::Reset,
        Colour::Grey => Color::Indexed(245),
        Colour::Red => Color::Red,
        Colour::Yellow => Color::Yellow,
        Colour::Green => Color::Green,
        Colour::Blue => Color::Blue,
        Colour::Purple => Color::Magenta,
        Colour::First => SIDES[0],
        Colour::Second => SIDES[1],
    }
}

/// One picture for each step. A forfeit's is the position in which it happened.
pub struct Watched<'a> {
    game: &'a PlayedCustom,
    has_secrets: bool,
    /// `None` for a spectator.
    viewer: Option<Side>,
}

impl<'a> Watched<'a> {
    pub fn new(game: &'a PlayedCustom) -> Self {
        Self {
            game,
            has_secrets: game.entry.frames.iter().any(frames::Frame::has_secrets),
            viewer: None,
        }
    }
}

impl Show for Watched<'_> {
    fn title(&self) -> Line<'static> {
        panel::versus(
            self.game
                .entry
                .players
                .each_ref()
                .map(|name| (&**name, Role::Player)),
        )
    }

    fn pace(&self) -> f64 {
        2.0
    }

    fn last(&self) -> usize {
        let in_a_move = self
            .game
            .entry
            .forfeits
            .iter()
            .flatten()
            .any(|forfeit| forfeit.step > 0);
        self.game.moves() + usize::from(in_a_move)
    }

    fn step_of(&self, picture: usize) -> u32 {
        picture as u32
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, picture: usize, closing: &str) -> Panel {
        let players = self.game.players();
        let shown = &self.game.entry.frames[..=picture.min(self.game.moves())];
        let mut notes = draw(frame, area, &frames::picture_after(shown, self.viewer));
        if self.has_secrets {
            let who = self
                .viewer
                .map_or("a spectator", |side| players[side as usize].name);
            notes.say(&format!("As {who} sees it"), Style::new().dim());
        }
        if let Some(now) = shown.get(picture).filter(|_| picture > 0) {
            let side = usize::from(now.side);
            let words = format!(
                "{} plays {}",
                players[side].name,
                text::one_line(&now.chosen)
            );
            notes.say(&words, SIDES[side].into());
        }
        if picture == self.last() {
            players
                .iter()
                .filter_map(Player::explanation)
                .for_each(|forfeit| notes.warn(&forfeit));
            notes.say(
                &format!("{}\n{closing}", self.game.ending()),
                Style::new().bold(),
            );
        }
        for player in players {
            notes.printed(player.name, player.role, player.conduct, picture as u32);
            notes.marked(player.name, player.conduct, picture as u32);
        }
        notes
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        match self.has_secrets {
            true => &[("v", "whose view")],
            false => &[],
        }
    }

    fn key(&mut self, key: KeyCode) {
        if key == KeyCode::Char('v') {
            self.viewer = match self.viewer {
                None => Some(Side::First),
                Some(Side::First) => Some(Side::Second),
                Some(Side::Second) => None,
            };
        }
    }

    fn look_as(&mut self, name: &str) {
        let is_theirs = |&side: &Side| self.game.entry.players[side] == name;
        self.viewer = Side::BOTH.into_iter().find(is_theirs);
    }
}

pub fn prompt(ask: &Ask) -> Prompt {
    let shown = match ask {
        Ask::Turn(position) => position.shown.as_ref(),
        _ => None,
    };
    shown.map_or(Prompt::Forced(Answer::NONE), |(picture, moves)| {
        Prompt::Choose(Box::new(Choice {
            picture: frames::cleaned(picture),
            moves: moves.clone(),
            pointed: Cell::new(0),
        }))
    })
}

struct Choice {
    picture: Picture,
    moves: Vec<String>,
    pointed: Cell<usize>,
}

impl Turn for Choice {
    fn draw(&self, frame: &mut Frame, area: Rect) -> Panel {
        let (mut notes, pointed) = (draw(frame, area, &self.picture), self.pointed.get());
        for (place, words) in self
            .moves
            .iter()
            .enumerate()
            .skip(pointed / LISTED * LISTED)
            .take(LISTED)
        {
            let (mark, style) = match place == pointed {
                true => ('>', Style::new().bold()),
                false => (' ', Style::new()),
            };
            notes.say(&format!("{mark} {}", text::one_line(words)), style);
        }
        if self.moves.len() > LISTED {
            notes.say(
                &format!("  ({} of {})", pointed + 1, self.moves.len()),
                Style::new().dim(),
            );
        }
        notes
    }

    fn task(&self) -> (String, Style, &'static str) {
        (String::new(), Style::new(), "Choose a move from the list.")
    }

    fn keys(&self) -> Vec<(&'static str, &'static str)> {
        vec![("↑ ↓", "choose"), ("← →", "more moves"), ("Enter", "play")]
    }

    fn answer(&self, key: KeyCode) -> Result<Answer, String> {
        let (place, count) = (self.pointed.get(), self.moves.len());
        self.pointed.set(match key {
            KeyCode::Enter | KeyCode::Char(' ') => {
                return Ok(Answer::chosen(place, format_args!("{}", self.moves[place])));
            }
            KeyCode::Up | KeyCode::Char('w') => (place + count - 1) % count,
            KeyCode::Down | KeyCode::Char('s') => (place + 1) % count,
            KeyCode::Left | KeyCode::Char('a') => place.saturating_sub(LISTED),
            KeyCode::Right | KeyCode::Char('d') => (place + LISTED).min(count - 1),
            _ => {
                return Err(
                    "That key does nothing here.\nThe arrows choose a move, and Enter plays it."
                        .into(),
                );
            }
        });
        Err(String::new())
    }
}
