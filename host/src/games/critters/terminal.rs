//! Watching a Critters world, scaled to fit or scrolled at full size.

use super::history::History;
use super::{PlayedWorld, report};
use crate::base::error::Result;
use crate::game::Played as _;
use crate::terminal::Show;
use crate::terminal::panel::Panel;
use crate::text;
use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType};
use unicode_width::UnicodeWidthStr;

/// Middling tones, which can be read on a light terminal and on a dark one.
const COLOURS: [u8; 12] = [32, 34, 136, 30, 160, 127, 166, 63, 168, 100, 97, 243];
const NOTES_WIDTH: u16 = 28;

pub struct WorldShow<'a> {
    played: &'a PlayedWorld,
    history: History,
    /// The world's cell in the top left corner, when it is shown at full size.
    corner: Option<[i32; 2]>,
}

fn ink(species: usize) -> Style {
    Style::new()
        .fg(Color::Indexed(COLOURS[species % COLOURS.len()]))
        .bold()
}

impl<'a> WorldShow<'a> {
    pub fn new(played: &'a PlayedWorld) -> Result<Self> {
        Ok(Self {
            played,
            history: History::of(&played.game, &mut |_, _| {})?,
            corner: None,
        })
    }

    /// Returns the columns that it used.
    fn draw_world(&mut self, frame: &mut Frame, area: Rect, step: usize) -> u16 {
        let game = &self.played.game;
        let size = [game.setup.rules.width, game.setup.rules.height].map(|side| side as i32);
        let room = [area.width, area.height].map(|side| i32::from(side) - 2);
        let shown = [0, 1].map(|axis| size[axis].min(room[axis]));
        let corner = self
            .corner
            .map(|corner| [0, 1].map(|axis| corner[axis].rem_euclid(size[axis])));
        let caption = match corner {
            Some([x, y]) => format!(" full size, from ({x},{y}) "),
            None if shown == size => String::new(),
            None => " scaled to fit ".into(),
        };
        let outer = Rect::new(area.x, area.y, shown[0] as u16 + 2, shown[1] as u16 + 2);
        let border = Block::bordered().border_type(BorderType::Rounded);
        frame.render_widget(
            border
                .border_style(Style::new().dim())
                .title_bottom(caption),
            outer,
        );
        let spots = self.history.wind(step).iter().zip(&game.symbols);
        for (spot, &symbol) in spots.filter(|(spot, _)| spot.alive) {
            let [x, y] = [(0, spot.x), (1, spot.y)].map(|(axis, at)| match corner {
                Some(corner) => (at - corner[axis]).rem_euclid(size[axis]),
                None => at * shown[axis] / size[axis],
            });
            if x < shown[0] && y < shown[1] {
                frame.buffer_mut()[(area.x + 1 + x as u16, area.y + 1 + y as u16)]
                    .set_char(text::narrow(symbol))
                    .set_style(ink(spot.species));
            }
        }
        outer.width
    }

    fn notes(&self, area: Rect, step: usize, closing: &str) -> Panel {
        let (game, mut notes) = (&self.played.game, Panel::new(area));
        let (rules, species) = (&game.setup.rules, &game.setup.species);
        let forfeit = |index: usize| {
            let forfeit = game.standings[index].forfeit.as_ref();
            forfeit.filter(|forfeit| forfeit.step as usize <= step)
        };
        let score =
            |index: usize| forfeit(index).map_or(Some(self.history.scores[index][step]), |_| None);
        notes.line(rules.variety.scored_by().bold());
        let mut order: Vec<usize> = (0..species.len()).collect();
        order.sort_by_key(|&index| std::cmp::Reverse(score(index)));
        for index in order {
            let first: u32 = species[..index]
                .iter()
                .map(|one| rules.count(one.kind))
                .sum();
            let symbol = game
                .symbols
                .get(first as usize)
                .filter(|_| rules.count(species[index].kind) > 0);
            let figure = match score(index) {
                Some(score) => rules.variety.spell(score),
                None => format!("forfeit {}", rules.variety.spell(0)),
            };
            let room = usize::from(area.width.min(36)).saturating_sub(figure.len() + 3);
            let mut name = text::one_line(&species[index].to_string());
            while name.width() > room {
                name.pop();
            }
            notes.line(
                Line::from(vec![
                    format!("{} ", symbol.map_or(' ', |&symbol| text::narrow(symbol))).into(),
                    format!("{name}{} ", " ".repeat(room - name.width())).not_bold(),
                    figure.fg(Color::Reset),
                ])
                .style(ink(index)),
            );
        }
        if step == self.last() {
            notes.gap();
            notes.say(closing, Style::new().bold());
        }
        let players = self.played.players();
        for player in &players {
            notes.printed(player.name, player.role, player.conduct, step as u32);
            notes.marked(player.name, player.conduct, step as u32);
        }
        for (index, player) in players.iter().enumerate() {
            if let Some(explanation) = forfeit(index).and(player.explanation()) {
                notes.gap();
                notes.warn(&(explanation + report::AFTER_A_FORFEIT));
            }
        }
        notes
    }
}

impl Show for WorldShow<'_> {
    fn title(&self) -> Line<'static> {
        let rules = &self.played.game.setup.rules;
        let (variety, width, height) = (rules.variety, rules.width, rules.height);
        let about = format!("   a {variety} world of {width}×{height}");
        Line::from(vec![" Critters".bold(), about.dim()])
    }

    fn pace(&self) -> f64 {
        10.0
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[("z", "full size/fit"), ("w a s d", "look around")]
    }

    fn last(&self) -> usize {
        self.played.game.setup.rules.steps as usize
    }

    fn step_of(&self, picture: usize) -> u32 {
        picture as u32
    }

    fn draw(&mut self, frame: &mut Frame, body: Rect, picture: usize, closing: &str) -> Panel {
        let room = Rect {
            width: body.width - NOTES_WIDTH,
            ..body
        };
        let used = self.draw_world(frame, room, picture) + 1;
        let side = Rect::new(body.x + used, body.y, body.width - used - 1, body.height);
        self.notes(side, picture, closing)
    }

    fn key(&mut self, key: KeyCode) {
        let [x, y] = self.corner.unwrap_or_default();
        self.corner = match key {
            KeyCode::Char('z') => self.corner.xor(Some([0, 0])),
            KeyCode::Char('w') => Some([x, y - 5]),
            KeyCode::Char('a') => Some([x - 10, y]),
            KeyCode::Char('s') => Some([x, y + 5]),
            KeyCode::Char('d') => Some([x + 10, y]),
            _ => self.corner,
        };
    }
}
