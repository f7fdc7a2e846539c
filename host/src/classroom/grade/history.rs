//! What a folder of grades holds from earlier gradings: of other games, and of this one.

use super::Grades;
use crate::classroom::gradebook::EarlierColumn;
use crate::error::{Error, Result};
use crate::game::{Games, Info};
use crate::{files, text};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

const FILE_NAME: &str = "graded.json";
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
pub struct History {
    version: u32,
    /// In the order in which they were first graded.
    pub games: Vec<GradedGame>,
    /// Whether the first of them was last graded by the first release.
    pub has_unknown_column: bool,
}

#[derive(Serialize, Deserialize)]
pub struct GradedGame {
    pub game: String,
    /// What it last put in a gradebook.
    pub column: Option<EarlierColumn>,
}

/// A grade that is not what it was at the last grading.
#[derive(Serialize)]
pub struct Change {
    pub user: String,
    pub from: f64,
    pub to: Option<f64>,
}

impl History {
    pub fn read(folder: &Path, games: &Games) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            return Ok(Self::of_first_release(folder, games));
        }
        let problem = match serde_json::from_str::<Self>(&files::read_text(&path, MAX_BYTES)?) {
            Ok(history) if history.version <= VERSION => return Ok(history),
            Ok(_) => "was written by a newer Matchbox. Install that one".into(),
            Err(error) => format!("is damaged ({error}). Restore it"),
        };
        Err(Error::Failed(format!(
            "{} {problem}, or grade each game again into a new --grades.",
            path.display()
        )))
    }

    /// That release kept no list, but the roles that it checked show which game it graded.
    fn of_first_release(folder: &Path, games: &Games) -> Self {
        let checks = fs::read_dir(folder.join("checks"))
            .into_iter()
            .flatten()
            .flatten();
        let mut findings = checks.filter_map(|file| {
            serde_json::from_slice::<super::Findings>(&files::read(&file.path(), MAX_BYTES).ok()?)
                .ok()
        });
        let role = findings
            .next()
            .and_then(|found| found.roles.into_iter().next());
        let mut all = games.iter().map(|game| game.info());
        let game = role.and_then(|role| all.find(|game| game.roles[0].name() == role.role));
        let graded = |game: &Info| GradedGame {
            game: game.name.into(),
            column: None,
        };
        Self {
            version: VERSION,
            games: Vec::from_iter(game.map(graded)),
            has_unknown_column: game.is_some(),
        }
    }

    /// A game's place in the list, to which it is added if need be.
    pub fn place_of(&mut self, game: &str) -> usize {
        let known = self.games.iter().position(|one| one.game == game);
        known.unwrap_or_else(|| {
            let (game, column) = (game.into(), None);
            self.games.push(GradedGame { game, column });
            self.games.len() - 1
        })
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let json = format!("{:#}\n", serde_json::json!(self));
        files::write(&folder.join(FILE_NAME), json.as_bytes())
    }
}

/// Who had a grade in the table that the last grading wrote, and has another now. `None` if there is
/// no such table.
pub fn changes(table: &Path, now: &Grades) -> Option<Vec<Change>> {
    let text = files::read_text(table, MAX_BYTES).ok()?;
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let column = reader
        .headers()
        .ok()?
        .iter()
        .position(|heading| heading == "grade")?;
    let students = now.students.iter();
    let now = BTreeMap::from_iter(students.map(|one| (text::spreadsheet_cell(&one.who.user), one)));
    let change = |row: csv::StringRecord| {
        let (user, from) = (row.get(0)?, row.get(column)?.parse().ok()?);
        let (user, to) = now
            .get(user)
            .map_or((user, None), |one| (&one.who.user, one.grade));
        (to != Some(from)).then(|| Change {
            user: user.into(),
            from,
            to,
        })
    };
    Some(reader.records().flatten().filter_map(change).collect())
}
