//! Settles which games a download is for, and whose everything in it is. It writes nothing.

use super::ledger::Ledgers;
use super::place::Placing;
use super::resolve::{self, Resolver};
use super::sort::{self, Upload};
use super::tables::Tables;
use super::unpack::{self, Unpacked};
use super::{Download, Options, Report, entries, helpers, notes};
use crate::base::error::{Error, Result};
use crate::lms::systems::Uploader;
use crate::seats::Role;
use crate::submissions::names;
use std::collections::BTreeSet;

const MAX_UPLOADS: usize = 5_000;
const OTHER_GAME: &str =
    "it is for another game than this download is; to enter it, import it by itself";

impl Download {
    /// One for each of its games.
    pub(super) fn plan<'a>(
        &'a self,
        options: &'a Options,
        tables: &Tables,
        ledgers: &Ledgers,
        report: &mut Report,
    ) -> Result<Vec<Placing<'a>>> {
        let (games, mut plans) = (self.games_beside(ledgers), Vec::new());
        for &roles in &games {
            let mut ledger = ledgers.of_game(roles);
            let mut resolver = Resolver::new(tables, options.owners, &ledger, ledgers)?;
            if options.forget_teams {
                let members = ledger.teams.values().flat_map(|team| team.members.keys());
                members.for_each(|user| resolver.teams.leave(user));
            }
            let mut uploads = self.uploads(options, &resolver)?;
            check_owners(options, &uploads, ledgers)?;
            for upload in &mut uploads {
                helpers::attach(&mut upload.files, helpers::Of::OneUpload)?;
            }
            uploads.retain_mut(|upload| narrow(upload, roles, &games));
            let entries = entries::settle(uploads, &mut resolver, &mut ledger, report)?;
            ledger.teams = resolver.teams.all;
            let mut dissolved = BTreeSet::from_iter(resolver.teams.regrouped.into_keys());
            dissolved.retain(|entry| !ledger.teams.contains_key(entry));
            let mut notes = notes::about(&entries, tables, options, &ledger);
            notes.retain(|note| !report.notes.contains(note));
            report.notes.extend(notes);
            plans.push(Placing {
                dir: &self.dir,
                options,
                roles,
                is_one_of_several: games.len() > 1,
                ledger,
                entries,
                dissolved,
            });
        }
        Ok(plans)
    }

    /// A few students who hand in an earlier assignment's files again do not reopen it. A download
    /// with no strategy at all is for the game that was imported last.
    pub(super) fn games_beside(&self, ledgers: &Ledgers) -> Vec<&[Role]> {
        let senders = |roles: &Vec<Role>| {
            let own = self.files.iter().filter(|file| plays(file, roles));
            BTreeSet::from_iter(own.map(|file| unpack::sender(&file.parts[1..])))
        };
        let senders = Vec::from_iter(self.games.iter().map(senders));
        let most = senders.iter().map(BTreeSet::len).max().unwrap_or_default();
        let mut games: Vec<&[Role]> = Vec::new();
        for (roles, senders) in self.games.iter().zip(senders) {
            let earlier = ledgers.of_game(roles).students.len();
            let is_left_over = !senders.contains(&None) && senders.len() * 2 <= most.min(earlier);
            if !senders.is_empty() && !is_left_over {
                games.push(roles);
            }
        }
        if games.is_empty() {
            let last = ledgers
                .each()
                .last()
                .and_then(|last| Role::named(last.roles.first()?));
            let last = self
                .games
                .iter()
                .find(|roles| roles.first() == last.as_ref());
            games.push(last.unwrap_or(&self.games[0]));
        }
        games
    }

    fn uploads(&self, options: &Options, resolver: &Resolver) -> Result<Vec<Upload>> {
        if options.single {
            return Ok(sort::sort_one_students(&self.files, resolver));
        }
        let refuse =
            |problem| Error::Failed(format!("cannot import {}: {problem}.", self.path.display()));
        let uploads = sort::sort(&self.files, resolver).map_err(refuse)?;
        if uploads.len() > MAX_UPLOADS {
            return Err(refuse(format!(
                "it holds more than the limit of {MAX_UPLOADS} submissions. Check that it is the right one"
            )));
        }
        Ok(uploads)
    }
}

fn plays(file: &Unpacked, roles: &[Role]) -> bool {
    let mut own = file.strategy.iter().flat_map(|strategy| &strategy.roles);
    own.any(|role| roles.contains(role))
}

/// Leaves an upload only the strategies for these roles, and says whether it belongs to their game.
/// One with no strategy for any of the `games` belongs to the first.
fn narrow(upload: &mut Upload, roles: &[Role], games: &[&[Role]]) -> bool {
    let is_in_any = |file: &Unpacked| games.iter().any(|game| plays(file, game));
    let has_any = upload.files.iter().any(is_in_any);
    upload
        .files
        .retain(|file| plays(file, roles) || !is_in_any(file));
    for file in &mut upload.files {
        if let Some(strategy) = &mut file.strategy {
            strategy.roles.retain(|role| roles.contains(role));
            if strategy.roles.is_empty() {
                (file.strategy, file.refusal) = (None, Some(OTHER_GAME.into()));
            }
        }
    }
    upload.files.iter().any(|file| plays(file, roles)) || (!has_any && roles == games[0])
}

/// An `--owner` that served an earlier import need not match anyone in this one.
fn check_owners(options: &Options, uploads: &[Upload], ledgers: &Ledgers) -> Result<()> {
    for (key, _) in options.owners {
        let is_called =
            |uploader: &&Uploader| resolve::keys(uploader).any(|own| own == names::normalise(key));
        let mut earlier = ledgers.each().flat_map(|ledger| &ledger.stated);
        let called = uploads
            .iter()
            .map(|upload| &upload.uploader)
            .filter(is_called);
        let problem = match BTreeSet::from_iter(called.map(Uploader::lasting_key)).len() {
            0 if earlier.any(|(uploader, _)| is_called(&uploader)) => continue,
            0 => "matches no uploader",
            1 => continue,
            _ => "matches several uploaders",
        };
        return Err(Error::Usage(format!(
            "--owner {key} {problem}. Give the id, or else the name, that the import's table shows."
        )));
    }
    Ok(())
}
