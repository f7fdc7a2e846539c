//! From a course system's bulk download to a plugin folder. Nothing that a student wrote is run.

mod choose;
mod claims;
mod ledger;
mod notes;
mod owners;
mod page;
mod place;
mod sort;
mod source;
mod tables;
mod teams;
mod unpack;

pub use ledger::{Ledger, Receipt, Team, Unusable};

use super::roster::Reading;
use super::starter;
use super::systems::{Due, Uploader};
use crate::error::{Error, OrFile, Result};
use crate::game::Game;
use crate::plugins::{self, names};
use crate::seat::Role;
use crate::{files, text};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use tables::Tables;

#[derive(Default)]
pub struct Options<'a> {
    pub roster: Option<&'a Path>,
    pub teams: Option<&'a Path>,
    pub reading: Reading,
    /// The instructor's own word on who an uploader is: their id or name, and a username.
    pub owners: &'a [(String, String)],
    /// Attempts after it are late.
    pub due: Option<Due>,
    /// Whether all of it is one student's, as in an autograder.
    pub single: bool,
    /// For telling an unchanged starter.
    pub games: &'a [Arc<dyn Game>],
}

#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// In order of name.
    pub students: Vec<Imported>,
    pub skipped: Vec<Skipped>,
    pub conflicts: Vec<Conflict>,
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

#[derive(Debug, Serialize)]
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

/// Imports a zip or a folder into `dir`, adding to what earlier imports put there.
pub fn import(download: &Path, dir: &Path, options: &Options) -> Result<Report> {
    let mut source = source::Source::open(download)?;
    let same = |a: &Path, b: &Path| {
        a.canonicalize()
            .is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
    };
    if same(download, dir) {
        return Err(Error::Usage(format!(
            "{} cannot be imported into itself. Name another folder with --dir.",
            download.display()
        )));
    }
    source.leave_out(dir);
    let mut ledger = Ledger::read_whole(dir)?;
    let mut report = Report::default();
    let staging = tempfile::tempdir().or_file("write in", &std::env::temp_dir())?;
    let sorted = sort::sort(source, staging.path(), options.single)?;
    let refuse =
        |problem| Error::Failed(format!("cannot import {}: {problem}.", download.display()));
    let tables = Tables::read(options, &sorted.clues().map_err(refuse)?)?;
    let mut uploads = sorted
        .complete(&|uploader| tables.lists(uploader))
        .map_err(refuse)?;
    for upload in &mut uploads {
        report.skipped.append(&mut upload.skipped);
    }
    let teams = teams::gather(&uploads, &tables, &mut ledger)?;
    let owners = owners::find(&uploads, &teams, &tables, options, &ledger)?;
    report.notes = notes::about(&uploads, &owners, &tables, options, &ledger);
    let claims = claims::settle(&uploads, &owners, options, &ledger, &mut report)?;

    if !claims.is_empty() || !ledger.students.is_empty() {
        files::create_folder(dir)?;
        let placed = place::retire_renamed(&claims, &teams.dissolved, &mut ledger, dir).and_then(
            |mut retired| {
                retired.retain(|user| claims.iter().all(|claim| claim.user != *user));
                report.notes.extend(notes::retired(&retired));
                claims.iter().try_for_each(|claim| {
                    let chosen =
                        choose::choose(&claim.strategies, &claim.user, &mut report.skipped);
                    let student = place::place(claim, chosen, options, &mut ledger, dir)?;
                    report.students.push(student);
                    Ok(())
                })
            },
        );
        remember_unusable(&report.unusable, &uploads, &mut ledger);
        // Written after a failure too, so that it still matches the folder.
        placed.and(ledger.write(dir))?;
    } else {
        remember_unusable(&report.unusable, &uploads, &mut ledger);
    }
    report.identical = identical(&ledger, options.games);
    report.skipped.sort_by(|a, b| a.uploader.cmp(&b.uploader));
    if let Some(roster) = &tables.roster {
        let students = ledger.entries().flat_map(|entry| ledger.people(entry));
        let present: BTreeSet<usize> = students
            .flat_map(|student| roster.rows_of(&student))
            .collect();
        let absent = roster
            .people
            .iter()
            .enumerate()
            .filter(|(row, _)| !present.contains(row));
        report.missing = absent.map(|(_, person)| person.label().into()).collect();
    }
    Ok(report)
}

/// Keeps them for grading, for as long as their authors have handed in nothing better.
fn remember_unusable(found: &[Unusable], uploads: &[unpack::Upload], ledger: &mut Ledger) {
    let mut all = std::mem::take(&mut ledger.unusable);
    all.retain(|earlier| {
        !uploads
            .iter()
            .any(|upload| upload.uploader.is(&earlier.uploader))
    });
    all.extend_from_slice(found);
    all.retain(|upload| {
        let has_better = |receipt: &Receipt| !receipt.roles.is_empty();
        let entry = ledger.team_of(&upload.user).unwrap_or(&upload.user);
        let mut theirs = ledger
            .students
            .iter()
            .filter(|(user, receipt)| *user == entry || receipt.uploader.is(&upload.uploader));
        !theirs.any(|(_, receipt)| has_better(receipt))
    });
    ledger.unusable = all;
}

/// Reads `--owner`'s `UPLOADER=USER`.
pub fn parse_owner(pair: &str) -> Result<(String, String), String> {
    let (uploader, user) = pair
        .rsplit_once('=')
        .ok_or("write the uploader's id or name and then the username, as in 4711=beavis")?;
    let user = names::normalise(user);
    names::objection(&user).map_or(Ok((uploader.trim().to_owned(), user)), Err)
}

fn identical(ledger: &Ledger, games: &[Arc<dyn Game>]) -> Vec<Identical> {
    let mut groups: BTreeMap<(Role, &str), Vec<String>> = BTreeMap::new();
    for (user, receipt) in &ledger.students {
        for (role, file) in &receipt.roles {
            if let Some(role) = Role::named(role) {
                groups
                    .entry((role, &file.likeness))
                    .or_default()
                    .push(user.clone());
            }
        }
    }
    let group = |((role, likeness), users): ((Role, &str), Vec<String>)| Identical {
        role: role.name(),
        starter: games.iter().any(|game| {
            let own = game.info().roles.contains(&role);
            own && likeness == source_likeness(starter::source(&**game, "", role).as_bytes())
        }),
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
