//! The player at a path: one plugin file, or a folder with one user's files.

use crate::error::{Error, Result};
use crate::plugins::inspect::{self, MAX_LIBRARY_BYTES};
use crate::plugins::names::{self, Form};
use crate::plugins::{Folder, Student, Submission};
use crate::seat::Role;
use crate::{files, text};
use std::fs::Metadata;
use std::path::Path;
use std::time::SystemTime;

const SHAPE: &str = "A plugin is a file such as beavisOffense.rs or beavisOffense.so.";
const MAX_NAMES_SHOWN: usize = 10;

pub fn student(path: &Path) -> Result<Student> {
    match std::fs::metadata(path) {
        Ok(found) if found.is_dir() => in_folder(path),
        Ok(found) => in_file(path, &found),
        Err(cause) => Err(Error::Usage(format!(
            "cannot read {}: {cause}. A player with a / in it is a path from the current folder.",
            path.display()
        ))),
    }
}

fn in_folder(path: &Path) -> Result<Student> {
    let (mut students, ignored) = Folder::open(path)?.everyone();
    let folder = path.display();
    Err(Error::Usage(match students.len() {
        1 => return Ok(students.remove(0)),
        0 => {
            let notes = ignored
                .iter()
                .take(MAX_NAMES_SHOWN)
                .map(|note| format!("{note}\n"));
            format!(
                "there is no plugin in {folder}.\n{}{SHAPE}",
                String::from_iter(notes)
            )
        }
        users => {
            let names = students
                .iter()
                .take(MAX_NAMES_SHOWN)
                .map(|one| one.name.clone());
            let more =
                (users > MAX_NAMES_SHOWN).then(|| format!("{} more", users - MAX_NAMES_SHOWN));
            format!(
                "{folder} holds the plugins of {users} users: {}. Name one file, or a folder with one user's files.",
                text::list(names.chain(more))
            )
        }
    }))
}

fn in_file(path: &Path, metadata: &Metadata) -> Result<Student> {
    let refusal = |reason: &str| {
        Error::Usage(format!(
            "{} is not a plugin: {reason}. {SHAPE}",
            path.display()
        ))
    };
    let file = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let Some(name) = names::parse(&file, None).filter(|_| metadata.is_file()) else {
        return Err(refusal(
            "it is no library, and no source whose name ends in its role",
        ));
    };
    let bytes = (name.form == Form::Library).then(|| files::read(path, MAX_LIBRARY_BYTES));
    let label = bytes.transpose()?.and_then(|bytes| inspect::label(&bytes));
    let name = names::parse(&file, label.as_ref().map(|label| &*label.crate_name)).unwrap_or(name);
    if let Some(objection) = names::objection(&name.user) {
        return Err(refusal(&objection));
    }
    let submission = Submission {
        path: path.to_owned(),
        file,
        form: name.form,
        modified: metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH),
    };
    // A broken library stands in for every role, so that its fault is reported.
    let roles = name
        .role
        .map(|role| vec![role])
        .or(label.map(|label| label.roles));
    let roles = roles.unwrap_or_else(|| Role::ALL.into());
    Ok(Student {
        name: name.user,
        roles: roles
            .into_iter()
            .map(|role| (role, submission.clone()))
            .collect(),
        ..Student::default()
    })
}
