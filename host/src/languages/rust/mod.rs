//! Rust: a source is built into a library against the host's own copy of `plugin-api`. A course's own game
//! is written in it too.

/// Like `search`.
#[cfg(test)]
#[allow(dead_code)]
#[path = "assets/foreign.rs"]
mod foreign;
pub mod game_file;
mod helpers;
mod own;
mod rustc;
pub mod sdk;
/// It is built only into a game's referee. This is for the linters.
#[cfg(test)]
#[allow(dead_code)]
#[path = "assets/search.rs"]
mod search;
mod source;
pub mod starter;
mod toolchain;

pub use game_file::GameFile;
pub use own::Own;

use super::compiler::Compiler;
use super::{Builder, Example, Files, Helper, Language, Source, Tooling};
use crate::base::error::Result;
use crate::seats::Role;
use crate::seats::isolation::{Crash, Runtime, Told};
use crate::system::Ending;
use std::sync::LazyLock;

const API_FOLDER: &str = "plugin-api";

const TRIVIAL_FILE: &str = "canary.rs";
const TRIVIAL_OFFENSE: &str = "use plugin_api::prelude::*;
#[derive(Default)]
struct Idle;
impl Offense for Idle {
    fn next_move(&mut self, _: &Board, _: &mut GameRng) -> Option<PyroMove> { None }
}
export! { offense: Idle }";

pub struct Rust;

impl Language for Rust {
    fn name(&self) -> &'static str {
        "Rust"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["rs"]
    }

    fn tooling(&self, name: &str) -> Option<Tooling> {
        Some(match name {
            "Cargo.toml" => Tooling::Manifest,
            "Cargo.lock" | starter::GAME_ROOT => Tooling::Support,
            "build.rs" => Tooling::BuildScript,
            "lib.rs" | "main.rs" | "mod.rs" => Tooling::Root,
            "target" => Tooling::Output,
            API_FOLDER => Tooling::Api,
            _ => return None,
        })
    }

    fn roles_in(&self, text: &str) -> Option<Vec<Role>> {
        source::exports(text)
    }

    fn helpers_in(&self, path: &str, is_main: bool, text: &str) -> Vec<Helper> {
        helpers::named_in(path, is_main, text)
            .into_iter()
            .map(Helper::Required)
            .collect()
    }

    fn bare_code(&self, text: &str) -> String {
        source::without_comments(text)
    }

    fn refused_uses(&self, text: &str) -> Vec<(usize, &'static str)> {
        source::refused_uses(text)
    }

    fn edition(&self) -> blake3::Hash {
        static EDITION: LazyLock<blake3::Hash> = LazyLock::new(|| {
            blake3::keyed_hash(
                sdk::api_hash().as_bytes(),
                rustc::FLAGS.join(" ").as_bytes(),
            )
        });
        *EDITION
    }

    fn compiler(&self, builder: &Builder, game: Option<&GameFile>) -> Result<Box<dyn Compiler>> {
        Ok(Box::new(rustc::Rustc::new(builder, game)?))
    }

    fn trivial_offense(&self) -> Option<Source> {
        Some(Source::new(TRIVIAL_FILE, TRIVIAL_OFFENSE))
    }

    fn starter(&self, user: &str, role: Role, own: Option<&Own>) -> Option<String> {
        Some(starter::source(user, role, own))
    }

    fn project(&self, user: &str, roles: &[Role], game: Option<&GameFile>) -> Files {
        starter::project(user, roles, game)
    }

    fn api(&self) -> (&'static str, &'static [(&'static str, &'static str)]) {
        (API_FOLDER, plugin_api::sources::FILES)
    }

    fn examples(&self) -> Vec<Example> {
        let mut all = vec![Example {
            source: Source::new("guideOffense.rs", include_str!("assets/guideOffense.rs")),
            is_handed_out: true,
        }];
        all.extend(matchbox_examples::FILES.map(|(file, text)| Example {
            source: Source::new(file, text),
            is_handed_out: false,
        }));
        all
    }
}

impl Runtime for Rust {
    fn constructor(&self) -> &'static str {
        "Default::default()"
    }

    fn failure(&self, note: &str) -> Told {
        let (place, message) = note.split_once('\n').unwrap_or(("", note));
        let at = if place.is_empty() { "" } else { " at " };
        let message = message.split_whitespace().collect::<Vec<_>>().join(" ");
        Told {
            what: "panicked".into(),
            detail: format!("{at}{place}: {message}"),
            advice: "A panic forfeits the game. Handle that case instead, or test for it first."
                .into(),
        }
    }

    fn ran_out_of_memory(&self, ending: Ending, last_words: &str) -> bool {
        matches!(ending, Ending::Aborted) && last_words.contains("memory allocation of")
    }

    fn advice(&self, crash: Crash) -> &'static str {
        let Crash::Ended(ending) = crash else {
            return "Look for a collection that grows without end, or keep fewer positions.";
        };
        match ending {
            Ending::StackOverflow => {
                "Look for recursion that never ends, or move a huge local array into a Vec."
            }
            Ending::Aborted => {
                "Do not call std::process::abort. A panic also aborts if it happens during another, or with panic = \"abort\"."
            }
            Ending::Exited(_) => {
                "A strategy must return its answer, and never call std::process::exit."
            }
            Ending::BadMemory => "It touched memory that is not its own. Look at its unsafe code.",
            Ending::Signal(_) => "Look at its unsafe code, and build it without target-cpu=native.",
            Ending::HungUp => "Look for unsafe code that closes or writes to what it does not own.",
        }
    }
}
