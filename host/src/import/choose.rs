//! Tells which files are strategies, and picks the one that plays each role.

use super::Report;
use super::entries::Claim;
use super::unpack::Staged;
use super::words::{self, SUPERSEDED};
use crate::base::error::Result;
use crate::base::files;
use crate::languages::rust::{game_file, source};
use crate::lms::sheet::is_among;
use crate::lms::systems;
use crate::practice::starter;
use crate::seats::{Role, inspect};
use crate::submissions::names::{self, Form};
use crate::text;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Files that were copied or cloned together differ by less than this many seconds.
const SAME_AGE: i64 = 60;
/// Names that say what a file is and not whose.
const NOBODY: [&str; 9] = [
    "",
    "my",
    "lib",
    "main",
    "mod",
    "strategy",
    "plugin",
    "solution",
    "submission",
];

#[derive(Clone)]
pub struct Strategy {
    pub form: Form,
    /// What its name has before the role, unless that says nothing of whose it is.
    pub user: Option<String>,
    pub roles: Vec<Role>,
    pub names_role: bool,
    /// Whether its name ends in its role, or in that and a copy's number.
    pub well_named: bool,
    pub hash: blake3::Hash,
}

/// Judges a file by its name and, where that gives no role, by what it exports.
pub fn strategy(file: &Staged) -> Result<Option<Strategy>> {
    let original = systems::stamp(file.name()).map(|stamp| stamp.original);
    let name = original.as_deref().unwrap_or(file.name());
    // Notepad hides the .txt that it adds, and people type a hidden .rs a second time.
    let name = name
        .strip_suffix(".txt")
        .unwrap_or(name)
        .replace(".rs.rs", ".rs");
    let Some(form) = names::parse_any(&name, None, false).map(|parsed| parsed.form) else {
        return Ok(None);
    };
    let bytes = file.contents()?;
    let (crate_name, exported) = match form {
        Form::Source => (None, source::exports(&text::decode(&bytes))),
        Form::Library => inspect::label(&bytes)
            .map(|label| (label.crate_name, label.roles))
            .unzip(),
    };
    let exported = exported.unwrap_or_default();
    let parse = |name: &str| {
        names::parse_any(
            name,
            crate_name.as_deref(),
            exported.contains(&Role::Player),
        )
    };
    let Some(parsed) = parse(&name).filter(|_| !name.ends_with(game_file::ENDING)) else {
        return Ok(None);
    };
    let bare_role =
        Role::named(&parsed.user).filter(|role| *role != Role::Player || exported.contains(role));
    // As in beavisoffense.rs or "beavisOffense - Copy.rs", where the export shows which word is a role.
    let before_role = exported
        .iter()
        .find_map(|role| parsed.user.rsplit_once(&role.name().to_lowercase()));
    let before_role = before_role
        .filter(|(_, rest)| !rest.starts_with(char::is_alphabetic) || words::is_nobody(rest));
    let (user, roles) = match (parsed.role, bare_role, before_role) {
        (Some(role), ..) => (&*parsed.user, vec![role]),
        (_, Some(role), _) => ("", vec![role]),
        (.., Some((before, _))) => (
            before.trim_end_matches([' ', '_', '-', '.']),
            exported.clone(),
        ),
        _ => (&*parsed.user, exported.clone()),
    };
    Ok((!roles.is_empty()).then(|| Strategy {
        form,
        user: (!NOBODY.contains(&user)).then(|| user.into()),
        roles,
        names_role: parsed.role.is_some() || before_role.is_some(),
        well_named: parsed.role.is_some(),
        hash: blake3::hash(&bytes),
    }))
}

/// Why strategies cannot be named after this user, if they cannot.
pub fn objection(user: &str) -> Option<String> {
    let file = format!("{user}{}.rs", Role::ALL[0]);
    let is_reserved = cfg!(windows) && files::is_device_name(&file);
    names::objection_to_new(user)
        .or(is_reserved.then(|| format!("Windows does not allow a file named {file}")))
}

/// Why a file that is neither a strategy nor part of a homepage is left out, if that is worth saying.
pub fn why_not(file: &Staged) -> Option<&'static str> {
    Some(match (file.name(), file.extension().as_str()) {
        ("Cargo.toml" | "Cargo.lock" | "README.md" | starter::GAME_ROOT, _) => return None,
        ("build.rs", _) => "build scripts are never run",
        (name, _) if name.ends_with(game_file::ENDING) => {
            "a game is never taken from a submission; put the course's own in the plugin folder"
        }
        ("matchbox.toml", _) => {
            "rules are not taken from submissions; put the course's own in the plugin folder"
        }
        (_, "java" | "class" | "jar" | "py" | "c" | "cpp" | "js") => {
            "a strategy must be written in Rust"
        }
        (_, "rs") => "its name gives no role, and it has no export!",
        (_, "so" | "dll" | "dylib") => "its name gives no role, and it is not a Matchbox plugin",
        (_, "html" | "htm") => "a homepage must be named mypage.html",
        _ => "it is not a strategy or part of a homepage",
    })
}

/// A strategy, and the upload that it is in.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub claim: &'a Claim,
    pub file: &'a Staged,
    pub strategy: &'a Strategy,
}

/// The file that plays each role, by the list in `docs/importing.md`.
pub fn choose<'a>(
    entry: &str,
    claims: &'a [Claim],
    report: &mut Report,
) -> BTreeMap<Role, Candidate<'a>> {
    let all = claims.iter().flat_map(|claim| {
        claim.upload.files.iter().filter_map(move |file| {
            Some(Candidate {
                claim,
                file,
                strategy: file.strategy.as_ref()?,
            })
        })
    });
    let merit = |Candidate {
                     claim,
                     file,
                     strategy,
                 }: &Candidate| {
        // Whichever member a team's file is named for, it is the team's.
        let is_own = |user: &String| *user == claim.owner.user || claims.len() > 1;
        let own = strategy
            .user
            .as_ref()
            .map_or(1 + u8::from(claims.len() > 1), |user| {
                2 * u8::from(is_own(user))
            });
        let is_put_aside = file
            .parts
            .iter()
            .flat_map(|part| words::each_word(part))
            .any(|word| is_among(&word, SUPERSEDED));
        (
            claim.standing(entry),
            file.attempt,
            !is_put_aside,
            own,
            strategy.form,
            strategy.well_named,
            file.number,
        )
    };
    let mut chosen = BTreeMap::new();
    for role in Role::ALL {
        let mut rivals: Vec<Candidate> = all
            .clone()
            .filter(|one| one.strategy.roles.contains(&role))
            .collect();
        let best = rivals.iter().map(merit).max();
        rivals.retain(|one| Some(merit(one)) == best);
        let newest = rivals
            .iter()
            .map(|one| one.file.modified)
            .max()
            .unwrap_or_default();
        rivals.retain(|one| newest.saturating_sub(one.file.modified) < SAME_AGE);
        let winner = rivals
            .into_iter()
            .min_by_key(|one| Reverse((precedence(one.file), one.file.modified)));
        chosen.extend(winner.map(|winner| (role, winner)));
    }
    for loser in all.filter(|one| {
        chosen
            .values()
            .all(|winner| winner.file.path != one.file.path)
    }) {
        let winner = chosen[&loser.strategy.roles[0]];
        let (name, uploader) = (winner.file.shown(), &winner.claim.upload.uploader);
        let reason = match winner.file.attempt {
            _ if *uploader != loser.claim.upload.uploader => {
                format!("{name} from {uploader} is taken instead")
            }
            Some(attempt) if winner.file.attempt != loser.file.attempt => {
                format!("the attempt of {attempt} replaces it")
            }
            _ if winner.strategy.form > loser.strategy.form => {
                format!("its source, {name}, is taken instead")
            }
            _ => format!("{name} is taken instead"),
        };
        report.skip(&loser.claim.upload.uploader, loser.file.shown(), reason);
    }
    chosen
}

/// Which of two files of one attempt to prefer: the later upload, the less buried, the later copy.
pub fn precedence(file: &Staged) -> impl Ord + use<> {
    (
        file.number,
        Reverse(file.parts.len()),
        split_copy(file.name()).1,
    )
}

/// A file's name without its copy number, and that number: the 2 of `a-2.rs` or `a (2).rs`, or 0.
pub fn split_copy(name: &str) -> (String, u64) {
    let split = || {
        let (stem, extension) = name.rsplit_once('.')?;
        let (stem, number) = match stem.strip_suffix(')') {
            Some(stem) => stem.rsplit_once('(')?,
            None => stem.rsplit_once('-')?,
        };
        Some((
            format!("{}.{extension}", stem.trim_end()),
            number.parse().ok()?,
        ))
    };
    split().unwrap_or((name.into(), 0))
}
