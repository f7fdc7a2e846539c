//! `matchbox.toml`: a course's rules and limits, kept beside the plugins.

use super::{GameKind, SHARED_KEYS, Settings};
use crate::error::{Error, Result};
use crate::{files, text};
use std::path::Path;
use toml::{Table, Value};

pub const FILE_NAME: &str = "matchbox.toml";
pub const MAX_BYTES: u64 = 64 << 10;
const GAMES: [GameKind; 2] = [GameKind::Fire, GameKind::Critters];

/// The defaults, as changed by the folder's `matchbox.toml` if it has one.
pub fn load(folder: &Path, game: GameKind) -> Result<Settings> {
    let path = folder.join(FILE_NAME);
    if !path.exists() {
        // Windows hides the ending that Notepad adds, and grades must not rest on rules that were ignored.
        return match ["matchbox.toml.txt", "Matchbox.toml"]
            .map(|name| folder.join(name))
            .iter()
            .find(|near| near.exists())
        {
            Some(near) => Err(Error::Usage(format!(
                "{} is not read under that name. Rename it to {FILE_NAME}.",
                near.display()
            ))),
            None => Ok(Settings::new(game)),
        };
    }
    let source = files::read_text(&path, MAX_BYTES)?;
    parse(&source, folder)
        .map(|both| both[game as usize])
        .map_err(|problem| Error::Usage(format!("{}: {problem}", path.display())))
}

/// Both games' settings, so that a mistake is reported whichever is being played.
fn parse(source: &str, folder: &Path) -> Result<[Settings; 2], String> {
    let plain = source
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace(['“', '”'], "\"")
        .replace(['‘', '’'], "'")
        .replace('\u{a0}', " ");
    let table: Table = plain.parse().map_err(|error: toml::de::Error| {
        format!("{}\nWrite one setting a line, with quotes around anything but a number, as in move-time = \"3s\".", error.to_string().trim_end())
    })?;
    let mut both = GAMES.map(Settings::new);
    let mut shared = Table::new();
    let mut sections = Vec::new();
    for (key, value) in table {
        match (
            GAMES
                .into_iter()
                .find(|game| game.name().eq_ignore_ascii_case(&key)),
            value,
        ) {
            (Some(game), Value::Table(section)) => sections.push((game, section)),
            (_, value) => drop(shared.insert(key, value)),
        }
    }
    apply(&shared, &mut both, folder)?;
    for (game, section) in sections {
        apply(&section, &mut both[game as usize..=game as usize], folder)
            .map_err(|problem| format!("under [{}], {problem}", game.name()))?;
    }
    Ok(both)
}

fn apply(table: &Table, targets: &mut [Settings], folder: &Path) -> Result<(), String> {
    let keys_of = |settings: &Settings| SHARED_KEYS.iter().chain(settings.game.own_keys()).copied();
    let mut seen = Vec::new();
    for (written, value) in table {
        let key = written.to_lowercase().replace('_', "-");
        if !targets.iter().flat_map(keys_of).any(|known| known == key) {
            let mut known: Vec<&str> = targets.iter().flat_map(keys_of).collect();
            known.sort_unstable();
            known.dedup();
            let near =
                text::suggestion(&key, known.iter().copied().chain(GAMES.map(GameKind::name)));
            return Err(format!(
                "{written} is not a setting.{near} The settings are {}.",
                text::list(known)
            ));
        }
        if seen.contains(&key) {
            return Err(format!("{key} is set twice. Keep one."));
        }
        let spelled = spell(value);
        for settings in targets
            .iter_mut()
            .filter(|settings| keys_of(settings).any(|known| known == key))
        {
            settings
                .set(&key, &spelled, folder)
                .map_err(|problem| format!("{written} = {value}: {problem}."))?;
        }
        seen.push(key);
    }
    let has = |key: &str| seen.iter().any(|seen| seen == key);
    let forest = table
        .iter()
        .find(|(key, _)| key.eq_ignore_ascii_case("forest"))
        .map(|(_, value)| spell(value));
    if has("density") && forest.is_some_and(|forest| !forest.trim().eq_ignore_ascii_case("random"))
    {
        return Err("density applies only to the random forest. Remove density or forest.".into());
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

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    fn read(source: &str) -> Result<[Settings; 2], String> {
        parse(source, Path::new(""))
    }

    #[test]
    fn a_section_overrides_the_top_for_its_own_game() {
        let [fire, critters] = read(
            "steps = 50\r\nMove_Time = “1s”\rvariety = 'simple'\n[fire]\nsteps = 200\n[critters]\ncount = { Frog = 0 }\ndilemma-rounds = [2, 4]",
        )
        .unwrap();
        assert_eq!((fire.fire.steps, critters.critters.steps), (200, 50));
        assert_eq!(
            [fire, critters].map(|settings| settings.limits.move_time),
            [Some(Duration::from_secs(1)); 2]
        );
        assert_eq!(
            (critters.critters.counts, critters.critters.dilemma_rounds),
            ([25, 0, 25, 25, 25], [2, 4])
        );
    }

    #[test]
    fn mistakes_are_named_with_their_remedy() {
        for (source, expected) in [
            (
                "move-tiem = '1s'",
                "move-tiem is not a setting. Did you mean move-time?",
            ),
            ("[critter]\nsteps = 1", "Did you mean critters?"),
            (
                "[critters]\nforest = 'jungle'",
                "under [critters], forest is not a setting.",
            ),
            (
                "steps = 0",
                "steps = 0: give a whole number from 1 to 100000.",
            ),
            ("move-time = 3s", "line 1"),
            ("move-time = 1\nmove_time = 2", "set twice"),
            (
                "forest = 'jungle'\ndensity = 0.3",
                "only to the random forest",
            ),
        ] {
            let problem = read(source).unwrap_err();
            assert!(problem.contains(expected), "{problem}");
        }
    }
}
