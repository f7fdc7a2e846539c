//! Watching finished games: play, pause, step, speed, and on to the next game.

use super::panel::{self, Panel, SIDES};
use super::screen::{Input, Screen};
use crate::base::error::Result;
use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use std::time::{Duration, Instant};

const SPEEDS: [f64; 8] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0];
const REDRAW: Duration = Duration::from_millis(25);
const IDLE: Duration = Duration::from_secs(1);

/// A finished game to watch: pictures numbered from 0, each belonging to a step.
pub trait Show {
    fn title(&self) -> Line<'static>;
    /// Pictures a second, at normal speed.
    fn pace(&self) -> f64;
    fn last(&self) -> usize;
    fn step_of(&self, picture: usize) -> u32;
    /// Draws a picture, and returns the notes to go beside it. Those of the last picture include `closing`.
    fn draw(&mut self, frame: &mut Frame, area: Rect, picture: usize, closing: &str) -> Panel;
    /// The keys that mean something in this game only, and what each does.
    fn keys(&self) -> &'static [(&'static str, &'static str)];
    fn key(&mut self, _: KeyCode) {}
    /// Shows what this player saw, if that is less than all.
    fn look_as(&mut self, _name: &str) {}
}

/// Shows games until the viewer leaves. `verdicts` has a line for the end of each, perhaps empty.
pub fn watch<'a>(
    verdicts: &[String],
    open: impl Fn(usize) -> Result<Box<dyn Show + 'a>>,
) -> Result<()> {
    let mut playback = Playback {
        show: open(0)?,
        verdicts,
        game: 0,
        picture: 0,
        playing: true,
        speed: 2,
        scroll: 0,
        owed: 0.0,
    };
    let mut screen = Screen::open()?;
    loop {
        let (began, last, games) = (Instant::now(), playback.show.last(), verdicts.len());
        playback.playing &= playback.picture < last;
        screen.draw(|frame| playback.draw(frame))?;
        let ahead = match screen.input(if playback.playing { REDRAW } else { IDLE })? {
            Input::Quit => return Ok(()),
            Input::Key(KeyCode::Char('n') | KeyCode::Tab | KeyCode::Enter) if games > 1 => 1,
            Input::Key(KeyCode::Char('p') | KeyCode::BackTab) if games > 1 => games - 1,
            Input::Key(key) => {
                playback.key(key);
                continue;
            }
            Input::Nothing => {
                playback.advance(began.elapsed());
                continue;
            }
        };
        playback.game = (playback.game + ahead) % games;
        playback.show = open(playback.game)?;
        playback.restart();
    }
}

struct Playback<'a> {
    show: Box<dyn Show + 'a>,
    verdicts: &'a [String],
    game: usize,
    picture: usize,
    playing: bool,
    speed: usize,
    scroll: usize,
    /// How much of the wait for the next picture has passed.
    owed: f64,
}

impl Playback<'_> {
    fn advance(&mut self, time: Duration) {
        if self.playing {
            self.owed += time.as_secs_f64() * self.show.pace() * SPEEDS[self.speed];
            self.picture = self.show.last().min(self.picture + self.owed as usize);
            self.owed = self.owed.fract();
        }
    }

    fn key(&mut self, key: KeyCode) {
        let show = &self.show;
        let (now, last) = (self.picture, show.last());
        let ends_step = |&picture: &usize| {
            picture == last || show.step_of(picture) != show.step_of(picture + 1)
        };
        let ahead = |steps: usize| {
            (now + 1..=last)
                .filter(ends_step)
                .nth(steps - 1)
                .unwrap_or(last)
        };
        let back = |steps: usize| (0..now).rev().filter(ends_step).nth(steps - 1).unwrap_or(0);
        let target = match key {
            KeyCode::Right => ahead(1),
            KeyCode::Left => back(1),
            KeyCode::PageDown => ahead(10),
            KeyCode::PageUp => back(10),
            KeyCode::Char('.') => last.min(now + 1),
            KeyCode::Char(',') => now.saturating_sub(1),
            KeyCode::Home => 0,
            KeyCode::End => last,
            _ => return self.other_key(key),
        };
        (self.picture, self.playing, self.scroll) = (target, false, 0);
    }

    fn other_key(&mut self, key: KeyCode) {
        match key {
            KeyCode::Char(' ') if self.picture == self.show.last() => self.restart(),
            KeyCode::Char(' ') => self.playing = !self.playing,
            KeyCode::Char('+' | '=') => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            KeyCode::Char('-' | '_') => self.speed = self.speed.saturating_sub(1),
            KeyCode::Down => self.scroll += 1,
            KeyCode::Up => self.scroll = self.scroll.saturating_sub(1),
            _ => self.show.key(key),
        }
    }

    fn restart(&mut self) {
        (self.picture, self.playing, self.scroll) = (0, true, 0);
    }

    fn draw(&mut self, frame: &mut Frame) {
        let (row, show, games) = (Constraint::Length(1), &mut self.show, self.verdicts.len());
        let [top, body, bar, shared, own] =
            Layout::vertical([row, Constraint::Fill(1), row, row, row]).areas(frame.area());
        let (mut title, mut closing) = (show.title(), self.verdicts[self.game].clone());
        if games > 1 {
            title.push_span(format!("   Game {} of {games}", self.game + 1).dim());
        }
        if self.game + 1 < games {
            closing += "\nPress n for the next game.";
        }
        frame.render_widget(title, top);
        let notes = show.draw(frame, body, self.picture, closing.trim_start());
        notes.draw(frame, &mut self.scroll);

        let state = match self.playing {
            true => "playing",
            false if self.picture == show.last() => "ended",
            false => "paused",
        };
        let steps = show.step_of(show.last()).to_string();
        let status = format!(
            " Step {:>2$} of {steps}  {state:<7} {:>5} ",
            show.step_of(self.picture),
            format!("{}×", SPEEDS[self.speed]),
            steps.len(),
        );
        let room = usize::from(bar.width).saturating_sub(status.chars().count() + 1);
        let done = (room * self.picture)
            .checked_div(show.last())
            .unwrap_or(room);
        let line = [
            status.bold(),
            "━".repeat(done).fg(SIDES[0]),
            "─".repeat(room - done).dim(),
        ];
        frame.render_widget(Line::from_iter(line), bar);
        let keys = [
            ("q", "quit"),
            ("Space", "play/pause"),
            ("← →", "step"),
            ("+ -", "speed"),
            ("Home End", "jump"),
            ("↑ ↓", "scroll"),
        ];
        frame.render_widget(panel::keys(&keys), shared);
        let others = (games > 1).then_some(("n p", "next/previous game"));
        let keys = show.keys().iter().copied().chain(others);
        let keys: Vec<_> = keys.chain([("PgUp PgDn", "ten steps")]).collect();
        frame.render_widget(panel::keys(&keys), own);
    }
}
