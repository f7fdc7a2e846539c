//! What can be missing from a student's Rust, and how to get it on each system.

use crate::base::error::Error;
use crate::languages::compiler::LIMITS;
use crate::system;
use std::env::consts::{ARCH, OS};

/// The minor version in `plugin-api`'s `rust-version`.
const OLDEST_RUST: u32 = 85;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Problem {
    NoProgram(String),
    /// rustup is there, and has been given no Rust to run.
    NoToolchain,
    TooOld(String),
    /// It builds for this CPU, which is not the one that the host was built for.
    OtherCpu(String),
    NoLinker,
    /// The compiler needs a library that a confined build may not read, as this line says.
    Scattered(String),
    NoProcesses,
    /// With the deepest cause that Cargo gave.
    NoNetwork(String),
}

impl Problem {
    /// From what `rustc -vV` printed.
    pub fn in_version(version: &str) -> Option<Self> {
        let field = |name| version.lines().find_map(|line| line.strip_prefix(name));
        let release = field("release: ")?;
        if release
            .strip_prefix("1.")?
            .split('.')
            .next()?
            .parse::<u32>()
            .ok()?
            < OLDEST_RUST
        {
            return Some(Self::TooOld(format!("Rust {release}")));
        }
        let cpu = field("host: ")?.split('-').next()?;
        // On other CPUs the two spellings differ.
        (cpu != ARCH && matches!(ARCH, "x86_64" | "aarch64")).then(|| Self::OtherCpu(cpu.into()))
    }

    /// From what Cargo, rustc or rustup printed as it failed on code that is known to be good.
    pub fn in_failure(said: &str) -> Option<Self> {
        let has = |signs: &[&str]| signs.iter().any(|sign| said.contains(sign));
        let is_absent = |line: &str| line.contains("linker `") && line.ends_with("not found");
        let no_linker = [
            // Linux, with a compiler and no C library to link to.
            "crti.o",
            // macOS, whose cc is only a stub until the tools are installed.
            "xcrun: error",
            "xcode-select",
            "Xcode license",
            // Windows, with Git's unrelated link.exe, or without the Windows SDK.
            "link: extra operand",
            "Visual Studio build tools",
            "kernel32.lib'",
        ];
        let unloaded = said
            .lines()
            .find(|line| line.contains("error while loading shared libraries"));
        if let Some(line) = unloaded {
            Some(Self::Scattered(line.trim().into()))
        } else if has(&["Resource temporarily unavailable"]) {
            Some(Self::NoProcesses)
        } else if said.lines().any(is_absent) || has(&no_linker) {
            Some(Self::NoLinker)
        } else if has(&["rustup could not choose", "no default toolchain"]) {
            Some(Self::NoToolchain)
        } else if has(&[
            "`edition2024` is required",
            "`resolver` setting `3`",
            "lock file version",
        ]) {
            Some(Self::TooOld("this Cargo".into()))
        } else if has(&[
            "failed to download",
            "download of ",
            "network failure",
            "failed to fetch",
        ]) {
            // A file's error, as on a full disk, can fail a download too.
            let cause = said.trim_end().lines().last()?.trim();
            (!cause.contains("(os error")).then(|| Self::NoNetwork(cause.into()))
        } else {
            None
        }
    }

    pub fn error(&self) -> Error {
        Error::Failed(self.explain(OS))
    }

    fn explain(&self, os: &str) -> String {
        let by_system = |windows, macos, linux| match os {
            "windows" => windows,
            "macos" => macos,
            _ => linux,
        };
        let rustup = "curl --proto '=https' -sSf https://sh.rustup.rs | sh";
        let install = by_system("winget install Rustlang.Rustup", rustup, rustup);
        match self {
            Self::NoProgram(name) => format!(
                "{name} is not on your PATH, and .rs files cannot be built without it.\nInstall Rust as https://rustup.rs says, or with: {install}\nThen, or if you have just done so, open a new terminal."
            ),
            Self::NoToolchain => {
                "rustup has no Rust to run.\nInstall one with: rustup default stable".into()
            }
            Self::TooOld(what) => format!(
                "{what} is too old: strategies need Rust 1.{OLDEST_RUST} or later.\nUpdate it with: rustup update stable, and then: rustup default stable\nIf there is no rustup, remove the Rust that you have, and run: {install}"
            ),
            Self::OtherCpu(cpu) => format!(
                "your Rust builds for {cpu}, and this host runs libraries for {ARCH}.\nInstall Rust for {ARCH}, or the host for {cpu}."
            ),
            Self::Scattered(line) => format!(
                "this Rust needs a library from outside its own folder and the system's, which are all that a confined build may read.\n{line}\nUse a Rust from rustup: {install}"
            ),
            Self::NoProcesses => "the compiler could not start a thread or a process.\nLower --jobs, or raise the limit that ulimit -u shows.".into(),
            Self::NoLinker => format!(
                "Rust has no linker that works, and .rs files cannot be built without one.\n{}",
                by_system(
                    "Install Visual Studio's Build Tools with \"Desktop development with C++\", from https://visualstudio.microsoft.com/visual-cpp-build-tools/",
                    "Install Apple's command-line tools with: xcode-select --install\nIf you have Xcode, accept its licence with: sudo xcodebuild -license",
                    "Install one with: sudo apt install build-essential (Debian, Ubuntu), or: sudo dnf install gcc (Fedora, Red Hat)",
                )
            ),
            Self::NoNetwork(cause) => format!(
                "the first build downloads a few crates, and Cargo could not fetch them: {cause}\nConnect to the internet and run the command again; later builds need no network.\nBehind a proxy, first run: {}",
                by_system(
                    "setx HTTPS_PROXY http://ADDRESS:PORT, and open a new terminal",
                    "export HTTPS_PROXY=http://ADDRESS:PORT",
                    "export HTTPS_PROXY=http://ADDRESS:PORT",
                )
            ),
        }
    }
}

/// The error for a tool that failed on good code: the problem if it is a known one, and otherwise
/// `what` happened, with all that the tool `said`.
pub(super) fn failure(what: &str, said: &str) -> Error {
    let problem = Problem::in_failure(said);
    // A tool that has no room for its libraries says that it cannot load them.
    if matches!(problem, None | Some(Problem::Scattered(_)))
        && let Some(shortfall) = system::withheld_from_builds(&LIMITS)
    {
        return Error::Failed(format!(
            "{what}, and {shortfall}
It said: {}",
            said.trim()
        ));
    }
    match (system::policy_advice(said), problem) {
        (Some(advice), _) => Error::Failed(format!("{what}. {advice}")),
        (None, Some(problem)) => problem.error(),
        (None, None) => Error::Failed(format!("{what}:\n{}", said.trim())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_rust_is_the_one_that_plugin_api_names() {
        let line = format!("rust-version = \"1.{OLDEST_RUST}\"");
        assert!(
            plugin_api::sources::FILES
                .iter()
                .any(|file| file.1.contains(&line))
        );
        let of = |release| Problem::in_version(&format!("host: {ARCH}-a-b\nrelease: {release}"));
        assert_eq!(of("1.84.1"), Some(Problem::TooOld("Rust 1.84.1".into())));
        assert_eq!([of("1.85.0"), of("1.100.0-nightly")], [None, None]);
    }

    #[test]
    fn each_system_is_told_of_its_own_linker() {
        for (os, said, remedy) in [
            (
                "linux",
                "/usr/bin/ld: cannot find crti.o: No such file",
                "build-essential",
            ),
            (
                "macos",
                "xcrun: error: invalid active developer path",
                "xcode-select --install",
            ),
            (
                "windows",
                "error: linker `link.exe` not found",
                "Build Tools",
            ),
            (
                "windows",
                "fatal error LNK1181: cannot open input file 'kernel32.lib'",
                "Build Tools",
            ),
        ] {
            assert!(
                Problem::in_failure(said)
                    .unwrap()
                    .explain(os)
                    .contains(remedy)
            );
        }
        assert_eq!(
            Problem::in_failure("linking with `cc` failed: No space left on device"),
            None
        );
    }
}
