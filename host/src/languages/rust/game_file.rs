//! `NAME.game.rs`, the source of a course's own game.

use crate::base::error::{Error, Result};
use crate::base::files;
use crate::languages::Source;
use crate::text;
use memchr::memmem;
use serde::{Deserialize, Serialize};
use std::path::Path;

pub const ENDING: &str = ".game.rs";
const MAX_BYTES: u64 = 256 << 10;
const MAX_NAME_CHARS: usize = 32;

pub(super) const REFEREE: [&str; 3] = [
    include_str!("assets/referee.rs"),
    include_str!("assets/search.rs"),
    include_str!("assets/foreign.rs"),
];

/// A game's name is that of a crate, so it can be no keyword and no crate that is in use.
const NO_CRATES: &str = "abstract alloc as async await become box break const continue core crate do dyn else enum extern false final fn for game gen if impl in let loop macro match mod move mut override player plugin plugin_api postcard priv pub rand ref return self serde static std struct super test trait true try type typeof unsafe unsized use virtual where while yield";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameFile {
    pub name: String,
    pub source: String,
}

impl GameFile {
    /// The path ends in [`ENDING`]. However the file was saved, it is the same game.
    pub fn read(path: &Path) -> Result<Self> {
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let name = file.strip_suffix(ENDING).unwrap_or(&file).to_owned();
        if let Some(problem) = name_problem(&name) {
            let path = path.display();
            return Err(Error::Usage(format!(
                "{path} cannot be a game: {problem}. Rename it."
            )));
        }
        let source = plain(&files::read_text(path, MAX_BYTES)?);
        Ok(Self { name, source })
    }

    pub fn file_name(&self) -> String {
        format!("{}{ENDING}", self.name)
    }

    /// What a player's source imports.
    pub fn crate_name(&self) -> String {
        self.name.replace('-', "_")
    }

    /// The root of that crate, for a folder from which the game's file is reached by way of `prefix`.
    pub fn crate_root(&self, prefix: &str) -> String {
        let (name, file) = (&self.name, self.file_name());
        format!("plugin_api::game_crate!(\"{name}\", \"{prefix}{file}\");\n")
    }

    /// The source of the library with which the host referees it.
    pub fn referee(&self) -> Source {
        let [root, search, foreign] = REFEREE;
        Source::new("referee.rs", root.replace("the_game", &self.crate_name()))
            .with("search.rs", search)
            .with("foreign.rs", foreign)
    }

    pub fn hash(&self) -> String {
        blake3::hash(self.source.as_bytes()).to_string()
    }

    /// Why a Player's library cannot play this game, if it cannot: the rest of a sentence that starts
    /// with the library's name.
    pub fn mismatch(&self, library: &[u8]) -> Option<String> {
        const START: &[u8] = b"\x01matchbox-game\x01";
        let label = memmem::find(library, START).and_then(|start| {
            let rest = &library[start + START.len()..];
            let label = str::from_utf8(&rest[..memmem::find(rest, b"\x01matchbox-end\x01")?]);
            label.ok()?.split_once('\x01')
        });
        let built_for = match label.filter(|(name, _)| name_problem(name).is_none()) {
            Some((name, source)) if name == self.name && plain(source) == self.source => {
                return None;
            }
            Some((name, _)) if name == self.name => format!("another version of {name}"),
            Some((name, _)) => format!("the game {name}, and not for {}", self.name),
            None => format!("another game than {}", self.name),
        };
        Some(format!(
            "was built for {built_for}.\nBuild it again beside the course's {}, or hand in the .rs source instead.",
            self.file_name()
        ))
    }
}

fn plain(source: &str) -> String {
    source
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

/// Why no game can have this name, whatever other games there are.
pub fn name_problem(name: &str) -> Option<String> {
    let is_allowed = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_');
    let is_plain =
        name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(is_allowed);
    if !is_plain || name.len() > MAX_NAME_CHARS {
        return Some(format!(
            "a game's name starts with a letter, and has up to {MAX_NAME_CHARS} lower-case letters, digits, '-' and '_'"
        ));
    }
    let is_taken = NO_CRATES
        .split(' ')
        .any(|word| word == name.replace('-', "_"));
    is_taken.then(|| format!("{} means something else in Rust", text::one_line(name)))
}
