//! Whose a file is, and for which role, by its name.

use crate::languages;
use crate::seats::{House, Role};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The name that plays by keyboard.
pub const PERSON: &str = "me";

pub const LIBRARY_EXTENSIONS: [&str; 3] = ["so", "dylib", "dll"];

const MAX_NAME_CHARS: usize = 64;
/// What may stand between a username and its role.
const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];

/// What a plugin's file name says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileName {
    /// Normalised, but not yet known to be allowed: see [`problem`].
    pub user: String,
    /// `None` for a file that may hold several.
    pub role: Option<Role>,
    pub form: Form,
}

/// In rising order of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Library,
    Source,
}

/// Reads a file's name; `None` unless that shows it to be a plugin. `crate_name` is the one that a
/// library records, and decides whether a leading `lib` is the build's or the student's.
pub fn parse(file_name: &str, crate_name: Option<&str>) -> Option<FileName> {
    parse_any(file_name, crate_name, false)
        .filter(|name| name.role.is_some() || name.form == Form::Library)
}

/// [`parse`], but also for a source without a role, which is a plugin if it has an `export!`.
/// `Player` is a role only where that `may_be_player`, since `topPlayer.so` is the user `topplayer`.
pub fn parse_any(
    file_name: &str,
    crate_name: Option<&str>,
    may_be_player: bool,
) -> Option<FileName> {
    let (stem, extension) = file_name.rsplit_once('.')?;
    let form = match languages::of(file_name) {
        Some(_) => Form::Source,
        None if LIBRARY_EXTENSIONS.contains(&&*extension.to_ascii_lowercase()) => Form::Library,
        None => return None,
    };
    if file_name.starts_with('.') {
        return None;
    }
    let stem = match (stem.strip_prefix("lib"), crate_name) {
        (Some(rest), Some(crate_name)) if same_owner(rest, crate_name) => rest,
        _ => stem,
    };
    let (user, role) = split(stem, may_be_player);
    Some(FileName {
        user: normalise(user),
        role,
        form,
    })
}

/// The username before a built-in game's role in a file's name, whatever kind of file it is.
pub fn user_before_role(file_name: &str) -> Option<String> {
    let (user, role) = split(file_name.rsplit_once('.')?.0, false);
    (role.is_some() && !file_name.starts_with('.')).then(|| normalise(user))
}

/// Whether it is named for its role alone and keeps that name, as `Wolf.java` does. Its folder says whose it is.
pub fn is_unsigned(file_name: &str) -> bool {
    languages::keeps_its_name(file_name)
        && parse_any(file_name, None, true).is_some_and(|name| name.user.is_empty())
}

/// Each user that a helper could be named for, the likeliest first: `gwashington` is among those of `GwashingtonSort.java`.
pub fn possible_authors(file_name: &str) -> impl Iterator<Item = String> {
    let breaks = file_name
        .char_indices()
        .rev()
        .filter(|(_, c)| c.is_uppercase() || *c == '_');
    breaks.map(|(at, _)| normalise(&file_name[..at]))
}

/// Notepad hides the `.txt` that it adds, and people type a hidden extension a second time.
pub fn as_meant(name: &str) -> &str {
    let name = name.strip_suffix(".txt").unwrap_or(name);
    match name.rsplit_once('.') {
        Some((stem, extension)) if stem.ends_with(&format!(".{extension}")) => stem,
        _ => name,
    }
}

/// "beavisOffense.rs or beavisOffense.so", or the name that is in the language of their `other` file.
pub fn expected(user: &str, role: Role, other: Option<&str>) -> String {
    match other
        .and_then(languages::of)
        .filter(|own| own.name() != languages::USUAL.name())
    {
        Some(language) => language.file(user, role),
        None => format!("{} or {user}{role}.so", languages::usual_file(user, role)),
    }
}

/// The one spelling under which a username is compared, stored and shown.
pub fn normalise(name: &str) -> String {
    name.trim().to_lowercase().nfc().collect()
}

/// Why a normalised name cannot be a student's, if it cannot.
pub fn problem(name: &str) -> Option<String> {
    let allowed =
        |c: char| c.is_alphanumeric() || is_combining_mark(c) || matches!(c, '.' | '-' | '_');
    if name.is_empty() {
        Some("there is no username before the role, as in beavisOffense".into())
    } else if name == PERSON || House::named(name).is_some() {
        Some(format!("the name {name} is built in"))
    } else if !name.chars().all(allowed) || name.starts_with('.') {
        Some(
            "a username holds only letters, digits, '.', '-' and '_', and does not start with '.'"
                .into(),
        )
    } else if name.chars().count() > MAX_NAME_CHARS {
        Some(format!(
            "a username has at most {MAX_NAME_CHARS} characters"
        ))
    } else {
        None
    }
}

/// [`problem`], for a name that files are yet to be given.
pub fn problem_as_new(name: &str) -> Option<String> {
    if name.is_empty() {
        Some("it is empty".into())
    } else if name.ends_with(SEPARATORS) || name.starts_with('-') {
        // It would be lost before a role, or taken for a flag.
        Some("it cannot start with '-' or end with '.', '-' or '_'".into())
    } else if cfg!(windows) && name.contains('.') && crate::base::files::is_device_name(name) {
        Some(
            "Windows reserves every file name that starts as this does, though WSL does not".into(),
        )
    } else {
        problem(name)
    }
}

/// A crate's name has `_` where its author's may have `-` or `.`.
fn same_owner(stem: &str, crate_name: &str) -> bool {
    let owner = |stem: &str| normalise(split(stem, true).0).replace(['-', '.'], "_");
    owner(stem) == owner(crate_name)
}

fn split(stem: &str, may_be_player: bool) -> (&str, Option<Role>) {
    let mut rest = stem;
    loop {
        if let Some((user, role)) =
            strip_role(rest).filter(|found| may_be_player || found.1 != Role::Player)
        {
            return (user, Some(role));
        }
        match split_copy(rest) {
            Some((shorter, _)) => rest = shorter,
            None => break,
        }
    }
    // With no role before it, the -1 of team-1 is part of the username.
    match split_copy(stem) {
        Some((user, _)) if stem.ends_with(')') => (user, None),
        _ => (stem, None),
    }
}

fn strip_role(stem: &str) -> Option<(&str, Role)> {
    let spellings = Role::ALL.map(|role| (role.name(), role));
    let british = [("Offence", Role::Offense), ("Defence", Role::Defense)];
    spellings
        .into_iter()
        .chain(british)
        .find_map(|(spelling, role)| {
            let (user, ending) = stem.split_at_checked(stem.len().checked_sub(spelling.len())?)?;
            let separated = user.strip_suffix(SEPARATORS);
            let marked = separated.is_some() || ending.starts_with(char::is_uppercase);
            (marked && ending.eq_ignore_ascii_case(spelling))
                .then_some((separated.unwrap_or(user), role))
        })
}

/// Takes off the number that a browser or a course system gives a second copy: the 2 of `a (2)` or `a-2`.
pub fn split_copy(stem: &str) -> Option<(&str, u64)> {
    let (rest, digits) = match stem.strip_suffix(')') {
        Some(inside) => inside.rsplit_once('(')?,
        None => stem.rsplit_once('-')?,
    };
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| (rest.trim_end(), digits.parse().unwrap_or(u64::MAX)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(file: &str, crate_name: Option<&str>) -> Option<(String, Option<Role>)> {
        parse(file, crate_name).map(|name| (name.user, name.role))
    }

    #[test]
    fn every_spelling_of_a_role_is_understood() {
        for file in [
            "beavisOffense.so",
            "beavisOffense.dylib",
            "beavisOffense.DLL",
            "beavisOffense.rs",
            "BeavisOffense.so",
            "beavis_offense.so",
            "beavis-Offense.so",
            "beavisOffence.so",
            "beavisOffense-1.so",
            "beavisOffense (1).so",
            "beavisOffense-2 (11).rs",
        ] {
            assert_eq!(
                read(file, None),
                Some(("beavis".into(), Some(Role::Offense))),
                "{file}"
            );
        }
    }

    #[test]
    fn a_username_keeps_what_only_looks_like_a_suffix() {
        for (file, user, role) in [
            ("jwolf.so", "jwolf", None),
            ("jwolfWolf.so", "jwolf", Some(Role::Wolf)),
            ("team-1.so", "team-1", None),
            ("team-1 (2).so", "team-1", None),
            ("team-1Frog.rs", "team-1", Some(Role::Frog)),
            ("j.doe_2Bird.so", "j.doe_2", Some(Role::Bird)),
            ("ZOE\u{308}Mouse.so", "zoë", Some(Role::Mouse)),
        ] {
            assert_eq!(read(file, None), Some((user.into(), role)), "{file}");
            assert_eq!(problem(user), None);
        }
    }

    #[test]
    fn lib_is_dropped_only_where_cargo_added_it() {
        for (file, crate_name, user) in [
            ("libbeavisOffense.so", "beavisOffense", "beavis"),
            ("libbeavisOffense (1).so", "beavis_offense", "beavis"),
            ("libbeavis.so", "beavis", "beavis"),
            ("libbyOffense.so", "libbyOffense", "libby"),
            ("libbyOffense.so", "strategy", "libby"),
            ("liblibbyOffense.so", "libbyOffense", "libby"),
        ] {
            assert_eq!(read(file, Some(crate_name)).unwrap().0, user, "{file}");
        }
    }

    #[test]
    fn other_files_are_not_plugins() {
        for file in [
            "main.rs",
            "notes.txt",
            "Offense",
            "._beavisOffense.so",
            "beavisOffense.rs.bak",
            "beavisOffense.d",
        ] {
            assert_eq!(read(file, None), None, "{file}");
        }
    }

    #[test]
    fn built_in_and_odd_names_are_refused() {
        for name in [
            "",
            "me",
            "house",
            "house-hard",
            "a b",
            "=1+1",
            "a\x1b",
            "..",
            &"x".repeat(65),
        ] {
            assert!(problem(name).is_some(), "{name}");
        }
    }
}
