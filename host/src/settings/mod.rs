//! The rules and limits in force. Flags, `matchbox.toml` and stored runs all spell them the same way,
//! as pairs of a key and a value.

pub mod choices;
pub mod course;
pub mod flags;

use crate::base::error::{Error, Result};
use crate::game::{Commands, Flag, Game, Games, Given, Refusal, Setting, values};
use crate::languages::Allowed;
use crate::seats::isolation::{GameTime, Isolation, Limits};
use crate::submissions::Folder;
use crate::text;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The settings that every game has.
pub const LIMITS: [Setting<Limits>; 4] = [
    Setting {
        key: "move-time",
        shape: "TIME",
        help: "The limit for each call; none lifts every timer, for a debugger",
        get: |limits| Some(values::spell_time(limits.move_time)),
        set: |limits, value, _| values::time(value).map(|time| limits.move_time = time),
    },
    Setting {
        key: "game-time",
        shape: "TIME",
        help: "The limit for loading a plugin and all of its calls in one game. By default there is none in match-ups, and in a heat it grows with the game",
        get: |limits| {
            Some(match limits.game_time {
                GameTime::Usual => "default".into(),
                GameTime::Unlimited => values::spell_time(None),
                GameTime::Limited(time) => values::spell_time(Some(time)),
            })
        },
        set: |limits, value, _| {
            limits.game_time = if value.eq_ignore_ascii_case("default") {
                GameTime::Usual
            } else {
                values::time(value)?.map_or(GameTime::Unlimited, GameTime::Limited)
            };
            Ok(())
        },
    },
    Setting {
        key: "memory",
        shape: "SIZE",
        help: "The memory that each plugin may use",
        get: |limits| Some(text::bytes(limits.memory).replace(' ', "")),
        set: |limits, value, _| values::memory(value).map(|bytes| limits.memory = bytes),
    },
    Setting {
        key: "isolation",
        shape: "process|thread",
        help: "process: each plugin confined in a process of its own. thread: inside the host, unconfined, for a debugger or for tuning your own strategy",
        get: |limits| Some(ISOLATIONS[limits.isolation as usize].0.into()),
        set: |limits, value, _| values::choice(value, ISOLATIONS).map(|way| limits.isolation = way),
    },
];

pub const LANGUAGES: [Setting<Allowed>; 1] = [Setting {
    key: "languages",
    shape: "LIST",
    help: "The languages that a competition and a check accept, such as python,c. By default all",
    get: Allowed::spell,
    set: |allowed, value, _| Allowed::read(value).map(|read| *allowed = read),
}];

const ISOLATIONS: [(&str, Isolation); 2] = [
    ("process", Isolation::Process),
    ("thread", Isolation::Thread),
];

#[derive(Clone)]
pub struct Settings {
    pub game: Arc<dyn Game>,
    pub limits: Limits,
    pub languages: Allowed,
}

impl Settings {
    pub fn new(game: &Arc<dyn Game>) -> Self {
        Self {
            game: game.clone(),
            limits: Limits::default(),
            languages: Allowed::default(),
        }
    }

    /// The game's settings, and then the limits.
    pub fn flags(&self) -> impl Iterator<Item = Flag> + use<> {
        let limits = Setting::flags(&LIMITS, &self.limits);
        self.game
            .flags()
            .into_iter()
            .chain(limits)
            .chain(Setting::flags(&LANGUAGES, &self.languages))
    }

    pub fn has(&self, key: &str) -> bool {
        self.flags().any(|flag| flag.key == key)
    }

    /// Every setting that applies, spelled so that [`Settings::with`] reads it back exactly.
    pub fn pairs(&self) -> Vec<(String, String)> {
        let pair = |flag: Flag| Some((flag.key.into(), flag.value?));
        self.flags().filter_map(pair).collect()
    }

    /// These settings, changed by those of `given` that they [have](Settings::has).
    pub fn with(&self, given: &Given, folder: &Path) -> Result<Self, Refusal> {
        Ok(Self {
            game: self.game.with(given, folder)?,
            limits: Setting::apply(&LIMITS, self.limits, given, folder)?,
            languages: Setting::apply(&LANGUAGES, self.languages, given, folder)?,
        })
    }
}

/// What a command plays with.
#[derive(Clone)]
pub struct Context {
    /// The folder of plugins.
    pub dir: PathBuf,
    pub settings: Settings,
    pub commands: Commands,
    /// The keys that a flag or `matchbox.toml` set.
    pub chosen: Vec<String>,
}

impl Context {
    /// The game's defaults, then the folder's `matchbox.toml`, then the flags that the game has.
    pub fn new(
        games: &Games,
        game: &Arc<dyn Game>,
        dir: Option<&Path>,
        flags: &Given,
    ) -> Result<Self> {
        let folder = dir.map_or_else(Folder::default_path, Path::to_owned);
        let course = course::Course::read(&folder)?.settings(games, game)?;
        let settings = course
            .with(flags, Path::new(""))
            .map_err(|no| Error::Usage(format!("--{} {}: {}.", no.key, no.value, no.problem)))?;
        // A printed command must work both with and without that file.
        let usual = Settings::new(game).pairs();
        let course = course.pairs();
        let mut unusual = settings.pairs();
        unusual.retain(|pair| !usual.contains(pair) || !course.contains(pair));
        let chosen = flags.iter().chain(&unusual).map(|pair| pair.0.clone());
        Ok(Self {
            chosen: chosen.collect(),
            dir: folder,
            settings,
            commands: Commands::new(unusual, dir).for_game(game.info()),
        })
    }
}
