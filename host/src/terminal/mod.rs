//! The shell of the terminal view: watching finished games, and playing by keyboard. Each game
//! draws its own pictures, as a [`Show`] and as [`Turn`]s.

mod keyboard;
pub mod panel;
mod playback;
mod screen;

pub use keyboard::{Keyboard, Prompt, Turn};
pub use playback::{Show, watch};
pub use screen::is_available;
