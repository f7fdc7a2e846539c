//! How gcc and clang are found and called, and what their words mean.

use super::{API, Dialect, ENTRY, function, has};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::languages::compiler::{Attempt, Compiler, Diagnosis, Workplace};
use crate::languages::{Language, Source};
use crate::seats::Role;
use crate::system;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Signed numbers wrap, so that no optimiser makes a student's overflow mean something else.
pub(super) const FLAGS: [&str; 9] = [
    "-shared",
    "-O2",
    "-fwrapv",
    "-fvisibility=hidden",
    "-ffunction-sections",
    "-fdata-sections",
    "-Werror=return-type",
    "-fdiagnostics-color=never",
    "-I.",
];

/// A confined player can open no library, so it brings all that it needs.
const SYSTEM_FLAGS: &[&str] = match std::env::consts::OS.as_bytes() {
    b"windows" => &["-static"],
    b"macos" => &[],
    _ => &[
        "-fPIC",
        "-s",
        "-Wl,-z,defs,--gc-sections,--exclude-libs,ALL,--as-needed",
        "-lm",
    ],
};

const ENTRY_FILE: &str = ".entry.h";

pub(super) struct Cc {
    dialect: &'static Dialect,
    path: PathBuf,
    /// Where it is installed, and then the folders of its headers.
    readable: Vec<PathBuf>,
    id: blake3::Hash,
}

impl Cc {
    pub fn find(dialect: &'static Dialect) -> Result<Self> {
        let chosen = std::env::var(dialect.variable)
            .ok()
            .filter(|name| !name.is_empty());
        let names = chosen
            .as_deref()
            .map_or(dialect.compilers.to_vec(), |name| vec![name]);
        let mut folders = Vec::from_iter(std::env::split_paths(
            &std::env::var_os("PATH").unwrap_or_default(),
        ));
        // One elsewhere is often a wrapper, such as ccache, that needs the user's home.
        folders.sort_by_key(|folder| folder != Path::new("/usr/bin"));
        let in_each = |name: &&str| {
            Vec::from_iter(folders.iter().map(|folder| {
                folder.join(format!("{}{EXE_SUFFIX}", name.trim_end_matches(".exe")))
            }))
        };
        let version = |path: PathBuf| {
            let said = system::run_tool(Command::new(&path).arg("--version")).ok()?;
            said.status.success().then_some((path, said.stdout))
        };
        let mut paths = names.iter().flat_map(in_each).filter(|path| path.is_file());
        let (path, version) = paths.find_map(version).ok_or_else(|| {
            Error::Failed(format!(
                "a strategy in {0} needs a {0} compiler, and there is no {1} on the PATH. Nobody forfeits for this. Install gcc or clang, as with apt install build-essential, xcode-select --install or MSYS2, or name one in {2}.",
                dialect.name,
                names.join(" or "),
                dialect.variable
            ))
        })?;
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        let root = real.ancestors().nth(2).unwrap_or(Path::new("/usr"));
        let own = [
            "include".into(),
            format!("{}-conda-linux-gnu", std::env::consts::ARCH),
        ];
        let mut readable = vec![root.to_owned(), "/usr/include".into()];
        readable.extend(own.map(|folder: String| root.join(folder)));
        Ok(Self {
            dialect,
            path,
            readable,
            id: blake3::hash(&version),
        })
    }

    fn run(&self, source: &Source, place: &Workplace) -> Result<Attempt> {
        files::write_tree(place.folder, &[API, (ENTRY_FILE, ENTRY)])?;
        let roles = Role::ALL
            .into_iter()
            .filter(|&role| function(role).is_some_and(|name| has(source, name)));
        let functions = [
            "next_pyro_move",
            "next_fighter_move",
            "next_critter_move",
            "dilemma_ended",
        ];
        // A source that another includes is not built by itself too.
        let is_unit = |path: &&str| {
            let name = path.rsplit('/').next().unwrap_or(path);
            crate::languages::of(path).is_some()
                && !source
                    .code()
                    .any(|(_, text)| text.contains(&format!("{name}\"")))
        };
        let helpers = source.helpers().map(|(path, _)| path).filter(is_unit);
        let mut cc = Command::new(&self.path);
        cc.args(self.dialect.flags)
            .args(FLAGS)
            .arg(format!("-DMATCHBOX_LANGUAGE=\"{}\"", self.dialect.name))
            .arg(format!(
                "-DMATCHBOX_ROLES=\"{}\"",
                String::from_iter(roles.map(|role| format!("{role},")))
            ))
            .args(
                functions
                    .iter()
                    .filter(|name| has(source, name))
                    .map(|name| format!("-DMATCHBOX_HAS_{name}")),
            )
            .arg("-o")
            .arg(place.output())
            .args([source.main()].into_iter().chain(helpers).map(as_operand))
            .args(SYSTEM_FLAGS);
        if cfg!(target_os = "linux") && self.dialect.name != super::C.name {
            cc.arg("-static-libstdc++");
        }
        place.require_open(
            &self.readable[0],
            "Install the compiler where every user can read it",
        )?;
        let readable = Vec::from_iter(self.readable.iter().map(PathBuf::as_path));
        place.run(cc, source, Some(&readable), diagnose)
    }
}

impl Compiler for Cc {
    fn id(&self) -> blake3::Hash {
        self.id
    }

    fn compile(&self, source: &Source, place: &Workplace) -> Result<Attempt> {
        let text = source.code().next().map(|main| main.1).unwrap_or_default();
        let whole = source.rewritten(format!("{text}\n\n#include \"{ENTRY_FILE}\"\n"));
        match self.run(&whole, place)? {
            // A brace that is never closed would be blamed on what follows the student's file.
            Err(failure) if failure.said.contains(ENTRY_FILE) => {
                Ok(Err(self.run(source, place)?.err().unwrap_or(failure)))
            }
            attempt => Ok(attempt),
        }
    }

    fn prove(&self, place: &Workplace) -> Result<()> {
        let attempt = self
            .dialect
            .trivial_offense()
            .map(|source| self.compile(&source, place));
        let Some(Err(failure)) = attempt.transpose()? else {
            return Ok(());
        };
        Err(Error::Failed(format!(
            "{} cannot build even a trivial plugin, so nobody forfeits. Install the whole of gcc or clang, with its headers, or name another in {}.\n{}",
            self.path.display(),
            self.dialect.variable,
            failure.said
        )))
    }
}

/// So that no name is taken for a flag or a file of flags.
fn as_operand(path: &str) -> String {
    let start = if path.starts_with(['-', '@']) {
        "./"
    } else {
        ""
    };
    format!("{start}{path}")
}

fn diagnose(said: &str) -> Diagnosis {
    let has_any = |signs: &[&str]| signs.iter().any(|sign| said.contains(sign));
    let is_unlinked = has_any(&[
        "undefined reference",
        "undefined symbol",
        "Undefined symbols",
    ]);
    let advice = if has_any(&["No such file", "file not found", "Permission denied"]) {
        "\nA build has the standard library, matchbox.h, and those of your own files in its folder that it includes in quotes."
    } else if is_unlinked {
        "\nDefine that function. A file such as util.c is built with yours if you include \"util.h\"."
    } else if said.contains(ENTRY_FILE) {
        "\nAn animal defines struct Critter in its own file, as the one from host new does."
    } else {
        ""
    };
    Diagnosis {
        is_in_source: (is_unlinked || said.contains(" error: "))
            && !has_any(&[
                "No space",
                "internal compiler error",
                "Killed",
                "cannot execute",
            ]),
        lacked_memory: has_any(&["out of memory", "virtual memory exhausted"]),
        advice,
    }
}
