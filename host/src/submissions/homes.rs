//! Where in a plugin folder a student's own folder lies, and what counts in it.

use super::names;
use crate::base::files;
use crate::languages;
use crate::seats::Role;
use std::fs;
use std::path::{Path, PathBuf};

/// Folders that the host or its guides make. A student of such a name has a `_` after it.
const NOBODYS: [&str; 9] = [
    "homepages",
    "replaced",
    "old",
    "results",
    "grades",
    "source",
    "src",
    "crates",
    "season",
];

/// Ends the name of a role's own folder, as it can no module's.
const APART: &str = "-only";

/// The folder for a student's strategies that have helpers.
pub fn of(dir: &Path, user: &str) -> PathBuf {
    let mark = if is_nobodys(user) { "_" } else { "" };
    dir.join(files::name_for(user) + mark)
}

/// Within a student's folder, that of a role whose helpers clash with another's.
pub fn of_role(home: &Path, role: Role) -> PathBuf {
    home.join(format!("{}{APART}", role.name().to_lowercase()))
}

/// A file, and the role whose own folder it lies in.
pub(super) type Found = (PathBuf, Option<Role>);

/// The student whose folder this is, and its files that may be their strategies. It is nobody's unless one of
/// them could be that student's.
pub(super) fn open(home: &Path) -> Option<(String, Vec<Found>)> {
    let name = names::normalise(home.file_name()?.to_str()?);
    let user = name.trim_start_matches('~').trim_end_matches('_');
    if is_nobodys(&name) || names::problem(user).is_some() {
        return None;
    }
    let own = listing(home);
    let mut found = Vec::new();
    for role in Role::ALL
        .into_iter()
        .filter(|&role| own.contains(&of_role(home, role)))
    {
        found.extend(
            apart(home, user, role)
                .into_iter()
                .map(|file| (file, Some(role))),
        );
    }
    let is_theirs = !found.is_empty() || own.iter().any(|path| could_play(&file_name(path), user));
    found.extend(own.into_iter().map(|file| (file, None)));
    is_theirs.then(|| (user.into(), found))
}

/// The files in a student's folder whose names give this role, and them or nobody.
pub fn named_for(folder: &Path, user: &str, role: Role) -> Vec<PathBuf> {
    let mut files = listing(folder);
    files.retain(|path| is_named_for(&file_name(path), user, role));
    files
}

/// By the name that an import gives, or by one that it keeps.
pub fn is_named_for(file: &str, user: &str, role: Role) -> bool {
    let name = names::parse_any(file, Some(user), true).filter(|name| name.role == Some(role));
    name.is_some_and(|name| match languages::keeps_its_name(file) {
        true => name.user == user || name.user.is_empty(),
        false => file
            .rsplit_once('.')
            .is_some_and(|(stem, _)| stem == format!("{user}{role}")),
    })
}

/// The strategy in a role's own folder. One that has kept some other name is the only source there.
pub fn apart(home: &Path, user: &str, role: Role) -> Vec<PathBuf> {
    let mut sources = listing(&of_role(home, role));
    sources.retain(|path| languages::of(&file_name(path)).is_some());
    match sources.len() {
        1 if languages::keeps_its_name(&file_name(&sources[0])) => sources,
        _ => named_for(&of_role(home, role), user, role),
    }
}

/// Whether a file at this path in a student's folder could be taken for a strategy of theirs.
pub fn could_play(path: &str, user: &str) -> bool {
    let is_theirs = |as_player| {
        names::parse_any(path, Some(user), as_player).is_some_and(|name| name.user == user)
    };
    let is_unsigned = names::is_unsigned(path) && languages::tooling(path).is_none();
    is_theirs(false)
        || is_theirs(true)
        || is_unsigned
        || path.to_lowercase().contains(&format!("{APART}/"))
}

/// Whether a folder of this name within a student's holds other versions of their files, or none of theirs.
pub(super) fn is_set_apart(name: &str) -> bool {
    is_nobodys(name) || name.ends_with(APART) || name.starts_with('.')
}

fn is_nobodys(name: &str) -> bool {
    NOBODYS.contains(&name) || languages::tooling(name).is_some()
}

fn listing(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).collect()
}

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}
