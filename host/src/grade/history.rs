//! `graded.json`: what a folder of grades holds from earlier gradings, of other games and of this one.

use super::changes::Grading;
use super::{Destination, Findings};
use crate::base::error::{Error, Result};
use crate::base::stored::{self, Stored};
use crate::base::{files, seeds};
use crate::competition::{Manifest, Results};
use crate::game::{Games, Info};
use crate::grade::gradebook::EarlierColumn;
use crate::import::Ledger;
use crate::text;
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};

const FILE_NAME: &str = "graded.json";

#[derive(Default, Serialize, Deserialize)]
pub struct History {
    /// In the order in which they were first graded.
    pub games: Vec<GradedGame>,
    /// Whether the first of them was last graded by the first release.
    pub has_unknown_column: bool,
}

impl Stored for History {
    const VERSION: u64 = 2;
    const REMEDY: &'static str = "grade each game again into a new --grades";
}

#[derive(Default, Serialize, Deserialize)]
pub struct GradedGame {
    pub game: String,
    /// What it last put in a gradebook.
    pub column: Option<EarlierColumn>,
    /// The way from this folder to the plugins that were graded.
    plugins: Option<PathBuf>,
    /// `None` before the first grading, and in version 1.
    pub last: Option<Grading>,
    /// For the checks, where grades were posted before those played fixed games.
    pub check_seed: Option<u64>,
}

impl History {
    pub fn read(folder: &Path, games: &Games) -> Result<Self> {
        let history = stored::load(&folder.join(FILE_NAME))?;
        Ok(history.unwrap_or_else(|| Self::of_first_release(folder, games)))
    }

    /// That release kept no list, but the roles that it checked show which game it graded.
    fn of_first_release(folder: &Path, games: &Games) -> Self {
        if !folder.join("grades.csv").exists() {
            return Self::default();
        }
        let checks = fs::read_dir(folder.join("checks"))
            .into_iter()
            .flatten()
            .flatten();
        let mut findings = checks.filter_map(|file| stored::load::<Findings>(&file.path()).ok()?);
        let role = findings
            .next()
            .and_then(|found| found.roles.into_iter().next());
        let mut all = games.iter().map(|game| game.info());
        let game = role.and_then(|role| all.find(|game| game.roles[0].name() == role.role));
        let graded = |game: &Info| GradedGame {
            game: game.name.into(),
            ..GradedGame::default()
        };
        Self {
            games: Vec::from_iter(game.map(graded)),
            has_unknown_column: game.is_some(),
        }
    }

    /// A game's place in the list, to which it is added if need be.
    pub fn place_of(&mut self, game: &str) -> usize {
        let known = self.games.iter().position(|one| one.game == game);
        known.unwrap_or_else(|| {
            self.games.push(GradedGame {
                game: game.into(),
                ..GradedGame::default()
            });
            self.games.len() - 1
        })
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        stored::save(&folder.join(FILE_NAME), self)
    }
}

impl GradedGame {
    /// Takes up a grading that only its table tells of, as a release before version 2 left it.
    pub fn adopt(&mut self, destination: &Destination, results: &Results) {
        if self.last.is_some() {
            return;
        }
        self.last = Grading::of_table(&destination.table());
        let run = &results.contest.manifest;
        if self.last.is_some() && run.is_released() {
            let hidden = seeds::derive(run.seed, "grading", &[]);
            self.check_seed = Some(
                results
                    .contest
                    .game
                    .match_ups()
                    .map_or(hidden, |_| run.seed),
            );
        }
    }

    /// Refuses the plugins of another class than the one that was graded in this folder.
    pub fn bind(
        &mut self,
        folder: &Path,
        plugins: &Path,
        run: &Manifest,
        ledger: &Ledger,
    ) -> Result<()> {
        let own = self.plugins.as_ref().map(|way| files::follow(folder, way));
        let whose = match (own.filter(|own| own.is_dir()), &self.last) {
            (Some(own), _) if !files::is_same(&own, plugins) => {
                format!("the plugins in {}", own.display())
            }
            (None, Some(last)) if !last.has_any_of(run, ledger) => "other students".into(),
            _ => {
                self.plugins = Some(files::way_from(folder, plugins));
                return Ok(());
            }
        };
        Err(Error::Usage(format!(
            "{} holds the grades of {whose}, which those of {} would replace. Give these a folder of their own with --grades, as their results have with --out.",
            folder.display(),
            text::one_line(&plugins.to_string_lossy())
        )))
    }
}
