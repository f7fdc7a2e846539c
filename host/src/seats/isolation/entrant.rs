//! Someone who can be given a seat.

use super::Referee;
use crate::base::error::Result;
use crate::seats::{Fault, ForfeitKind, House, Role, Stop};
use plugin_api::abi::{Answer, Ask, Maker};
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
    House(Maker),
    /// Of a course's own game.
    OwnHouse(Arc<Referee>, House),
    Person(Person),
    Library(Arc<Library>),
    /// Forfeits every game before it starts.
    Unplayable(Fault),
}

/// Answers a question at a step, with no clock.
pub type Person = Arc<dyn Fn(u32, &Ask) -> Result<Answer, Stop> + Send + Sync>;

pub(super) struct Library {
    pub path: PathBuf,
    /// The submitted file's name, for messages.
    pub file: String,
    /// Whether it loads and has the right layout. A child finds out, once, so that a library which
    /// hangs while loading costs ten seconds and not ten a game.
    pub vetted: OnceLock<Result<Option<Fault>>>,
    /// Set by vetting, if it loads only once the parts of an older C library are open.
    pub old_libc: AtomicBool,
    /// The address of its header, once `--isolation thread` has opened it in this process.
    pub opened: OnceLock<Result<usize, Fault>>,
}

impl Library {
    pub fn new(path: PathBuf, file: &str) -> Self {
        Self {
            path,
            file: file.into(),
            vetted: OnceLock::new(),
            old_libc: AtomicBool::new(false),
            opened: OnceLock::new(),
        }
    }
}

impl Entrant {
    fn new(name: &str, role: Role, player: Player) -> Self {
        let name = name.into();
        Self { name, role, player }
    }

    pub fn house(house: House, maker: Maker) -> Self {
        Self::new(house.name(), maker.role, Player::House(maker))
    }

    pub fn own_house(house: House, referee: &Arc<Referee>) -> Self {
        let player = Player::OwnHouse(referee.clone(), house);
        Self::new(house.name(), Role::Player, player)
    }

    pub fn is_own_house(&self) -> bool {
        matches!(self.player, Player::OwnHouse(..))
    }

    pub fn is_person(&self) -> bool {
        matches!(self.player, Player::Person(_))
    }

    pub fn person(name: &str, role: Role, person: Person) -> Self {
        Self::new(name, role, Player::Person(person))
    }

    /// `file` is the submitted file's name, and `library` its library or the reason it has none.
    pub fn plugin(name: &str, role: Role, file: &str, library: Result<PathBuf, Fault>) -> Self {
        let player = match library {
            Ok(path) => Player::Library(Arc::new(Library::new(path, file))),
            Err(fault) => Player::Unplayable(fault),
        };
        Self::new(name, role, player)
    }

    /// Whether it has a library to load, so that a failure to load is no failure to build.
    pub fn is_library(&self) -> bool {
        matches!(self.player, Player::Library(_))
    }

    pub fn missing(name: &str, role: Role) -> Self {
        let message = format!(
            "no {role} was submitted.\nAdd {name}{role}.rs or {name}{role}.so to the folder."
        );
        let fault = Fault::new(ForfeitKind::Missing, message);
        Self::new(name, role, Player::Unplayable(fault))
    }
}
