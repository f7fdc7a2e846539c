//! Games in the terminal: watching a record, and playing by keyboard.

mod board;
mod critters;
mod fire;
mod panel;
mod person;
mod playback;
mod screen;

pub use person::{Keyboard, Person};
pub use screen::is_available;

use crate::error::Result;
use crate::games::record::Record;

/// Shows a record until the viewer leaves.
pub fn watch(record: &Record) -> Result<()> {
    match record {
        Record::Fire(games) if games.is_empty() => Ok(()),
        Record::Fire(games) => playback::run(&mut fire::FireShow::new(games)),
        Record::Critters(played) => playback::run(&mut critters::WorldShow::new(played)?),
    }
}
