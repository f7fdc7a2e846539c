//! `choices.json`: the flags that were typed for the imports into a plugin folder.

use crate::console::Console;
use crate::error::Result;
use crate::lock::Lock;
use crate::settings::choices::{Choice, Choices, Flags};
use crate::stored::{self, Stored};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const FILE_NAME: &str = "choices.json";

/// Flags that hold only for the games that were in the download which they were typed for.
const OF_ONE_GAME: [&str; 2] = ["due", "teams"];

/// What a folder remembers, and what one call changes of that.
pub struct Remembered {
    dir: PathBuf,
    file: File,
    typed: Vec<Choice>,
    forgotten: Vec<String>,
}

/// Its paths lead from the plugin folder.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct File {
    shared: Choices,
    games: BTreeMap<String, Choices>,
}

impl Stored for File {
    const VERSION: u64 = 1;
    const REMEDY: &'static str = "delete it, and type the flags of host import once more";
}

impl Remembered {
    pub fn read(dir: &Path, typed: Vec<Choice>, forgotten: Vec<String>) -> Result<Self> {
        let file = stored::load(&dir.join(FILE_NAME))?.unwrap_or_default();
        Ok(Self {
            dir: dir.into(),
            file,
            typed,
            forgotten,
        })
    }

    /// What still holds for every game, besides what has just been typed.
    pub fn earlier(&self) -> Choices {
        self.still_holding(&self.file.shared)
    }

    /// Likewise for one game alone.
    pub fn earlier_for(&self, game: &str) -> Choices {
        let kept = self.file.games.get(game);
        kept.map_or_else(Choices::default, |kept| self.still_holding(kept))
    }

    fn still_holding(&self, kept: &Choices) -> Choices {
        let mut choices = kept.found_in(&self.dir);
        self.forgotten.iter().for_each(|flag| choices.forget(flag));
        choices.make_way_for(&self.typed);
        choices
    }

    /// After an import of these games.
    pub fn save(self, games: &[&str], console: &dyn Console) -> Result<()> {
        if self.typed.is_empty() && self.forgotten.is_empty() {
            return Ok(());
        }
        // Another import may have ended since this one began.
        let _lock = Lock::to_change(&self.dir, console)?;
        let mut now = Self::read(&self.dir, self.typed, self.forgotten)?;
        let typed = now.typed.iter().cloned();
        let (own, shared): (Vec<_>, Vec<_>) =
            typed.partition(|choice| OF_ONE_GAME.contains(&&*choice.flag));
        let with = |mut choices: Choices, typed: &[Choice]| {
            choices.add(typed, &Flags::new());
            choices.kept_in(&now.dir)
        };
        now.file.shared = with(now.earlier(), &shared);
        for &game in games {
            let choices = with(now.earlier_for(game), &own);
            now.file.games.insert(game.into(), choices);
        }
        stored::save(&now.dir.join(FILE_NAME), &now.file)
    }
}
