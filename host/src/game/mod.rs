//! What a game must provide, and the types that all games share. No game is named here.
//!
//! The rest of the host knows a game by its [`Format`] alone.

pub mod bout;
pub mod check;
mod commands;
mod forfeits;
mod info;
pub mod match_up;
pub mod page;
mod played;
pub mod record;
pub mod report;
mod setting;
pub mod values;

pub use crate::languages::Own;
pub use bout::Contestant;
pub use check::{Check, CheckName, Checking};
pub use commands::{Commands, SET};
pub use forfeits::Forfeits;
pub use info::{Format, Info, MAX_HEAT_SIZE, Negligible, Page, Words};
pub use played::{Part, Played, Player, Redact, Summary, digest};
pub use setting::{Flag, Given, Refusal, Setting};

use crate::base::error::Result;
use crate::seats::isolation::{Entrant, Limits, Referee, Seating};
use crate::seats::{House, Role};
use crate::submissions::Submission;
use crate::terminal::Prompt;
use plugin_api::abi::{Answer, Ask};
use record::RecordError;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Every game that the host can play.
pub struct Games {
    /// Each under its default rules. The first is the default game.
    pub built_in: Vec<Arc<dyn Game>>,
    /// A course's own game of this name, from what was kept of it. `None` if that makes no sense.
    pub revive: fn(&str, &Own) -> Option<Arc<dyn Game>>,
}

impl Games {
    pub fn iter(&self) -> std::slice::Iter<'_, Arc<dyn Game>> {
        self.built_in.iter()
    }

    /// The built-in game of this name, in any letter case.
    pub fn named(&self, name: &str) -> Option<Arc<dyn Game>> {
        let is_it = |game: &&Arc<dyn Game>| game.info().name.eq_ignore_ascii_case(name);
        self.iter().find(is_it).cloned()
    }

    /// The game of a run or a record.
    pub fn stored(&self, name: &str, own: Option<&Own>) -> Option<Arc<dyn Game>> {
        own.map_or_else(|| self.named(name), |own| (self.revive)(name, own))
    }
}

/// A game under one choice of its rules.
pub trait Game: Send + Sync {
    fn info(&self) -> &'static Info;

    /// Each of its settings, with the value that it has.
    fn flags(&self) -> Vec<Flag>;

    /// The same game with some settings changed. A file that one names is looked for from `folder`.
    fn with(&self, given: &Given, folder: &Path) -> Result<Arc<dyn Game>, Refusal>;

    /// The most steps that a game can take.
    fn steps(&self) -> u32;

    /// The built-in player, if the game has one of that name for that role.
    fn house(&self, house: House, role: Role) -> Option<Entrant>;

    /// Plays one game: the two sides of a match-up in order, or the players of a heat. All that
    /// chance decides must follow from `seed` and `round`.
    fn play(
        &self,
        seating: &Seating,
        entrants: &[Entrant],
        seed: u64,
        round: u32,
    ) -> Result<Box<dyn Played>>;

    /// The reverse of [`Played::record`]. It referees the moves again, so what it returns is true.
    fn read(&self, record: &str) -> Result<Box<dyn Played>, RecordError>;

    /// The reverse of [`Played::detail`], for a game of these players under these rules.
    fn restore(
        &self,
        detail: &str,
        summary: &Summary,
        names: &[&str],
        seed: u64,
    ) -> Result<Box<dyn Played>, RecordError>;

    /// Holds a student's roles, all of which load, against the game's handout.
    fn check(&self, checking: &Checking, entrants: &[Entrant]) -> Result<Vec<Check>>;

    /// A question as it is put to a person at the keyboard.
    fn prompt(&self, _: &Ask) -> Prompt {
        Prompt::Forced(Answer::NONE)
    }

    /// Whether the answer to this question is a choice that bears on the game, and no formality.
    fn is_move(&self, _: &Ask) -> bool {
        true
    }

    fn as_heats(&self) -> Option<&dyn HeatGame> {
        None
    }

    fn as_own(&self) -> Option<&dyn OwnGame> {
        None
    }
}

/// What a game of heats adds, since its size depends on its rules and on who plays.
pub trait HeatGame {
    /// Refuses rules under which a heat of this many players could not be played.
    fn admit(&self, players: usize) -> Result<()>;

    /// Whether the replay of a heat of two fits on a page.
    fn fits_a_page(&self) -> bool;

    /// What the site says of these rules, after the number of heats.
    fn describe(&self) -> String;
}

/// What a course's own game adds, since it is built from a file.
pub trait OwnGame {
    fn referee(&self) -> &Referee;

    /// Tests the game itself.
    fn check_itself(&self, checking: &Checking) -> Result<Vec<Check>>;

    /// Fails if it has a fault for which a player who keeps to its rules could forfeit. This is quick.
    fn prove(&self, limits: Limits, seed: u64) -> Result<()>;

    /// The file beside it that plays as this house player, if there is one.
    fn house_file(&self, house: House) -> Option<&Submission>;

    /// Gives it a run's copy of its referee, which spares a build.
    fn referee_with(&self, library: PathBuf);
}
