//! From a submitted file to a library that may be loaded, or the reason there is none.

use super::Submission;
use super::names::Form;
use crate::base::cache::MAX_LIBRARY_BYTES;
use crate::base::cache::keep;
use crate::base::error::{Error, OrFile, Result};
use crate::base::files;
use crate::languages::rust::Author;
use crate::languages::rust::{Builder, MAX_SOURCE_BYTES};
use crate::seats::inspect::{self};
use crate::seats::{Fault, ForfeitKind, Role};
use crate::text;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

/// One role of one student, ready to play or to forfeit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plugin {
    /// The name of the submitted file.
    pub file: String,
    pub modified: SystemTime,
    /// BLAKE3 of the submitted file, in hexadecimal.
    pub hash: String,
    pub library: Result<PathBuf, Fault>,
    /// What the library was built from, if it was built.
    pub source: Option<Vec<u8>>,
}

/// Builds a source if need be, and checks the library's bytes. With `keep_in`, the bytes that were
/// checked are copied there under their hash, so that replacing the submission changes nothing.
pub fn prepare(
    submission: &Submission,
    role: Role,
    builder: &Builder,
    keep_in: Option<&Path>,
) -> Result<Plugin> {
    prepare_from(read(submission)?, submission, role, builder, keep_in)
}

/// A submission's bytes, or its size if that is over the limit.
type Contents = Result<Vec<u8>, u64>;

fn prepare_from(
    contents: Contents,
    submission: &Submission,
    role: Role,
    builder: &Builder,
    keep_in: Option<&Path>,
) -> Result<Plugin> {
    let Submission {
        path,
        file,
        form,
        modified,
    } = submission;
    let refuse = |objection: String| {
        Fault::new(
            ForfeitKind::Load,
            text::harmless(&format!("{file} {objection}")),
        )
    };
    let hash = hash_of(&contents);
    let plugin = |library| Plugin {
        file: file.clone(),
        modified: *modified,
        hash,
        library,
        source: None,
    };

    let Ok(submitted) = contents else {
        return Ok(plugin(Err(refuse(format!(
            "is larger than the limit of {}.\nLeave out large tables, and build with --release.",
            text::bytes(size_limit(*form))
        )))));
    };
    let game = builder.game().filter(|_| role == Role::Player);
    if role == Role::Player && game.is_none() {
        return Err(Error::Usage(format!(
            "{file} is a Player, which needs its course's game. Put the file NAME{} beside it.",
            crate::languages::rust::game_file::ENDING
        )));
    }
    let source = (*form == Form::Source).then(|| submitted.clone());
    let (library, bytes) = match form {
        Form::Library => (path.clone(), submitted),
        Form::Source => match builder.build(file, &submitted, Author::Student, game.is_some())? {
            Ok(built) => built,
            Err(objection) => return Ok(plugin(Err(refuse(objection)))),
        },
    };
    if let Some(objection) = inspect::objection(&bytes, role).or_else(|| game?.objection_to(&bytes))
    {
        return Ok(plugin(Err(refuse(objection))));
    }
    let library = match keep_in {
        Some(folder) => keep(&bytes, folder)?,
        None => library,
    };
    let library = std::path::absolute(&library).or_file("find", &library)?;
    Ok(Plugin {
        source,
        ..plugin(Ok(library))
    })
}

/// The library of a source that was kept from the file of this name.
pub fn rebuild(
    file: &str,
    source: Vec<u8>,
    role: Role,
    builder: &Builder,
    keep_in: &Path,
) -> Result<Result<PathBuf, Fault>> {
    let submission = Submission {
        path: file.into(),
        file: file.into(),
        form: Form::Source,
        modified: SystemTime::UNIX_EPOCH,
    };
    Ok(prepare_from(Ok(source), &submission, role, builder, Some(keep_in))?.library)
}

fn read(Submission { path, form, .. }: &Submission) -> Result<Contents> {
    let (size, limit) = (
        fs::metadata(path).or_file("read", path)?.len(),
        size_limit(*form),
    );
    if size > limit {
        return Ok(Err(size));
    }
    files::read(path, limit).map(Ok)
}

fn size_limit(form: Form) -> u64 {
    match form {
        Form::Source => MAX_SOURCE_BYTES,
        Form::Library => MAX_LIBRARY_BYTES,
    }
}

/// The [`Plugin::hash`] that preparing this submission would give.
pub fn hash(submission: &Submission) -> Result<String> {
    Ok(hash_of(&read(submission)?))
}

fn hash_of(contents: &Contents) -> String {
    match contents {
        Ok(bytes) => blake3::hash(bytes).to_string(),
        Err(size) => blake3::hash(&size.to_le_bytes()).to_string(),
    }
}

/// [`prepare`] on `jobs` threads. The plugins come back in the order asked for.
pub fn prepare_all(
    wanted: &[(&Submission, Role)],
    builder: &Builder,
    keep_in: Option<&Path>,
    jobs: usize,
) -> Result<Vec<Plugin>> {
    let mut results: Vec<Option<Result<Plugin>>> = vec![None; wanted.len()];
    // Builds take minutes, in which files may go. So sources are read now, and libraries, which
    // may be too large to hold, come first.
    let mut tasks = Vec::new();
    for (&(submission, role), result) in wanted.iter().zip(&mut results) {
        let source = (submission.form == Form::Source).then(|| read(submission));
        tasks.push((submission, role, source.transpose()?, result));
    }
    tasks.sort_by_key(|task| task.0.form);
    let queue = Mutex::new(tasks.into_iter());
    let failed = AtomicBool::new(false);
    let next = || {
        queue
            .lock()
            .ok()?
            .next()
            .filter(|_| !failed.load(Ordering::Relaxed))
    };
    let work = || {
        while let Some((submission, role, source, result)) = next() {
            let outcome = result.insert(match source {
                Some(source) => prepare_from(source, submission, role, builder, keep_in),
                None => prepare(submission, role, builder, keep_in),
            });
            failed.fetch_or(outcome.is_err(), Ordering::Relaxed);
        }
    };
    std::thread::scope(|scope| {
        // This thread works too, and does it all if the system grants no other.
        for _ in 1..jobs.min(wanted.len()) {
            let _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    drop(queue);
    results.into_iter().flatten().collect()
}
