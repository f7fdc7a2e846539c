//! One run of the compiler on one source, and what its failure means.

use super::GameFile;
use super::sdk::Sdk;
use crate::base::cache::MAX_LIBRARY_BYTES;
use crate::base::error::{Error, OrFile, Result};
use crate::base::files;
use crate::system::{self, BuildLimits, Compiled};
use crate::text;
use std::env::consts::DLL_EXTENSION;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

pub(super) const LIMITS: BuildLimits = BuildLimits {
    time: Duration::from_secs(60),
    memory: 2 << 30,
    file_size: MAX_LIBRARY_BYTES,
};

/// How much of what the compiler prints is kept.
const MAX_MESSAGE_BYTES: u64 = 8 << 10;

pub(super) const FLAGS: [&str; 7] = [
    "--edition=2024",
    "-Copt-level=3",
    "-Coverflow-checks=on",
    "-Ccodegen-units=1",
    "-Cstrip=debuginfo",
    "--color=never",
    "-Awarnings",
];

/// What a source is built into.
#[derive(Clone, Copy)]
pub(super) enum Target<'a> {
    Plugin,
    /// The crate that a course's own game becomes.
    Rules(&'a GameFile),
    /// A library that imports that crate, of which these are the bytes.
    PluginFor(&'a GameFile, &'a [u8]),
}

/// Where, and as whom, the compiler runs.
pub(super) struct Bench<'a> {
    pub sdk: &'a Sdk,
    pub cache: &'a Path,
    /// An empty folder in the cache.
    pub work: &'a Path,
    /// See [`system::run_as_stranger`].
    pub as_stranger: bool,
}

/// Runs rustc on a copy of the source that is alone in its folder, and returns the library's bytes.
pub(super) fn compile(
    bench: &Bench,
    file: &str,
    source: &str,
    target: Target,
) -> Result<Result<Vec<u8>, Failure>> {
    let Bench { sdk, work, .. } = *bench;
    files::write(&work.join(file), source.as_bytes())?;
    let (library, log) = (
        work.join(format!("plugin.{DLL_EXTENSION}")),
        work.join("log"),
    );
    let with_path = |flag: &str, path: &Path| {
        [flag.as_ref(), path.as_os_str()]
            .into_iter()
            .collect::<OsString>()
    };
    let mut rustc = Command::new(&sdk.rustc);
    match target {
        Target::Rules(game) => {
            files::write(&work.join(game.file_name()), game.source.as_bytes())?;
            // `derive(Serialize)` names its own crate.
            rustc.arg(with_path("-Lcrate=", &sdk.libraries));
            rustc.args(["--crate-type=rlib", "--crate-name", &game.crate_name()])
        }
        _ => rustc.args(["--crate-type=cdylib", "--crate-name=plugin"]),
    };
    if let Target::PluginFor(game, rules) = target {
        let name = game.crate_name();
        files::write(&work.join(format!("lib{name}.rlib")), rules)?;
        rustc.arg(format!("--extern={name}=lib{name}.rlib"));
    }
    rustc
        .args(FLAGS)
        .arg(with_path("--sysroot=", &sdk.sysroot))
        .arg(with_path("-Ldependency=", &sdk.libraries))
        .args(
            sdk.api_files()?
                .iter()
                .map(|file| with_path("--extern=plugin_api=", file)),
        )
        .arg("-o")
        .arg(&library)
        .args(["--", file])
        .current_dir(work)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(File::create(&log).or_file("write", &log)?);
    if bench.as_stranger {
        require_open(&sdk.sysroot, "Install Rust with RUSTUP_HOME=/opt/rust")?;
        let around = bench.cache.parent().unwrap_or(bench.cache);
        require_open(around, "Set MATCHBOX_CACHE=/var/cache/matchbox")?;
        system::run_as_stranger(&mut rustc, bench.cache, work).or_file("hand over", work)?;
    }
    let ending = system::run_compiler(rustc, &[&sdk.sysroot, &sdk.libraries], work, &LIMITS)
        .map_err(|cause| {
            let advice = system::advice(&cause).unwrap_or("Run the command again.");
            Error::Failed(format!(
                "cannot build {file}: {cause}. Nobody forfeits for this. {advice}"
            ))
        })?;
    if matches!(ending, Compiled::Ended(status) if status.success()) {
        return files::read(&library, MAX_LIBRARY_BYTES).map(Ok);
    }

    let mut said = Vec::new();
    File::open(&log)
        .and_then(|log| log.take(MAX_MESSAGE_BYTES).read_to_end(&mut said))
        .or_file("read", &log)?;
    let is_cut = said.len() as u64 == MAX_MESSAGE_BYTES;
    let mut said = String::from_utf8_lossy(&said).trim_end().to_owned();
    said.extend(is_cut.then_some("\n(The rest is left out.)"));
    Ok(Err(Failure { ending, said }))
}

fn require_open(folder: &Path, remedy: &str) -> Result<()> {
    if system::is_open_to_strangers(folder).or_file("read", folder)? {
        return Ok(());
    }
    Err(Error::Failed(format!(
        "this system lacks Landlock, so sources are built as a user who owns nothing, and {} is closed to that user. {remedy}.",
        folder.display()
    )))
}

pub(super) struct Failure {
    pub ending: Compiled,
    /// What the compiler printed. A source can put any words there.
    pub said: String,
}

impl Failure {
    /// The rest of a sentence that starts with the source's name, for a source that is at fault.
    pub fn objection(&self) -> String {
        const ONE_FILE: &str = "\nA source is one file: it cannot include or read any other.";
        const NO_MODULES: &str = "\nA source is one file, so `mod name;` finds no other. Write `mod name { … }` inside it. To share code between roles, put them in one USERNAME.rs that ends in export! { offense: MyOffense, defense: MyDefense }.";
        let said = &self.said;
        if self.is_refusal() {
            let advice = if said.contains("error[E0583]") {
                NO_MODULES
            } else if said.contains("Permission denied") || said.contains("couldn't read") {
                ONE_FILE
            } else {
                ""
            };
            return format!("does not compile.\n{said}{advice}");
        }
        if self.ending == Compiled::Stuck {
            return format!("left the compiler waiting for something that never came.{ONE_FILE}");
        }
        let mut limits = format!("limit of {}", text::duration(LIMITS.time));
        if system::builds_have_a_memory_cap() {
            limits = format!(
                "limits of {} and {} of memory",
                text::duration(LIMITS.time),
                text::bytes(LIMITS.memory)
            );
        }
        format!(
            "could not be built within the {limits}.\nLook for huge constants, and for macros or types that expand without end."
        )
    }

    /// Whether it is an error at some line of the source, and nothing else.
    pub fn is_plain_error(&self) -> bool {
        self.is_refusal() && self.said.contains("-->") && !self.said.contains("os error")
    }

    /// Whether tighter limits than those stated could explain it.
    pub fn may_be_for_want_of_room(&self) -> bool {
        !self.is_plain_error() || self.said.contains("more memory than available")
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
