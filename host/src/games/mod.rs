//! The games. Each folder holds all that is its game's own; `docs/architecture.md` says how to add one.

pub mod critters;
pub mod custom;
pub mod fire;

use crate::base::console::Console;
use crate::base::error::{Error, Result};
use crate::game::{Game, Games};
use crate::languages::game_file::ENDING;
use crate::seats::Role;
use crate::submissions::{Folder, Student};
use crate::text;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

/// The one list of the games.
pub fn all() -> &'static Games {
    static ALL: LazyLock<Games> = LazyLock::new(|| Games {
        built_in: vec![
            Arc::new(fire::Rules::default()),
            Arc::new(critters::Rules::default()),
        ],
        revive: custom::revive,
    });
    &ALL
}

/// The game of this name, or else the folder's [usual](name_in) one.
pub fn open(
    name: Option<&str>,
    folder: &Path,
    console: &'static dyn Console,
) -> Result<Arc<dyn Game>> {
    let name = name_in(name, folder)?;
    all()
        .named(&name)
        .map_or_else(|| custom::open(&file_in(folder, &name), console), Ok)
}

/// The name of a game that can be played in this folder. Unless one is wanted, that is the first
/// built-in game, or the folder's own if its only plugins are Players.
pub fn name_in(wanted: Option<&str>, folder: &Path) -> Result<String> {
    let found = Folder::open(folder).ok();
    let built_in = all().iter().map(|game| game.info().name);
    let own = found.as_ref().map_or(&[][..], Folder::games);
    if let Some((name, problem)) = own
        .iter()
        .find_map(|name| Some((name, custom::name_problem(name)?)))
    {
        let file = file_in(folder, name);
        return Err(Error::Usage(format!(
            "{} cannot be a game: {problem}. Rename it.",
            file.display()
        )));
    }
    let mut names = built_in.chain(own.iter().map(String::as_str));
    let Some(wanted) = wanted.map(str::to_lowercase) else {
        return match found.as_ref().filter(|found| found.is_for_own_game()) {
            Some(found) => only_game(found),
            None => Ok(names.next().unwrap_or_default().into()),
        };
    };
    if names.clone().any(|known| known == wanted) {
        return Ok(wanted);
    }
    Err(Error::Usage(format!(
        "there is no game named {}.{} The games are {}. {}",
        text::one_line(&wanted),
        text::suggestion(&wanted, names.clone()),
        text::list(names),
        whereabouts(folder)
    )))
}

/// The course's own game that this student's Player is for, if they have one and it is in the folder.
pub fn for_player(
    student: &Student,
    name: Option<&str>,
    folder: &Path,
    console: &'static dyn Console,
) -> Result<Option<Arc<dyn Game>>> {
    let has_game = || Folder::open(folder).is_ok_and(|found| !found.games().is_empty());
    if !student.roles.contains_key(&Role::Player) || !has_game() {
        return Ok(None);
    }
    let name = name
        .filter(|name| all().named(name).is_none())
        .map(String::from);
    let name = name.map_or_else(|| only_game(&Folder::open(folder)?), Ok)?;
    open(Some(&name), folder, console).map(Some)
}

fn only_game(folder: &Folder) -> Result<String> {
    Err(Error::Usage(match folder.games() {
        [only] => return Ok(only.clone()),
        [] => format!(
            "the plugins are Players, and their game is not there. {}",
            whereabouts(folder.path())
        ),
        several => format!(
            "there are several games here. Add --game {}.",
            several.join(" or --game ")
        ),
    }))
}

fn whereabouts(folder: &Path) -> String {
    let folder = std::path::absolute(folder).unwrap_or(folder.into());
    format!(
        "A course's own game is a file NAME{ENDING} beside the plugins, in {}.",
        folder.display()
    )
}

pub fn file_in(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}{ENDING}"))
}
