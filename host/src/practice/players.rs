//! From the names and paths on a command line to entrants, building sources on the way.

use super::{params, paths};
use crate::base::console::Console;
use crate::base::error::{Error, Result};
use crate::game::{Contestant, Game};
use crate::languages::Builder;
use crate::seats::isolation::{self, Entrant};
use crate::seats::{House, Params, Role};
use crate::submissions::{self, Folder, Student, names};
use crate::text;
use std::path::Path;

/// Someone named on the command line.
#[derive(Clone)]
pub enum Named {
    House(House),
    Student {
        student: Student,
        /// What reports call it: the username and its `params`, unless `tell_apart` had to add to that.
        name: String,
        /// As it was typed, if it was named by one.
        path: Option<String>,
        params: Params,
    },
}

impl Named {
    pub fn find(dir: &Path, word: &str, console: &dyn Console) -> Result<Self> {
        let (word, params) = params::split(word)?;
        match House::named(word.trim()) {
            Some(house) if params.is_empty() => return Ok(Self::House(house)),
            Some(_) => {
                return Err(Error::Usage(format!(
                    "{word} is built in, and has no params."
                )));
            }
            None => {}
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
            None => open(dir)?.student(word).map_err(|error| match error {
                Error::Usage(problem) if Path::new(word).exists() => Error::Usage(format!(
                    "{problem}\nTo play the files at that path, write ./{word}"
                )),
                error => error,
            })?,
        };
        student.notes.iter().for_each(|note| console.note(note));
        let name = params::join(&student.name, &params);
        Ok(Self::Student {
            student,
            name,
            path,
            params,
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
    pub fn word(&self) -> String {
        match self {
            Self::Student {
                path: Some(path),
                params,
                ..
            } => params::join(path, params),
            _ => self.name().into(),
        }
    }

    pub fn student(&self) -> Option<&Student> {
        match self {
            Self::House(_) => None,
            Self::Student { student, .. } => Some(student),
        }
    }

    /// For a command that has no use for a house player, nor for params.
    pub fn require_student(&self) -> Result<&Student> {
        if matches!(self, Self::Student { params, .. } if !params.is_empty()) {
            return Err(Error::Usage(format!(
                "{} has params, and this goes by the defaults, as a competition does. Change them in the source.",
                self.name()
            )));
        }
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
            Some(student) => {
                format!(
                    "{name}'s {role} is missing: add {}.",
                    names::expected(&student.name, role, student.any_file())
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

/// The folder is the user's own unless a class was imported into it.
fn open(dir: &Path) -> Result<Folder> {
    let folder = Folder::open(dir)?;
    Ok(match dir.join(Folder::LEDGER).exists() {
        true => folder,
        false => folder.into_own(),
    })
}

/// Where different players have one username, those named by a path become `beavis@old`.
pub(super) fn tell_apart(mut all: Vec<&mut Named>) {
    let known = Vec::from_iter(all.iter().map(|one| [one.name().into(), one.word()]));
    for one in &mut all {
        if let Named::Student {
            name,
            path: Some(path),
            student,
            params,
        } = one
            && known
                .iter()
                .any(|[other, word]| other == name && *word != params::join(path, params))
        {
            let path = text::one_line(path.trim_end_matches(std::path::is_separator));
            *name = params::join(&format!("{}@{path}", student.name), params);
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
    let plugins = submissions::prepare_all(&submitted, &builder, None, isolation::all_cores())?;
    let playing = wanted
        .iter()
        .filter(|(named, role)| named.student().is_some() && named.plays(game, *role));
    let owned = Vec::from_iter(playing.map(|one| one.0).zip(&plugins));
    for own in owned.chunk_by(|a, b| a.0.name() == b.0.name()) {
        if let Named::Student {
            student, params, ..
        } = own[0].0
        {
            params::check(
                &student.name,
                params,
                &Vec::from_iter(own.iter().map(|one| one.1)),
            )?;
        }
    }
    let mut plugins = plugins.iter();
    let entrant = |&(named, role): &(&Named, Role)| {
        let found = match named {
            Named::House(house) => game.house(*house, role),
            Named::Student { .. } if !named.plays(game, role) => None,
            Named::Student { name, params, .. } => plugins.next().map(|plugin| {
                let mut entrant = plugin.entrant(name);
                entrant.params.clone_from(params);
                entrant
            }),
        };
        found.unwrap_or_else(|| {
            let mut missing = submissions::missing(
                named.student().map_or(named.name(), |one| &one.name),
                role,
                named.student().and_then(Student::any_file),
            );
            missing.name = named.name().into();
            missing
        })
    };
    Ok(wanted.iter().map(entrant).collect())
}
