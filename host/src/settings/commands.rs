//! The commands that play a game again, for printing.

use super::{GameKind, Settings, values};
use crate::games::fire::Forest;
use crate::text::shell_word;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// The flags that every printed command of one run carries.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commands {
    /// Keys and values.
    rules: Vec<(String, String)>,
    dir: Option<String>,
}

impl Commands {
    /// Carries each setting that differs from the default, or from what the folder's `matchbox.toml`
    /// (`course`) would make it. `dir` is the folder, if the user named one.
    pub fn new(settings: &Settings, course: &Settings, dir: Option<&Path>) -> Self {
        let (usual, course) = (Settings::new(settings.game).pairs(), course.pairs());
        let unusual = settings
            .pairs()
            .into_iter()
            .filter(|pair| !usual.contains(pair) || !course.contains(pair));
        Self {
            rules: unusual.map(|(key, value)| (key.into(), value)).collect(),
            dir: dir.map(|dir| dir.to_string_lossy().into_owned()),
        }
    }

    /// For publishing: the folder's path is the instructor's own business.
    #[must_use]
    pub fn without_dir(&self) -> Self {
        Self {
            rules: self.rules.clone(),
            dir: None,
        }
    }

    /// The same, for a game that is like those under `settings` but for its forest.
    #[must_use]
    pub fn on_forest(&self, settings: &Settings, forest: Forest) -> Self {
        let mut commands = self.clone();
        if forest != settings.fire.forest {
            commands
                .rules
                .retain(|(key, _)| !GameKind::Fire.own_keys().contains(&key.as_str()));
            commands.rules.push(match forest {
                Forest::Random(density) => ("density".into(), density.to_string()),
                Forest::Fixed(_) => ("forest".into(), values::spell_forest(forest)),
            });
        }
        commands
    }

    /// One student's check.
    pub fn check(&self, name: &str, seed: u64) -> String {
        self.command("check", &[name], &format!(" --seed {seed}"))
    }

    /// One match-up.
    pub fn play(&self, players: [&str; 2], seed: u64, round: u32) -> String {
        let round = if round == 1 {
            String::new()
        } else {
            format!(" --round {round}")
        };
        self.command("play", &players, &format!(" --seed {seed}{round}"))
    }

    /// A run of match-ups.
    pub fn play_rounds(&self, players: [&str; 2], seed: u64, rounds: u32) -> String {
        self.command(
            "play",
            &players,
            &format!(" --seed {seed} --rounds {rounds}"),
        )
    }

    /// One world. `wolves_only` keeps a lone student's other animals out of it, as in a heat.
    pub fn critters(&self, names: &[&str], seed: u64, wolves_only: bool) -> String {
        self.command(
            "critters",
            names,
            &format!(
                " --seed {seed}{}",
                if wolves_only { " --wolves-only" } else { "" }
            ),
        )
    }

    fn command(&self, verb: &str, names: &[&str], flags: &str) -> String {
        let words: String = names
            .iter()
            .map(|name| format!(" {}", shell_word(name)))
            .collect();
        let flag = |(key, value): &(String, String)| {
            format!(
                " --{key}{}{}",
                if key == "pack-plays" { '=' } else { ' ' },
                shell_word(value)
            )
        };
        let rules: String = self.rules.iter().map(flag).collect();
        let dir = self
            .dir
            .as_ref()
            .map_or(String::new(), |dir| format!(" --dir {}", shell_word(dir)));
        if names.iter().any(|name| name.starts_with('-')) {
            format!("host {verb}{flags}{rules}{dir} --{words}")
        } else {
            format!("host {verb}{words}{flags}{rules}{dir}")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_carries_what_is_unusual_and_what_overrides_the_course() {
        let mut course = Settings::new(GameKind::Fire);
        course.fire.steps = 200;
        let mut settings = Settings::new(GameKind::Fire);
        settings.set("forest", "jungle", Path::new("")).unwrap();
        let commands = Commands::new(&settings, &course, Some(Path::new("my class")));
        assert_eq!(
            commands.play(["a", "b"], 7, 1),
            "host play a b --seed 7 --steps 100 --forest jungle --dir 'my class'"
        );
        assert_eq!(
            Commands::default().play(["-a", "b"], 7, 2),
            "host play --seed 7 --round 2 -- -a b"
        );
    }
}
