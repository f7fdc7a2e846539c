//! Watching a Critters world, scaled to fit or scrolled at full size.

use super::panel::Panel;
use super::playback::Show;
use crate::error::Result;
use crate::games::Role;
use crate::games::critters::{Played, Variety};
use crate::text;
use crate::views::film::Film;
use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType};
use unicode_width::UnicodeWidthStr;

/// Middling tones, which can be read on a light terminal and on a dark one.
const COLOURS: [u8; 12] = [32, 34, 136, 30, 160, 127, 166, 63, 168, 100, 97, 243];
const NOTES_WIDTH: u16 = 28;

pub struct WorldShow<'a> {
    played: &'a Played,
    film: Film,
    /// The world's cell in the top left corner, when it is shown at full size.
    corner: Option<[i32; 2]>,
}

fn ink(species: usize) -> Style {
    Style::new()
        .fg(Color::Indexed(COLOURS[species % COLOURS.len()]))
        .bold()
}

impl<'a> WorldShow<'a> {
    pub fn new(played: &'a Played) -> Result<Self> {
        Ok(Self {
            played,
            film: Film::shoot(&played.game)?,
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
        let spots = self.film.wind(step).iter().zip(&game.symbols);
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

    fn notes(&self, area: Rect, step: usize) -> Panel {
        let (game, mut notes) = (&self.played.game, Panel::new(area));
        let (rules, species) = (&game.setup.rules, &game.setup.species);
        let forfeit = |index: usize| {
            let forfeit = game.standings[index].forfeit.as_ref();
            forfeit.filter(|forfeit| forfeit.step as usize <= step)
        };
        let score =
            |index: usize| forfeit(index).map_or(Some(self.film.scores[index][step]), |_| None);
        let (heading, unit) = match rules.variety {
            Variety::Simple => ("Survivors", ""),
            Variety::Complex => ("Money", "$"),
        };
        notes.line(heading.bold());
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
            let figure = score(index).map_or("forfeit".into(), |score| format!("{unit}{score}"));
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
        for (index, one) in species.iter().enumerate() {
            notes.printed(
                &one.owner,
                Role::of(one.kind),
                &self.played.conduct[index],
                step as u32,
            );
        }
        for (index, one) in species.iter().enumerate() {
            if let Some(forfeit) = forfeit(index) {
                notes.gap();
                notes.warn(&forfeit.explain(&one.owner, Role::of(one.kind)));
            }
        }
        notes
    }
}

impl Show for WorldShow<'_> {
    const PACE: f64 = 10.0;

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("z", "full size/fit"),
            ("w a s d", "look around"),
            ("PgUp PgDn", "ten steps"),
        ]
    }

    fn last(&self) -> usize {
        self.played.game.setup.rules.steps as usize
    }

    fn step_of(&self, picture: usize) -> u32 {
        picture as u32
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, picture: usize, scroll: &mut usize) {
        let rules = &self.played.game.setup.rules;
        let [title, body] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(area);
        let about = format!(
            "   a {} world of {}×{}",
            rules.variety, rules.width, rules.height
        );
        frame.render_widget(Line::from(vec![" Critters".bold(), about.dim()]), title);
        let room = Rect {
            width: body.width - NOTES_WIDTH,
            ..body
        };
        let used = self.draw_world(frame, room, picture) + 1;
        let side = Rect::new(body.x + used, body.y, body.width - used - 1, body.height);
        self.notes(side, picture).draw(frame, scroll);
    }

    fn key(&mut self, key: KeyCode) -> bool {
        let [x, y] = self.corner.unwrap_or_default();
        self.corner = match key {
            KeyCode::Char('z') => self.corner.xor(Some([0, 0])),
            KeyCode::Char('w') => Some([x, y - 5]),
            KeyCode::Char('a') => Some([x - 10, y]),
            KeyCode::Char('s') => Some([x, y + 5]),
            KeyCode::Char('d') => Some([x + 10, y]),
            _ => self.corner,
        };
        false
    }
}
