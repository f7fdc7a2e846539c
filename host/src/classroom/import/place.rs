//! Writes the chosen files into the plugin folder. Whatever they displace is moved, never deleted.

use super::choose::Strategy;
use super::ledger::Handed;
use super::owners::Claim;
use super::{Imported, Ledger, Receipt, page, source_likeness, unpack};
use crate::classroom::homepage::{self, Homepage};
use crate::classroom::roster::Uploader;
use crate::error::{OrFile, Result};
use crate::files;
use crate::plugins::names::Form;
use crate::seat::Role;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const REPLACED: &str = "replaced";
const EXTENSIONS: [&str; 4] = ["rs", "so", "dylib", "dll"];

/// Takes out students whose uploader now goes by another name, as after adding `--roster`.
pub fn retire_renamed(claims: &[Claim], ledger: &mut Ledger, dir: &Path) -> Result<()> {
    let is_stale = |user: &String, receipt: &Receipt| {
        let mut theirs = claims
            .iter()
            .filter(|claim| claim.upload.uploader.is(&receipt.uploader));
        let renamed = theirs.any(|claim| claim.certain && claim.user != *user);
        let taken = claims.iter().any(|claim| {
            let by_system = |uploader: &Uploader| !matches!(uploader, Uploader::Plain { .. });
            let other = &claim.upload.uploader;
            claim.user == *user
                && !other.is(&receipt.uploader)
                && by_system(other)
                && by_system(&receipt.uploader)
        });
        renamed || taken
    };
    for (user, _) in ledger
        .students
        .extract_if(.., |user, receipt| is_stale(user, receipt))
    {
        for role in Role::ALL {
            paths(dir, &user, role).try_for_each(|path| set_aside(&path, dir))?;
        }
        set_aside(&dir.join(homepage::FOLDER).join(&user), dir)?;
    }
    Ok(())
}

pub fn place(
    claim: &Claim,
    chosen: BTreeMap<Role, &Strategy>,
    due: Option<&str>,
    ledger: &mut Ledger,
    dir: &Path,
) -> Result<Imported> {
    let (user, uploader) = (&claim.user, &claim.upload.uploader);
    let receipt = ledger
        .students
        .entry(user.clone())
        .or_insert_with(|| Receipt {
            uploader: uploader.clone(),
            certain: claim.certain,
            roles: BTreeMap::new(),
        });
    // A file that came by e-mail does not erase who the course system says they are.
    if !matches!(uploader, Uploader::Plain { .. }) {
        (receipt.uploader, receipt.certain) = (uploader.clone(), claim.certain);
    }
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
        if before.is_some_and(|before| !file.attempt.is_empty() && before.attempt > file.attempt) {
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
            late: file.late || due.map_or(was_late, |due| *file.attempt > *due),
            hash,
            likeness,
        };
        receipt.roles.insert(role.name().into(), handed);
    }
    if claim.has_page {
        place_page(claim, dir)?;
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
        notes,
    })
}

fn place_page(claim: &Claim, dir: &Path) -> Result<()> {
    let folder = dir.join(homepage::FOLDER).join(&claim.user);
    let wanted = page::gather(claim.upload)?;
    let mut unchanged = true;
    for (path, file) in &wanted {
        unchanged &= fs::read(folder.join(path)).ok() == Some(unpack::contents(file)?);
    }
    if unchanged {
        return Ok(());
    }
    set_aside(&folder, dir)?;
    for (path, file) in wanted {
        let path = folder.join(path);
        path.parent().map_or(Ok(()), files::create_folder)?;
        files::write(&path, &unpack::contents(file)?)?;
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
    fs::rename(path, folder(number).join(name)).or_file("move", path)
}
