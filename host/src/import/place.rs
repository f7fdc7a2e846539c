//! Decides which of the chosen files go into the plugin folder, and notes them in the ledger.

use super::choose::{self, Candidate};
use super::entries::{Claim, Entries};
use super::ledger::{ImportedFile, Ledgers, Unopened};
use super::resolve::Evidence;
use super::shelf::{REPLACED, Shelf, set_aside};
use super::unpack::Unpacked;
use super::{Imported, Ledger, Options, Receipt, Report, page, source_likeness};
use crate::base::error::Result;
use crate::base::files;
use crate::homepage::{self, Homepage};
use crate::languages::{self, Source};
use crate::lms::systems::Time;
use crate::seats::Role;
use crate::submissions::homes;
use crate::text;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::Path;

/// One game's share of an import.
pub struct Placing<'a> {
    pub dir: &'a Path,
    pub options: &'a Options<'a>,
    pub roles: &'a [Role],
    /// Whether the download has another game's files too.
    pub is_one_of_several: bool,
    pub ledger: Ledger,
    pub entries: Entries,
    /// The entries of teams that were broken up.
    pub dissolved: BTreeSet<String>,
}

impl Placing<'_> {
    pub fn place_all(&mut self, all: &Ledgers, report: &mut Report) -> Result<()> {
        let retired = self.retire_renamed(all)?;
        if !retired.is_empty() {
            report.notes.push(format!(
                "Moved to {REPLACED}/, since their authors now play under other names: {}.",
                text::list(retired)
            ));
        }
        for (entry, claims) in std::mem::take(&mut self.entries) {
            let mut receipt = self.ledger.students.remove(&entry).unwrap_or_default();
            let placed = self.place(&entry, &claims, &mut receipt, report);
            self.ledger.students.insert(entry, receipt);
            report.add(placed?);
        }
        Ok(())
    }

    /// Takes out entries that now go by another name, as after adding `--roster` or `--teams`.
    /// Returns the names that do not come back.
    fn retire_renamed(&mut self, all: &Ledgers) -> Result<Vec<String>> {
        let (entries, teams) = (&self.entries, &self.ledger.teams);
        let claims = entries
            .iter()
            .flat_map(|(entry, claims)| claims.iter().map(move |claim| (entry, claim)));
        let by_uploader: HashMap<_, _> = claims
            .map(|(entry, claim)| (claim.upload.uploader.lasting_key(), (entry, claim)))
            .collect();
        let playing = entries.keys().filter_map(|entry| teams.get(entry));
        let members: HashSet<&String> = playing.flat_map(|team| team.members.keys()).collect();
        let is_stale = |user: &String, receipt: &Receipt| {
            let uploaders = receipt.uploaders.iter().map(|(uploader, _)| uploader);
            let has_moved = uploaders
                .chain([&receipt.uploader])
                .filter_map(|uploader| by_uploader.get(&uploader.lasting_key()))
                .any(|(entry, claim)| *entry != user && is_same_author(claim, receipt));
            let was_anothers = !teams.contains_key(user)
                && entries
                    .get(user)
                    .is_some_and(|claims| was_guessed_wrongly(receipt, claims));
            self.dissolved.contains(user) || members.contains(user) || has_moved || was_anothers
        };
        let stale = self
            .ledger
            .students
            .iter()
            .filter(|(user, receipt)| is_stale(user, receipt));
        let mut stale: Vec<String> = stale.map(|(user, _)| user.clone()).collect();
        for user in &stale {
            Shelf {
                dir: self.dir,
                entry: user,
            }
            .clear(self.roles)?;
            if all
                .each()
                .all(|other| other.roles == self.ledger.roles || !other.students.contains_key(user))
            {
                set_aside(&homepage::folder_of(self.dir, user), self.dir)?;
            }
            self.ledger.students.remove(user);
        }
        stale.retain(|user| !self.entries.contains_key(user));
        Ok(stale)
    }

    fn place(
        &mut self,
        entry: &str,
        claims: &[Claim],
        receipt: &mut Receipt,
        report: &mut Report,
    ) -> Result<Imported> {
        let (first, team) = (&claims[0], self.ledger.teams.get(entry));
        let members = Vec::from_iter(team.iter().flat_map(|team| team.members.keys().cloned()));
        // A file that came by e-mail does not erase who the course system says they are.
        let known = claims
            .iter()
            .find(|claim| !claim.upload.uploader.is_plain());
        if let Some(claim) = known.or(receipt.roles.is_empty().then_some(first)) {
            receipt
                .person
                .take_if(|_| !claim.upload.uploader.is(&receipt.uploader));
            receipt.uploader = claim.upload.uploader.clone();
            (receipt.certain, receipt.may_be_team) =
                (claim.owner.evidence > Evidence::Named, claim.may_be_team);
        }
        let mut notes = Vec::from_iter(claims.iter().flat_map(|claim| claim.notes.clone()));
        if members.is_empty() {
            receipt.person = first.owner.person.clone().or(receipt.person.take());
        } else {
            note_members(receipt, claims);
            notes.extend(rivalry(entry, claims));
        }
        let (shelf, chosen) = (
            Shelf {
                dir: self.dir,
                entry,
            },
            choose::choose(entry, claims, report),
        );
        let at_home = chosen.iter().any(|(&role, one)| {
            !one.strategy.helpers.is_empty() || one.name(entry, role) != one.usual_name(entry, role)
        });
        let mut new = Vec::new();
        for (role, chosen) in chosen {
            let source = self.take_role(&shelf, role, chosen, receipt, &mut notes)?;
            new.extend(source.map(|source| (role, source)));
        }
        // All go before any comes, since they may share a helper that has changed.
        shelf.clear(&Vec::from_iter(new.iter().map(|one| one.0)))?;
        for (role, source) in &new {
            shelf.put(*role, source, at_home)?;
        }
        if let Some(claim) = claims
            .iter()
            .find(|claim| claim.upload.files.iter().any(page::is_page))
        {
            self.place_page(&claim.upload.files, &homepage::folder_of(self.dir, entry))?;
        }
        let roles = Role::ALL.map(Role::name).into_iter();
        Ok(Imported {
            user: entry.into(),
            uploader: first.upload.uploader.clone(),
            roles: roles
                .filter(|&role| receipt.roles.contains_key(role))
                .collect(),
            homepage: Homepage::imported(self.dir, entry).is_some(),
            late: receipt.is_late(),
            members,
            notes,
        })
    }

    /// Notes a role in the receipt, and returns its files if they are to be written.
    fn take_role(
        &self,
        shelf: &Shelf,
        role: Role,
        chosen: Candidate,
        receipt: &mut Receipt,
        notes: &mut Vec<String>,
    ) -> Result<Option<Source>> {
        let Candidate {
            claim,
            file,
            strategy,
        } = chosen;
        let (entry, is_plain) = (shelf.entry, claim.upload.uploader.is_plain());
        let name = chosen.name(entry, role);
        let (mut source, hash) = (
            Source::new(&name, file.contents()?),
            strategy.hash.to_string(),
        );
        // See `homes::apart`.
        let below = if homes::is_named_for(&name, entry, role) {
            ""
        } else {
            "helpers/"
        };
        for (path, helper) in &strategy.helpers {
            source = source.with(&format!("{below}{path}"), helper.contents()?);
        }
        let likeness = match languages::of(&name) {
            Some(language) => source_likeness(
                language,
                &String::from_iter(source.code().map(|(_, text)| text + "\n")),
            ),
            None => hash.clone(),
        };
        let there = shelf.strategies(role)?;
        let is_there = !there.is_empty();
        let before = receipt.roles.get(role.name()).filter(|_| is_there);
        let is_same = before.is_some_and(|before| before.hash == hash);
        let last = strategy
            .helpers
            .values()
            .chain([file])
            .max_by_key(|one| (one.attempt, one.late))
            .unwrap_or(file);
        let unopened = self.ledger.unopened.get(entry).filter(|_| is_plain);
        let when = unopened.cloned().unwrap_or_else(|| Unopened::of(last));
        let attempt = Time::read(&when.attempt);
        let earlier = before.and_then(|before| Time::read(&before.attempt));
        if attempt.is_some() && earlier > attempt && !claim.standing(entry).is_chosen {
            notes.push(format!(
                "the {role} of a later attempt was imported before, and stays"
            ));
            return Ok(None);
        } else if self.is_one_of_several
            && is_same
            && (file.number > 0 || (earlier.is_some() && earlier < attempt))
        {
            // It came again only because it lay in the same folder as the other game's files.
            return Ok(None);
        }
        let mut new = None;
        if there.iter().any(|(_, placed)| *placed == source) {
            // Left alone, so that its date stays.
        } else if is_same {
            notes.push(format!(
                "{name} was edited after an earlier import, and stays as edited"
            ));
        } else {
            notes.extend(is_there.then(|| format!("the earlier {role} was moved to {REPLACED}/")));
            new = Some(source);
        }
        notes.extend(notes_on(chosen, entry, role, &name));
        // A file that is put in by hand has no time of its own, so it lifts no flag.
        let was_late = before.is_some_and(|before| before.late) && (is_same || is_plain);
        let by_deadline = self
            .options
            .due
            .zip(attempt)
            .map(|(due, attempt)| due.is_before(attempt));
        let late = when.late || by_deadline.unwrap_or(was_late);
        receipt.roles.insert(
            role.name().into(),
            ImportedFile {
                original: file.shown(),
                attempt: when.attempt,
                late,
                hash,
                likeness,
            },
        );
        Ok(new)
    }

    fn place_page(&self, files: &[Unpacked], folder: &Path) -> Result<()> {
        let contents = |file: &Unpacked| -> Result<Vec<u8>> {
            let bytes = file.contents()?;
            let is_text = matches!(&*file.extension(), "html" | "htm" | "css");
            let stated = self
                .options
                .reading
                .encoding
                .filter(|_| is_text && homepage::declared(&bytes).is_none());
            // The mark makes it UTF-8 to every later reader, whatever it may declare.
            Ok(
                match stated.map(|stated| text::decode_as(&bytes, Some(stated))) {
                    Some((text, used, _)) if used != encoding_rs::UTF_8 => {
                        format!("\u{feff}{text}").into_bytes()
                    }
                    _ => bytes,
                },
            )
        };
        let wanted = page::gather(files)?;
        let mut unchanged = true;
        for (path, file) in &wanted {
            unchanged &= fs::read(folder.join(path)).ok() == Some(contents(file)?);
        }
        if unchanged {
            return Ok(());
        }
        set_aside(folder, self.dir)?;
        for (path, file) in wanted {
            let path = folder.join(path);
            path.parent().map_or(Ok(()), files::create_folder)?;
            files::write(&path, &contents(file)?)?;
        }
        Ok(())
    }
}

/// Where the file that is taken is not plainly the one that its author would expect. It is now called `name`.
fn notes_on(chosen: Candidate, entry: &str, role: Role, name: &str) -> Vec<String> {
    let Candidate {
        claim,
        file,
        strategy,
    } = chosen;
    let mut notes = Vec::new();
    if strategy.user.as_deref() != Some(entry) && file.name() != name {
        notes.push(format!("{} became {name}", file.name()));
    }
    if let Some(lack) = &strategy.lack {
        notes.push(format!("{name} will not build: it {lack}"));
    }
    if let Some(taken) = file.attempt
        && file.attempt != claim.upload.attempt
    {
        notes.push(format!(
            "the latest attempt has no {role}, so that of {taken} is taken"
        ));
    }
    notes
}

/// Whether a claim from the uploader of an earlier receipt is certainly that author's again.
fn is_same_author(claim: &Claim, receipt: &Receipt) -> bool {
    if !claim.upload.uploader.is_plain() {
        return claim.owner.evidence > Evidence::Named;
    }
    // Next week's folder of the same name may hold another student's files.
    let was_handed = |hash: String| receipt.roles.values().any(|handed| handed.hash == hash);
    let mut strategies = claim.upload.strategies();
    strategies.any(|(_, strategy)| was_handed(strategy.hash.to_string()))
}

/// Whether a name went to an uploader by a file's name alone, and now only others claim it.
fn was_guessed_wrongly(receipt: &Receipt, claims: &[Claim]) -> bool {
    let is_other = |claim: &Claim| {
        let uploader = &claim.upload.uploader;
        !uploader.is_plain()
            && !uploader.is(&receipt.uploader)
            && claim.owner.evidence != Evidence::Stated
    };
    !receipt.uploader.is_plain() && !receipt.certain && claims.iter().all(is_other)
}

/// Keeps who each of a team's uploaders is, where that is certain.
fn note_members(receipt: &mut Receipt, claims: &[Claim]) {
    for claim in claims {
        if claim.owner.evidence > Evidence::Named {
            let uploader = &claim.upload.uploader;
            receipt
                .uploaders
                .retain(|(earlier, _)| !earlier.is(uploader));
            receipt
                .uploaders
                .push((uploader.clone(), claim.owner.user.clone()));
        }
    }
}

/// A note, if a team's members handed in different files and the instructor has not chosen.
fn rivalry(entry: &str, claims: &[Claim]) -> Option<String> {
    if claims[0].standing(entry).is_chosen {
        return None;
    }
    let is_rival = |&at: &usize| {
        claims[..at]
            .iter()
            .any(|better| better.differs_from(&claims[at]))
    };
    let rival = &claims[(1..claims.len()).find(is_rival)?];
    Some(format!(
        "its members handed in different files for one role; to choose whose play, give a flag such as --owner {}",
        text::shell_word(&format!("{}={entry}", rival.upload.uploader.key()))
    ))
}
