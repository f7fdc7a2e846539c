//! Tells which files are strategies, and picks the one that plays each role.

use super::Skipped;
use super::unpack::{self, Staged};
use crate::classroom::starter;
use crate::classroom::systems::Uploader;
use crate::error::Result;
use crate::plugins::names::{self, Form};
use crate::plugins::{game_file, inspect, source};
use crate::seat::Role;
use crate::{files, text};
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub struct Strategy<'a> {
    pub file: &'a Staged,
    pub uploader: &'a Uploader,
    /// Among a team's uploads, those with the higher standing come first.
    pub standing: u8,
    pub form: Form,
    /// Whose it is by its name, if that says.
    pub user: Option<String>,
    pub roles: Vec<Role>,
    /// Whether its name gives its role.
    pub well_named: bool,
}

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

/// Judges a file by its name and, where that gives no role, by what it exports.
pub fn strategy<'a>(file: &'a Staged, uploader: &'a Uploader) -> Result<Option<Strategy<'a>>> {
    // Notepad hides the .txt that it adds, and people type a hidden .rs a second time.
    let name = file.name().strip_suffix(".txt").unwrap_or(file.name());
    let name = name
        .strip_suffix(".rs.rs")
        .map_or(name.into(), |stem| format!("{stem}.rs"));
    let Some((_, extension)) = name.rsplit_once('.') else {
        return Ok(None);
    };
    if name.ends_with(game_file::ENDING) {
        return Ok(None);
    }
    let is_source = extension.eq_ignore_ascii_case("rs");
    let (parsed, exported) = if is_source {
        let exported = source::exports(&text::decode(&unpack::contents(file)?));
        let exported = exported.unwrap_or_default();
        (
            names::parse_any(&name, None, exported.contains(&Role::Player)),
            exported,
        )
    } else if names::parse(&name, None).is_some() {
        let label = inspect::label(&unpack::contents(file)?);
        let crate_name = label.as_ref().map(|label| label.crate_name.as_str());
        let exported = label
            .as_ref()
            .map_or(Vec::new(), |label| label.roles.clone());
        (
            names::parse_any(&name, crate_name, exported.contains(&Role::Player)),
            exported,
        )
    } else {
        return Ok(None);
    };
    let Some(parsed) = parsed else {
        return Ok(None);
    };
    let stem = parsed.user;
    let bare_role =
        Role::named(&stem).filter(|role| *role != Role::Player || exported.contains(role));
    let (user, roles) = match parsed.role.or(bare_role) {
        Some(role) if parsed.role.is_some() => (stem, vec![role]),
        Some(role) => (String::new(), vec![role]),
        // As in beavisoffense.rs, where the export shows that the ending is a role.
        None => match exported[..] {
            [role] => {
                let bare = stem.strip_suffix(&role.name().to_lowercase());
                (
                    bare.filter(|_| is_source).unwrap_or(&stem).to_owned(),
                    exported,
                )
            }
            _ => (stem, exported),
        },
    };
    Ok((!roles.is_empty()).then(|| Strategy {
        file,
        uploader,
        standing: 0,
        form: if is_source {
            Form::Source
        } else {
            Form::Library
        },
        user: (!NOBODY.contains(&user.as_str())).then_some(user),
        roles,
        well_named: parsed.role.is_some(),
    }))
}

/// Why strategies cannot be named after this user, if they cannot.
pub fn objection(user: &str) -> Option<String> {
    let file = format!("{user}{}.rs", Role::ALL[0]);
    let is_reserved = cfg!(windows) && files::is_device_name(&file);
    names::objection_to_new(user)
        .or(is_reserved.then(|| format!("Windows does not allow a file named {file}")))
}

/// What `host new` writes beside the strategies, and so is not worth a mention.
pub fn is_scaffolding(file: &Staged) -> bool {
    matches!(
        file.name(),
        "Cargo.toml" | "Cargo.lock" | "README.md" | starter::GAME_ROOT
    )
}

/// Why a file that is neither a strategy nor part of a homepage is left out.
pub fn why_not(file: &Staged) -> &'static str {
    match (file.name(), file.extension().as_str()) {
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
    }
}

/// For each role, the file of the latest attempt that has one.
pub fn choose<'a>(
    strategies: &'a [Strategy],
    owner: &str,
    skipped: &mut Vec<Skipped>,
) -> BTreeMap<Role, &'a Strategy<'a>> {
    let merit = |strategy: &'a Strategy| {
        let file = strategy.file;
        let own = strategy
            .user
            .as_ref()
            .map_or(1, |user| if user == owner { 2 } else { 0 });
        let copy = file.precedence();
        (
            strategy.standing,
            &file.attempt,
            own,
            strategy.form,
            strategy.well_named,
            copy,
        )
    };
    let mut ranked: Vec<&Strategy> = strategies.iter().collect();
    ranked.sort_by_key(|&strategy| Reverse(merit(strategy)));
    let mut chosen: BTreeMap<Role, &Strategy> = BTreeMap::new();
    for strategy in ranked {
        if !strategy.roles.iter().all(|role| chosen.contains_key(role)) {
            for &role in &strategy.roles {
                chosen.entry(role).or_insert(strategy);
            }
            continue;
        }
        let winner = chosen[&strategy.roles[0]];
        let name = winner.file.shown();
        let reason = if winner.uploader != strategy.uploader {
            format!("{name} from {} is taken for the team", winner.uploader)
        } else if winner.file.attempt != strategy.file.attempt {
            format!("the attempt of {} replaces it", winner.file.attempt)
        } else if winner.form > strategy.form {
            format!("its source, {name}, is taken instead")
        } else {
            format!("{name} is taken instead")
        };
        skipped.push(Skipped {
            uploader: strategy.uploader.to_string(),
            file: strategy.file.shown(),
            reason,
        });
    }
    chosen
}
