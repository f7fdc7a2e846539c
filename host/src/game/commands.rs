//! The commands that play a game again, for printing.

use super::{Flag, Format, Info};
use crate::text::Call;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::path::Path;

/// The flag for the settings of a course's own game: `--set width=9,height=7`.
pub const SET: &str = "set";

/// The flags that every printed command of one run carries.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commands {
    /// Keys and values.
    rules: Vec<(String, String)>,
    dir: Option<String>,
}

impl Commands {
    /// `dir` is the plugin folder, if the user named one.
    pub fn new(rules: Vec<(String, String)>, dir: Option<&Path>) -> Self {
        let dir = dir.map(|dir| dir.to_string_lossy().into_owned());
        Self { rules, dir }
    }

    /// The same for this game. A course's own is named, and its settings share one flag.
    #[must_use]
    pub fn for_game(mut self, game: &Info) -> Self {
        let Some(own) = game.own else { return self };
        let is_own = |(key, _): &mut (String, String)| {
            own.description.settings.iter().any(|one| one.key == *key)
        };
        let settings = self.rules.extract_if(.., is_own);
        let settings =
            Vec::from_iter(settings.map(|(key, value)| format!("{key}={value}"))).join(",");
        self.rules.insert(0, ("game".into(), game.name.into()));
        self.rules
            .extend((!settings.is_empty()).then(|| (SET.into(), settings)));
        self
    }

    /// With a flag for each of a game's settings that is not the usual one.
    pub fn changed(usual: Vec<Flag>, now: Vec<Flag>) -> Self {
        let changed = usual
            .into_iter()
            .zip(now)
            .filter(|(usual, now)| usual.value != now.value);
        let rules = changed.filter_map(|(_, now)| Some((now.key.into(), now.value?)));
        Self::new(rules.collect(), None)
    }

    pub fn rules(&self) -> &[(String, String)] {
        &self.rules
    }

    pub fn dir(&self) -> Option<&str> {
        self.dir.as_deref()
    }

    /// For publishing: the folder's path is the instructor's own business.
    #[must_use]
    pub fn without_dir(&self) -> Self {
        Self::new(self.rules.clone(), None)
    }

    /// The same for another folder of plugins.
    #[must_use]
    pub fn with_dir(&self, dir: &Path) -> Self {
        Self::new(self.rules.clone(), Some(dir))
    }

    /// The same with one more flag, which changes a game's settings from `before` to `after`.
    #[must_use]
    pub fn varied(&self, flag: &(String, String), before: &[Flag], after: &[Flag]) -> Self {
        let mut commands = self.clone();
        for (before, _) in before.iter().zip(after).filter(|(a, b)| a.value != b.value) {
            commands.rules.retain(|(key, _)| key != before.key);
        }
        commands.rules.push(flag.clone());
        commands
    }

    /// One match-up or heat. `alone` says that a student is alone in it, and brings only what competes.
    pub fn bout(
        &self,
        game: &Info,
        names: &[&str],
        alone: bool,
        seed: impl Into<Option<u64>>,
    ) -> String {
        let call = Call::new(game.command, names).flag_if("seed", seed.into());
        self.complete(match game.format {
            Format::Heats { seats_only } => call.switch(seats_only, alone),
            Format::MatchUps(_) => call,
        })
    }

    /// One round of match-ups, or a run of them from the first.
    pub fn rounds(
        &self,
        game: &Info,
        names: [&str; 2],
        seed: impl Into<Option<u64>>,
        rounds: Range<u32>,
    ) -> String {
        let call = Call::new(game.command, &names).flag_if("seed", seed.into());
        self.complete(match (rounds.start, rounds.len()) {
            (1, 1) => call,
            (round, 1) => call.flag("round", round),
            (_, rounds) => call.flag("rounds", rounds),
        })
    }

    /// Any call, with these flags after its own.
    pub fn complete(&self, mut call: Call) -> String {
        for (key, value) in &self.rules {
            if !call.has(key) {
                call = call.flag(key, value);
            }
        }
        call.flag_if("dir", self.dir()).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_survives_the_shell_and_names_that_look_like_flags() {
        let rules = [("size", "7"), ("wraps", "true")].map(|(a, b)| (a.into(), b.into()));
        let commands = Commands::new(rules.into(), Some(Path::new("my class")));
        assert_eq!(
            commands
                .complete(
                    Call::new("play", &["-a", "b"])
                        .flag("seed", 7)
                        .flag("round", 2)
                )
                .replace('"', "'"),
            "host play --seed 7 --round 2 --size 7 --wraps=true --dir 'my class' -- -a b"
        );
    }
}
