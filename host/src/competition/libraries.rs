//! A run's own copies of its libraries. Each is checked against its hash before use, and built again from
//! the source in the store if it is lost or damaged.

use super::{Contest, Entry, File, Manifest, Out, Store};
use crate::base::cache::MAX_LIBRARY_BYTES;
use crate::base::error::{Error, OrFile, Result};
use crate::base::files;
use crate::game::Contestant;
use crate::languages::{self, Builder, Source};
use crate::seats::isolation::Entrant;
use crate::seats::{Fault, House, Role};
use crate::submissions;
use std::path::PathBuf;

pub struct Libraries<'a> {
    /// Where to look, in order. What is built again is kept in the first.
    pub folders: &'a [Out],
    pub builder: Builder,
}

impl Libraries<'_> {
    /// One for each entry.
    pub fn entrants(&self, contest: &Contest) -> Result<Vec<Contestant>> {
        let (run, game) = (&contest.manifest.conditions, contest.game);
        if (run.referee_version, run.house_version) != (game.referee_version, game.house_version) {
            return Err(Error::Failed("this run was started by another version of Matchbox. Finish it with that one, or run host compete afresh.".into()));
        }
        let referee = game.own.map(|own| own.library_name());
        let referee = referee.and_then(|name| self.hosts_own(&contest.manifest, &name));
        if let Some((own, path)) = contest.settings.game.as_own().zip(referee) {
            own.referee_with(path);
        }
        let entrants = |entry| {
            let roles = game.seats.iter();
            roles.map(move |&role| self.entrant(contest, entry, role))
        };
        let entries = contest.manifest.entries.iter();
        entries.map(|entry| entrants(entry).collect()).collect()
    }

    fn entrant(&self, contest: &Contest, entry: &Entry, role: Role) -> Result<Entrant> {
        let Some(file) = entry.file(role) else {
            let house = House::named(&entry.name);
            let house = house.and_then(|house| contest.settings.game.house(house, role));
            return Ok(house.unwrap_or_else(|| {
                submissions::missing(
                    &entry.name,
                    role,
                    entry.files.values().next().map(|file| &*file.name),
                )
            }));
        };
        let program = match &file.library {
            Err(fault) => Err(abridge(fault, &entry.name)),
            Ok(name) => Ok(languages::program(
                &file.name,
                self.whole_copy(file, name, role)?,
            )),
        };
        Ok(Entrant::plugin(&entry.name, role, program))
    }

    /// One of [`Manifest::hosts_own`], unless it is lost or damaged.
    pub(super) fn hosts_own(&self, run: &Manifest, name: &str) -> Option<PathBuf> {
        self.find(name, run.hosts_own.get(name)?)
    }

    /// The library of this name, which was made from this file.
    pub(super) fn whole_copy(&self, file: &File, name: &str, role: Role) -> Result<PathBuf> {
        let hash = name.split_once('.').map_or(name, |parts| parts.0);
        if let Some(path) = self.find(name, hash) {
            return Ok(path);
        }
        let home = self.folders[0].libraries();
        let lost = |why: &str| {
            Error::Failed(format!(
                "the run's copy of {} is lost or damaged, and {why} Nobody forfeits for this. Restore {} from a backup; or put the file that played (BLAKE3 {}) among the plugins for one host compete; or, if the run is frozen, leave it behind with host freeze --undo.",
                file.name,
                home.join(name).display(),
                &file.hash[..file.hash.len().min(16)]
            ))
        };
        let source = self
            .source(file)?
            .and_then(|packed| Source::unpack(&file.name, &packed));
        let source = source.ok_or_else(|| lost("the store has no source to build it from."))?;
        let built = submissions::build(&source, role, &self.builder, Some(&home))?;
        let path = built
            .map_err(|_| lost("this compiler does not build its source."))?
            .path;
        path.canonicalize().or_file("find", &path)
    }

    fn find(&self, name: &str, hash: &str) -> Option<PathBuf> {
        let is_whole = |path: &PathBuf| {
            let bytes = files::read(path, MAX_LIBRARY_BYTES);
            bytes.is_ok_and(|bytes| blake3::hash(&bytes).to_hex().starts_with(hash))
        };
        let mut places = self.folders.iter().map(|out| out.libraries().join(name));
        std::path::absolute(places.find(is_whole)?).ok()
    }

    fn source(&self, file: &File) -> Result<Option<Vec<u8>>> {
        for out in self.folders {
            if let Some(store) = Store::open(&out.store())?
                && let Some(source) = store.source(&file.hash)?
            {
                return Ok(Some(source));
            }
        }
        Ok(None)
    }
}

/// A compiler's message quotes the source, and would be stored and published with every game. The
/// manifest keeps it once.
fn abridge(fault: &Fault, name: &str) -> Fault {
    match fault.message.split_once('\n') {
        Some((first, rest)) if rest.contains('\n') => Fault::new(
            fault.kind,
            format!("{first}\n`host check {name}` gives the compiler's message."),
        ),
        _ => fault.clone(),
    }
}
