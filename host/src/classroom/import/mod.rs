//! From a course system's bulk download to a plugin folder. Nothing that a student wrote is run.

mod choose;
mod entries;
mod ledger;
mod notes;
mod page;
mod place;
mod resolve;
mod sort;
mod source;
mod tables;
mod teams;
mod unpack;
mod words;

pub use ledger::{Ledger, Receipt, Team, Unusable};

use super::roster::Reading;
use super::starter;
use super::systems::{Time, Uploader};
use crate::console::Console;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::lock::Lock;
use crate::plugins::{self, names};
use crate::scratch::Scratch;
use crate::seat::Role;
use crate::text;
use ledger::Ledgers;
use place::Placing;
use resolve::Resolver;
use serde::Serialize;
use sort::Upload;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use tables::Tables;
use unpack::Staged;

const MAX_UPLOADS: usize = 5_000;

#[derive(Default)]
pub struct Options<'a> {
    pub roster: Option<&'a Path>,
    pub teams: Option<&'a Path>,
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

#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// In order of name.
    pub students: Vec<Imported>,
    pub skipped: Vec<Skipped>,
    pub conflicts: Vec<Conflict>,
    /// Uploads whose owner no rule settles. Their files are among the skipped.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub undecided: Vec<Uploader>,
    pub identical: Vec<Identical>,
    /// Those on the roster who have handed nothing in.
    pub missing: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unusable: Vec<Unusable>,
    /// Sentences about the import as a whole.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Imported {
    pub user: String,
    pub uploader: Uploader,
    pub roles: Vec<&'static str>,
    pub homepage: bool,
    pub late: bool,
    /// A team's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Skipped {
    pub uploader: String,
    pub file: String,
    pub reason: String,
}

impl Skipped {
    /// Whether it is a folder that anyone who zips a whole starter has.
    pub fn is_routine(&self) -> bool {
        [source::BUILD_OUTPUT, unpack::STARTER_API].contains(&self.reason.as_str())
    }
}

/// A username that several uploaders claim.
#[derive(Debug, Serialize)]
pub struct Conflict {
    pub user: String,
    /// Whose files were not imported under it.
    pub withheld: Vec<Uploader>,
    /// Who has it, if that is known.
    pub held_by: Option<Uploader>,
}

#[derive(Debug, Serialize)]
pub struct Identical {
    pub role: &'static str,
    pub users: Vec<String>,
    /// Whether it is what `host new` writes.
    pub starter: bool,
}

/// Imports an archive or a folder into `dir`, adding to what earlier imports put there.
pub fn import(download: &Path, dir: &Path, options: &Options) -> Result<Report> {
    if download
        .canonicalize()
        .is_ok_and(|download| dir.canonicalize().is_ok_and(|dir| dir == download))
    {
        return Err(Error::Usage(format!(
            "{} cannot be imported into itself. Name another folder with --dir.",
            download.display()
        )));
    }
    let staging = Scratch::new()?;
    let files = unpack::unpack(download, dir, staging.path(), options)?;
    let tables = Tables::read(options, &files)?;
    let games = roles_by_game(options);
    let import = Import {
        download,
        dir,
        options,
        files,
        tables,
    };

    // Taking the lock makes the folder, which an import that comes to nothing should not.
    if !dir.exists() {
        let mut report = Report::default();
        let plans = import.plan(&games, &Ledgers::default(), &mut report)?;
        if plans.iter().all(|plan| plan.entries.is_empty()) {
            return Ok(report);
        }
    }
    let _lock = options
        .console
        .map(|console| Lock::to_change(dir, console))
        .transpose()?;
    let mut ledgers = Ledgers::read(dir)?.divided(&games);
    let mut report = Report::default();
    for mut plan in import.plan(&games, &ledgers, &mut report)? {
        let placed = plan.place_all(&ledgers, &mut report);
        let Ledger {
            students, unusable, ..
        } = &mut plan.ledger;
        let plays = |user: &String| {
            students
                .get(user)
                .is_some_and(|receipt| !receipt.roles.is_empty())
        };
        let playing: BTreeSet<_> = students
            .iter()
            .filter(|(user, _)| plays(user))
            .map(|(_, receipt)| receipt.uploader.lasting_key())
            .collect();
        unusable.retain(|upload| {
            !plays(&upload.user) && !playing.contains(&upload.uploader.lasting_key())
        });
        report.unusable.retain(|upload| {
            !report
                .students
                .iter()
                .any(|student| student.user == upload.user && !student.roles.is_empty())
        });
        report.missing = missing(&import.tables, &plan.ledger, &report);
        ledgers.put(plan.ledger);
        // Written after a failure too, so that it still matches the folder.
        placed.and(ledgers.write(dir))?;
    }
    report.identical = identical(&ledgers, options.games);
    report.skipped.sort();
    report.skipped.dedup();
    Ok(report)
}

struct Import<'a> {
    download: &'a Path,
    dir: &'a Path,
    options: &'a Options<'a>,
    files: Vec<Staged>,
    tables: Tables,
}

impl Import<'_> {
    /// Settles whose everything is, for each game that the download is for. It writes nothing.
    fn plan<'a>(
        &'a self,
        games: &'a [Vec<Role>],
        ledgers: &Ledgers,
        report: &mut Report,
    ) -> Result<Vec<Placing<'a>>> {
        let (wanted, mut plans) = (self.games_in_download(games, ledgers), Vec::new());
        let is_of = |file: &Staged, roles: &[Role]| {
            file.strategy
                .iter()
                .flat_map(|strategy| &strategy.roles)
                .any(|role| roles.contains(role))
        };
        for &roles in &wanted {
            let mut ledger = ledgers.of_game(roles);
            let mut resolver = Resolver::new(&self.tables, self.options.owners, &ledger, ledgers)?;
            let mut uploads = self.uploads(&resolver, ledgers)?;
            uploads.retain_mut(|upload| {
                let is_anothers = |file: &Staged| !is_of(file, roles) && wanted.iter().any(|other| is_of(file, other));
                let had_anothers = upload.files.extract_if(.., |file| is_anothers(file)).count() > 0;
                for file in &mut upload.files {
                    file.strategy.iter_mut().for_each(|strategy| strategy.roles.retain(|role| roles.contains(role)));
                    if file.strategy.take_if(|strategy| strategy.roles.is_empty()).is_some() {
                        file.refusal = Some("it is for another game than this download is; to enter it, import it by itself".into());
                    }
                }
                upload.files.iter().any(|file| file.strategy.is_some()) || (!had_anothers && plans.is_empty())
            });
            let entries = entries::settle(uploads, &mut resolver, &mut ledger, report)?;
            let (regrouped, teams) = (resolver.teams.regrouped, resolver.teams.all);
            let dissolved = regrouped
                .into_keys()
                .filter(|entry| !teams.contains_key(entry))
                .collect();
            ledger.teams = teams;
            for note in notes::about(&entries, &self.tables, self.options, &ledger) {
                report
                    .notes
                    .extend((!report.notes.contains(&note)).then_some(note));
            }
            plans.push(Placing {
                dir: self.dir,
                options: self.options,
                roles,
                is_one_of_several: wanted.len() > 1,
                ledger,
                entries,
                dissolved,
            });
        }
        Ok(plans)
    }

    /// At least one. A few students who hand in an earlier assignment's files again do not reopen it.
    fn games_in_download<'a>(&self, games: &'a [Vec<Role>], ledgers: &Ledgers) -> Vec<&'a [Role]> {
        let senders = |roles: &[Role]| {
            let own = self.files.iter().filter(|file| {
                file.strategy
                    .iter()
                    .flat_map(|strategy| &strategy.roles)
                    .any(|role| roles.contains(role))
            });
            BTreeSet::from_iter(own.map(|file| unpack::sender(&file.parts[1..])))
        };
        let senders: Vec<_> = games.iter().map(|roles| senders(roles)).collect();
        let most = senders.iter().map(BTreeSet::len).max().unwrap_or_default();
        let is_wanted = |(roles, senders): &(&Vec<Role>, &BTreeSet<Option<String>>)| {
            let is_left_over = !senders.contains(&None)
                && senders.len() < most
                && senders.len() * 2 <= most.min(ledgers.of_game(roles).students.len());
            !senders.is_empty() && !is_left_over
        };
        let wanted: Vec<&[Role]> = games
            .iter()
            .zip(&senders)
            .filter(is_wanted)
            .map(|(roles, _)| &roles[..])
            .collect();
        let is_last = |roles: &&Vec<Role>| {
            ledgers
                .each()
                .last()
                .is_some_and(|last| last.roles.iter().any(|name| name == roles[0].name()))
        };
        if wanted.is_empty() {
            vec![games.iter().find(is_last).unwrap_or(&games[0])]
        } else {
            wanted
        }
    }

    fn uploads(&self, resolver: &Resolver, ledgers: &Ledgers) -> Result<Vec<Upload>> {
        if self.options.single {
            return Ok(sort::sort_one_students(&self.files, resolver));
        }
        let refuse = |problem| {
            Error::Failed(format!(
                "cannot import {}: {problem}.",
                self.download.display()
            ))
        };
        let uploads = sort::sort(&self.files, resolver).map_err(refuse)?;
        if uploads.len() > MAX_UPLOADS {
            return Err(refuse(format!(
                "it holds more than the limit of {MAX_UPLOADS} submissions. Check that it is the right one"
            )));
        }
        for (key, _) in self.options.owners {
            let is_called = |uploader: &&Uploader| {
                resolve::keys(uploader).any(|own| own == names::normalise(key))
            };
            let mut earlier = ledgers
                .each()
                .flat_map(|ledger| &ledger.stated)
                .map(|stated| &stated.0);
            let called = uploads
                .iter()
                .map(|upload| &upload.uploader)
                .filter(is_called);
            let problem = match BTreeSet::from_iter(called.map(Uploader::lasting_key)).len() {
                0 if earlier.any(|uploader| is_called(&uploader)) => continue,
                0 => "matches no uploader",
                1 => continue,
                _ => "matches several uploaders",
            };
            return Err(Error::Usage(format!(
                "--owner {key} {problem}. Give the id, or else the name, that the import's table shows."
            )));
        }
        Ok(uploads)
    }
}

impl Report {
    fn skip(&mut self, uploader: &Uploader, file: String, reason: String) {
        self.skipped.push(Skipped {
            uploader: uploader.to_string(),
            file,
            reason,
        });
    }

    /// Someone who plays two games has one row.
    fn add(&mut self, student: Imported) {
        match self
            .students
            .binary_search_by(|other| other.user.cmp(&student.user))
        {
            Ok(at) => {
                let row = &mut self.students[at];
                row.roles.extend(student.roles);
                row.notes.extend(student.notes);
                row.late |= student.late;
            }
            Err(at) => self.students.insert(at, student),
        }
    }
}

fn roles_by_game(options: &Options) -> Vec<Vec<Role>> {
    let mut games: Vec<Vec<Role>> = options
        .games
        .iter()
        .map(|game| game.info().roles.to_vec())
        .collect();
    games.push(
        Role::ALL
            .into_iter()
            .filter(|role| !games.concat().contains(role))
            .collect(),
    );
    games
}

/// Those on the roster who have handed in nothing, for this game or in this download.
fn missing(tables: &Tables, ledger: &Ledger, report: &Report) -> Vec<String> {
    let Some(roster) = &tables.roster else {
        return Vec::new();
    };
    let entries = BTreeSet::from_iter(
        ledger
            .entries()
            .chain(report.students.iter().map(|student| &student.user)),
    );
    let students = entries.into_iter().flat_map(|entry| ledger.people(entry));
    let present: BTreeSet<usize> = students
        .flat_map(|student| roster.rows_of(&student))
        .collect();
    let absent = roster
        .people
        .iter()
        .enumerate()
        .filter(|(row, _)| !present.contains(row));
    absent.map(|(_, person)| person.label().into()).collect()
}

/// Reads `--owner`'s `UPLOADER=USER`.
pub fn parse_owner(pair: &str) -> Result<(String, String), String> {
    let (uploader, user) = pair
        .rsplit_once('=')
        .ok_or("write the uploader's id or name and then the username, as in 4711=beavis")?;
    let user = names::normalise(user);
    names::objection(&user).map_or(Ok((uploader.trim().to_owned(), user)), Err)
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
    let starters = games.iter().flat_map(|game| {
        game.info()
            .roles
            .iter()
            .map(|&role| source_likeness(starter::source(&**game, "", role).as_bytes()))
    });
    let starters: Vec<String> = starters.collect();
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

/// Whether a source is still what `host new` wrote for this role, but for spacing and `//` comments.
pub fn is_unchanged_starter(source: &[u8], game: &dyn Game, role: Role) -> bool {
    source_likeness(source) == source_likeness(starter::source(game, "", role).as_bytes())
}

/// The same for sources that differ only in spacing and `//` comments.
fn source_likeness(source: &[u8]) -> String {
    let code: String = plugins::source::without_comments(&text::decode(source))
        .split_whitespace()
        .collect();
    blake3::hash(code.as_bytes()).to_string()
}
