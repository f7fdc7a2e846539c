//! Builds a student's source into a library, confined, and remembers the outcome.

use super::inspect::MAX_LIBRARY_BYTES;
use super::sdk::{self, Sdk};
use super::toolchain;
use crate::error::{Error, OrFile, Result};
use crate::system::{self, BuildLimits};
use crate::{files, text};
use std::env::consts::DLL_EXTENSION;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::Duration;

pub const MAX_SOURCE_BYTES: u64 = 2 << 20;

const LIMITS: BuildLimits = BuildLimits {
    time: Duration::from_secs(60),
    memory: 2 << 30,
    file_size: MAX_LIBRARY_BYTES,
};

/// How much of what the compiler prints is kept.
const MAX_MESSAGE_BYTES: u64 = 8 << 10;

const FLAGS: [&str; 8] = [
    "--edition=2024",
    "--crate-type=cdylib",
    "-Copt-level=3",
    "-Coverflow-checks=on",
    "-Ccodegen-units=1",
    "-Cstrip=debuginfo",
    "--color=never",
    "-Awarnings",
];

/// A source that must build. If it does not, the machine is at fault and no student is.
const CANARY: &str = "use plugin_api::prelude::*;
#[derive(Default)]
struct Idle;
impl Offense for Idle {
    fn next_move(&mut self, _: &Board, _: &mut GameRng) -> Option<PyroMove> { None }
}
export! { offense: Idle }";

/// The library, or the rest of a sentence that starts with the source's name and says why not.
type Built = Result<PathBuf, String>;

pub struct Builder {
    say: Box<dyn Fn(&str) + Send + Sync>,
    /// `None` for the usual place.
    cache: Option<PathBuf>,
    api: blake3::Hash,
    sdk: OnceLock<Result<Sdk>>,
}

impl Builder {
    /// `say` is given a line whenever something slow begins.
    pub fn new(say: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self {
            say: Box::new(say),
            cache: std::env::var_os("MATCHBOX_CACHE")
                .filter(|path| !path.is_empty())
                .map(PathBuf::from),
            api: sdk::api_hash(),
            sdk: OnceLock::new(),
        }
    }

    #[must_use]
    pub fn with_cache(self, cache: &Path) -> Self {
        Self {
            cache: Some(cache.to_owned()),
            ..self
        }
    }

    pub(super) fn build(&self, file: &str, source: &[u8]) -> Result<Built> {
        // The name is part of the key because panics and compile errors quote it. The compiler is
        // not: any compiler's library will do, and so a cached one plays without running rustc.
        let mut key = blake3::Hasher::new_keyed(self.api.as_bytes());
        key.update(format!("{FLAGS:?} {} {file}\0", system::builds_are_confined()).as_bytes());
        let key = key.update(source).finalize().to_hex()[..32].to_owned();
        let cache = cache_folder(self.cache.clone())?;
        let library = cache.join(format!("{key}.{DLL_EXTENSION}"));
        if library.is_file() {
            return Ok(Ok(library));
        }
        let sdk = self
            .sdk
            .get_or_init(|| Sdk::obtain(&cache, &self.say))
            .as_ref()
            .map_err(Error::clone)?;
        let refusal = sdk.folder.join(format!("{key}.txt"));
        if let Ok(objection) = fs::read_to_string(&refusal) {
            return Ok(Err(objection));
        }

        (self.say)(&format!("Building {file}"));
        let work = tempfile::tempdir_in(&cache).or_file("write in", &cache)?;
        match compile(sdk, work.path(), file, &text::decode(source))? {
            Ok(built) => {
                files::rename_unless(&built, &library, || library.is_file())
                    .or_file("write", &library)?;
                Ok(Ok(library))
            }
            Err(failure) => {
                if failure.may_be_the_machine
                    && let Err(failure) = compile(sdk, work.path(), "canary.rs", CANARY)?
                {
                    let what = format!(
                        "this machine cannot build any plugin. Check that {} has free space. A trivial source failed too",
                        cache.display()
                    );
                    return Err(toolchain::failure(&what, &failure.objection));
                }
                if failure.will_recur {
                    files::write(&refusal, failure.objection.as_bytes())?;
                }
                Ok(Err(failure.objection))
            }
        }
    }
}

/// The cache may hold a whole class's work, so it is private.
fn cache_folder(chosen: Option<PathBuf>) -> Result<PathBuf> {
    let folder = chosen
        .or_else(|| Some(dirs::cache_dir()?.join("matchbox")))
        .ok_or_else(|| {
            Error::Failed(
                "there is no home folder to keep builds in. Set MATCHBOX_CACHE to a folder.".into(),
            )
        })?;
    system::create_private_folder(&folder)
        .and_then(|()| std::path::absolute(&folder))
        .map_err(|cause| {
            Error::Failed(format!(
                "cannot keep builds in {}: {cause}. Set MATCHBOX_CACHE to another folder.",
                folder.display()
            ))
        })
}

struct Failure {
    objection: String,
    may_be_the_machine: bool,
    /// False where a passing fault, as of the linker or a busy machine, could explain it.
    will_recur: bool,
}

/// Runs rustc on a copy of the source that is alone in `work`.
fn compile(sdk: &Sdk, work: &Path, file: &str, source: &str) -> Result<Result<PathBuf, Failure>> {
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
    rustc
        .args(FLAGS)
        .arg("--crate-name=plugin")
        .arg(with_path("--sysroot=", &sdk.sysroot))
        .arg(with_path("-Ldependency=", &sdk.libraries))
        .arg(with_path(
            "--extern=plugin_api=",
            &sdk.libraries.join("libplugin_api.rlib"),
        ))
        .arg("-o")
        .arg(&library)
        .args(["--", file])
        .current_dir(work)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(File::create(&log).or_file("write", &log)?);
    let status = system::run_compiler(rustc, &[&sdk.sysroot, &sdk.libraries], work, &LIMITS)
        .map_err(|cause| {
            Error::Failed(format!(
                "cannot build {file}: {cause}. Nobody forfeits for this."
            ))
        })?;
    if status.is_some_and(|status| status.success()) {
        return Ok(Ok(library));
    }

    let mut said = Vec::new();
    File::open(&log)
        .and_then(|log| log.take(MAX_MESSAGE_BYTES).read_to_end(&mut said))
        .or_file("read", &log)?;
    let cut = if said.len() as u64 == MAX_MESSAGE_BYTES {
        "\n(The rest is left out.)"
    } else {
        ""
    };
    let said = String::from_utf8_lossy(&said);
    let ordinary = status.and_then(|status| status.code()) == Some(1);
    let objection = if ordinary {
        let denied = said.contains("Permission denied") || said.contains("couldn't read");
        let hint = if denied {
            "\nA source is one file: it cannot include or read any other."
        } else {
            ""
        };
        format!("does not compile.\n{}{cut}{hint}", said.trim_end())
    } else {
        let time = text::duration(LIMITS.time);
        let limits = if system::builds_have_a_memory_cap() {
            format!(
                "limits of {time} and {} of memory",
                text::bytes(LIMITS.memory)
            )
        } else {
            format!("limit of {time}")
        };
        format!(
            "could not be built within the {limits}.\nLook for huge constants, and for macros or types that expand without end."
        )
    };
    let may_be_the_machine = !ordinary || !said.contains("-->") || said.contains("os error");
    Ok(Err(Failure {
        objection,
        may_be_the_machine,
        will_recur: if ordinary {
            !may_be_the_machine
        } else {
            status.is_some()
        },
    }))
}
