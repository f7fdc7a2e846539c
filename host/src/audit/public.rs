//! The strategies that anyone could have copied: the house players, the examples and the starter.

use super::likeness::Origin;
use crate::base::console::Console;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::scratch::Scratch;
use crate::game::Game;
use crate::languages::rust::Builder;
use crate::practice::starter;
use crate::seats::isolation::Entrant;
use crate::seats::{House, Role};
use crate::submissions::names::Form;
use crate::submissions::{self, Submission};
use std::collections::BTreeMap;
use std::time::SystemTime;

const STARTER: &str = "the starter";

/// Those of one role. A source that cannot be built on this machine is left out, with a line in `gaps`.
pub fn strategies(
    game: &dyn Game,
    role: Role,
    console: &'static dyn Console,
    gaps: &mut Vec<String>,
) -> Vec<(Entrant, Origin)> {
    let houses = House::ALL
        .into_iter()
        .filter_map(|house| game.house(house, role));
    let mut all = Vec::from_iter(houses.map(|house| (house, Origin::Public)));
    let mut sources = vec![(
        STARTER.into(),
        starter::source(game, "student", role),
        Origin::HandedOut,
    )];
    for example in game.info().examples.iter().filter(|one| one.role == role) {
        let (name, origin) = match example.is_handed_out {
            true => (format!("the {}", example.name), Origin::HandedOut),
            false => (format!("the example {}", example.name), Origin::Public),
        };
        sources.push((name, example.source.into(), origin));
    }
    let builder = Builder::new(|line| console.note(line)).with_game(game.info().file());
    let mut unbuilt = BTreeMap::<String, Vec<String>>::new();
    for (name, source, origin) in sources {
        match build(&name, role, &source, &builder) {
            Ok(entrant) => all.push((entrant, origin)),
            Err(error) => unbuilt.entry(error.to_string()).or_default().push(name),
        }
    }
    for (cause, names) in unbuilt {
        let names = names.join(", ");
        gaps.push(format!("No {role} was compared with {names}: {cause}"));
    }
    all
}

fn build(name: &str, role: Role, source: &str, builder: &Builder) -> Result<Entrant> {
    let folder = Scratch::new()?;
    let file = format!("{}{role}.rs", name.rsplit(' ').next().unwrap_or(name));
    let submission = Submission {
        path: folder.path().join(&file),
        file,
        form: Form::Source,
        modified: SystemTime::UNIX_EPOCH,
    };
    files::write(&submission.path, source.as_bytes())?;
    let plugin = submissions::prepare(&submission, role, builder, None)?;
    let library = plugin
        .library
        .map_err(|fault| Error::Failed(fault.message))?;
    Ok(Entrant::plugin(name, role, &plugin.file, Ok(library)))
}
