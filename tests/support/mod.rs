//! A scratch folder to run `host` in, and ways to fill it with plugins.

pub mod downloads;
#[cfg(target_os = "linux")]
pub mod processes;

use matchbox::inside::{Builder, Role, Source, build};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

/// The checkout.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .unwrap()
        .to_owned()
}

/// Lasts between runs, so that `plugin-api` and each fixture are built once.
pub fn scratch() -> PathBuf {
    std::env::var_os("MATCHBOX_TEST_SCRATCH")
        .map_or_else(|| env!("CARGO_TARGET_TMPDIR").into(), PathBuf::from)
}

/// The text of `tests/fixtures/<name>.rs`.
pub fn fixture(name: &str) -> String {
    fs::read_to_string(root().join(format!("tests/fixtures/{name}.rs"))).unwrap()
}

/// The text of `example-plugins/<name>.rs`.
pub fn example(name: &str) -> String {
    fs::read_to_string(root().join(format!("example-plugins/{name}.rs"))).unwrap()
}

/// The text of a file in `example-games/<game>/`.
pub fn example_game(game: &str, file: &str) -> String {
    fs::read_to_string(root().join("example-games").join(game).join(file)).unwrap()
}

/// An Offense and a Defense that make a sensible move this many times in 100.
pub fn graded(skill: u32) -> String {
    let source = fs::read_to_string(root().join("host/benches/speed/graded.rs")).unwrap();
    changed(&source, "SKILL: u32 = 0", &format!("SKILL: u32 = {skill}"))
}

/// The library that the host builds from this source, which must export `role`.
pub fn library(source: &str, role: Role) -> PathBuf {
    static BUILDER: LazyLock<Builder> =
        LazyLock::new(|| Builder::silent(None).with_cache(&scratch().join("cache")));
    let built = build(&Source::new("strategy.rs", source), role, &BUILDER, None).unwrap();
    built
        .unwrap_or_else(|fault| panic!("{}", fault.message))
        .path
}

/// An empty folder in which `host` runs.
pub struct Class {
    folder: tempfile::TempDir,
    /// Whether a `compete` with no length is given a short one.
    is_hurried: bool,
}

impl Class {
    /// Settling the scores takes minutes, so here a `compete` that gives no length is typed with one round
    /// of match-ups, or ten of heats.
    pub fn new() -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            is_hurried: true,
        }
    }

    /// From now on, every command runs exactly as it is written.
    pub fn verbatim(mut self) -> Self {
        self.is_hurried = false;
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn copy_from(&self, folder: &Path) {
        for entry in walkdir::WalkDir::new(folder)
            .into_iter()
            .map(Result::unwrap)
        {
            if entry.file_type().is_file() {
                let name = entry.path().strip_prefix(folder).unwrap().to_str().unwrap();
                self.write(name, fs::read(entry.path()).unwrap());
            }
        }
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Saves the library built from `source` as `name`. Any number of names share one build.
    pub fn add(&self, name: &str, source: &str) -> &Self {
        let exported = source.rsplit_once("export!").unwrap().1;
        let role = Role::ALL
            .into_iter()
            .find(|role| exported.contains(&format!("{}:", role.name().to_lowercase())));
        self.write(name, fs::read(library(source, role.unwrap())).unwrap())
    }

    /// Gives a student the example `beavis`'s or `lookahead`'s Offense and Defense.
    pub fn enrol(&self, name: &str, like: &str) -> &Self {
        for role in ["Offense", "Defense"] {
            self.add(
                &format!("{name}{role}.so"),
                &example(&format!("{like}{role}")),
            );
        }
        self
    }

    /// `host` with these arguments, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_host"));
        let mut words = Vec::from_iter(arguments.split_whitespace());
        let has_length = ["--rounds", "--precision", "--time-budget"]
            .iter()
            .any(|flag| arguments.contains(flag));
        if self.is_hurried && words.first() == Some(&"compete") && !has_length {
            let rounds = if arguments.contains("critters") {
                "10"
            } else {
                "1"
            };
            words.splice(1..1, ["--rounds", rounds]);
        }
        command.args(words).current_dir(self.folder.path());
        command
            .env("MATCHBOX_CACHE", scratch().join("cache"))
            .stdin(Stdio::null());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// Runs it as on macOS and Windows: unconfined, and through pipes.
    pub fn run_portable(&self, arguments: &str) -> Ran {
        Ran::of(self.command(arguments).env("MATCHBOX_PORTABLE", "1"))
    }

    /// The document that a successful run prints with `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json")).ok().json()
    }
}

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let Output {
            status,
            stdout,
            stderr,
        } = command.output().unwrap();
        Self {
            status: status.code(),
            out: String::from_utf8(stdout).unwrap(),
            err: String::from_utf8(stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, Some(0), "{}\n{}", self.out, self.err);
        self
    }

    /// Asserts that it ended with this status, and that its message holds `words`.
    #[track_caller]
    pub fn fails(self, status: i32, words: &str) -> Self {
        assert_eq!(self.status, Some(status), "{}\n{}", self.out, self.err);
        assert_has(&self.err, words);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|error| panic!("{error}\n{}\n{}", self.out, self.err))
    }
}

#[track_caller]
pub fn assert_has(text: &str, words: &str) {
    assert!(text.contains(words), "expected {words:?} in:\n{text}");
}

/// The arguments of the first `host` command printed after `lead`.
#[track_caller]
pub fn printed_command<'a>(text: &'a str, lead: &str) -> &'a str {
    assert_has(text, lead);
    let after = text.split_once(lead).unwrap().1;
    after.split_once("host ").unwrap().1.lines().next().unwrap()
}

/// The fixture `template`, with code in place of some of its markers.
pub fn rogue(mischief: &[(&str, &str)]) -> String {
    mischief
        .iter()
        .fold(fixture("template"), |source, (marker, code)| {
            changed(&source, &format!("/* {marker} */"), code)
        })
}

/// The source with one piece of it replaced.
#[track_caller]
pub fn changed(source: &str, from: &str, to: &str) -> String {
    assert_eq!(source.matches(from).count(), 1, "{from}");
    source.replace(from, to)
}
