//! The controls that both games share: play, pause, step and speed.

use super::panel::{self, OFFENSE};
use super::screen::{Input, Screen};
use crate::error::Result;
use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use std::time::{Duration, Instant};

const SPEEDS: [f64; 8] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0];
const REDRAW: Duration = Duration::from_millis(25);
const IDLE: Duration = Duration::from_secs(1);

/// Something to watch: pictures numbered from 0, each belonging to a step.
pub trait Show {
    /// Pictures a second, at normal speed.
    const PACE: f64;
    /// The keys that [`Show::key`] takes.
    fn keys(&self) -> &'static [(&'static str, &'static str)];
    fn last(&self) -> usize;
    fn step_of(&self, picture: usize) -> u32;
    fn draw(&mut self, frame: &mut Frame, area: Rect, picture: usize, scroll: &mut usize);
    /// Returns whether the key chose another game.
    fn key(&mut self, key: KeyCode) -> bool;
}

struct Playback {
    picture: usize,
    playing: bool,
    speed: usize,
    scroll: usize,
    /// How much of the wait for the next picture has passed.
    owed: f64,
}

pub fn run<S: Show>(show: &mut S) -> Result<()> {
    let mut screen = Screen::open()?;
    let mut playback = Playback {
        picture: 0,
        playing: true,
        speed: 2,
        scroll: 0,
        owed: 0.0,
    };
    loop {
        let began = Instant::now();
        playback.playing &= playback.picture < show.last();
        screen.draw(|frame| playback.draw(frame, show))?;
        match screen.input(if playback.playing { REDRAW } else { IDLE })? {
            Input::Quit => return Ok(()),
            Input::Key(key) => playback.key(key, show),
            Input::Nothing if playback.playing => {
                playback.owed += began.elapsed().as_secs_f64() * S::PACE * SPEEDS[playback.speed];
                playback.picture = show.last().min(playback.picture + playback.owed as usize);
                playback.owed = playback.owed.fract();
            }
            Input::Nothing => {}
        }
    }
}

impl Playback {
    fn key(&mut self, key: KeyCode, show: &mut impl Show) {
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
            _ => return self.other_key(key, show),
        };
        (self.picture, self.playing, self.scroll) = (target, false, 0);
    }

    fn other_key(&mut self, key: KeyCode, show: &mut impl Show) {
        match key {
            KeyCode::Char(' ') if self.picture == show.last() => self.restart(),
            KeyCode::Char(' ') => self.playing = !self.playing,
            KeyCode::Char('+' | '=') => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            KeyCode::Char('-' | '_') => self.speed = self.speed.saturating_sub(1),
            KeyCode::Down => self.scroll += 1,
            KeyCode::Up => self.scroll = self.scroll.saturating_sub(1),
            _ if show.key(key) => self.restart(),
            _ => {}
        }
    }

    fn restart(&mut self) {
        (self.picture, self.playing, self.scroll) = (0, true, 0);
    }

    fn draw(&mut self, frame: &mut Frame, show: &mut impl Show) {
        let row = Constraint::Length(1);
        let [body, bar, shared, own] =
            Layout::vertical([Constraint::Fill(1), row, row, row]).areas(frame.area());
        show.draw(frame, body, self.picture, &mut self.scroll);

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
            "━".repeat(done).fg(OFFENSE),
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
        frame.render_widget(panel::keys(show.keys()), own);
    }
}
