//! Someone who can be given a seat.

use crate::error::Result;
use crate::games::{Fault, ForfeitKind, House, Role};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

/// A name, the role it plays, and what plays it. Clones share what is known of a library.
#[derive(Clone)]
pub struct Entrant {
    pub name: String,
    pub role: Role,
    pub(super) player: Player,
}

#[derive(Clone)]
pub(super) enum Player {
    House(House),
    Library(Arc<Library>),
    /// Forfeits every game before it starts.
    Unplayable(Fault),
}

pub(super) struct Library {
    pub path: PathBuf,
    /// The submitted file's name, for messages.
    pub file: String,
    /// Whether it loads and has the right layout. A child finds out, once, so that a library which
    /// hangs while loading costs ten seconds and not ten a game.
    pub vetted: OnceLock<Result<Option<Fault>>>,
    /// Set by vetting, if it loads only in a roomy child.
    pub roomy: AtomicBool,
    /// The address of its header, once `--isolation thread` has opened it in this process.
    pub opened: OnceLock<Result<usize, Fault>>,
}

impl Entrant {
    pub fn house(house: House, role: Role) -> Self {
        Self {
            name: house.name().into(),
            role,
            player: Player::House(house),
        }
    }

    /// `file` is the submitted file's name, and `library` its library or the reason it has none.
    pub fn plugin(name: &str, role: Role, file: &str, library: Result<PathBuf, Fault>) -> Self {
        let player = match library {
            Ok(path) => Player::Library(Arc::new(Library {
                path,
                file: file.into(),
                vetted: OnceLock::new(),
                roomy: AtomicBool::new(false),
                opened: OnceLock::new(),
            })),
            Err(fault) => Player::Unplayable(fault),
        };
        Self {
            name: name.into(),
            role,
            player,
        }
    }

    pub fn missing(name: &str, role: Role) -> Self {
        let message = format!(
            "no {role} was submitted.\nAdd {name}{role}.rs or {name}{role}.so to the folder."
        );
        Self {
            name: name.into(),
            role,
            player: Player::Unplayable(Fault::new(ForfeitKind::Missing, message)),
        }
    }
}
