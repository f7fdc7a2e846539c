//! Takes over the terminal, and gives it back however the program ends.

use crate::base::error::{Error, Result};
use crate::system;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};
use ratatui::style::Color;
use ratatui::widgets::{Paragraph, Wrap};
use ratatui::{Frame, Terminal};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

const SMALLEST: (u16, u16) = (50, 14);

static TAKEN: AtomicBool = AtomicBool::new(false);

/// Whether there is a keyboard to read and a screen to draw on.
pub fn is_available() -> bool {
    io::stdin().is_terminal()
        && (io::stdout().is_terminal() || io::stderr().is_terminal())
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Standard error serves when the results are being sent to a file.
fn display() -> Box<dyn Write + Send> {
    if io::stdout().is_terminal() {
        Box::new(io::stdout())
    } else {
        Box::new(io::stderr())
    }
}

pub struct Screen {
    terminal: Terminal<CrosstermBackend<BufWriter<Box<dyn Write + Send>>>>,
    colour: bool,
}

/// What the person at the keyboard did.
pub enum Input {
    Key(KeyCode),
    Quit,
    /// The wait ran out, or the window changed size.
    Nothing,
}

impl Screen {
    pub fn open() -> Result<Self> {
        static GUARDS: Once = Once::new();
        GUARDS.call_once(|| {
            let report = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                restore();
                report(panic);
            }));
            system::before_ending(restore_for_good);
        });
        let screen = Self {
            terminal: Terminal::new(CrosstermBackend::new(BufWriter::new(display())))
                .map_err(failed)?,
            colour: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
        };
        TAKEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode().map_err(failed)?;
        let clear = terminal::Clear(terminal::ClearType::All);
        execute!(display(), EnterAlternateScreen, clear).map_err(failed)?;
        Ok(screen)
    }

    pub fn draw(&mut self, paint: impl FnOnce(&mut Frame)) -> Result<()> {
        let drawn = self.terminal.draw(|frame| {
            let (area, (width, height)) = (frame.area(), SMALLEST);
            if area.width < width || area.height < height {
                let advice = format!("Make this window at least {width}×{height}, or press q.");
                frame.render_widget(Paragraph::new(advice).wrap(Wrap { trim: true }), area);
            } else {
                paint(frame);
            }
            if !self.colour {
                for cell in &mut frame.buffer_mut().content {
                    cell.set_fg(Color::Reset).set_bg(Color::Reset);
                }
            }
        });
        drawn.map(drop).map_err(failed)
    }

    pub fn input(&self, wait: Duration) -> Result<Input> {
        if !event::poll(wait).map_err(failed)? {
            return Ok(Input::Nothing);
        }
        Ok(match event::read().map_err(failed)? {
            Event::Key(key) if key.kind != KeyEventKind::Release => {
                match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
                    (KeyCode::Char('c' | 'd'), true)
                    | (KeyCode::Char('q' | 'Q') | KeyCode::Esc, _) => Input::Quit,
                    (_, true) => Input::Nothing,
                    (KeyCode::Char(c), _) => Input::Key(KeyCode::Char(c.to_ascii_lowercase())),
                    (code, _) => Input::Key(code),
                }
            }
            _ => Input::Nothing,
        })
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        // If the terminal has gone away, there is nothing to restore and nobody to tell.
        let _ = execute!(display(), LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}

fn restore_for_good() {
    if TAKEN.load(Ordering::SeqCst) {
        // Held to the end, so that no frame is drawn on the restored screen.
        std::mem::forget((io::stdout().lock(), io::stderr().lock()));
        restore();
    }
}

fn failed(cause: io::Error) -> Error {
    Error::Failed(format!(
        "cannot use the terminal: {cause}. Try another terminal, or --html FILE."
    ))
}
