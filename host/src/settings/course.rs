//! `matchbox.toml`: a course's rules and limits, kept beside the plugins.

use super::Settings;
use crate::error::{Error, Result};
use crate::game::{self, Game, Games};
use crate::{files, text};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use toml::{Table, Value};

pub const FILE_NAME: &str = "matchbox.toml";
pub const MAX_BYTES: u64 = 64 << 10;

/// A game's defaults, as changed by the folder's `matchbox.toml` if it has one.
pub fn load(folder: &Path, games: &Games, game: &Arc<dyn Game>) -> Result<Settings> {
    let path = folder.join(FILE_NAME);
    if !path.exists() {
        // Windows hides the ending that Notepad adds, and grades must not rest on rules that were ignored.
        let near = ["matchbox.toml.txt", "Matchbox.toml"].map(|name| folder.join(name));
        return match near.iter().find(|near| near.exists()) {
            Some(near) => Err(Error::Usage(format!(
                "{} is not read under that name. Rename it to {FILE_NAME}.",
                near.display()
            ))),
            None => Ok(Settings::new(game)),
        };
    }
    let all = parse(&files::read_text(&path, MAX_BYTES)?, folder, games)
        .map_err(|problem| Error::Usage(format!("{}: {problem}", path.display())))?;
    let is_own = |settings: &Settings| settings.game.info().name == game.info().name;
    Ok(all.into_iter().find(is_own).unwrap_or(Settings::new(game)))
}

/// Every game's settings, so that a mistake is reported whichever is being played.
fn parse(source: &str, folder: &Path, games: &Games) -> Result<Vec<Settings>, String> {
    let plain = source
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace(['“', '”'], "\"")
        .replace(['‘', '’'], "'")
        .replace('\u{a0}', " ");
    let table: Table = plain.parse().map_err(|error: toml::de::Error| {
        format!("{}\nWrite one setting a line, with quotes around anything but a number, as in move-time = \"3s\".", error.to_string().trim_end())
    })?;
    let (sections, shared): (Table, Table) = table
        .into_iter()
        .partition(|(key, value)| value.is_table() && game::named(games, key).is_some());
    let mut all: Vec<Settings> = games.iter().map(Settings::new).collect();
    apply(&shared, &mut all, folder, games)?;
    for settings in &mut all {
        let name = settings.game.info().name;
        let own = sections
            .iter()
            .filter(|(key, _)| key.eq_ignore_ascii_case(name));
        for section in own.filter_map(|(_, section)| section.as_table()) {
            apply(section, std::slice::from_mut(settings), folder, games)
                .map_err(|problem| format!("under [{name}], {problem}"))?;
        }
    }
    Ok(all)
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
        let key = written.to_lowercase().replace('_', "-");
        if !known.contains(key.as_str()) {
            let sections = games.iter().map(|game| game.info().name);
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
