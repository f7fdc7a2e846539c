//! From the names and paths on a command line to entrants, building sources on the way.

use super::paths;
use crate::base::console::Console;
use crate::base::error::{Error, Result};
use crate::game::{Contestant, Game};
use crate::languages::Builder;
use crate::seats::isolation::{self, Entrant};
use crate::seats::{House, Role};
use crate::submissions::{self, Folder, Student, names};
use crate::text;
use std::path::Path;

/// Someone named on the command line.
#[derive(Clone)]
pub enum Named {
    House(House),
    Student {
        student: Student,
        /// What reports call it: the username, unless `tell_apart` had to add to that.
        name: String,
        /// As it was typed, if it was named by one.
        path: Option<String>,
    },
}

impl Named {
    pub fn find(dir: &Path, word: &str, console: &dyn Console) -> Result<Self> {
        if let Some(house) = House::named(word.trim()) {
            return Ok(Self::House(house));
        }
        if names::normalise(word) == names::PERSON {
            let problem = "me plays by keyboard, and only in match-ups: try host play me house.";
            return Err(Error::Usage(problem.into()));
        }
        let path = word
            .contains(std::path::is_separator)
            .then(|| word.to_owned());
        let student = match &path {
            Some(path) => paths::student(Path::new(path))?,
            None => Folder::open(dir)?
                .student(word)
                .map_err(|error| match error {
                    Error::Usage(problem) if Path::new(word).exists() => Error::Usage(format!(
                        "{problem}\nTo play the files at that path, write ./{word}"
                    )),
                    error => error,
                })?,
        };
        student.notes.iter().for_each(|note| console.note(note));
        let name = student.name.clone();
        Ok(Self::Student {
            student,
            name,
            path,
        })
    }

    /// Each of these, told apart.
    pub fn find_all(
        dir: &Path,
        words: &[impl AsRef<str>],
        console: &dyn Console,
    ) -> Result<Vec<Self>> {
        let find = |word: &_| Self::find(dir, AsRef::as_ref(word), console);
        let mut all: Vec<Self> = words.iter().map(find).collect::<Result<_>>()?;
        tell_apart(all.iter_mut().collect());
        Ok(all)
    }

    pub fn name(&self) -> &str {
        match self {
            Self::House(house) => house.name(),
            Self::Student { name, .. } => name,
        }
    }

    /// What names it in a command.
    pub fn word(&self) -> &str {
        match self {
            Self::Student {
                path: Some(path), ..
            } => path,
            _ => self.name(),
        }
    }

    pub fn student(&self) -> Option<&Student> {
        match self {
            Self::House(_) => None,
            Self::Student { student, .. } => Some(student),
        }
    }

    /// For a command that has no use for a house player.
    pub fn require_student(&self) -> Result<&Student> {
        let built_in = || {
            Error::Usage(format!(
                "{} is built in. Give your own username.",
                self.name()
            ))
        };
        self.student().ok_or_else(built_in)
    }

    /// A house player that the course brings in a file of its own, as if that were a student's.
    pub fn as_house_file(&self, dir: &Path) -> Result<Option<Student>> {
        let Self::House(house) = self else {
            return Ok(None);
        };
        Ok(Folder::open(dir)?.house(*house).map(|file| Student {
            name: house.name().into(),
            roles: [(Role::Player, file.clone())].into(),
            notes: Vec::new(),
        }))
    }

    /// The folder that its files are in, if it was named by a path.
    pub fn folder(&self) -> Option<&Path> {
        let Self::Student {
            student,
            path: Some(_),
            ..
        } = self
        else {
            return None;
        };
        student.roles.values().next()?.path.parent()
    }

    pub fn plays(&self, game: &dyn Game, role: Role) -> bool {
        match self {
            Self::House(house) => game.house(*house, role).is_some(),
            Self::Student { student, .. } => student.roles.contains_key(&role),
        }
    }

    /// A sentence on a role that it does not have.
    pub fn lack(&self, role: Role) -> String {
        let name = self.name();
        match self.student() {
            Some(Student { name: user, .. }) => {
                format!(
                    "{name}'s {role} is missing: add {}.",
                    names::expected(user, role)
                )
            }
            None if role == Role::Player => {
                format!(
                    "This game has no {name}: that needs imagine in the game, or {name}Player.rs beside it."
                )
            }
            None => format!("{name} has no {role}."),
        }
    }
}

/// Where different players have one username, those named by a path become `beavis@old`.
pub(super) fn tell_apart(mut all: Vec<&mut Named>) {
    let known = Vec::from_iter(
        all.iter()
            .map(|one| [one.name(), one.word()].map(String::from)),
    );
    for one in &mut all {
        if let Named::Student {
            name,
            path: Some(path),
            ..
        } = one
            && known
                .iter()
                .any(|[other, word]| other == name && word != path)
        {
            *name += &format!(
                "@{}",
                text::one_line(path.trim_end_matches(std::path::is_separator))
            );
        }
    }
}

/// One for each of these players, in order.
pub fn contestants(
    game: &dyn Game,
    named: &[&Named],
    console: &'static dyn Console,
) -> Result<Vec<Contestant>> {
    let roles = game.info().seats;
    let wanted = named
        .iter()
        .flat_map(|&one| roles.iter().map(move |&role| (one, role)));
    let all = entrants(game, &Vec::from_iter(wanted), console)?;
    Ok(all.chunks(roles.len()).map(Vec::from).collect())
}

/// An entrant for each pair, in order. A role that was not submitted forfeits as missing.
pub fn entrants(
    game: &dyn Game,
    wanted: &[(&Named, Role)],
    console: &'static dyn Console,
) -> Result<Vec<Entrant>> {
    let submitted = wanted
        .iter()
        .filter_map(|&(named, role)| Some((named.student()?.roles.get(&role)?, role)));
    let submitted: Vec<_> = submitted.collect();
    if !submitted.is_empty() {
        isolation::warn_if_unprotected(console);
    }
    let builder = Builder::new(console, game.info().file());
    let mut plugins =
        submissions::prepare_all(&submitted, &builder, None, isolation::all_cores())?.into_iter();
    let entrant = |&(named, role): &(&Named, Role)| {
        let found = match named {
            Named::House(house) => game.house(*house, role),
            Named::Student { .. } if !named.plays(game, role) => None,
            Named::Student { name, .. } => plugins.next().map(|one| one.entrant(name)),
        };
        found.unwrap_or_else(|| {
            let mut missing =
                submissions::missing(named.student().map_or(named.name(), |one| &one.name), role);
            missing.name = named.name().into();
            missing
        })
    };
    Ok(wanted.iter().map(entrant).collect())
}
