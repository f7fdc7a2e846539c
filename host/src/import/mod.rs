//! From a course system's bulk download to a plugin folder. Nothing that a student wrote is run.

mod beside;
mod choose;
mod entries;
mod helpers;
mod ledger;
mod notes;
mod page;
mod place;
mod plan;
mod remembered;
mod report;
mod resolve;
mod shelf;
mod sort;
mod source;
mod tables;
mod teams;
mod tree;
mod unpack;
mod words;

pub use ledger::{Ledger, Receipt, Team, Unusable};
pub use remembered::Remembered;
pub use report::{Conflict, Identical, Imported, Report};

use crate::base::console::Console;
use crate::base::error::{Error, Result};
use crate::base::lock::Lock;
use crate::base::scratch::Scratch;
use crate::game::{Game, Info};
use crate::languages::{self, Language};
use crate::lms::roster::Reading;
use crate::lms::systems::Time;
use crate::seats::Role;
use crate::submissions::{Submission, names};
use ledger::Ledgers;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tables::Tables;
use unpack::Unpacked;

#[derive(Default)]
pub struct Options<'a> {
    pub roster: Option<&'a Path>,
    /// Whether the roster was given for another game, so that its times say nothing of this one's.
    pub is_roster_borrowed: bool,
    pub teams: Option<&'a Path>,
    /// Drop the teams of earlier imports.
    pub forget_teams: bool,
    /// Drop what `--owner` said in earlier imports.
    pub forget_owners: bool,
    pub reading: Reading,
    /// The instructor's own word on who an uploader is: their id or name, and a username.
    pub owners: &'a [(String, String)],
    /// Attempts after it are late.
    pub due: Option<Time>,
    /// Whether all of it is one student's, as in an autograder.
    pub single: bool,
    /// The built-in ones. Any other role is that of a course's own game.
    pub games: &'a [Arc<dyn Game>],
    /// Told of a wait for the plugin folder's lock. With none, no other command knows the folder.
    pub console: Option<&'a dyn Console>,
}

/// Imports an archive or a folder into `dir`, adding to what earlier imports put there.
pub fn import(download: &Path, dir: &Path, options: &Options) -> Result<Report> {
    Download::open(download, dir, options)?.import(options)
}

/// A download that has been unpacked, and of which nothing is settled yet.
pub struct Download {
    path: PathBuf,
    dir: PathBuf,
    files: Vec<Unpacked>,
    /// The roles of each game that there is.
    games: Vec<Vec<Role>>,
    _staging: Scratch,
}

impl Download {
    /// Of `options` it heeds only the encoding, `single` and `games`.
    pub fn open(path: &Path, dir: &Path, options: &Options) -> Result<Self> {
        if path
            .canonicalize()
            .is_ok_and(|path| dir.canonicalize().is_ok_and(|dir| dir == path))
        {
            return Err(Error::Usage(format!(
                "{} cannot be imported into itself. Name another folder with --dir.",
                path.display()
            )));
        }
        let mut games = Vec::from_iter(options.games.iter().map(|game| game.info().roles.to_vec()));
        games.push(Vec::from_iter(
            Role::ALL
                .into_iter()
                .filter(|role| !games.concat().contains(role)),
        ));
        let staging = Scratch::new()?;
        let mut files = unpack::unpack(path, dir, staging.path(), options)?;
        // Here only to tell helpers from strategies. What each may use is settled within its upload.
        helpers::attach(&mut files, helpers::Of::Everyone)?;
        Ok(Self {
            path: path.into(),
            dir: dir.into(),
            files,
            games,
            _staging: staging,
        })
    }

    /// The roles of each game that it is for: at least one.
    pub fn games(&self) -> Result<Vec<&[Role]>> {
        Ok(self.games_beside(&Ledgers::read(&self.dir)?))
    }

    pub fn import(&self, options: &Options) -> Result<Report> {
        let (dir, tables) = (&self.dir, Tables::read(options, &self.files)?);
        // Taking the lock makes the folder, which an import that comes to nothing should not.
        if !dir.exists() {
            let mut report = Report::default();
            let plans = self.plan(options, &tables, &Ledgers::default(), &mut report)?;
            if plans.iter().all(|plan| plan.entries.is_empty()) {
                return Ok(report);
            }
        }
        let _lock = options
            .console
            .map(|console| Lock::to_change(dir, console))
            .transpose()?;
        let mut ledgers = Ledgers::read(dir)?.divided(&self.games);
        if options.forget_owners {
            ledgers.forget_owners();
        }
        let mut report = Report::default();
        for mut plan in self.plan(options, &tables, &ledgers, &mut report)? {
            let placed = plan.place_all(&ledgers, &mut report);
            plan.ledger.forget_bettered_uploads();
            report.close(tables.roster.as_ref(), &plan.ledger);
            ledgers.put(plan.ledger);
            // Written after a failure too, so that it still matches the folder.
            placed.and(ledgers.write(dir))?;
        }
        report.identical = identical(&ledgers, options.games);
        Ok(report)
    }
}

/// Reads `--owner`'s `UPLOADER=USER`.
pub fn parse_owner(pair: &str) -> Result<(String, String), String> {
    let (uploader, user) = pair
        .rsplit_once('=')
        .ok_or("write the uploader's id or name and then the username, as in 4711=beavis")?;
    let user = names::normalise(user);
    names::problem(&user).map_or(Ok((uploader.trim().to_owned(), user)), Err)
}

fn identical(ledgers: &Ledgers, games: &[Arc<dyn Game>]) -> Vec<Identical> {
    let mut groups: BTreeMap<(Role, &str), Vec<String>> = BTreeMap::new();
    for (user, receipt) in ledgers.each().flat_map(|ledger| &ledger.students) {
        for (role, file) in &receipt.roles {
            if let Some(role) = Role::named(role) {
                groups
                    .entry((role, &file.likeness))
                    .or_default()
                    .push(user.clone());
            }
        }
    }
    let mut starters = Vec::new();
    for &role in games.iter().flat_map(|game| game.info().roles) {
        let likeness = |language: &&dyn Language| {
            Some(source_likeness(
                *language,
                &language.starter("", role, None)?,
            ))
        };
        starters.extend(languages::ALL.iter().filter_map(likeness));
    }
    let group = |((role, likeness), users): ((Role, &str), Vec<String>)| Identical {
        role: role.name(),
        starter: starters.iter().any(|starter| starter == likeness),
        users,
    };
    let groups = groups.into_iter().map(group);
    groups
        .filter(|group| group.starter || group.users.len() > 1)
        .collect()
}

/// Whether a file is still what `host new` wrote for this role, but for spacing and comments.
pub fn is_unchanged_starter(submission: &Submission, game: &Info, role: Role) -> bool {
    let Some((language, text)) = languages::of(&submission.file).zip(submission.text()) else {
        return false;
    };
    let starter = language.starter("", role, game.own);
    starter.is_some_and(|starter| {
        source_likeness(language, &text) == source_likeness(language, &starter)
    })
}

/// The same for sources that differ only in spacing and comments.
fn source_likeness(language: &dyn Language, text: &str) -> String {
    let code: String = language.bare_code(text).split_whitespace().collect();
    blake3::hash(code.as_bytes()).to_string()
}
