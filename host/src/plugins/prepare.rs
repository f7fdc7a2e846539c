//! From a submitted file to a library that may be loaded, or the reason there is none.

use super::inspect::{self, MAX_LIBRARY_BYTES};
use super::names::Form;
use super::{Builder, MAX_SOURCE_BYTES, Submission};
use crate::error::{OrFile, Result};
use crate::seat::{Fault, ForfeitKind, Role};
use crate::{files, text};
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
}

/// Builds a source if need be, and checks the library's bytes. With `keep_in`, the bytes that were
/// checked are copied there under their hash, so that replacing the submission changes nothing.
pub fn prepare(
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
    let plugin = |hash: blake3::Hash, library| Plugin {
        file: file.clone(),
        modified: *modified,
        hash: hash.to_string(),
        library,
    };

    let limit = size_limit(*form);
    let size = fs::metadata(path).or_file("read", path)?.len();
    if size > limit {
        let objection = format!(
            "is larger than the limit of {}.\nLeave out large tables, and build with --release.",
            text::bytes(limit)
        );
        return Ok(plugin(
            blake3::hash(&size.to_le_bytes()),
            Err(refuse(objection)),
        ));
    }
    let submitted = files::read(path, limit)?;
    let hash = blake3::hash(&submitted);
    let (library, bytes) = match form {
        Form::Library => (path.clone(), submitted),
        Form::Source => match builder.build(file, &submitted)? {
            Ok(built) => {
                let bytes = files::read(&built, MAX_LIBRARY_BYTES)?;
                (built, bytes)
            }
            Err(objection) => return Ok(plugin(hash, Err(refuse(objection)))),
        },
    };
    if let Some(objection) = inspect::objection(&bytes, role) {
        return Ok(plugin(hash, Err(refuse(objection))));
    }
    let library = match keep_in {
        Some(folder) => keep(
            &bytes,
            if *form == Form::Library {
                hash
            } else {
                blake3::hash(&bytes)
            },
            folder,
        )?,
        None => library,
    };
    Ok(plugin(
        hash,
        Ok(std::path::absolute(&library).or_file("find", &library)?),
    ))
}

fn size_limit(form: Form) -> u64 {
    match form {
        Form::Source => MAX_SOURCE_BYTES,
        Form::Library => MAX_LIBRARY_BYTES,
    }
}

/// The [`Plugin::hash`] that preparing this submission would give.
pub fn hash(Submission { path, form, .. }: &Submission) -> Result<String> {
    let (size, limit) = (
        fs::metadata(path).or_file("read", path)?.len(),
        size_limit(*form),
    );
    let bytes = if size > limit {
        size.to_le_bytes().into()
    } else {
        files::read(path, limit)?
    };
    Ok(blake3::hash(&bytes).to_string())
}

fn keep(bytes: &[u8], hash: blake3::Hash, folder: &Path) -> Result<PathBuf> {
    let path = folder.join(format!(
        "{}.{}",
        &hash.to_hex()[..32],
        std::env::consts::DLL_EXTENSION
    ));
    if fs::metadata(&path).map_or(true, |kept| kept.len() != bytes.len() as u64) {
        files::create_folder(folder)?;
        files::write(&path, bytes)?;
    }
    Ok(path)
}

/// [`prepare`] on `jobs` threads. The plugins come back in the order asked for.
pub fn prepare_all(
    wanted: &[(&Submission, Role)],
    builder: &Builder,
    keep_in: Option<&Path>,
    jobs: usize,
) -> Result<Vec<Plugin>> {
    let mut results: Vec<Option<Result<Plugin>>> = vec![None; wanted.len()];
    let queue = Mutex::new(wanted.iter().zip(&mut results));
    let failed = AtomicBool::new(false);
    let next = || {
        queue
            .lock()
            .ok()?
            .next()
            .filter(|_| !failed.load(Ordering::Relaxed))
    };
    std::thread::scope(|scope| {
        for _ in 0..jobs.min(wanted.len()) {
            scope.spawn(|| {
                while let Some((&(submission, role), result)) = next() {
                    let outcome = result.insert(prepare(submission, role, builder, keep_in));
                    failed.fetch_or(outcome.is_err(), Ordering::Relaxed);
                }
            });
        }
    });
    results.into_iter().flatten().collect()
}
