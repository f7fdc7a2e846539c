//! C and C++: a source is built into a library like Rust's, with `matchbox.h` before it and `entry.h` after it.

mod cc;

use super::compiler::Compiler;
use super::text::{self, Refused};
use super::{Builder, Files, GameFile, Helper, Language, Own, Source, Tooling};
use crate::base::error::Result;
use crate::seats::Role;
use crate::seats::isolation::{Crash, Runtime};
use crate::system::Ending;
use plugin_api::Piece;
use plugin_api::abi::Ask;

const API: (&str, &str) = ("matchbox.h", include_str!("assets/matchbox.h"));
const ENTRY: &str = include_str!("assets/entry.h");
const OFFENSE: &str = include_str!("assets/Offense.c");
const HEADERS: [&str; 4] = ["h", "hpp", "hh", "inc"];

const REFUSED: [Refused; 4] = [
    (
        "files",
        &["fopen", "freopen", "ifstream", "ofstream", "fstream"],
    ),
    (
        "threads",
        &[
            "pthread_create",
            "thrd_create",
            "std::thread",
            "std::async",
            "std::jthread",
        ],
    ),
    ("other processes", &["system(", "popen(", "fork("]),
    ("environment variables", &["getenv"]),
];

/// One of the two languages.
pub struct Dialect {
    name: &'static str,
    extensions: &'static [&'static str],
    /// The variable that names its compiler, and the compiler's usual names.
    variable: &'static str,
    compilers: [&'static str; 3],
    flags: &'static [&'static str],
}

pub const C: Dialect = Dialect {
    name: "C",
    extensions: &["c"],
    variable: "CC",
    compilers: ["cc", "gcc", "clang"],
    flags: &[
        "-xc",
        "-std=gnu11",
        "-Werror=implicit-function-declaration",
        "-Werror=implicit-int",
        "-Werror=int-conversion",
        "-Werror=incompatible-pointer-types",
    ],
};

pub const CPP: Dialect = Dialect {
    name: "C++",
    extensions: &["cpp", "cc", "cxx"],
    variable: "CXX",
    compilers: ["c++", "g++", "clang++"],
    flags: &["-xc++", "-std=gnu++2a"],
};

/// The function that makes a source play this role.
fn function(role: Role) -> Option<&'static str> {
    match role {
        Role::Offense => Some("next_pyro_move"),
        Role::Defense => Some("next_fighter_move"),
        Role::Player => None,
        _ => Some("next_critter_move"),
    }
}

/// Whether the code has a body for it, and does not just call it.
fn defines(text: &str, function: &str) -> bool {
    let code = text::without_block_comments(&text::without_line_comments(text, "//"));
    let mut uses = code.split(function).skip(1).map(str::trim_start);
    uses.any(|rest| {
        let after = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        after.is_some_and(|(_, after)| after.trim_start().starts_with('{'))
    })
}

fn has(source: &Source, function: &str) -> bool {
    source.code().any(|(_, text)| defines(&text, function))
}

impl Language for Dialect {
    fn name(&self) -> &'static str {
        self.name
    }

    fn extensions(&self) -> &'static [&'static str] {
        self.extensions
    }

    fn tooling(&self, name: &str) -> Option<Tooling> {
        match name {
            _ if name == API.0 => Some(Tooling::Manifest),
            "Makefile" | "CMakeLists.txt" => Some(Tooling::Support),
            _ if name.starts_with("test_") && self.is_code(name) => Some(Tooling::Test),
            _ => None,
        }
    }

    fn roles_in(&self, text: &str) -> Option<Vec<Role>> {
        let mut roles = vec![Role::Offense, Role::Defense, Role::Wolf];
        roles.retain(|&role| function(role).is_some_and(|name| defines(text, name)));
        (!roles.is_empty()).then_some(roles)
    }

    fn lacks(&self, source: &Source, role: Role) -> Option<String> {
        let Some(name) = function(role) else {
            return Some(format!(
                "is in {}, which plays only the built-in games.\nWrite a Player in Rust, Python or Java.",
                self.name
            ));
        };
        (!has(source, name)).then(|| format!("has no {role}: it does not define {name}.\nCheck the spelling against the file that host new writes."))
    }

    fn is_code(&self, path: &str) -> bool {
        let extension = path
            .rsplit_once('.')
            .unwrap_or_default()
            .1
            .to_ascii_lowercase();
        [&HEADERS[..], C.extensions, CPP.extensions]
            .concat()
            .contains(&&*extension)
    }

    /// What it includes in quotes, and beside each such header the source of the same name.
    fn helpers_in(&self, path: &str, _: bool, text: &str) -> Vec<Helper> {
        let (code, mut found) = (text::without_block_comments(text), Vec::new());
        for line in code.lines() {
            let quoted = || {
                line.trim()
                    .strip_prefix('#')?
                    .trim()
                    .strip_prefix("include")?
                    .trim()
                    .strip_prefix('"')?
                    .split('"')
                    .next()
            };
            let Some(name) = quoted().filter(|name| *name != API.0) else {
                continue;
            };
            let places = vec![format!("{}{name}", text::folder_of(path)), name.into()];
            if let Some((stem, _)) = places[0]
                .rsplit_once('.')
                .filter(|parts| HEADERS.contains(&parts.1))
            {
                found.push(Helper::Possible(
                    self.extensions
                        .iter()
                        .map(|own| format!("{stem}.{own}"))
                        .collect(),
                ));
            }
            // Some write "stdio.h" so.
            found.push(Helper::Possible(places));
        }
        found
    }

    fn bare_code(&self, text: &str) -> String {
        text::without_line_comments(text, "//")
    }

    fn refused_uses(&self, text: &str) -> Vec<(usize, &'static str)> {
        text::first_uses(&self.bare_code(text), &REFUSED)
    }

    fn edition(&self) -> blake3::Hash {
        blake3::hash(
            [&[API.1, ENTRY], self.flags, &cc::FLAGS]
                .concat()
                .join(" ")
                .as_bytes(),
        )
    }

    fn compiler(&self, _: &Builder, _: Option<&GameFile>) -> Result<Box<dyn Compiler>> {
        let dialect = if self.name == C.name { &C } else { &CPP };
        Ok(Box::new(cc::Cc::find(dialect)?))
    }

    fn trivial_offense(&self) -> Option<Source> {
        Some(Source::new(
            &format!("canary.{}", self.extensions[0]),
            OFFENSE,
        ))
    }

    fn starter(&self, user: &str, role: Role, _: Option<&Own>) -> Option<String> {
        let template = match role {
            Role::Offense => OFFENSE,
            Role::Defense => include_str!("assets/Defense.c"),
            Role::Player => return None,
            _ => include_str!("assets/Animal.c"),
        };
        Some(text::fill(template, user, role))
    }

    fn project(&self, user: &str, roles: &[Role], _: Option<&GameFile>) -> Files {
        let (extension, mut tests) = (
            self.extensions[0],
            include_str!("assets/test_fire.c").to_owned(),
        );
        for role in [Role::Offense, Role::Defense] {
            tests = tests.replace(&format!("{role}.c"), &format!("{user}{role}.{extension}"));
        }
        let file = format!("test_fire.{extension}");
        let run = format!(
            "{} -g {file} -o test_fire && ./test_fire",
            self.compilers[0]
        );
        text::project(self, user, roles, &[API], (file, tests), &run)
    }

    fn api(&self) -> (&'static str, &'static [(&'static str, &'static str)]) {
        (API.0, &[])
    }
}

impl Runtime for Dialect {
    fn constructor(&self) -> &'static str {
        "its first call"
    }

    fn method(&self, ask: &Ask) -> Option<&'static str> {
        match ask {
            Ask::Move(Piece::Pyro, _) => function(Role::Offense),
            Ask::Move(..) => function(Role::Defense),
            Ask::Walk(_) => function(Role::Wolf),
            Ask::Symbol => Some("critter_symbol"),
            Ask::Decide { .. } => Some("critter_decide"),
            _ => None,
        }
    }

    fn ran_out_of_memory(&self, ending: Ending, last_words: &str) -> bool {
        matches!(ending, Ending::Aborted) && last_words.contains("bad_alloc")
    }

    fn advice(&self, crash: Crash) -> &'static str {
        let Crash::Ended(ending) = crash else {
            return "Look for a collection that grows without end, or keep fewer positions.";
        };
        match ending {
            Ending::StackOverflow => {
                "Look for recursion that never ends, or make a huge local array static."
            }
            Ending::Aborted => {
                "An assert failed, or memory was freed twice. What it printed last may say which."
            }
            Ending::Exited(_) => "A strategy must return its answer, and never call exit.",
            Ending::BadMemory => {
                "Look for an index past the end of an array, or a pointer that is NULL, as malloc's is past the limit on memory. In a test, -fsanitize=address finds the line."
            }
            Ending::Signal(8) => "That is SIGFPE: look for a division or a % by zero.",
            Ending::Signal(_) => {
                "Look for a division by zero, or a pointer that is NULL. In a test, -fsanitize=undefined finds the line."
            }
            Ending::HungUp => "Look for code that closes or writes to what it does not own.",
        }
    }
}
