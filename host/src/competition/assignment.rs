//! An assignment is one game in one results folder, bound to one plugin folder. `assignment.json` holds
//! what each remembers between commands.

use super::out::lock_store;
use super::{Out, Store, adoption};
use crate::base::console::Console;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::lock::Lock;
use crate::base::stored::{self, Stored};
use crate::settings::choices::Choices;
use crate::text;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub struct Assignment {
    pub out: Out,
    /// Every game's, so that all are saved. One is this game's.
    file: File,
    place: usize,
    /// What has been chosen since the file was read, by command.
    chosen: BTreeMap<String, Choices>,
    lock: Option<Lock>,
}

#[derive(Default, Serialize, Deserialize)]
struct File {
    /// In the order in which they were first played.
    games: Vec<Memory>,
}

impl Stored for File {
    const VERSION: u64 = 1;
    const REMEDY: &'static str = "delete it, and type the flags of host grade once more";
}

/// Its paths lead from the results folder.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Memory {
    pub game: String,
    pub(super) plugins: Option<PathBuf>,
    /// By command.
    pub(super) choices: BTreeMap<String, Choices>,
    /// The seeds of the runs that a site has shown under usernames.
    pub named_seeds: BTreeSet<u64>,
    /// The ids of the runs that grades were given for.
    pub graded_runs: BTreeSet<String>,
    /// How long a game took when some were last played, with all cores at work.
    pub seconds_a_game: Option<f64>,
}

impl Assignment {
    /// It need not have been begun. Nothing is written until it is saved.
    pub fn open(out: &Out, game: &str) -> Result<Self> {
        let mut file: File = stored::load(&out.assignment())?.unwrap_or_default();
        let place_of = |file: &File, game: &str| file.games.iter().position(|one| one.game == game);
        if let Some(store) = Store::open(&out.store())? {
            for run in store.current_runs()? {
                if place_of(&file, &run.conditions.game).is_none() {
                    file.games.push(adoption::memory_of(&run, out));
                }
            }
        }
        let place = place_of(&file, game).unwrap_or(file.games.len());
        if place == file.games.len() {
            file.games.push(Memory {
                game: game.into(),
                ..Memory::default()
            });
        }
        Ok(Self {
            out: out.clone(),
            file,
            place,
            chosen: BTreeMap::new(),
            lock: None,
        })
    }

    /// Waits for the sole right to change the folder, which it makes if need be, and reads it afresh.
    pub fn lock(&mut self, console: &dyn Console) -> Result<()> {
        if self.lock.is_none() {
            self.lock = Some(lock_store(&self.out.store(), console)?);
            let now = Self::open(&self.out, &self.memory().game)?;
            (self.file, self.place) = (now.file, now.place);
        }
        Ok(())
    }

    pub(super) fn unlock(&mut self) {
        self.lock = None;
    }

    pub fn save(&mut self) -> Result<()> {
        debug_assert!(self.lock.is_some());
        for (command, choices) in std::mem::take(&mut self.chosen) {
            let choices = choices.kept_in(self.out.path());
            self.memory_mut().choices.insert(command, choices);
        }
        self.out.close()?;
        stored::save(&self.out.assignment(), &self.file)
    }

    pub fn memory(&self) -> &Memory {
        &self.file.games[self.place]
    }

    pub fn memory_mut(&mut self) -> &mut Memory {
        &mut self.file.games[self.place]
    }

    /// The graded runs of every game in the folder.
    pub(super) fn graded_runs(&self) -> impl Iterator<Item = &String> {
        self.file.games.iter().flat_map(|one| &one.graded_runs)
    }

    /// Whether its game is the first in the folder, whose files have the plain names.
    pub(super) fn is_first(&self) -> bool {
        self.place == 0
    }

    pub fn choices(&self, command: &str) -> Choices {
        let chosen = self.chosen.get(command).cloned();
        chosen.unwrap_or_else(|| self.saved_choices(command))
    }

    /// Without what this call has chosen.
    pub fn saved_choices(&self, command: &str) -> Choices {
        let kept = self.memory().choices.get(command);
        kept.map_or_else(Choices::default, |kept| kept.found_in(self.out.path()))
    }

    pub fn choose(&mut self, command: &str, choices: Choices) {
        self.chosen.insert(command.into(), choices);
    }

    /// Its plugin folder, unless that has gone.
    pub fn plugins(&self) -> Option<PathBuf> {
        let folder = files::follow(self.out.path(), self.memory().plugins.as_ref()?);
        folder.is_dir().then_some(folder)
    }

    /// Refuses any plugin folder but its own. One that has been renamed takes the old one's place.
    pub fn bind(&mut self, plugins: &Path) -> Result<()> {
        if let Some(own) = self.plugins()
            && !files::is_same(&own, plugins)
        {
            return Err(Error::Usage(format!(
                "{} holds the results of the plugins in {}, which those in {} would replace. Give these a folder of their own with --out, and their grades one with --grades. To go on with the others, add --dir {}.",
                self.out.path().display(),
                own.display(),
                plugins.display(),
                text::shell_word(&own.to_string_lossy())
            )));
        }
        self.memory_mut().plugins = Some(files::way_from(self.out.path(), plugins));
        Ok(())
    }
}
