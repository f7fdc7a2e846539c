//! From a game's file, or from what a run or a record kept of one, to the game.

use super::Custom;
use super::rules::{Deal, Rules};
use crate::base::console::Console;
use crate::base::error::{Error, Result};
use crate::game::{Format, Game, Info, Negligible, Own, Page, SET, Words};
use crate::languages::{Builder, GameFile, game_file};
use crate::seats::isolation::{self, Entrant, Limits, Referee, RunOptions};
use crate::seats::{House, Role};
use crate::settings::{LIMITS, course};
use crate::submissions::{self, Folder, Submission};
use crate::{games, languages, text};
use plugin_api::abi::referee::{Call, Description, decode};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// Why no course's game can have this name.
pub fn name_problem(name: &str) -> Option<String> {
    if games::all().named(name).is_some() {
        Some(format!("{name} is a built-in game"))
    } else if course::COMMANDS.contains(&name) {
        Some(format!("[{name}] is a table of {}", course::FILE_NAME))
    } else {
        game_file::name_problem(name)
    }
}

/// Builds the game in this file, unless the cache has it.
pub fn open(path: &Path, console: &'static dyn Console) -> Result<Arc<dyn Game>> {
    let file = GameFile::read(path)?;
    let refuse = |problem| Error::Usage(format!("{} cannot be a game: {problem}.", path.display()));
    if let Some(problem) = name_problem(&file.name) {
        return Err(refuse(problem + ". Rename it"));
    }
    let builder = Builder::new(console, Some(&file));
    let library = builder.referee()?.program;
    let referee = Referee::new(file.file_name(), {
        let library = library.clone();
        move || Ok(library.clone())
    });
    let description =
        isolation::run_one(&RunOptions::new(Limits::default(), 0)?, move |seating| {
            let mut session = seating.session(&referee)?;
            Ok(session
                .call("SETTINGS", &Call::Describe)
                .ok()
                .and_then(decode::<Description>))
        })?;
    let description = description.ok_or_else(|| refuse("it does not describe itself".into()))?;
    if let Some(problem) = settings_problem(&description) {
        return Err(refuse(problem));
    }
    let mut own = Own {
        hash: file.hash(),
        description,
        imagines: false,
        file: Some(file.clone()),
    };
    let with_library = |own| {
        let game = make(&file.name, own);
        game.kept.get_or_init(|| library.path.clone());
        game
    };
    own.imagines = imagines(with_library(own.clone()))?;
    Ok(Arc::new(Custom {
        house_files: house_files(path, &builder)?,
        ..with_library(own)
    }))
}

/// Whether it has `imagine`, as its first position shows. Any fault is left for a game to report.
fn imagines(game: Custom) -> Result<bool> {
    isolation::run_one(&RunOptions::new(Limits::default(), 0)?, move |seating| {
        let Ok(mut rules) = Rules::start(&game, seating, Deal::new(1, 1)) else {
            return Ok(false);
        };
        let Ok(Some(turn)) = rules.turn() else {
            return Ok(false);
        };
        let is_sent = rules.receive(&turn.view).is_ok_and(|is_whole| is_whole);
        Ok(is_sent && !matches!(rules.imagine(&turn, 0), Ok(None)))
    })
}

/// Those beside the game at `path`. One that cannot be built says so when it is to play.
fn house_files(path: &Path, builder: &Builder) -> Result<Vec<(House, Submission, Entrant)>> {
    let beside = path.parent().filter(|folder| *folder != Path::new(""));
    let folder = Folder::open(beside.unwrap_or(Path::new(".")))?;
    let mut all = Vec::new();
    for house in House::STRONG {
        if let Some(file) = folder.house(house) {
            let plugin = submissions::prepare_all(&[(file, Role::Player)], builder, None, 1)?;
            all.push((house, file.clone(), plugin[0].entrant(house.name())));
        }
    }
    Ok(all)
}

/// It is built only if it comes to be played.
pub fn revive(name: &str, own: &Own) -> Option<Arc<dyn Game>> {
    let is_sound = name_problem(name).is_none()
        && settings_problem(&own.description).is_none()
        && own.file.as_ref().is_none_or(|file| file.name == name);
    is_sound.then(|| Arc::new(make(name, own.clone())) as _)
}

fn settings_problem(description: &Description) -> Option<String> {
    let limits = LIMITS.iter().map(|limit| limit.key);
    let mut taken = Vec::from_iter(limits.chain([SET, "seed", "game", "languages"]));
    description.settings.iter().find_map(|setting| {
        let (key, is_allowed) = (&*setting.key, |c| matches!(c, 'a'..='z' | '0'..='9' | '-'));
        let problem = if key.is_empty() || !key.chars().all(is_allowed) {
            "needs a name of lower-case letters, digits and '-'"
        } else if taken.contains(&key) {
            "has a name that is taken. Choose another"
        } else if !setting.range.contains(&setting.usual) {
            "has a usual value outside its range"
        } else {
            taken.push(key);
            return None;
        };
        Some(format!("its setting \"{}\" {problem}", text::one_line(key)))
    })
}

/// A command meets only a few games, so what is true of each is kept for good.
fn make(name: &str, own: Own) -> Custom {
    let (name, own): (&str, &Own) = (name.to_owned().leak(), Box::leak(Box::new(own)));
    let title = text::one_line(&own.description.title).leak();
    let kept = Arc::<OnceLock<PathBuf>>::default();
    let file = format!("{name}{}", game_file::ENDING);
    let find = {
        let (kept, file) = (kept.clone(), file.clone());
        move || match kept.get() {
            Some(library) => Ok(languages::program(&file, library.clone())),
            None => Ok(Builder::silent(own.file.as_ref()).referee()?.program),
        }
    };
    let settings = own.description.settings.iter();
    Custom {
        info: Box::leak(Box::new(info(name, title, own))),
        own,
        settings: settings
            .map(|one| (one.key.to_string(), one.usual))
            .collect(),
        referee: Arc::new(Referee::new(file, find)),
        kept,
        house_files: Vec::new(),
    }
}

fn info(name: &'static str, title: &'static str, own: &'static Own) -> Info {
    Info {
        name,
        title,
        about: "a course's own game",
        competition: title,
        place: "deal",
        command: "play",
        format: Format::MatchUps(Words {
            unit: "point",
            scores: "scores",
            scored: "scored",
            margin: "margin",
            pot: Some(2),
            draw: 0.5,
            legend: "A game is worth 2 points to its winner, or 1 to each in a draw. A margin is games won less games lost.",
        }),
        roles: &[Role::Player],
        seats: &[Role::Player; 2],
        referee_version: 1,
        // Of the built-in search. The other house players are known by their files.
        house_version: 1,
        homepage: false,
        page: Page {
            script: include_str!("assets/custom.js"),
            style: include_str!("assets/page.css"),
            markup: include_str!("assets/page.html"),
        },
        // One game in 40 lost in place of won.
        negligible: Negligible {
            least: 0.1,
            share: 0.0,
        },
        own: Some(own),
    }
}
