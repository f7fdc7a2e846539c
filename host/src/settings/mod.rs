//! The rules and limits in force. Flags, `matchbox.toml` and stored runs all spell them the same way,
//! as pairs of a key and a value, and all go through [`Settings::set`].

mod commands;
pub mod course;
pub mod values;

pub use commands::Commands;

use crate::games::fire::Forest;
use crate::games::{Role, critters, fire};
use crate::isolation::{GameTime, Isolation, Limits};
use plugin_api::Kind;
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum GameKind {
    /// Forest fire: Offense against Defense
    #[default]
    Fire,
    /// Critters: animals on a torus
    Critters,
}

impl GameKind {
    pub fn name(self) -> &'static str {
        ["fire", "critters"][self as usize]
    }

    #[must_use]
    pub fn other(self) -> Self {
        [Self::Critters, Self::Fire][self as usize]
    }

    /// The roles that the game's handout asks for.
    pub fn roles(self) -> &'static [Role] {
        match self {
            Self::Fire => &Role::ALL[..2],
            Self::Critters => &Role::ALL[2..],
        }
    }

    /// The keys that only this game has.
    pub fn own_keys(self) -> &'static [&'static str] {
        match self {
            Self::Fire => &["forest", "density"],
            Self::Critters => &[
                "variety",
                "count",
                "width",
                "height",
                "dilemma-rounds",
                "pack-plays",
            ],
        }
    }
}

/// The keys that both games have.
pub const SHARED_KEYS: [&str; 5] = ["steps", "move-time", "game-time", "memory", "isolation"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Whose rules count; the other game's stay at their defaults.
    pub game: GameKind,
    pub fire: fire::Rules,
    pub critters: critters::Rules,
    pub limits: Limits,
    pub isolation: Isolation,
}

impl Settings {
    pub fn new(game: GameKind) -> Self {
        Self {
            game,
            fire: fire::Rules::default(),
            critters: critters::Rules::default(),
            limits: Limits::default(),
            isolation: Isolation::default(),
        }
    }

    /// Changes one setting. A forest's file is looked for from `folder`. The error says what is
    /// wrong with the value and what would do instead.
    pub fn set(&mut self, key: &str, value: &str, folder: &Path) -> Result<(), String> {
        let value = value.trim();
        match key {
            "steps" => {
                let steps = values::whole(value, 1..=fire::MAX_STEPS)?;
                match self.game {
                    GameKind::Fire => self.fire.steps = steps,
                    GameKind::Critters => self.critters.steps = steps,
                }
            }
            "move-time" => self.limits.move_time = values::time(value)?,
            "game-time" if value.eq_ignore_ascii_case("default") => {
                self.limits.game_time = GameTime::Usual
            }
            "game-time" => {
                self.limits.game_time =
                    values::time(value)?.map_or(GameTime::Unlimited, GameTime::Limited)
            }
            "memory" => self.limits.memory = values::memory(value)?,
            "isolation" => {
                self.isolation = values::choice(
                    value,
                    [
                        ("process", Isolation::Process),
                        ("thread", Isolation::Thread),
                    ],
                )?
            }
            "forest" => match (values::forest(value, folder)?, self.fire.forest) {
                // A density that was set before still holds.
                (Forest::Random(_), Forest::Random(_)) => {}
                (forest, _) => self.fire.forest = forest,
            },
            "density" => self.fire.forest = Forest::Random(values::probability(value)?),
            "variety" => {
                self.critters.variety = values::choice(
                    value,
                    [
                        ("simple", critters::Variety::Simple),
                        ("complex", critters::Variety::Complex),
                    ],
                )?;
            }
            "count" => self.critters.counts = values::counts(value, self.critters.counts)?,
            "width" => self.critters.width = values::whole(value, critters::SIDES)?,
            "height" => self.critters.height = values::whole(value, critters::SIDES)?,
            "dilemma-rounds" => {
                self.critters.dilemma_rounds =
                    values::range(value, 1..=critters::MAX_DILEMMA_ROUNDS)?
            }
            "pack-plays" => {
                self.critters.pack_plays =
                    values::choice(value, [("true", true), ("false", false)])?
            }
            _ => return Err("there is no such setting".into()),
        }
        Ok(())
    }

    /// Every setting of the game, spelled so that [`Settings::set`] reads it back exactly.
    pub fn pairs(&self) -> Vec<(&'static str, String)> {
        let mut pairs = match self.game {
            GameKind::Fire => {
                let mut pairs = vec![
                    ("steps", self.fire.steps.to_string()),
                    ("forest", values::spell_forest(self.fire.forest)),
                ];
                if let Forest::Random(density) = self.fire.forest {
                    pairs.push(("density", density.to_string()));
                }
                pairs
            }
            GameKind::Critters => {
                let rules = &self.critters;
                vec![
                    ("steps", rules.steps.to_string()),
                    ("variety", rules.variety.to_string()),
                    (
                        "count",
                        Kind::ALL
                            .map(|kind| format!("{kind}={}", rules.count(kind)))
                            .join(","),
                    ),
                    ("width", rules.width.to_string()),
                    ("height", rules.height.to_string()),
                    (
                        "dilemma-rounds",
                        format!("{}-{}", rules.dilemma_rounds[0], rules.dilemma_rounds[1]),
                    ),
                    ("pack-plays", rules.pack_plays.to_string()),
                ]
            }
        };
        let game_time = match self.limits.game_time {
            GameTime::Usual => "default".into(),
            GameTime::Unlimited => values::spell_time(None),
            GameTime::Limited(time) => values::spell_time(Some(time)),
        };
        pairs.extend([
            ("move-time", values::spell_time(self.limits.move_time)),
            ("game-time", game_time),
            (
                "memory",
                crate::text::bytes(self.limits.memory).replace(' ', ""),
            ),
            (
                "isolation",
                ["process", "thread"][self.isolation as usize].into(),
            ),
        ]);
        pairs
    }

    /// The reverse of [`Settings::pairs`].
    pub fn from_pairs<K: AsRef<str>>(
        game: GameKind,
        pairs: &[(K, String)],
    ) -> Result<Self, String> {
        let mut settings = Self::new(game);
        for (key, value) in pairs {
            let key = key.as_ref();
            settings
                .set(key, value, Path::new(""))
                .map_err(|problem| format!("{key}: {problem}"))?;
        }
        Ok(settings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(game: GameKind, pairs: &[(&str, &str)]) -> Settings {
        let pairs: Vec<_> = pairs
            .iter()
            .map(|&(key, value)| (key, value.to_owned()))
            .collect();
        Settings::from_pairs(game, &pairs).unwrap()
    }

    #[test]
    fn every_setting_reads_back_exactly() {
        for settings in [
            Settings::new(GameKind::Fire),
            with(
                GameKind::Fire,
                &[
                    ("density", "0.37"),
                    ("move-time", "1.5s"),
                    ("game-time", "2min"),
                    ("memory", "100MB"),
                ],
            ),
            with(
                GameKind::Fire,
                &[
                    ("forest", "garden"),
                    ("move-time", "none"),
                    ("isolation", "thread"),
                ],
            ),
            with(
                GameKind::Fire,
                &[
                    ("forest", &["TT.....T"; 8].join("/")),
                    ("steps", "7"),
                    ("game-time", "none"),
                ],
            ),
            with(
                GameKind::Critters,
                &[
                    ("variety", "Simple"),
                    ("count", "wolf=3, Frog=0"),
                    ("width", "9"),
                    ("dilemma-rounds", "4"),
                ],
            ),
        ] {
            assert_eq!(
                Settings::from_pairs(settings.game, &settings.pairs()),
                Ok(settings)
            );
        }
    }
}
