//! Where in a plugin folder a student's own folder lies, and what counts in it.

use super::names;
use crate::base::files;
use crate::languages;
use crate::seats::Role;
use std::fs;
use std::path::{Path, PathBuf};

/// Folders that the host or its guides make. A student of such a name has a `_` after it.
const NOBODYS: [&str; 8] = [
    "homepages",
    "replaced",
    "old",
    "results",
    "grades",
    "source",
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

/// The student whose folder this is, and its files that may be their strategies. It is nobody's unless one of
/// them is named for that student.
pub(super) fn open(home: &Path) -> Option<(String, Vec<PathBuf>)> {
    let name = names::normalise(home.file_name()?.to_str()?);
    let user = name.trim_start_matches('~').trim_end_matches('_');
    if is_nobodys(&name) || names::problem(user).is_some() {
        return None;
    }
    let listing = fs::read_dir(home).ok()?.flatten();
    let mut found = Vec::from_iter(listing.map(|entry| entry.path()));
    for role in Role::ALL {
        let folder = of_role(home, role);
        if found.contains(&folder) {
            let file = |extension| folder.join(format!("{user}{role}.{extension}"));
            found.extend(
                languages::extensions()
                    .map(file)
                    .filter(|file| file.exists()),
            );
        }
    }
    let is_theirs = |path: &PathBuf| {
        could_play(
            &path.file_name().unwrap_or_default().to_string_lossy(),
            user,
        )
    };
    found.iter().any(is_theirs).then(|| (user.into(), found))
}

/// Whether a file at this path in a student's folder could be taken for a strategy of theirs.
pub fn could_play(path: &str, user: &str) -> bool {
    let is_theirs = |as_player| {
        names::parse_any(path, Some(user), as_player).is_some_and(|name| name.user == user)
    };
    is_theirs(false) || is_theirs(true) || path.to_lowercase().contains(&format!("{APART}/"))
}

fn is_nobodys(name: &str) -> bool {
    NOBODYS.contains(&name) || languages::tooling(name).is_some()
}
