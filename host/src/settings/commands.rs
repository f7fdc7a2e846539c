//! The commands that play a game again, for printing.

use super::{GameKind, Settings};
use crate::text::shell_word;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// The flags that every printed command of one run carries.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commands {
    rules: String,
    dir: String,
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
        let flag = |(key, value): (&str, String)| {
            format!(
                " --{key}{}{}",
                if key == "pack-plays" { '=' } else { ' ' },
                shell_word(&value)
            )
        };
        Self {
            rules: unusual.map(flag).collect(),
            dir: dir.map_or(String::new(), |dir| {
                format!(" --dir {}", shell_word(&dir.to_string_lossy()))
            }),
        }
    }

    /// For publishing: the folder's path is the instructor's own business.
    #[must_use]
    pub fn without_dir(&self) -> Self {
        Self {
            rules: self.rules.clone(),
            dir: String::new(),
        }
    }

    /// One match-up.
    pub fn play(&self, players: [&str; 2], seed: u64, round: u32) -> String {
        let round = if round == 1 {
            String::new()
        } else {
            format!(" --round {round}")
        };
        self.command(GameKind::Fire, &players, &format!(" --seed {seed}{round}"))
    }

    /// A run of match-ups.
    pub fn play_rounds(&self, players: [&str; 2], seed: u64, rounds: u32) -> String {
        self.command(
            GameKind::Fire,
            &players,
            &format!(" --seed {seed} --rounds {rounds}"),
        )
    }

    /// One world. `wolves_only` keeps a lone student's other animals out of it, as in a heat.
    pub fn critters(&self, names: &[&str], seed: u64, wolves_only: bool) -> String {
        self.command(
            GameKind::Critters,
            names,
            &format!(
                " --seed {seed}{}",
                if wolves_only { " --wolves-only" } else { "" }
            ),
        )
    }

    fn command(&self, game: GameKind, names: &[&str], flags: &str) -> String {
        let verb = if game == GameKind::Fire {
            "play"
        } else {
            "critters"
        };
        let words: String = names
            .iter()
            .map(|name| format!(" {}", shell_word(name)))
            .collect();
        let Self { rules, dir } = self;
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
