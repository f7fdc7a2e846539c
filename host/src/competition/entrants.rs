//! From a run's entries to entrants that can be seated, with the run's own copies of their libraries.

use super::{Contest, Entry};
use crate::error::{Error, Result};
use crate::isolation::Entrant;
use crate::seat::{Fault, House, Role};
use std::path::PathBuf;

/// For each entry, one for each role that competes. A library is taken from the first of the folders
/// in `libraries` that has it.
pub fn entrants(contest: &Contest, libraries: &[PathBuf]) -> Result<Vec<Vec<Entrant>>> {
    let (run, game) = (&contest.manifest.conditions, contest.game);
    if (run.referee_version, run.house_version) != (game.referee_version, game.house_version) {
        return Err(Error::Failed("this run was started by another version of Matchbox. Finish it with that one, or run host compete afresh.".into()));
    }
    contest.settings.game.look_in(libraries);
    let entrants = |entry| {
        game.seats
            .iter()
            .map(move |&role| entrant(contest, libraries, entry, role))
    };
    let entries = contest.manifest.entries.iter();
    entries.map(|entry| entrants(entry).collect()).collect()
}

pub fn entrant(
    contest: &Contest,
    libraries: &[PathBuf],
    entry: &Entry,
    role: Role,
) -> Result<Entrant> {
    let Some(file) = entry.file(role) else {
        let house =
            House::named(&entry.name).and_then(|house| contest.settings.game.house(house, role));
        return Ok(house.unwrap_or_else(|| Entrant::missing(&entry.name, role)));
    };
    let library = match &file.library {
        Err(fault) => Err(abridge(fault, &entry.name)),
        Ok(name) => {
            let mut places = libraries.iter().map(|folder| folder.join(name));
            let found = places.find(|path| path.is_file());
            Ok(found.and_then(|path| std::path::absolute(path).ok()).ok_or_else(|| {
                Error::Failed(format!("the run's copy of {} (libraries/{name}) is gone. Run host compete again to restore it.", file.name))
            })?)
        }
    };
    Ok(Entrant::plugin(&entry.name, role, &file.name, library))
}

/// A compiler's message quotes the source, and would be stored and published with every game. The
/// manifest keeps it once.
fn abridge(fault: &Fault, name: &str) -> Fault {
    match fault.message.split_once('\n') {
        Some((first, rest)) if rest.contains('\n') => Fault::new(
            fault.kind,
            format!("{first}\n`host show {name}` gives the compiler's message."),
        ),
        _ => fault.clone(),
    }
}
