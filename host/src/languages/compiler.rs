//! One confined run of any language's compiler, and what its failure means.

use super::Source;
use crate::base::cache::MAX_LIBRARY_BYTES;
use crate::base::error::{Error, OrFile, Result};
use crate::base::files;
use crate::system::{self, BuildLimits, Compiled};
use crate::text;
use std::env::consts::DLL_EXTENSION;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

pub const LIMITS: BuildLimits = BuildLimits {
    time: Duration::from_secs(60),
    memory: 2 << 30,
    file_size: MAX_LIBRARY_BYTES,
};

/// How much of what the compiler prints is kept.
const MAX_MESSAGE_BYTES: u64 = 8 << 10;

/// A language's tools, ready to use.
pub trait Compiler: Send + Sync {
    /// Changes with the tools' versions.
    fn id(&self) -> blake3::Hash;

    fn compile(&self, source: &Source, place: &Workplace) -> Result<Attempt>;

    /// Builds a source that is known to be good. The error says what this machine lacks.
    fn prove(&self, place: &Workplace) -> Result<()>;
}

/// The bytes that were built, or why there are none.
pub type Attempt = Result<Vec<u8>, Failure>;

/// Where, and as whom, a compiler runs.
pub struct Workplace<'a> {
    pub cache: &'a Path,
    /// An empty folder in the cache.
    pub folder: &'a Path,
    /// See [`system::run_as_stranger`].
    pub as_stranger: bool,
}

impl Workplace<'_> {
    /// Where the compiler is to put what it builds.
    pub fn output(&self) -> PathBuf {
        self.folder.join(format!("plugin.{DLL_EXTENSION}"))
    }

    /// Runs a compiler on a copy of the source. It may read nothing else but the system's files and
    /// the folders of its `tools`, unless those are `None`.
    pub fn run(
        &self,
        mut compiler: Command,
        source: &Source,
        tools: Option<&[&Path]>,
        diagnose: fn(&str) -> Diagnosis,
    ) -> Result<Attempt> {
        source.write_into(self.folder)?;
        let log = self.folder.join(".log");
        compiler
            .current_dir(self.folder)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(&log).or_file("write", &log)?);
        if self.as_stranger {
            let around = self.cache.parent().unwrap_or(self.cache);
            self.require_open(around, "Set MATCHBOX_CACHE=/var/cache/matchbox")?;
            system::run_as_stranger(&mut compiler, self.cache, self.folder)
                .or_file("hand over", self.folder)?;
        }
        let ending =
            system::run_compiler(compiler, tools, self.folder, &LIMITS).map_err(|cause| {
                let advice = system::advice(&cause).unwrap_or("Run the command again.");
                Error::Failed(format!(
                    "cannot build {}: {cause}. Nobody forfeits for this. {advice}",
                    source.main()
                ))
            })?;
        if matches!(ending, Compiled::Ended(status) if status.success()) {
            return files::read(&self.output(), MAX_LIBRARY_BYTES).map(Ok);
        }
        let said = start_of(&log)?;
        Ok(Err(Failure {
            ending,
            diagnosis: diagnose(&said),
            said,
        }))
    }

    /// Fails if the compiler runs as a user who cannot enter this folder.
    pub fn require_open(&self, folder: &Path, remedy: &str) -> Result<()> {
        if !self.as_stranger || system::is_open_to_strangers(folder).or_file("read", folder)? {
            return Ok(());
        }
        Err(Error::Failed(format!(
            "this system lacks Landlock, so sources are built as a user who owns nothing, and {} is closed to that user. {remedy}.",
            folder.display()
        )))
    }
}

fn start_of(log: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(log)
        .and_then(|log| log.take(MAX_MESSAGE_BYTES).read_to_end(&mut bytes))
        .or_file("read", log)?;
    let mut said = String::from_utf8_lossy(&bytes).trim_end().to_owned();
    if bytes.len() as u64 == MAX_MESSAGE_BYTES {
        said += "\n(The rest is left out.)";
    }
    Ok(said)
}

pub struct Failure {
    pub ending: Compiled,
    /// What the compiler printed. A source can put any words there.
    pub said: String,
    diagnosis: Diagnosis,
}

/// What a language makes of its compiler's words.
pub struct Diagnosis {
    /// They point at a line of the source, and at no fault of the system's.
    pub is_in_source: bool,
    pub lacked_memory: bool,
    /// Any lines to add for the student.
    pub advice: &'static str,
}

impl Failure {
    /// The rest of a sentence that starts with the source's name, for a source that is at fault.
    pub fn explanation(&self) -> String {
        if self.is_refusal() {
            return format!("does not compile.\n{}{}", self.said, self.diagnosis.advice);
        }
        if self.ending == Compiled::Stuck {
            return "left the compiler waiting for something that never came.\nA build can read only its author's own files.".into();
        }
        let (time, memory) = (text::duration(LIMITS.time), text::bytes(LIMITS.memory));
        let limits = if system::builds_have_a_memory_cap() {
            format!("limits of {time} and {memory} of memory")
        } else {
            format!("limit of {time}")
        };
        format!(
            "could not be built within the {limits}.\nLook for huge constants, and for macros or types that expand without end."
        )
    }

    /// Whether it is an error at some line of the source, and nothing else.
    pub fn is_plain_error(&self) -> bool {
        self.is_refusal() && self.diagnosis.is_in_source
    }

    /// Whether tighter limits than those stated could explain it.
    pub fn may_be_for_want_of_room(&self) -> bool {
        !self.is_plain_error() || self.diagnosis.lacked_memory
    }

    /// Whether the compiler seems to have been denied a thread or a process.
    pub fn was_crowded(&self) -> bool {
        self.said.contains("Resource temporarily unavailable")
    }

    /// False where a passing fault, as of the linker or a busy machine, could explain it.
    pub fn will_recur(&self) -> bool {
        if self.is_refusal() {
            return self.is_plain_error();
        }
        self.ending != Compiled::OutOfTime && !self.was_crowded()
    }

    fn is_refusal(&self) -> bool {
        matches!(self.ending, Compiled::Ended(status) if status.code() == Some(1))
    }
}
