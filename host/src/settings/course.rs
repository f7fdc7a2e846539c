//! `matchbox.toml`: a course's rules, limits and flags, kept among the plugins or in the folder that
//! holds them.

use super::Settings;
use super::choices::Flags;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::game::{Game, Games};
use crate::languages::game_file;
use crate::text;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use toml::{Table, Value};

pub const FILE_NAME: &str = "matchbox.toml";
pub const MAX_BYTES: u64 = 64 << 10;

/// The commands that have a table of flags, with a table inside it for each game.
pub const COMMANDS: [&str; 2] = ["compete", "grade"];

/// A `matchbox.toml`, which is empty if there is none.
#[derive(Default)]
pub struct Course {
    /// Where it lies.
    folder: PathBuf,
    plugins: PathBuf,
    table: Table,
}

impl Course {
    /// The one among these plugins, in the current folder, or beside a folder named `plugins`.
    pub fn read(plugins: &Path) -> Result<Self> {
        let mut folders = vec![PathBuf::from(".")];
        if plugins
            .canonicalize()
            .is_ok_and(|real| real.ends_with("plugins"))
        {
            folders.push(files::follow(plugins, "..".as_ref()));
        }
        let mut found = Self::read_in(plugins, plugins)?;
        for folder in folders {
            let other = Self::read_in(&folder, plugins)?;
            if found.table.is_empty() {
                found = other;
            } else if !other.table.is_empty() && other.table != found.table {
                return Err(Error::Usage(format!(
                    "{} and {} disagree. Keep one of them, or make them the same.",
                    found.path().display(),
                    other.path().display()
                )));
            }
        }
        Ok(found)
    }

    pub fn path(&self) -> PathBuf {
        let folder = self.folder.strip_prefix(".").unwrap_or(&self.folder);
        folder.join(FILE_NAME)
    }

    fn read_in(folder: &Path, plugins: &Path) -> Result<Self> {
        let mut course = Self {
            folder: folder.to_owned(),
            plugins: plugins.to_owned(),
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

    /// The rules and limits that it gives for every game, with those for this one over them.
    pub fn rules(&self, games: &Games, game: &str) -> Flags {
        let is_section = |key: &str, value: &Value| {
            value.is_table()
                && (self.is_game(key, games, game) || COMMANDS.contains(&&*key_of(key)))
        };
        let shared = self
            .table
            .iter()
            .filter(|(key, value)| !is_section(key, value));
        let all = shared.chain(tables(&self.table, game).flatten());
        all.map(|(key, value)| (key_of(key), vec![spell(value)]))
            .collect()
    }

    /// One key of a command's table, whatever the game.
    pub fn shared_flag(&self, command: &str, key: &str) -> Option<String> {
        let mut all = tables(&self.table, command).flatten();
        all.find(|found| key_of(found.0) == key)
            .map(|found| spell(found.1))
    }

    /// The keys of a command's table and their values, with those of its table for this game over them.
    pub fn flags(&self, command: &str, games: &Games, game: &str) -> Flags {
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
        let file = self.plugins.join(key.to_lowercase() + game_file::ENDING);
        games.named(key).is_some() || key.eq_ignore_ascii_case(played) || file.is_file()
    }

    pub fn refuse(&self, problem: String) -> Error {
        Error::Usage(format!("{}: {problem}", self.path().display()))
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
