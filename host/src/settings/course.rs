//! `matchbox.toml`: a course's rules, limits and flags, kept beside the plugins.

use super::Settings;
use crate::error::{Error, Result};
use crate::game::{Game, Games};
use crate::plugins::game_file;
use crate::{files, text};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use toml::{Table, Value};

pub const FILE_NAME: &str = "matchbox.toml";
pub const MAX_BYTES: u64 = 64 << 10;

/// The commands that have a table of flags, with a table inside it for each game.
pub const COMMANDS: [&str; 2] = ["compete", "grade"];

/// A folder's `matchbox.toml`, which is empty if it has none.
#[derive(Default)]
pub struct Course {
    folder: PathBuf,
    table: Table,
}

impl Course {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut course = Self {
            folder: folder.to_owned(),
            table: Table::new(),
        };
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            // Windows hides the ending that Notepad adds, and grades must not rest on rules that were ignored.
            let near = ["matchbox.toml.txt", "Matchbox.toml"].map(|name| folder.join(name));
            return match near.iter().find(|near| near.exists()) {
                Some(near) => Err(Error::Usage(format!(
                    "{} is not read under that name. Rename it to {FILE_NAME}.",
                    near.display()
                ))),
                None => Ok(course),
            };
        }
        let plain = files::read_text(&path, MAX_BYTES)?
            .replace("\r\n", "\n")
            .replace('\r', "\n")
            .replace(['“', '”'], "\"")
            .replace(['‘', '’'], "'")
            .replace('\u{a0}', " ");
        course.table = plain.parse().map_err(|error: toml::de::Error| {
            course.refuse(format!("{}\nWrite one setting a line, with quotes around anything but a number, as in move-time = \"3s\".", error.to_string().trim_end()))
        })?;
        if has_seed(&course.table) {
            let problem = "a seed cannot be kept here, since students are given this file. Remove it: a rerun keeps its seed, and --seed gives one.";
            return Err(course.refuse(problem.into()));
        }
        Ok(course)
    }

    pub fn is_empty(&self) -> bool {
        self.table.is_empty()
    }

    /// A game's defaults, as this changes them. A mistake is reported whichever game it is for.
    pub fn settings(&self, games: &Games, game: &Arc<dyn Game>) -> Result<Settings> {
        let name = game.info().name;
        let is_table =
            |key: &str| self.is_game(key, games, name) || COMMANDS.contains(&&*key_of(key));
        let mut shared = self.table.clone();
        shared.retain(|key, value| !(value.is_table() && is_table(key)));
        let mut all: Vec<Settings> = games.iter().map(Settings::new).collect();
        all.extend(game.info().own.map(|_| Settings::new(game)));
        apply(&shared, &mut all, &self.folder, games).map_err(|problem| self.refuse(problem))?;
        for settings in &mut all {
            let name = settings.game.info().name;
            for section in tables(&self.table, name) {
                apply(section, std::slice::from_mut(settings), &self.folder, games)
                    .map_err(|problem| self.refuse(format!("under [{name}], {problem}")))?;
            }
        }
        let is_own = |settings: &Settings| settings.game.info().name == game.info().name;
        Ok(all.into_iter().find(is_own).unwrap_or(Settings::new(game)))
    }

    /// One key of a command's table, whatever the game.
    pub fn shared_flag(&self, command: &str, key: &str) -> Option<String> {
        let mut all = tables(&self.table, command).flatten();
        all.find(|found| key_of(found.0) == key)
            .map(|found| spell(found.1))
    }

    /// The keys of a command's table and their values, with those of its table for this game over them.
    pub fn flags(&self, command: &str, games: &Games, game: &str) -> BTreeMap<String, Vec<String>> {
        let shared = || tables(&self.table, command);
        let all = shared()
            .chain(shared().flat_map(|table| tables(table, game)))
            .flatten();
        let flags =
            all.filter(|(key, value)| !(value.is_table() && self.is_game(key, games, game)));
        let values = |value: &Value| match value {
            Value::Array(items) if items.iter().all(Value::is_str) => {
                items.iter().map(spell).collect()
            }
            value => vec![spell(value)],
        };
        flags
            .map(|(key, value)| (key_of(key), values(value)))
            .collect()
    }

    /// Whether a table is for a built-in game, for the one that is played, or for one whose file is here.
    fn is_game(&self, key: &str, games: &Games, played: &str) -> bool {
        let file = self.folder.join(key.to_lowercase() + game_file::ENDING);
        games.named(key).is_some() || key.eq_ignore_ascii_case(played) || file.is_file()
    }

    pub fn refuse(&self, problem: String) -> Error {
        Error::Usage(format!(
            "{}: {problem}",
            self.folder.join(FILE_NAME).display()
        ))
    }
}

/// As its flag spells it.
fn key_of(written: &str) -> String {
    written.to_lowercase().replace('_', "-")
}

fn tables<'a>(outer: &'a Table, name: &'a str) -> impl Iterator<Item = &'a Table> {
    let named = outer
        .iter()
        .filter(move |(key, _)| key.eq_ignore_ascii_case(name));
    named.filter_map(|(_, value)| value.as_table())
}

fn has_seed(table: &Table) -> bool {
    let mut all = table.iter();
    all.any(|(key, value)| key_of(key) == "seed" || value.as_table().is_some_and(has_seed))
}

fn apply(
    table: &Table,
    targets: &mut [Settings],
    folder: &Path,
    games: &Games,
) -> Result<(), String> {
    let flags = targets.iter().flat_map(Settings::flags);
    let known: BTreeSet<&str> = flags.map(|flag| flag.key).collect();
    let mut given: Vec<(String, String)> = Vec::new();
    for (written, value) in table {
        let key = key_of(written);
        if !known.contains(key.as_str()) {
            let all = games
                .iter()
                .chain(targets.iter().map(|target| &target.game));
            let sections = all.map(|game| game.info().name).chain(COMMANDS);
            let near = text::suggestion(&key, known.iter().copied().chain(sections));
            return Err(format!(
                "{written} is not a setting.{near} The settings are {}.",
                text::list(known)
            ));
        }
        if given.iter().any(|(earlier, _)| *earlier == key) {
            return Err(format!("{key} is set twice. Keep one."));
        }
        given.push((key, spell(value)));
    }
    for settings in targets {
        let changed = settings.with(&given, folder);
        *settings = changed.map_err(|no| format!("{} = {}: {}.", no.key, no.value, no.problem))?;
    }
    Ok(())
}

/// A value as it would be written after its flag.
fn spell(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if items.iter().all(Value::is_str) => {
            items.iter().map(spell).collect::<Vec<_>>().join("/")
        }
        Value::Array(items) => items.iter().map(spell).collect::<Vec<_>>().join("-"),
        Value::Table(table) => table
            .iter()
            .map(|(key, value)| format!("{key}={}", spell(value)))
            .collect::<Vec<_>>()
            .join(","),
        other => other.to_string(),
    }
}
