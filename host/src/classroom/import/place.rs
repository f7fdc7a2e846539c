//! Writes the chosen files into the plugin folder. Whatever they displace is moved, never deleted.

use super::choose::Strategy;
use super::claims::Claim;
use super::ledger::Handed;
use super::unpack::{Staged, Upload};
use super::{Imported, Ledger, Options, Receipt, page, source_likeness, unpack};
use crate::classroom::homepage::{self, Homepage};
use crate::error::{OrFile, Result};
use crate::plugins::names::Form;
use crate::seat::Role;
use crate::{files, text};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const REPLACED: &str = "replaced";
const EXTENSIONS: [&str; 4] = ["rs", "so", "dylib", "dll"];

/// Takes out entries that now go by another name, as after adding `--roster` or `--teams`, and the
/// `dissolved` teams. Returns their names.
pub fn retire_renamed(
    claims: &[Claim],
    dissolved: &[String],
    ledger: &mut Ledger,
    dir: &Path,
) -> Result<Vec<String>> {
    let teams = &ledger.teams;
    let is_stale = |user: &String, receipt: &Receipt| {
        let is_replaced_by = |claim: &Claim| {
            let theirs = &claim.upload.uploader;
            if claim.user == *user {
                let by_systems = !theirs.is_plain() && !receipt.uploader.is_plain();
                return by_systems && !theirs.is(&receipt.uploader) && !teams.contains_key(user);
            }
            let mut uploaders = claim
                .uploaders
                .iter()
                .map(|(uploader, _)| uploader)
                .chain(claim.certain.then_some(theirs));
            let was_plain = receipt.uploader.is_plain()
                && !theirs.is_plain()
                && receipt.uploader == claim.upload.by_name;
            uploaders.any(|uploader| uploader.is(&receipt.uploader))
                || (was_plain && claims.iter().all(|other| other.user != *user))
                || teams
                    .get(&claim.user)
                    .is_some_and(|team| team.members.contains_key(user))
        };
        dissolved.contains(user) || claims.iter().any(is_replaced_by)
    };
    let mut retired = Vec::new();
    for (user, _) in ledger
        .students
        .extract_if(.., |user, receipt| is_stale(user, receipt))
    {
        for role in Role::ALL {
            paths(dir, &user, role).try_for_each(|path| set_aside(&path, dir))?;
        }
        set_aside(&homepage::folder_of(dir, &user), dir)?;
        retired.push(user);
    }
    Ok(retired)
}

pub fn place(
    claim: &Claim,
    chosen: BTreeMap<Role, &Strategy>,
    options: &Options,
    ledger: &mut Ledger,
    dir: &Path,
) -> Result<Imported> {
    let (user, uploader) = (&claim.user, &claim.upload.uploader);
    let members = ledger
        .teams
        .get(user)
        .map(|team| team.members.keys().cloned().collect());
    let receipt = ledger
        .students
        .entry(user.clone())
        .or_insert_with(|| Receipt {
            uploader: uploader.clone(),
            certain: claim.certain,
            person: None,
            uploaders: Vec::new(),
            may_be_team: false,
            roles: BTreeMap::new(),
        });
    // A file that came by e-mail does not erase who the course system says they are.
    if !uploader.is_plain() {
        if !uploader.is(&receipt.uploader) {
            receipt.person = None;
        }
        (receipt.uploader, receipt.certain) = (uploader.clone(), claim.certain);
        receipt.may_be_team = claim.may_be_team;
    }
    receipt.person = claim.person.clone().or(receipt.person.take());
    receipt
        .uploaders
        .retain(|(earlier, _)| !claim.uploaders.iter().any(|(now, _)| now.is(earlier)));
    receipt.uploaders.extend_from_slice(&claim.uploaders);
    let mut notes = claim.notes.clone();
    let latest = claim.upload.files.iter().map(|file| &file.attempt).max();
    for (role, strategy) in chosen {
        let file = strategy.file;
        let bytes = unpack::contents(file)?;
        let hash = blake3::hash(&bytes).to_string();
        let (extension, likeness) = match strategy.form {
            Form::Source => ("rs".into(), source_likeness(&bytes)),
            Form::Library => (file.extension().replace("txt", "so"), hash.clone()),
        };
        let name = format!("{user}{role}.{extension}");
        let path = dir.join(&name);
        let before = receipt
            .roles
            .get(role.name())
            .filter(|_| paths(dir, user, role).any(|path| path.exists()));
        if before.is_some_and(|before| {
            !file.attempt.is_empty()
                && before.attempt > file.attempt
                && !claim.is_instructors_choice
        }) {
            notes.push(format!(
                "the {role} of a later attempt was imported before, and stays"
            ));
            continue;
        }
        if fs::read(&path).is_ok_and(|there| there == bytes) {
            // Left alone, so that its date stays.
        } else if before.is_some_and(|before| before.hash == hash) {
            notes.push(format!(
                "{name} was edited after an earlier import, and stays as edited"
            ));
        } else {
            if paths(dir, user, role).any(|path| path.exists()) {
                notes.push(format!("the earlier {role} was moved to {REPLACED}/"));
            }
            paths(dir, user, role).try_for_each(|path| set_aside(&path, dir))?;
            files::write(&path, &bytes)?;
        }
        if strategy.user.as_ref() != Some(user) {
            notes.push(format!("{} became {name}", file.name()));
        }
        if latest.is_some_and(|latest| *latest != file.attempt) {
            notes.push(format!(
                "the latest attempt has no {role}, so that of {} is taken",
                file.attempt
            ));
        }
        let was_late = before.is_some_and(|before| before.late && before.hash == hash);
        let handed = Handed {
            original: file.shown(),
            attempt: file.attempt.clone(),
            late: file.late
                || options
                    .due
                    .map_or(was_late, |due| due.is_before(&file.attempt)),
            hash,
            likeness,
        };
        receipt.roles.insert(role.name().into(), handed);
    }
    if let Some(upload) = claim.page {
        place_page(upload, &homepage::folder_of(dir, user), options, dir)?;
    }
    let roles = Role::ALL.map(Role::name).into_iter();
    Ok(Imported {
        user: user.clone(),
        uploader: uploader.clone(),
        roles: roles
            .filter(|&role| receipt.roles.contains_key(role))
            .collect(),
        homepage: Homepage::imported(dir, user).is_some(),
        late: receipt.is_late(),
        members: members.unwrap_or_default(),
        notes,
    })
}

fn place_page(upload: &Upload, folder: &Path, options: &Options, dir: &Path) -> Result<()> {
    // The mark makes it UTF-8 to every later reader, whatever it may declare.
    let contents = |file: &Staged| {
        let bytes = unpack::contents(file)?;
        let is_text = matches!(&*file.extension(), "html" | "htm" | "css");
        Ok(
            match options
                .reading
                .encoding
                .filter(|_| is_text && homepage::is_undeclared(&bytes))
            {
                Some(encoding) => {
                    format!("\u{feff}{}", text::decode_as(&bytes, encoding)).into_bytes()
                }
                None => bytes,
            },
        )
    };
    let wanted = page::gather(upload)?;
    let mut unchanged = true;
    for (path, file) in &wanted {
        unchanged &= fs::read(folder.join(path)).ok() == Some(contents(file)?);
    }
    if unchanged {
        return Ok(());
    }
    set_aside(folder, dir)?;
    for (path, file) in wanted {
        let path = folder.join(path);
        path.parent().map_or(Ok(()), files::create_folder)?;
        files::write(&path, &contents(file)?)?;
    }
    Ok(())
}

fn paths(dir: &Path, user: &str, role: Role) -> impl Iterator<Item = PathBuf> {
    EXTENSIONS
        .into_iter()
        .map(move |extension| dir.join(format!("{user}{role}.{extension}")))
}

/// Moves a file or folder, if it exists, to `replaced/N/`, with the lowest N that is free.
fn set_aside(path: &Path, dir: &Path) -> Result<()> {
    let Some(name) = path.file_name().filter(|_| path.symlink_metadata().is_ok()) else {
        return Ok(());
    };
    let mut number = 1;
    let folder = |number: u32| dir.join(REPLACED).join(number.to_string());
    while folder(number).join(name).symlink_metadata().is_ok() {
        number += 1;
    }
    files::create_folder(&folder(number))?;
    files::rename(path, &folder(number).join(name)).or_file("move", path)
}
