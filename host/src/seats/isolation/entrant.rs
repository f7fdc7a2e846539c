//! Someone who can be given a seat.

use super::{Referee, Runtime};
use crate::base::error::Result;
use crate::seats::{Fault, House, Params, Role, Stop};
use crate::system::{Interpreter, Opener, Resident};
use plugin_api::abi::{Answer, Ask, Exported, Maker};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// A name, the role it plays, and what plays it. Clones share what is known of a library.
#[derive(Clone)]
pub struct Entrant {
    pub name: String,
    pub role: Role,
    pub params: Params,
    pub(super) player: Player,
}

#[derive(Clone)]
pub(super) enum Player {
    House(Maker),
    /// Of a course's own game.
    OwnHouse(Arc<Referee>, House),
    /// With the number of the match-up's game that they sit down to, from 0.
    Person(Person, usize),
    Library(Arc<Library>),
    /// Forfeits every game before it starts.
    Unplayable(Fault),
}

/// Answers a question at a step, with no clock.
pub type Person = Arc<dyn Fn(u32, &Ask) -> Result<Answer, Stop> + Send + Sync>;

/// What is run to play a student's role.
#[derive(Clone)]
pub struct Program {
    /// Of its library.
    pub path: PathBuf,
    /// The submitted file's name, for messages.
    pub file: String,
    pub runtime: &'static dyn Runtime,
}

/// A [`Program`], and what has been learnt of it in this run.
pub(super) struct Library {
    pub program: Program,
    /// Whether it loads and has the right layout. A child finds out, once, so that a library which
    /// hangs while loading costs ten seconds and not ten a game.
    pub vetted: OnceLock<Result<Option<Fault>>>,
    /// Set by vetting, if it loads only once the parts of an older C library are open.
    pub old_libc: AtomicBool,
    opener: OnceLock<Result<Option<Opener>>>,
    /// The address of its header, once `--isolation thread` has opened it in this process.
    pub opened: OnceLock<Result<Exported, Fault>>,
}

impl Library {
    pub fn new(program: Program) -> Self {
        Self {
            program,
            vetted: OnceLock::new(),
            old_libc: AtomicBool::new(false),
            opener: OnceLock::new(),
            opened: OnceLock::new(),
        }
    }

    /// `game` is the library of a course's own game, which a runtime has to open before it is confined.
    pub fn opener(&self, game: Option<&Path>) -> Result<Opener> {
        let find = || self.program.runtime.opener(&self.program);
        let mut opener = self
            .opener
            .get_or_init(find)
            .clone()?
            .unwrap_or(Opener::Host {
                old_libc: self.old_libc.load(Relaxed),
            });
        if let Opener::Interpreter(Interpreter { arguments, .. })
        | Opener::Resident(Resident { arguments, .. }) = &mut opener
        {
            arguments.push(game.unwrap_or(Path::new("")).into());
        }
        Ok(opener)
    }
}

impl Entrant {
    fn new(name: &str, role: Role, player: Player) -> Self {
        Self {
            name: name.into(),
            role,
            params: Params::new(),
            player,
        }
    }

    pub fn house(house: House, maker: Maker) -> Self {
        Self::new(house.name(), maker.role, Player::House(maker))
    }

    pub fn own_house(house: House, referee: &Arc<Referee>) -> Self {
        let player = Player::OwnHouse(referee.clone(), house);
        Self::new(house.name(), Role::Player, player)
    }

    /// Whether it is a house player, be that built in or a course's own.
    pub fn is_house(&self) -> bool {
        matches!(self.player, Player::OwnHouse(..)) || House::named(&self.name).is_some()
    }

    pub fn is_person(&self) -> bool {
        matches!(self.player, Player::Person(..))
    }

    /// Whether it remembers the match-up's first game, as only a person does.
    pub fn has_seen_the_deal(&self) -> bool {
        matches!(self.player, Player::Person(_, 1..))
    }

    /// For the game of this number in a match-up.
    pub fn person(name: &str, role: Role, person: Person, number: usize) -> Self {
        Self::new(name, role, Player::Person(person, number))
    }

    /// With a fault in place of a program, it forfeits every game.
    pub fn plugin(name: &str, role: Role, program: Result<Program, Fault>) -> Self {
        let player = match program {
            Ok(program) => Player::Library(Arc::new(Library::new(program))),
            Err(fault) => Player::Unplayable(fault),
        };
        Self::new(name, role, player)
    }
}
