//! From a submitted file to a library that may be loaded, or the reason there is none.

use super::names::{self, Form};
use super::{Reach, Submission};
use crate::base::cache::{self, MAX_LIBRARY_BYTES};
use crate::base::error::{Error, OrFile, Result};
use crate::base::files;
use crate::languages::{
    self, Author, Builder, Built, GameFile, Lack, MAX_SOURCE_BYTES, Source, game_file,
};
use crate::seats::isolation::{Entrant, Program};
use crate::seats::{Fault, ForfeitKind, Role, inspect};
use crate::text;
use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

/// One role of one student, ready to play or to forfeit.
#[derive(Clone)]
pub struct Plugin {
    pub submission: Submission,
    pub role: Role,
    /// Of a library's bytes, or [`Source::hash`], in hexadecimal.
    pub hash: String,
    pub program: Result<Program, Fault>,
    /// What the program was built from, if it was built.
    pub source: Option<Source>,
    /// See [`Language::runtime_version`](languages::Language::runtime_version).
    pub runtime: Option<String>,
}

impl Plugin {
    pub fn entrant(&self, name: &str) -> Entrant {
        Entrant::plugin(name, self.role, self.program.clone())
    }
}

/// Stands in for a role that was not submitted, and forfeits every game.
/// `other` is any file that they did submit.
pub fn missing(user: &str, role: Role, other: Option<&str>) -> Entrant {
    let files = names::expected(user, role, other);
    let message = format!("no {role} was submitted.\nAdd {files} to the folder.");
    Entrant::plugin(user, role, Err(Fault::new(ForfeitKind::Missing, message)))
}

/// Builds each source and checks each library, on `jobs` threads. The plugins come back in the order
/// asked for. With `keep_in`, the bytes that were checked are copied there under their hash, so that
/// replacing a submission changes nothing.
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
        let contents = match submission.form {
            Form::Source => Some(read(submission)?),
            Form::Library => None,
        };
        tasks.push((submission, role, contents, result));
    }
    tasks.sort_by_key(|(submission, ..)| submission.form);
    let queue = Mutex::new(tasks.into_iter());
    let failed = AtomicBool::new(false);
    let next = || queue.lock().ok()?.next();
    let work = || {
        while !failed.load(Ordering::Relaxed)
            && let Some((submission, role, contents, result)) = next()
        {
            let plugin = contents
                .map_or_else(|| read(submission), Ok)
                .and_then(|contents| prepare(contents, submission, role, builder, keep_in));
            failed.fetch_or(plugin.is_err(), Ordering::Relaxed);
            *result = Some(plugin);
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

fn prepare(
    contents: Contents,
    submission: &Submission,
    role: Role,
    builder: &Builder,
    keep_in: Option<&Path>,
) -> Result<Plugin> {
    let (file, hash) = (&submission.file, contents.hash());
    let mut source = None;
    let program = match contents {
        Contents::TooLarge(_) => {
            let limit = text::bytes(size_limit(submission.form));
            let why = format!(
                "is larger than the limit of {limit}.\nLeave out large tables, and build with --release."
            );
            Err(load_fault(file, &why))
        }
        Contents::Source(whole, lack) => build(source.insert(whole), role, builder, keep_in)?
            .map_err(|fault| explain_lack(fault, lack.as_ref(), submission)),
        Contents::Library(bytes) => {
            let program = languages::program(file, submission.path.clone());
            let game = game_for(file, role, builder)?;
            match builder.allowed.refusal_of_library(&bytes) {
                Some(why) => Err(load_fault(file, &why)),
                None => accept(Built { program, bytes }, role, game, keep_in)?,
            }
        }
    };
    let runtime =
        match (&source, &program) {
            (Some(source), Ok(program)) if !source.language().builds_libraries() => source
                .language()
                .runtime_version(&files::read(&program.path, MAX_LIBRARY_BYTES)?)?,
            _ => None,
        };
    Ok(Plugin {
        runtime,
        submission: submission.clone(),
        role,
        hash,
        source: source.filter(|_| program.is_ok()),
        program,
    })
}

/// Adds to a failed build's message which helper it was without.
fn explain_lack(mut fault: Fault, lack: Option<&Lack>, submission: &Submission) -> Fault {
    let (file, user) = (
        &submission.file,
        names::parse_any(&submission.file, None, true),
    );
    let remedy = match (lack, user) {
        (Some(Lack::Absent(_)), Some(name)) if submission.reach != Reach::Home => format!(
            " In a class's folder, a strategy and its helpers go together in {}/, as host import puts them.",
            name.user
        ),
        _ => String::new(),
    };
    if let Some(lack) = lack {
        let message = format!("{}\n{file} {lack}.{remedy}", fault.message);
        fault = Fault::new(fault.kind, text::harmless(&message));
    }
    fault
}

/// [`prepare_all`] for one source that lies in no folder.
pub fn build(
    source: &Source,
    role: Role,
    builder: &Builder,
    keep_in: Option<&Path>,
) -> Result<Result<Program, Fault>> {
    let (game, language) = (game_for(source.main(), role, builder)?, source.language());
    let built = builder.build(source, Author::Student, game)?;
    match built.and_then(|built| language.lacks(source, role).map_or(Ok(built), Err)) {
        Ok(built) if language.builds_libraries() => accept(built, role, game, keep_in),
        Ok(built) => keep(built, keep_in).map(Ok),
        Err(why) => Ok(Err(load_fault(source.main(), &why))),
    }
}

/// The course's own game, if the role is one that needs it.
fn game_for<'a>(file: &str, role: Role, builder: &'a Builder) -> Result<Option<&'a GameFile>> {
    match (role, builder.game()) {
        (Role::Player, None) => Err(Error::Usage(format!(
            "{file} is a Player, which needs its course's game. Put the file NAME{} beside it.",
            game_file::ENDING
        ))),
        (Role::Player, game) => Ok(game),
        _ => Ok(None),
    }
}

/// Checks a library's bytes, and keeps them if that is wanted.
fn accept(
    built: Built,
    role: Role,
    game: Option<&GameFile>,
    keep_in: Option<&Path>,
) -> Result<Result<Program, Fault>> {
    match inspect::why_unplayable(&built.bytes, role).or_else(|| game?.mismatch(&built.bytes)) {
        Some(why) => Ok(Err(load_fault(&built.program.file, &why))),
        None => keep(built, keep_in).map(Ok),
    }
}

fn keep(Built { mut program, bytes }: Built, keep_in: Option<&Path>) -> Result<Program> {
    if let Some(folder) = keep_in {
        program.path = cache::keep(&bytes, folder)?;
    }
    program.path = std::path::absolute(&program.path).or_file("find", &program.path)?;
    Ok(program)
}

/// `why` is the rest of a sentence that starts with the file's name.
fn load_fault(file: &str, why: &str) -> Fault {
    Fault::new(ForfeitKind::Load, text::harmless(&format!("{file} {why}")))
}

/// The [`Plugin::hash`] that preparing this submission would give.
pub fn hash(submission: &Submission) -> Result<String> {
    Ok(read(submission)?.hash())
}

enum Contents {
    Library(Vec<u8>),
    Source(Source, Option<Lack>),
    /// With its size.
    TooLarge(u64),
}

impl Contents {
    fn hash(&self) -> String {
        match self {
            Self::Library(bytes) => blake3::hash(bytes).to_string(),
            Self::Source(source, _) => source.hash().to_string(),
            Self::TooLarge(size) => blake3::hash(&size.to_le_bytes()).to_string(),
        }
    }
}

fn read(submission: &Submission) -> Result<Contents> {
    let Submission { path, form, .. } = submission;
    let size = fs::metadata(path).or_file("read", path)?.len();
    if size > size_limit(*form) {
        return Ok(Contents::TooLarge(size));
    }
    match form {
        Form::Library => files::read(path, MAX_LIBRARY_BYTES).map(Contents::Library),
        Form::Source => submission
            .source()
            .map(|(source, lack)| Contents::Source(source, lack)),
    }
}

fn size_limit(form: Form) -> u64 {
    match form {
        Form::Source => MAX_SOURCE_BYTES,
        Form::Library => MAX_LIBRARY_BYTES,
    }
}
