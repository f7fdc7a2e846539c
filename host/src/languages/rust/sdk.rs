//! `plugin-api`, compiled once for each user and compiler, for students' sources to link against.

use super::toolchain::{self, Problem};
use crate::base::error::{Error, OrFile, Result};
use crate::base::{cache, files};
use crate::system;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// The versions of `plugin-api`'s dependencies that this host was tested with.
pub const LOCK: &str = include_str!("../../../assets/sdk.lock");

const WORKSPACE: &str = "[workspace]\nresolver = \"3\"\nmembers = [\"plugin-api\"]\n";

/// Changes whenever `plugin-api` or its dependencies do.
pub fn version() -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    for (_, contents) in plugin_api::sources::FILES {
        hasher.update(contents.as_bytes());
    }
    hasher.update(LOCK.as_bytes()).finalize()
}

/// Changes with [`version`], and between machines that may share a home folder but cannot load each
/// other's libraries.
pub(super) fn api_hash() -> blake3::Hash {
    let machine = format!("{ARCH} {OS} {}", system::c_library());
    blake3::keyed_hash(version().as_bytes(), machine.as_bytes())
}

pub(super) struct Sdk {
    pub sysroot: PathBuf,
    /// The compiler itself, not rustup's stand-in, which needs the user's home and environment.
    pub rustc: PathBuf,
    /// Changes with the compiler and with [`api_hash`].
    pub id: blake3::Hash,
    folder: PathBuf,
    /// Those of `plugin-api`.
    features: &'static str,
    /// `libplugin_api.rlib` and all that it depends on.
    pub libraries: PathBuf,
}

impl Sdk {
    /// Finds it whole in the cache, or builds it there. Other hosts wait for the one that is building.
    pub fn obtain(cache: &Path, features: &'static str, say: &dyn Fn(&str)) -> Result<Self> {
        // Run from the cache, so that a rust-toolchain.toml among the submissions has no say.
        let ask_rustc = |arguments: &[&str]| {
            let output = run(Command::new("rustc").args(arguments).current_dir(cache))?;
            succeeded(output, "rustc does not run").map(|text| text.trim().to_owned())
        };
        let version = ask_rustc(&["-vV"])?;
        if let Some(problem) = Problem::in_version(&version) {
            return Err(problem.error());
        }
        let sysroot = PathBuf::from(ask_rustc(&["--print", "sysroot"])?);
        let id = blake3::keyed_hash(api_hash().as_bytes(), (version + features).as_bytes());
        let folder = cache.join(format!("sdk-{}", &id.to_hex()[..16]));
        let rustc = sysroot
            .join("bin")
            .join(format!("rustc{}", std::env::consts::EXE_SUFFIX));
        let sdk = Self {
            sysroot,
            rustc,
            id,
            features,
            libraries: folder.join("libraries"),
            folder,
        };
        let lock_path = sdk.folder.join("lock");
        cache::mark_used(&lock_path);
        if sdk.is_whole() {
            return Ok(sdk);
        }
        say(if sdk.folder.join("checksum").exists() {
            "The cached build of plugin-api is damaged. Building it again takes a few seconds."
        } else {
            "Building plugin-api for the first time. This takes a few seconds, and only happens once."
        });
        files::create_folder(&sdk.folder)?;
        let lock = File::create(&lock_path).or_file("create", &lock_path)?;
        lock.lock().map_err(|cause| {
            cache::unusable(cache, format!("files cannot be locked there ({cause})"))
        })?;
        if !sdk.is_whole() {
            // A fixed place, so that a build which was interrupted carries on, unless it left damage.
            let work = sdk.folder.join("work");
            if !(work.exists() && sdk.build(&work).is_ok()) {
                let _ = fs::remove_dir_all(&work);
                sdk.build(&work)?;
            }
        }
        Ok(sdk)
    }

    /// Changes with any of its libraries. A crate that was built against others cannot be linked with these.
    pub fn contents(&self) -> Result<blake3::Hash> {
        let sum = files::read(&self.folder.join("checksum"), 1 << 10)?;
        Ok(blake3::hash(&sum))
    }

    /// The library of `plugin-api`, and its metadata, which a newer Cargo keeps only in a file of its own.
    pub fn api_files(&self) -> Result<Vec<PathBuf>> {
        let mut files = vec![self.libraries.join("libplugin_api.rlib")];
        for entry in fs::read_dir(&self.libraries).or_file("read", &self.libraries)? {
            let name = entry.or_file("read", &self.libraries)?.file_name();
            let name = name.to_string_lossy();
            if name.starts_with("libplugin_api") && name.ends_with(".rmeta") {
                files.push(self.libraries.join(&*name));
            }
        }
        Ok(files)
    }

    fn is_whole(&self) -> bool {
        checksum(&self.libraries)
            .is_ok_and(|sum| files::holds(&self.folder.join("checksum"), sum.as_bytes()))
    }

    fn build(&self, work: &Path) -> Result<()> {
        files::write_tree(&work.join("plugin-api"), plugin_api::sources::FILES)?;
        files::write_tree(work, &[("Cargo.toml", WORKSPACE), ("Cargo.lock", LOCK)])?;
        let cargo = |extra: &[&str]| {
            run(Command::new("cargo")
                .args(["build", "--release", "--lib", "--target-dir", "target"])
                .args(["--message-format", "json-render-diagnostics"])
                .args(["--features", self.features])
                .args(extra)
                .env("RUSTC", &self.rustc)
                .env("CARGO_ENCODED_RUSTFLAGS", "")
                .env("CARGO_PROFILE_RELEASE_PANIC", "unwind")
                .env("CARGO_PROFILE_RELEASE_LTO", "false")
                .current_dir(work))
        };
        // Installing the host usually left these crates on disk, and then no network is needed.
        let mut output = cargo(&["--offline"])?;
        if !output.status.success() {
            output = cargo(&[])?;
        }
        let messages = succeeded(output, "plugin-api could not be built")?;

        #[derive(Deserialize)]
        struct Artifact {
            filenames: Vec<PathBuf>,
        }
        let gathered = work.join("libraries");
        files::create_folder(&gathered)?;
        let artifacts = messages
            .lines()
            .filter_map(|line| serde_json::from_str::<Artifact>(line).ok());
        for path in artifacts.flat_map(|artifact| artifact.filenames) {
            if let Some(name) = path
                .file_name()
                .filter(|name| !name.to_string_lossy().starts_with("build"))
            {
                fs::copy(&path, gathered.join(name)).or_file("copy", &path)?;
                // Cargo reports this one library without its hash, by which a game's crate looks for it.
                if name.to_string_lossy().starts_with("libplugin_api-") {
                    let (from, to) = (path.with_extension("rlib"), gathered.join(name));
                    fs::copy(&from, to.with_extension("rlib")).or_file("copy", &from)?;
                }
            }
        }
        let sum = checksum(&gathered).or_file("read", &gathered)?;
        let _ = fs::remove_dir_all(&self.libraries);
        files::rename(&gathered, &self.libraries).or_file("create", &self.libraries)?;
        let _ = fs::remove_dir_all(work);
        files::write(&self.folder.join("checksum"), sum.as_bytes())
    }
}

/// Of the names and contents of a folder's files.
fn checksum(folder: &Path) -> io::Result<String> {
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name()));
    let mut hasher = blake3::Hasher::new();
    for name in names.collect::<io::Result<BTreeSet<_>>>()? {
        // Finder and NFS leave hidden files of their own.
        if !name.as_encoded_bytes().starts_with(b".") {
            let file = system::retry_while_busy(|| File::open(folder.join(&name)))?;
            hasher.update(name.as_encoded_bytes()).update_reader(file)?;
        }
    }
    Ok(hasher.finalize().to_string())
}

fn run(command: &mut Command) -> Result<Output> {
    system::run_tool(command).map_err(|cause| {
        let program = command.get_program().display().to_string();
        match cause.kind() {
            ErrorKind::NotFound => Problem::NoProgram(program).error(),
            _ => Error::file("run", Path::new(&program), &cause),
        }
    })
}

fn succeeded(output: Output, what: &str) -> Result<String> {
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    Err(toolchain::failure(
        what,
        &String::from_utf8_lossy(&output.stderr),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_carried_copy_is_the_whole_package() {
        fn count(folder: &Path) -> usize {
            let paths = fs::read_dir(folder)
                .unwrap()
                .map(|entry| entry.unwrap().path());
            paths
                .map(|path| if path.is_dir() { count(&path) } else { 1 })
                .sum()
        }
        let sources = count(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../plugin-api/src"));
        assert_eq!(
            plugin_api::sources::FILES.len(),
            sources + 1,
            "list every file in plugin-api/src/sources.rs"
        );
    }

    #[test]
    fn the_carried_lock_names_the_versions_that_the_workspace_uses() {
        let workspace =
            fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../Cargo.lock"))
                .unwrap();
        let packages = |lock: &str| -> Vec<String> {
            lock.split("[[package]]")
                .skip(1)
                .map(|entry| entry.lines().take(3).collect())
                .collect()
        };
        let (carried, used) = (packages(LOCK), packages(&workspace));
        assert!(carried.len() > 10);
        for package in carried {
            assert!(
                used.contains(&package),
                "{package} is not in Cargo.lock; see docs/architecture.md"
            );
        }
    }
}
