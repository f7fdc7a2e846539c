//! A course's own game: one file beside the plugins, for two players who take turns.

mod blame;
mod file;
mod frames;
mod played;
mod proof;
mod referee;
mod rules;
mod terminal;
mod trial;

pub use file::{name_problem, open, revive};

use crate::base::error::Result;
use crate::game::check::match_ups;
use crate::game::match_up::Leg;
use crate::game::record::{self, RecordError};
use crate::game::{
    self, Check, Checking, Commands, Flag, Given, Info, Own, OwnGame, Refusal, SET, Summary, values,
};
use crate::seats::isolation::{self, Entrant, Limits, Referee, RunOptions, Seating};
use crate::seats::{House, Role};
use crate::submissions::Submission;
use crate::terminal::Prompt;
use crate::text;
use played::PlayedCustom;
use plugin_api::abi::Ask;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// How long a game is taken to be, for guessing what a slow player will cost.
const LIKELY_STEPS: u32 = 50;

/// The game under one choice of its settings.
#[derive(Clone)]
struct Custom {
    info: &'static Info,
    own: &'static Own,
    settings: Settings,
    referee: Arc<Referee>,
    /// A run's copy of the referee's library, which spares a build.
    kept: Arc<OnceLock<PathBuf>>,
    /// The house players that come in files of their own. A stored run has its own copies.
    house_files: Vec<(House, Submission, Entrant)>,
}

type Settings = BTreeMap<String, i64>;

/// With the settings that are not the usual ones.
fn commands(info: &Info, settings: &Settings) -> Commands {
    let all = info.own.iter().flat_map(|own| &own.description.settings);
    let changed = all.filter_map(|one| {
        let value = settings
            .get(&*one.key)
            .filter(|&&value| value != one.usual)?;
        Some((one.key.to_string(), value.to_string()))
    });
    Commands::new(changed.collect(), None).for_game(info)
}

impl Custom {
    /// Whether the game's own file names this house player.
    fn exports(&self, house: House) -> bool {
        self.own.description.houses.contains(&(house as u32))
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let all = &self.own.description.settings;
        let Some(setting) = all.iter().find(|one| one.key == key) else {
            let keys = || all.iter().map(|one| &*one.key);
            let known = if all.is_empty() {
                "none".into()
            } else {
                text::list(keys())
            };
            return Err(format!(
                "{key} is not a setting.{} {} has {known}",
                text::suggestion(key, keys()),
                self.info.name
            ));
        };
        let value = match value.trim() {
            "true" => "1",
            "false" => "0",
            value => value,
        };
        self.settings
            .insert(key.into(), values::whole(value, setting.range.clone())?);
        Ok(())
    }
}

impl game::Game for Custom {
    fn info(&self) -> &'static Info {
        self.info
    }

    fn flags(&self) -> Vec<Flag> {
        let flag = |setting: &'static plugin_api::game::Setting| Flag {
            key: &setting.key,
            shape: "N",
            help: "",
            value: self.settings.get(&*setting.key).map(i64::to_string),
        };
        self.own.description.settings.iter().map(flag).collect()
    }

    fn with(&self, given: &Given, _: &Path) -> Result<Arc<dyn game::Game>, Refusal> {
        let mut game = self.clone();
        for (key, value) in given {
            let outcome = match &**key {
                SET => value.split(',').try_for_each(|pair| {
                    let (key, value) = pair.split_once('=').ok_or("write it as KEY=NUMBER")?;
                    game.set(key.trim(), value)
                }),
                key if self.settings.contains_key(key) => game.set(key, value),
                _ => Ok(()),
            };
            let (key, value) = (key.clone(), value.clone());
            outcome.map_err(|problem| Refusal {
                key,
                value,
                problem,
            })?;
        }
        Ok(Arc::new(game))
    }

    fn steps(&self) -> u32 {
        LIKELY_STEPS
    }

    fn house(&self, house: House, role: Role) -> Option<Entrant> {
        if role != Role::Player {
            return None;
        }
        match self.house_files.iter().find(|one| one.0 == house) {
            Some((.., entrant)) => Some(entrant.clone()),
            None if self.exports(house) || self.own.imagines => {
                Some(Entrant::own_house(house, &self.referee))
            }
            None => None,
        }
    }

    fn play(
        &self,
        seating: &Seating,
        entrants: &[Entrant],
        seed: u64,
        round: u32,
    ) -> Result<Box<dyn game::Played>> {
        Ok(Box::new(referee::play(
            self,
            seating,
            [&entrants[0], &entrants[1]],
            seed,
            round,
        )?))
    }

    /// Without the game's file, the pictures are taken on trust.
    fn read(&self, record: &str) -> Result<Box<dyn game::Played>, RecordError> {
        let played = PlayedCustom::read(self.info, record::parse(record)?)?;
        if self.own.file.is_some() {
            referee::verify(self, &played)?;
        }
        Ok(Box::new(played))
    }

    fn restore(
        &self,
        detail: &str,
        summary: &Summary,
        _: &[&str],
        _: u64,
    ) -> Result<Box<dyn game::Played>, RecordError> {
        let played = PlayedCustom::read(self.info, record::parse(detail)?)?;
        match Leg::of(&played) == Leg::stored(summary) {
            true => Ok(Box::new(played)),
            false => Err(RecordError::Damaged(
                "its moves do not give its result".into(),
            )),
        }
    }

    fn check(&self, checking: &Checking, entrants: &[Entrant]) -> Result<Vec<Check>> {
        // A student and whoever grades them must meet the same, and only the game's file is certain to be.
        let is_certain = |house: &House| self.exports(*house) && self.house_file(*house).is_none();
        let houses = Vec::from_iter(House::ALL.into_iter().filter(is_certain));
        match_ups::check(Arc::new(self.clone()), &[], &houses, checking, entrants)
    }

    fn prompt(&self, ask: &Ask) -> Prompt {
        terminal::prompt(ask)
    }

    fn as_own(&self) -> Option<&dyn OwnGame> {
        Some(self)
    }
}

impl OwnGame for Custom {
    fn referee(&self) -> &Referee {
        &self.referee
    }

    fn check_itself(&self, checking: &Checking) -> Result<Vec<Check>> {
        trial::check(self, checking)
    }

    fn prove(&self, limits: Limits, seed: u64) -> Result<()> {
        let game = self.clone();
        let work = move |seating: &Seating| proof::prove(&game, seating, seed).map(drop);
        isolation::run_one(&RunOptions::new(limits, 0)?, work)
    }

    fn house_file(&self, house: House) -> Option<&Submission> {
        let found = self.house_files.iter().find(|one| one.0 == house);
        found.map(|(_, file, _)| file)
    }

    fn referee_with(&self, library: PathBuf) {
        self.kept.get_or_init(|| library);
    }
}
