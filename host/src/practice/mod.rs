//! Games outside a competition, between players who are named on the command line.

mod animals;
pub mod check;
mod compare;
mod heats;
mod libraries;
mod live;
mod match_ups;
mod params;
mod paths;
mod players;
mod sequential;
mod series;
pub mod starter;
mod timing;
mod trial;
mod worst;

pub use animals::animals;
pub use compare::{Comparing, Comparison, compare};
pub use heats::Heats;
pub use libraries::write_libraries;
pub use match_ups::{MatchUps, Rounds};
pub use players::{Named, contestants, entrants};
pub use sequential::Verdict;
pub use series::Series;
pub use timing::Timing;
pub use worst::Worst;

use crate::base::console::Console;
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
            let note = format!(
                "{name} ({role}) printed more than {cap} in a game; only the start and the end were kept."
            );
            if self.0.insert(note.clone()) {
                console.note(&note);
            }
        }
    }
}
