//! A game on the screen as it is played, with a seat for a person, who has no clock and cannot forfeit.

use super::Show;
use super::panel::{self, Panel};
use super::screen::{Input, Screen};
use crate::base::error::{Error, Result};
use plugin_api::abi::{Answer, Ask};
use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A question as a person meets it.
pub enum Prompt {
    Choose(Box<dyn Turn>),
    /// There is only one answer, so the person is not asked.
    Forced(Answer),
}

/// A position in which someone has to choose.
pub trait Turn: Send {
    /// Draws it, and returns the notes to go beside it.
    fn draw(&self, frame: &mut Frame, area: Rect) -> Panel;
    /// What is to move, in its style, and what to aim for.
    fn task(&self) -> (String, Style, &'static str);
    /// Each key, and what it does.
    fn keys(&self) -> Vec<(&'static str, &'static str)>;
    /// The answer that a key gives, or why it gives none, which is empty if it did something else.
    fn answer(&self, key: KeyCode) -> Result<Answer, String>;
}

/// The terminal, shared with the threads that referee.
#[derive(Clone)]
pub struct Keyboard(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// `None` once the person has left.
    screen: Option<Screen>,
    title: Line<'static>,
    /// This game's answers, with their steps and questions. Under `--isolation thread` a game starts
    /// again after a plugin's timeout, and the person should not have to repeat them.
    given: Vec<((u32, Ask), Answer)>,
    /// What a program is thinking about, and the words that say so.
    awaited: Option<(Box<dyn Turn>, String)>,
    /// Keys pressed ahead of the person's turn.
    typed: VecDeque<KeyCode>,
}

impl Keyboard {
    pub fn open() -> Result<Self> {
        Ok(Self(Arc::new(Mutex::new(State {
            screen: Some(Screen::open()?),
            ..State::default()
        }))))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn begin_game(&self, title: Line<'static>) {
        let mut state = self.state();
        (state.title, state.given, state.awaited) = (title, Vec::new(), None);
    }

    /// Notes a question that is about to be put to a program.
    pub fn observe(&self, name: &str, step: u32, prompt: Prompt) {
        if let Prompt::Choose(turn) = prompt {
            self.state().awaited = Some((turn, format!("Step {step}: {name} is thinking…")));
        }
    }

    /// Shows the game while a program thinks, and fails if the person leaves. To be called often.
    pub fn refresh(&self) -> Result<()> {
        // A person who is choosing a move holds the lock, and is looked after there.
        let Ok(mut state) = self.0.try_lock() else {
            return Ok(());
        };
        if let Some((turn, words)) = state.awaited.take() {
            state.draw(&[], |frame, area| {
                let mut notes = turn.draw(frame, area);
                notes.say(&words, Style::new());
                notes
            })?;
            state.awaited = Some((turn, words));
        }
        loop {
            match state.listen(Duration::ZERO)? {
                Input::Key(key) => state.typed.push_back(key),
                Input::Nothing => return Ok(()),
                Input::Quit => return Err(left()),
            }
        }
    }

    /// The person's answer to `ask`, which the game shows as `prompt`.
    pub fn answer(&self, step: u32, ask: &Ask, prompt: Prompt) -> Result<Answer> {
        let mut state = self.state();
        let earlier = state
            .given
            .iter()
            .find(|given| given.0.0 == step && given.0.1 == *ask);
        match (earlier, prompt) {
            (Some(&(_, answer)), _) | (_, Prompt::Forced(answer)) => Ok(answer),
            (None, Prompt::Choose(turn)) => {
                let answer = state.choose(step, &*turn)?;
                state.given.push(((step, ask.clone()), answer));
                Ok(answer)
            }
        }
    }

    /// Shows how a game ended, until the person goes on or leaves.
    pub fn show_end(&self, show: &mut dyn Show, verdict: &str) -> Result<()> {
        let (mut state, last) = (self.state(), show.last());
        let closing = format!("{verdict}\nPress Enter to go on.");
        loop {
            let picture = |frame: &mut Frame, area| show.draw(frame, area, last, &closing);
            state.draw(&[("Enter", "go on")], picture)?;
            if let Input::Quit | Input::Key(KeyCode::Enter) = state.input()? {
                return Ok(());
            }
        }
    }

    /// Gives the terminal back, even if an abandoned thread still holds a seat. Returns whether the
    /// person had left already.
    pub fn close(&self) -> bool {
        self.state().screen.take().is_none()
    }
}

impl State {
    fn input(&mut self) -> Result<Input> {
        match self.typed.pop_front() {
            Some(key) => Ok(Input::Key(key)),
            None => self.listen(Duration::from_secs(1)),
        }
    }

    fn listen(&mut self, wait: Duration) -> Result<Input> {
        let listen = |screen: &Screen| screen.input(wait);
        let input = self.screen.as_ref().map_or(Ok(Input::Quit), listen)?;
        if let Input::Quit = input {
            self.screen = None;
        }
        Ok(input)
    }

    fn draw(
        &mut self,
        keys: &[(&'static str, &'static str)],
        picture: impl FnOnce(&mut Frame, Rect) -> Panel,
    ) -> Result<()> {
        let Some(screen) = &mut self.screen else {
            return Ok(());
        };
        screen.draw(|frame| {
            let row = Constraint::Length(1);
            let [top, body, help] =
                Layout::vertical([row, Constraint::Fill(1), row]).areas(frame.area());
            frame.render_widget(&self.title, top);
            frame.render_widget(panel::keys(&[&[("q", "quit")], keys].concat()), help);
            picture(frame, body).draw(frame, &mut 0);
        })
    }

    fn choose(&mut self, step: u32, turn: &dyn Turn) -> Result<Answer> {
        let (mover, style, aim) = turn.task();
        let mut refusal = None::<String>;
        loop {
            self.draw(&turn.keys(), |frame, area| {
                let mut notes = turn.draw(frame, area);
                notes.say(&format!("Step {step}: your move\n{mover}"), style.bold());
                notes.gap();
                match &refusal {
                    Some(refusal) => notes.warn(refusal),
                    None => notes.say(aim, Style::new().dim()),
                }
                notes
            })?;
            match self.input()? {
                Input::Quit => return Err(left()),
                Input::Nothing => {}
                Input::Key(key) => match turn.answer(key) {
                    Ok(answer) => return Ok(answer),
                    Err(why) => refusal = Some(why).filter(|why| !why.is_empty()),
                },
            }
        }
    }
}

fn left() -> Error {
    Error::Failed("you left the game.".into())
}
