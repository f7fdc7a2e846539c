//! Tells which files are strategies, and picks the one that plays each role.

use super::Report;
use super::entries::Claim;
use super::unpack::Unpacked;
use super::words::{self, SUPERSEDED};
use crate::base::error::Result;
use crate::base::files;
use crate::languages::{self, Lack, Tooling, game_file};
use crate::lms::sheet::is_among;
use crate::lms::systems;
use crate::seats::Role;
use crate::submissions::names::{self, LIBRARY_EXTENSIONS};
use crate::submissions::{Declared, Preference};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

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
    pub preference: Preference,
    /// In lower case, and without a `.txt` that hid it.
    pub extension: String,
    /// What its name has before the role, unless that says nothing of whose it is.
    pub user: Option<String>,
    pub roles: Vec<Role>,
    pub names_role: bool,
    /// Whether its contents say that it is a plugin.
    pub exports: bool,
    /// By the paths under which it names them.
    pub helpers: BTreeMap<String, Unpacked>,
    pub lack: Option<Lack>,
    /// With its helpers.
    pub hash: blake3::Hash,
}

/// Judges a file by its name and, where that gives no role, by what it exports.
pub fn strategy(file: &Unpacked) -> Result<Option<Strategy>> {
    let original = systems::tag(file.name()).map(|tag| tag.original);
    let name = names::as_meant(original.as_deref().unwrap_or(file.name()));
    let is_support = matches!(
        languages::tooling(&split_copy(name).0),
        Some(Tooling::Manifest | Tooling::Support)
    );
    if is_support
        || names::parse_any(name, None, false).is_none()
        || name.ends_with(game_file::ENDING)
    {
        return Ok(None);
    }
    let bytes = file.contents()?;
    let declared = Declared::by(name, &bytes).unwrap_or_default();
    if languages::tooling(name) == Some(Tooling::Test) && !declared.fits(name) {
        return Ok(None);
    }
    let (exported, built_as) = (declared.roles, declared.built_as.as_deref());
    let Some(parsed) = names::parse_any(name, built_as, exported.contains(&Role::Player)) else {
        return Ok(None);
    };
    let bare_role =
        Role::named(&parsed.user).filter(|role| *role != Role::Player || exported.contains(role));
    // As in beavisoffense or "beavisOffense - Copy", where the export shows which word is a role.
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
        preference: Preference::of(&parsed),
        extension: name.rsplit('.').next().unwrap_or_default().to_lowercase(),
        user: (!NOBODY.contains(&user)).then(|| user.into()),
        roles,
        names_role: parsed.role.is_some() || before_role.is_some(),
        exports: !exported.is_empty(),
        helpers: BTreeMap::new(),
        lack: None,
        hash: blake3::hash(&bytes),
    }))
}

/// Where files are named for their classes, `TestWolf.java` beside `Wolf.java` is no strategy of a student "test".
pub fn demote_lookalikes(files: &mut [Unpacked]) {
    let place = |file: &Unpacked| {
        let strategy = file.strategy.as_ref().filter(|one| one.names_role)?;
        Some((
            kept_name(file)?,
            file.parts.split_last()?.1.to_vec(),
            *strategy.roles.first()?,
        ))
    };
    let is_capital = |name: &str| name.starts_with(char::is_uppercase);
    let real = files
        .iter()
        .filter_map(place)
        .filter(|(name, ..)| names::is_unsigned(name) || !is_capital(name));
    let real = HashSet::<_>::from_iter(
        real.map(|(name, folder, role)| (folder, role, names::is_unsigned(&name))),
    );
    for file in files {
        let Some(((name, folder, role), strategy)) = place(file).zip(file.strategy.as_mut()) else {
            continue;
        };
        let is_beside = |is_unsigned| real.contains(&(folder.clone(), role, is_unsigned));
        if is_capital(&name)
            && !names::is_unsigned(&name)
            && (is_beside(true) || (is_beside(false) && !strategy.exports))
        {
            (strategy.user, strategy.preference.is_named) = (None, false);
        }
    }
}

/// Why strategies cannot be named after this user, if they cannot.
pub fn username_problem(user: &str) -> Option<String> {
    let file = languages::usual_file(user, Role::ALL[0]);
    let is_reserved = cfg!(windows) && files::is_device_name(&file);
    names::problem_as_new(user)
        .or(is_reserved.then(|| format!("Windows does not allow a file named {file}")))
}

/// Why a file that is neither a strategy nor part of a homepage is left out, if that is worth saying.
pub fn why_not(file: &Unpacked) -> Option<String> {
    let name = file.name();
    let reason = match (
        languages::tooling(&split_copy(name).0),
        file.extension().as_str(),
    ) {
        (Some(Tooling::Support), _) if hides_a_strategy(file) => {
            "it holds a strategy, but has the name of one of the course's own classes; rename it for its class"
        }
        (Some(Tooling::Manifest | Tooling::Support | Tooling::Test), _) => return None,
        _ if name == "README.md" => return None,
        (Some(Tooling::BuildScript), _) => "build scripts are never run",
        _ if name.ends_with(game_file::ENDING) => {
            "a game is never taken from a submission; put the course's own in the plugin folder"
        }
        _ if name == "matchbox.toml" => {
            "rules are not taken from submissions; put the course's own in the plugin folder"
        }
        _ if languages::of(name).is_some() => {
            let lack = languages::lack_of_a_role(name);
            return Some(format!(
                "its name gives no role, {lack}, and no strategy has it as a helper"
            ));
        }
        (_, "jar") => "Java is taken as its .java files",
        (_, "ipynb" | "js") => {
            let known = languages::ALL.map(|language| language.name()).join(" or ");
            return Some(format!("a strategy must be written in {known}"));
        }
        (_, extension) if LIBRARY_EXTENSIONS.contains(&extension) => {
            "its name gives no role, and it is not a Matchbox plugin"
        }
        (_, "html" | "htm") => "a homepage must be named mypage.html",
        _ => "it is not a strategy or part of a homepage",
    };
    Some(reason.into())
}

/// Whether a file that is named for a role alone, and so is taken for the course's, has a class that plays it.
fn hides_a_strategy(file: &Unpacked) -> bool {
    let name = split_copy(file.name()).0;
    let declared = || Declared::by(&name, &file.contents().ok()?);
    names::is_unsigned(&name) && declared().is_some_and(|one| one.fits(&name))
}

/// A strategy, and the upload that it is in.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub claim: &'a Claim,
    pub file: &'a Unpacked,
    pub strategy: &'a Strategy,
}

/// The file that plays each role, by the list in `docs/importing.md`.
pub fn choose<'a>(
    entry: &str,
    claims: &'a [Claim],
    report: &mut Report,
) -> BTreeMap<Role, Candidate<'a>> {
    let mut all = Vec::new();
    for claim in claims {
        for (file, strategy) in claim.upload.strategies() {
            all.push(Candidate {
                claim,
                file,
                strategy,
            });
        }
    }
    let mut chosen = BTreeMap::new();
    for role in Role::ALL {
        let mut rivals = all.clone();
        rivals.retain(|one| one.strategy.roles.contains(&role));
        chosen.extend(best(rivals, entry, claims.len() > 1).map(|winner| (role, winner)));
    }
    for loser in all {
        if chosen
            .values()
            .all(|winner| winner.file.path != loser.file.path)
        {
            let reason = chosen[&loser.strategy.roles[0]].why_above(&loser);
            report.skip(&loser.claim.upload.uploader, loser.file.shown(), reason);
        }
    }
    chosen
}

fn best<'a>(mut rivals: Vec<Candidate<'a>>, entry: &str, is_team: bool) -> Option<Candidate<'a>> {
    let most = rivals.iter().map(|one| one.merit(entry, is_team)).max()?;
    rivals.retain(|one| one.merit(entry, is_team) == most);
    let newest = rivals.iter().map(|one| one.file.modified).max()?;
    rivals.retain(|one| newest.saturating_sub(one.file.modified) < SAME_AGE);
    rivals
        .into_iter()
        .min_by_key(|one| Reverse((precedence(one.file), one.file.modified)))
}

/// Whom a file is named for, in rising order of preference.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum NamedFor {
    Another,
    Nobody,
    Owner,
}

impl Candidate<'_> {
    /// The one that it gets in the plugin folder.
    pub fn name(&self, entry: &str, role: Role) -> String {
        kept_name(self.file).unwrap_or_else(|| self.usual_name(entry, role))
    }

    pub fn usual_name(&self, entry: &str, role: Role) -> String {
        format!("{entry}{role}.{}", self.strategy.extension)
    }

    fn merit(&self, entry: &str, is_team: bool) -> impl Ord + use<> {
        let named_for = match &self.strategy.user {
            // Whichever member a team's file is named for, it is the team's.
            _ if is_team => NamedFor::Owner,
            Some(user) if *user == self.claim.owner.user => NamedFor::Owner,
            Some(_) => NamedFor::Another,
            None => NamedFor::Nobody,
        };
        let mut words = self
            .file
            .parts
            .iter()
            .flat_map(|part| words::each_word(part));
        let is_put_aside = words.any(|word| is_among(&word, SUPERSEDED));
        (
            self.claim.standing(entry),
            self.file.attempt,
            !is_put_aside,
            named_for,
            self.strategy.preference,
            self.file.number,
        )
    }

    fn why_above(&self, loser: &Self) -> String {
        let (name, uploader) = (self.file.shown(), &self.claim.upload.uploader);
        match self.file.attempt {
            _ if *uploader != loser.claim.upload.uploader => {
                format!("{name} from {uploader} is taken instead")
            }
            Some(attempt) if self.file.attempt != loser.file.attempt => {
                format!("the attempt of {attempt} replaces it")
            }
            _ if self.strategy.preference.form > loser.strategy.preference.form => {
                format!("its source, {name}, is taken instead")
            }
            _ => format!("{name} is taken instead"),
        }
    }
}

/// The name that its author gave a source, if its language keeps that and any system can.
pub fn kept_name(file: &Unpacked) -> Option<String> {
    let name = split_copy(names::as_meant(file.name())).0;
    let is_plain = name
        .chars()
        .all(|c| c.is_alphanumeric() || "._-$".contains(c));
    (languages::keeps_its_name(&name) && is_plain && files::fits_among(&name, [].into_iter()))
        .then_some(name)
}

/// Which of two files of one attempt to prefer: the later upload, the less buried, the later copy.
pub fn precedence(file: &Unpacked) -> impl Ord + use<> {
    (
        file.number,
        Reverse(file.parts.len()),
        split_copy(file.name()).1,
    )
}

/// A file's name without its copy number, and that number or 0.
pub fn split_copy(name: &str) -> (String, u64) {
    let split = || {
        let (stem, extension) = name.rsplit_once('.')?;
        let (stem, number) = names::split_copy(stem)?;
        Some((format!("{stem}.{extension}"), number))
    };
    split().unwrap_or((name.into(), 0))
}
