//! The folder that `host new` gives a student, and `host new-game` an instructor.

use crate::base::cache::MAX_LIBRARY_BYTES;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::game::Info;
use crate::languages::{self, Files, Language, rust};
use crate::seats::{House, Role};
use crate::settings::course;
use crate::submissions::{Folder, Submission, names};
use crate::text;
use std::env::consts::DLL_EXTENSION;
use std::path::Path;

pub struct Starter {
    pub user: String,
    /// The files to edit.
    pub sources: Vec<String>,
    /// Supporting files that were there already, and were left as they were.
    pub kept: Vec<String>,
    /// Whether the course's `matchbox.toml` was copied in.
    pub has_course_rules: bool,
}

/// Writes a game's starter into `folder`, which may already hold another game's. It replaces
/// nothing. A `matchbox.toml` in `course_folder` is copied, so that its rules follow the student.
pub fn write(
    name: &str,
    game: &Info,
    language: &'static dyn Language,
    folder: &Path,
    course_folder: &Path,
) -> Result<Starter> {
    let user = username(name)?;
    let mut support = language.project(&user, game.roles, game.file());
    support.extend(game.file().map(|own| (own.file_name(), own.source.clone())));
    let rules = course_folder.join(course::FILE_NAME);
    let has_course_rules = rules.is_file() && !folder.join(course::FILE_NAME).exists();
    if has_course_rules {
        let rules = files::read_text(&rules, course::MAX_BYTES)?;
        support.push((course::FILE_NAME.to_owned(), rules));
    }
    let source = |&role| {
        Some((
            language.file(&user, role),
            language.starter(&user, role, game.own)?,
        ))
    };
    let sources = game
        .roles
        .iter()
        .map(source)
        .collect::<Option<Files>>()
        .ok_or_else(|| {
            Error::Usage(format!(
                "{} plays only the built-in games. Choose rust, python or java with --language.",
                language.name()
            ))
        })?;
    let kept = write_folder(folder, language, &support, &sources)?;
    if game.own.is_some() {
        copy_house_libraries(course_folder, folder)?;
    }
    Ok(Starter {
        kept,
        sources: sources.into_iter().map(|(file, _)| file).collect(),
        user,
        has_course_rules,
    })
}

/// Writes a small working game into `folder`, and returns the names of its sources, the game's first.
pub fn write_game(name: &str, folder: &Path) -> Result<Vec<String>> {
    let (sources, support) = rust::starter::first_game(name);
    write_folder(folder, &rust::Rust, &support, &sources)?;
    Ok(sources.into_iter().map(|(file, _)| file).collect())
}

/// Copies the libraries of the house players that a course hands out beside its game. Their sources stay.
fn copy_house_libraries(course_folder: &Path, folder: &Path) -> Result<()> {
    for house in House::STRONG {
        let file = format!("{}{}.{DLL_EXTENSION}", house.name(), Role::Player);
        let (from, to) = (course_folder.join(&file), folder.join(&file));
        if from.is_file() && !to.exists() {
            files::write(&to, &files::read(&from, MAX_LIBRARY_BYTES)?)?;
        }
    }
    Ok(())
}

/// Returns the names of the supporting files that were there already. It refuses if a source is.
fn write_folder(
    folder: &Path,
    language: &dyn Language,
    support: &Files,
    sources: &Files,
) -> Result<Vec<String>> {
    let exists = |file: &str| folder.join(file).symlink_metadata().is_ok();
    if let Some((taken, _)) = sources.iter().find(|(file, _)| exists(file)) {
        return Err(Error::Failed(format!(
            "{} already exists, and host new never overwrites. To start again, rename that folder or run this in another.",
            folder.join(taken).display()
        )));
    }
    files::create_folder(folder)?;
    let (api_folder, api) = language.api();
    if !exists(api_folder) {
        files::write_tree(&folder.join(api_folder), api)?;
    }
    let mut kept = Vec::new();
    // The sources come last, so that a run which failed half-way can be repeated.
    for (file, text) in support.iter().chain(sources) {
        if exists(file) {
            kept.push(file.clone());
        } else {
            files::write_tree(folder, &[(file, text)])?;
        }
    }
    Ok(kept)
}

/// Whether [`write()`] has made this folder for this user. Its name says nothing: a home folder has that too.
pub fn is_in(folder: &Path, name: &str) -> bool {
    let has_api = |language: &&dyn Language| folder.join(language.api().0).exists();
    let is_loose = |file: &Submission| file.path.parent() == Some(folder);
    let student = || Folder::open(folder)?.into_own().student(name);
    let has_files = || student().is_ok_and(|student| student.roles.values().any(is_loose));
    languages::ALL.iter().any(has_api) && has_files()
}

/// The language of the starter that is in this folder, if one is.
pub fn language_in(folder: &Path, name: &str) -> Option<&'static dyn Language> {
    languages::of(
        Folder::open(folder)
            .ok()?
            .into_own()
            .student(name)
            .ok()?
            .any_file()?,
    )
}

fn username(name: &str) -> Result<String> {
    let user = names::normalise(name);
    match names::problem_as_new(&user) {
        None => Ok(user),
        Some(problem) => Err(Error::Usage(format!(
            "\"{}\" cannot be a username: {problem}. Use your course login, as in host new beavis.",
            text::one_line(name)
        ))),
    }
}
