//! A game on the screen as it is played, with a seat for a person, who has no clock and cannot forfeit.

use super::board;
use super::panel::{self, DEFENSE, OFFENSE, Panel};
use super::screen::{Input, Screen};
use crate::error::{Error, Result};
use crate::games::fire::{Act, Played};
use crate::games::{Role, Seat, Side, Stop};
use crate::views::captions;
use plugin_api::abi::{Answer, Ask};
use plugin_api::{Board, Cell, Piece};
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Style;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The terminal, shared with the threads that referee.
#[derive(Clone)]
pub struct Keyboard(Arc<Mutex<Desk>>);

struct Desk {
    /// `None` once the person has left.
    screen: Option<Screen>,
    players: [String; 2],
    /// This game's moves. Under `--isolation thread` a game starts again after a plugin's timeout,
    /// and the person should not have to repeat them.
    made: Vec<(Board, Answer)>,
    /// The step, piece and board of the move that a program is thinking about.
    awaited: Option<(u32, Piece, Board)>,
    /// Keys pressed ahead of the person's turn.
    typed: VecDeque<KeyCode>,
}

/// A person's seat in one game.
pub struct Person {
    keyboard: Keyboard,
    asked: usize,
}

impl Keyboard {
    pub fn open() -> Result<Self> {
        Ok(Self(Arc::new(Mutex::new(Desk {
            screen: Some(Screen::open()?),
            players: Default::default(),
            made: Vec::new(),
            awaited: None,
            typed: VecDeque::new(),
        }))))
    }

    fn desk(&self) -> MutexGuard<'_, Desk> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The names are the Offense's, then the Defense's.
    pub fn begin(&self, players: [String; 2]) {
        let mut desk = self.desk();
        desk.players = players;
        desk.made.clear();
        desk.awaited = None;
    }

    /// Notes a question that is about to be put to a program.
    pub fn observe(&self, step: u32, ask: &Ask) {
        if let Ask::Move(piece, board) = *ask {
            self.desk().awaited = Some((step, piece, board));
        }
    }

    /// Shows the game while a program thinks, and fails if the person leaves. To be called often.
    pub fn refresh(&self) -> Result<()> {
        // A person who is choosing a move holds the desk, and is looked after there.
        let Ok(mut desk) = self.0.try_lock() else {
            return Ok(());
        };
        if let Some((step, piece, board)) = desk.awaited {
            let thinker = &desk.players[Side::of(piece) as usize];
            let words = format!("Step {step}: {thinker} is thinking…");
            let notes = |notes: &mut Panel| notes.say(&words, Style::new());
            desk.draw(&board, board.position(piece), &[("q", "quit")], notes)?;
        }
        loop {
            match desk.listen(Duration::ZERO)? {
                Input::Key(key) => desk.typed.push_back(key),
                Input::Nothing => return Ok(()),
                Input::Quit => return Err(left()),
            }
        }
    }

    /// One seat serves both sides if the person plays both.
    pub fn seat(&self) -> Person {
        Person {
            keyboard: self.clone(),
            asked: 0,
        }
    }

    /// Shows how the last of a round's games so far ended, until the person goes on or leaves.
    pub fn show_end(&self, round: &[Played]) -> Result<()> {
        let Some(played) = round.last() else {
            return Ok(());
        };
        let keys = [("q", "quit"), ("Enter", "go on")];
        let notes = |notes: &mut Panel| {
            played
                .explanations()
                .for_each(|forfeit| notes.warn(&forfeit));
            notes.say(captions::ending(&played.game), Style::new().bold());
            notes.say(
                &captions::verdict(round).unwrap_or_default(),
                Style::new().bold(),
            );
            notes.say("\nPress Enter to go on.", Style::new());
        };
        let mut desk = self.desk();
        loop {
            desk.draw(&played.game.board, None, &keys, notes)?;
            if let Input::Quit | Input::Key(KeyCode::Enter) = desk.input()? {
                return Ok(());
            }
        }
    }

    pub fn has_left(&self) -> bool {
        self.desk().screen.is_none()
    }

    /// Gives the terminal back, even if an abandoned thread still holds a seat.
    pub fn close(&self) {
        self.desk().screen = None;
    }
}

impl Desk {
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
        board: &Board,
        mark: Option<Cell>,
        keys: &[(&'static str, &'static str)],
        write: impl FnOnce(&mut Panel),
    ) -> Result<()> {
        let Some(screen) = &mut self.screen else {
            return Ok(());
        };
        screen.draw(|frame| {
            let row = Constraint::Length(1);
            let [title, body, help] =
                Layout::vertical([row, Constraint::Fill(1), row]).areas(frame.area());
            frame.render_widget(panel::versus(&self.players), title);
            frame.render_widget(panel::keys(keys), help);
            let side = board::draw(frame, body, board, mark);
            let mut notes = Panel::new(side);
            board::score(board, side.width)
                .into_iter()
                .for_each(|line| notes.line(line));
            notes.gap();
            write(&mut notes);
            notes.draw(frame, &mut 0);
        })
    }

    fn choose(&mut self, step: u32, piece: Piece, board: Board) -> Result<Answer> {
        let Some(here) = board.position(piece) else {
            return Ok(Answer::NONE);
        };
        let (verb, colour, aim) = match piece {
            Piece::Pyro => (
                "ignite",
                OFFENSE,
                "Burn all the trees you can, and keep away from the fighters.",
            ),
            Piece::Fighter(_) => (
                "douse",
                DEFENSE,
                "Douse trees to stop the fire, and step onto the Pyromaniac to capture it.",
            ),
        };
        let keys = [
            ("q", "quit"),
            ("← ↑ ↓ → or w a s d", "move"),
            ("Space", verb),
            (".", "wait"),
        ];
        let mut refusal = None::<String>;
        loop {
            self.draw(&board, Some(here), &keys, |notes| {
                let turn = format!("Step {step}: your move\n{} on {here}", board::title(piece));
                notes.say(&turn, Style::new().fg(colour).bold());
                notes.gap();
                match &refusal {
                    Some(refusal) => notes.warn(refusal),
                    None => notes.say(aim, Style::new().dim()),
                }
            })?;
            let act = match self.input()? {
                Input::Quit => return Err(left()),
                Input::Nothing => continue,
                Input::Key(key) => act_for(key),
            };
            let Some((x, y, flag)) = act.map(|act| act.from_cell(here)) else {
                refusal = Some(format!(
                    "That key does nothing here.\nThe arrows move, Space is to {verb}, and . is to wait."
                ));
                continue;
            };
            let mut after = board;
            match after.try_move(piece, x, y, flag) {
                Ok(_) => return Ok(Answer::moved(x, y, flag)),
                Err(illegal) => {
                    refusal = Some(format!(
                        "You {illegal}\nA plugin would forfeit. Choose another move."
                    ))
                }
            }
        }
    }
}

fn left() -> Error {
    Error::Failed("you left the game.".into())
}

fn act_for(key: KeyCode) -> Option<Act> {
    Some(match key {
        KeyCode::Up | KeyCode::Char('w') => Act::North,
        KeyCode::Down | KeyCode::Char('s') => Act::South,
        KeyCode::Left | KeyCode::Char('a') => Act::West,
        KeyCode::Right | KeyCode::Char('d') => Act::East,
        KeyCode::Char(' ') => Act::Flag,
        KeyCode::Char('.') | KeyCode::Enter => Act::Pass,
        _ => return None,
    })
}

impl Seat for Person {
    fn create(&mut self, _: Role, _: [u8; 32]) -> Result<(), Stop> {
        Ok(())
    }

    fn ask(&mut self, step: u32, _: u32, ask: &Ask) -> Result<Answer, Stop> {
        let (piece, board) = match *ask {
            Ask::Move(piece, board) => (piece, board),
            Ask::Start(piece, _) => {
                return Ok(Answer::moved(piece.start().x(), piece.start().y(), false));
            }
            _ => return Ok(Answer::NONE),
        };
        let mut desk = self.keyboard.desk();
        if desk.made.get(self.asked).is_none_or(|made| made.0 != board) {
            let answer = desk.choose(step, piece, board)?;
            desk.made.truncate(self.asked);
            desk.made.push((board, answer));
        }
        self.asked += 1;
        Ok(desk.made[self.asked - 1].1)
    }
}
