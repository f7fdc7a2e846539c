//! Games outside a competition, between players who are named on the command line.

mod live;
mod match_ups;
mod players;
mod series;

pub use match_ups::{Request, Rounds, play};
pub use players::{Named, entrants};
pub use series::Series;

use crate::console::Console;
use crate::game::Played;
use crate::text;
use std::collections::BTreeSet;

/// How much of each plugin's output in a game is kept for its author to read.
pub const OUTPUT_CAP: usize = 64 << 10;

/// Says once of each player and role that it printed more than was kept.
#[derive(Default)]
pub struct CutOutput(BTreeSet<String>);

impl CutOutput {
    pub fn note(&mut self, played: &dyn Played, console: &dyn Console) {
        for player in played.players().iter().filter(|one| one.conduct.truncated) {
            let (name, role, cap) = (player.name, player.role, text::bytes(OUTPUT_CAP as u64));
            let note =
                format!("{name} ({role}) printed more than {cap} in a game; the rest was dropped.");
            if self.0.insert(note.clone()) {
                console.note(&note);
            }
        }
    }
}
