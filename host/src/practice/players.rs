//! From the names on a command line to entrants, building sources on the way.

use crate::console::Console;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::isolation::{self, Entrant};
use crate::plugins::{self, Builder, Folder, Student, names};
use crate::seat::{House, Role};
use std::path::Path;

/// Someone named on the command line.
pub enum Named {
    House(House),
    Student(Student),
}

impl Named {
    pub fn find(dir: &Path, name: &str, console: &dyn Console) -> Result<Self> {
        if let Some(house) = House::named(name.trim()) {
            return Ok(Self::House(house));
        }
        if names::normalise(name) == names::PERSON {
            let problem = "me plays by keyboard, and only in match-ups: try host play me house.";
            return Err(Error::Usage(problem.into()));
        }
        let student = Folder::open(dir)?.student(name)?;
        student.notes.iter().for_each(|note| console.note(note));
        Ok(Self::Student(student))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::House(house) => house.name(),
            Self::Student(student) => &student.name,
        }
    }

    pub fn plays(&self, game: &dyn Game, role: Role) -> bool {
        match self {
            Self::House(house) => game.house(*house, role).is_some(),
            Self::Student(student) => student.roles.contains_key(&role),
        }
    }
}

/// An entrant for each pair, in order. A role that was not submitted forfeits as missing.
pub fn entrants(
    game: &dyn Game,
    wanted: &[(&Named, Role)],
    console: &'static dyn Console,
) -> Result<Vec<Entrant>> {
    let submitted = wanted.iter().filter_map(|&(named, role)| match named {
        Named::Student(student) => Some((student.roles.get(&role)?, role)),
        Named::House(_) => None,
    });
    let submitted: Vec<_> = submitted.collect();
    if !submitted.is_empty() {
        isolation::warn_if_unprotected(console);
    }
    let builder = Builder::new(|line| console.note(line));
    let mut plugins =
        plugins::prepare_all(&submitted, &builder, None, isolation::all_cores())?.into_iter();
    let entrant = |&(named, role): &(&Named, Role)| {
        let found = match named {
            Named::House(house) => game.house(*house, role),
            Named::Student(_) if !named.plays(game, role) => None,
            Named::Student(student) => plugins
                .next()
                .map(|one| Entrant::plugin(&student.name, role, &one.file, one.library)),
        };
        found.unwrap_or_else(|| Entrant::missing(named.name(), role))
    };
    Ok(wanted.iter().map(entrant).collect())
}
