//! From the names on a command line to entrants, building sources on the way.

use super::output;
use crate::error::{Error, Result};
use crate::games::{House, Role};
use crate::isolation::{self, Entrant};
use crate::plugins::{self, Builder, Folder, Student, names};
use crate::{system, text};
use std::path::Path;
use std::sync::Once;

/// Someone named on the command line.
pub enum Named {
    House(House),
    Student(Student),
}

impl Named {
    pub fn find(dir: &Path, name: &str) -> Result<Self> {
        if let Some(house) = House::named(name.trim()) {
            return Ok(Self::House(house));
        }
        if names::normalise(name) == names::PERSON {
            return Err(Error::Usage(
                "me plays by keyboard, and only in forest fire: try host play me house.".into(),
            ));
        }
        let student = Folder::open(dir)?.student(name)?;
        student.notes.iter().for_each(output::note);
        Ok(Self::Student(student))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::House(house) => house.name(),
            Self::Student(student) => &student.name,
        }
    }

    pub fn plays(&self, role: Role) -> bool {
        match self {
            Self::House(house) => house.plays(role),
            Self::Student(student) => student.roles.contains_key(&role),
        }
    }
}

pub fn builder() -> Builder {
    Builder::new(|line| output::note(line))
}

/// An entrant for each pair, in order. A role that was not submitted forfeits as missing.
pub fn entrants(wanted: &[(&Named, Role)]) -> Result<Vec<Entrant>> {
    let submission = |named: &Named, role| match named {
        Named::Student(student) => student.roles.get(&role).cloned(),
        Named::House(_) => None,
    };
    let submitted: Vec<_> = wanted
        .iter()
        .filter_map(|&(named, role)| Some((submission(named, role)?, role)))
        .collect();
    if !submitted.is_empty() {
        warn_if_unprotected();
    }
    let submitted: Vec<_> = submitted
        .iter()
        .map(|(submission, role)| (submission, *role))
        .collect();
    let mut plugins =
        plugins::prepare_all(&submitted, &builder(), None, isolation::all_cores())?.into_iter();
    let entrant = |&(named, role): &(&Named, Role)| match named {
        Named::House(house) => Entrant::house(*house, role),
        Named::Student(student) => match named.plays(role).then(|| plugins.next()).flatten() {
            Some(plugin) => Entrant::plugin(&student.name, role, &plugin.file, plugin.library),
            None => Entrant::missing(&student.name, role),
        },
    };
    Ok(wanted.iter().map(entrant).collect())
}

/// Says, once in a run, what this system cannot protect against.
pub fn warn_if_unprotected() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let missing = system::missing_protections();
        if !missing.is_empty() {
            output::note(format!(
                "Note: this system lacks {}. Run only plugins that you trust.",
                text::list(missing)
            ));
        }
    });
}
