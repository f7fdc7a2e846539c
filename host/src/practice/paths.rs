//! The player at a path: one plugin file, or a folder with one user's files.

use crate::base::error::{Error, Result};
use crate::seats::Role;
use crate::submissions::{Folder, Student, names};
use crate::text;
use std::path::Path;

const MAX_NOTES_SHOWN: usize = 10;

pub fn student(path: &Path) -> Result<Student> {
    match std::fs::metadata(path) {
        Ok(found) if found.is_dir() => in_folder(path),
        Ok(_) => in_file(path),
        Err(cause) => Err(Error::Usage(format!(
            "cannot read {}: {cause}. A player with a / in it is a path from the current folder.",
            path.display()
        ))),
    }
}

fn in_folder(path: &Path) -> Result<Student> {
    let (mut students, ignored) = Folder::open(path)?.into_own().everyone();
    let folder = path.display();
    Err(Error::Usage(match students.len() {
        1 => return Ok(students.remove(0)),
        0 => {
            let notes = ignored
                .iter()
                .take(MAX_NOTES_SHOWN)
                .map(|note| format!("{note}\n"));
            format!(
                "there is no plugin in {folder}.\n{}{}",
                String::from_iter(notes),
                shape()
            )
        }
        users => {
            let names = Vec::from_iter(students.iter().map(|one| &one.name));
            format!(
                "{folder} holds the plugins of {users} users: {}. Name one file, or a folder with one user's files.",
                text::some_of(&names)
            )
        }
    }))
}

fn shape() -> String {
    let files = names::expected("beavis", Role::Offense, None);
    format!("A plugin is a file such as {files}.")
}

fn in_file(path: &Path) -> Result<Student> {
    let (mut students, ignored) = Folder::of(path, vec![path.into()]).into_own().everyone();
    students.pop().ok_or_else(|| {
        let notes = String::from_iter(ignored.iter().map(|note| format!("{note}\n")));
        Error::Usage(format!(
            "{} is not a plugin.\n{notes}{}",
            path.display(),
            shape()
        ))
    })
}
