//! From a course system's bulk download to a plugin folder. Nothing that a student wrote is run.

mod choose;
mod ledger;
mod owners;
mod page;
mod place;
mod sort;
mod source;
mod systems;
mod unpack;

pub use ledger::{Ledger, Receipt};
pub use systems::parse_due;

use super::roster::{Roster, Uploader};
use super::starter;
use crate::error::{Error, OrFile, Result};
use crate::game::Games;
use crate::plugins::names;
use crate::seat::Role;
use crate::{files, text};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Default)]
pub struct Options<'a> {
    pub roster: Option<&'a Roster>,
    /// The instructor's own word on who an uploader is: their id or name, and a username.
    pub owners: &'a [(String, String)],
    /// From [`parse_due`]. Blackboard's attempts after it are late.
    pub due: Option<&'a str>,
    /// Whether all of it is one student's, as in an autograder.
    pub single: bool,
    /// For telling an unchanged starter.
    pub games: &'a Games,
}

#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// In order of name.
    pub students: Vec<Imported>,
    pub skipped: Vec<Skipped>,
    pub conflicts: Vec<Conflict>,
    pub identical: Vec<Identical>,
    /// Those on the roster who have nothing in the plugin folder.
    pub missing: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Imported {
    pub user: String,
    pub uploader: Uploader,
    pub roles: Vec<&'static str>,
    pub homepage: bool,
    pub late: bool,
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
    let mut ledger = Ledger::read(dir)?;
    let mut report = Report::default();
    let staging = tempfile::tempdir().or_file("write in", &std::env::temp_dir())?;
    let mut uploads = sort::uploads(source, staging.path(), options)?;
    for upload in &mut uploads {
        report.skipped.append(&mut upload.skipped);
    }
    let claims = owners::settle(&uploads, options, &ledger, &mut report)?;

    if !claims.is_empty() {
        files::create_folder(dir)?;
        let placed = place::retire_renamed(&claims, &mut ledger, dir).and_then(|()| {
            claims.iter().try_for_each(|claim| {
                let (user, uploader) = (&claim.user, &claim.upload.uploader);
                let chosen = choose::choose(&claim.strategies, user, uploader, &mut report.skipped);
                let student = place::place(claim, chosen, options.due, &mut ledger, dir)?;
                report.students.push(student);
                Ok(())
            })
        });
        // Written after a failure too, so that it still matches the folder.
        placed.and(ledger.write(dir))?;
    }
    report.identical = identical(&ledger, options.games);
    report.skipped.sort_by(|a, b| a.uploader.cmp(&b.uploader));
    if let Some(roster) = options.roster {
        let mut present = vec![false; roster.people.len()];
        for (user, receipt) in &ledger.students {
            for row in super::gradebook::rows_of(roster, user, Some(&receipt.uploader)) {
                present[row] = true;
            }
        }
        let absent = roster
            .people
            .iter()
            .zip(present)
            .filter(|(_, present)| !present);
        report.missing = absent.map(|(person, _)| person.label().into()).collect();
    }
    Ok(report)
}

/// Reads `--owner`'s `UPLOADER=USER`.
pub fn parse_owner(pair: &str) -> Result<(String, String), String> {
    let (uploader, user) = pair
        .rsplit_once('=')
        .ok_or("write the uploader's id or name and then the username, as in 4711=beavis")?;
    let user = names::normalise(user);
    names::objection(&user).map_or(Ok((uploader.trim().to_owned(), user)), Err)
}

fn identical(ledger: &Ledger, games: &Games) -> Vec<Identical> {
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

/// The same for sources that differ only in spacing and `//` comments.
fn source_likeness(source: &[u8]) -> String {
    let code: String = without_comments(&text::decode(source))
        .split_whitespace()
        .collect();
    blake3::hash(code.as_bytes()).to_string()
}

fn without_comments(source: &str) -> String {
    let lines = source
        .lines()
        .map(|line| line.split("//").next().unwrap_or_default());
    lines.collect::<Vec<_>>().join("\n")
}
