//! `choices.json`: the flags that were typed for the imports into a plugin folder.

use crate::base::console::Console;
use crate::base::error::Result;
use crate::base::lock::Lock;
use crate::base::stored::{self, Stored};
use crate::seats::Role;
use crate::settings::choices::{Choice, Choices, Flags};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const FILE_NAME: &str = "choices.json";

/// Flags that hold only for the games of the download that they were typed for.
const OF_ONE_GAME: [&str; 3] = ["due", "teams", "owner"];
/// A game keeps its own, and one that has none borrows the latest.
const ROSTER: &str = "roster";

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
    /// By the name of the game's first role.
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

    /// The flags of earlier imports that hold for each of the games with these roles, and for those alone.
    pub fn earlier_for(&self, games: &[&[Role]]) -> Flags {
        let mut each = games.iter().map(|roles| self.of_game(roles).flags());
        let mut common = each.next().unwrap_or_default();
        each.for_each(|other| common.retain(|flag, values| other.get(flag) == Some(values)));
        common
    }

    pub fn is_typed(&self, flag: &str) -> bool {
        self.typed.iter().any(|choice| choice.flag == flag)
    }

    pub fn forgets(&self, flag: &str) -> bool {
        self.forgotten.iter().any(|forgotten| forgotten == flag)
    }

    fn of_game(&self, roles: &[Role]) -> Choices {
        let kept = self.file.games.get(roles[0].name());
        kept.map_or_else(Choices::default, |kept| self.still_holding(kept))
    }

    fn still_holding(&self, kept: &Choices) -> Choices {
        let mut choices = kept.found_in(&self.dir);
        self.forgotten.iter().for_each(|flag| choices.forget(flag));
        choices.make_way_for(&self.typed);
        choices
    }

    /// After an import of these games.
    pub fn save(self, games: &[&[Role]], console: &dyn Console) -> Result<()> {
        if self.typed.is_empty() && self.forgotten.is_empty() {
            return Ok(());
        }
        // Another import may have ended since this one began.
        let _lock = Lock::to_change(&self.dir, console)?;
        let mut now = Self::read(&self.dir, self.typed, self.forgotten)?;
        let (mut own, mut shared) = (now.typed.clone(), now.typed.clone());
        own.retain(|choice| OF_ONE_GAME.contains(&&*choice.flag) || choice.flag == ROSTER);
        shared.retain(|choice| !OF_ONE_GAME.contains(&&*choice.flag));
        let with = |mut choices: Choices, typed: &[Choice]| {
            choices.add(typed, &Flags::new());
            choices.kept_in(&now.dir)
        };
        now.file.shared = with(now.earlier(), &shared);
        for roles in games {
            let choices = with(now.of_game(roles), &own);
            now.file.games.insert(roles[0].name().into(), choices);
        }
        stored::save(&now.dir.join(FILE_NAME), &now.file)
    }
}
