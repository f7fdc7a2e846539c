//! From a folder of submissions to a run's entries, with its own copy of every library.

use super::{Entry, Environment, File, Selection, Status};
use crate::error::{Error, Result};
use crate::game::{Game, Info};
use crate::plugins::{self, Folder, Plugin, names};
use crate::seat::House;
use crate::{files, text};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const MAX_ENTRIES: usize = 2_000;

/// The entries in order of name. The console is told of every file and student that is left out.
pub fn enrol(
    folder: &Folder,
    game: &dyn Game,
    selection: &Selection,
    env: &Environment,
) -> Result<Vec<Entry>> {
    let (info, console) = (game.info(), env.console);
    let (mut students, ignored) = folder.everyone();
    ignored.iter().for_each(|note| console.note(note));
    let [exclude, with, against] = [&selection.exclude, &selection.with, &selection.against]
        .map(|list| BTreeSet::from_iter(list.iter().map(|name| names::normalise(name))));
    let (houses, rivals): (Vec<_>, Vec<_>) = against
        .iter()
        .partition(|name| House::named(name).is_some());
    for name in exclude.iter().chain(rivals) {
        folder.student(name)?;
    }
    if let Some(name) = against.intersection(&exclude).next() {
        return Err(Error::Usage(format!(
            "{name} is named by both --against and --exclude. Choose one."
        )));
    }
    students.retain(|student| {
        let (name, mut roles) = (&student.name, student.roles.keys());
        let competes = against.contains(name) || roles.any(|role| info.roles.contains(role));
        if !competes {
            console.note(&format!(
                "{name} has submitted nothing for this game, and is left out."
            ));
        }
        competes && !exclude.contains(name)
    });
    let notes = students.iter().flat_map(|student| &student.notes);
    notes.for_each(|note| console.note(note));

    let mut entries = BTreeMap::new();
    let houses = with.iter().chain(houses).map(|name| (name, true));
    for (name, house) in houses.chain(students.iter().map(|student| (&student.name, false))) {
        if house {
            check_house(name, game)?;
        }
        let entry = Entry {
            name: name.clone(),
            house,
            ranked: !against.contains(name),
            files: BTreeMap::new(),
            status: Status::OnTime,
        };
        entries.insert(name.clone(), entry);
    }
    check_size(&entries, folder, info)?;

    let (mut owners, mut wanted) = (Vec::new(), Vec::new());
    for student in &students {
        for (&role, submission) in student
            .roles
            .iter()
            .filter(|own| info.seats.contains(own.0))
        {
            owners.push((&student.name, role));
            wanted.push((submission, role));
        }
    }
    let (builder, libraries) = (env.builder(info), env.out.libraries());
    // A machine that plays a shard may have no compiler to make these two itself.
    let keep = |path: &Path, bytes: &[u8]| match files::holds(path, bytes) {
        true => Ok(()),
        false => files::create_folder(&libraries).and_then(|()| files::write(path, bytes)),
    };
    if let Some(own) = info.own {
        keep(&libraries.join(own.library_name()), &builder.referee()?.1)?;
    }
    let plugins = plugins::prepare_all(&wanted, &builder, Some(&libraries), env.jobs())?;
    let has_sources = wanted.iter().any(|one| one.0.form == names::Form::Source);
    match has_sources.then(|| builder.known_good()).flatten() {
        Some((_, bytes)) => keep(&env.out.known_good(), &bytes)?,
        None => drop(std::fs::remove_file(env.out.known_good())),
    }
    for ((name, role), plugin) in owners.into_iter().zip(plugins) {
        if let Some(entry) = entries.get_mut(name) {
            entry.files.insert(role.name().into(), file(plugin));
        }
    }
    Ok(entries.into_values().collect())
}

/// Refuses a name that is not one of the game's built-in players.
pub fn check_house(name: &str, game: &dyn Game) -> Result<()> {
    let able = House::ALL.into_iter().filter(|&house| game.has(house));
    let able: Vec<&str> = able.map(House::name).collect();
    if able.contains(&name) {
        return Ok(());
    }
    Err(Error::Usage(format!(
        "{name} is not a built-in player of this game. Choose from {}.",
        text::list(able)
    )))
}

fn check_size(entries: &BTreeMap<String, Entry>, folder: &Folder, game: &Info) -> Result<()> {
    let path = folder.path().display();
    let example = game.seats[0];
    Err(Error::Failed(match entries.len() {
        _ if entries.values().all(|entry| !entry.ranked) => {
            format!(
                "there is nobody to rank in {path}. Submissions are files such as beavis{example}.rs; --dir names another folder."
            )
        }
        1 if game.match_ups().is_some() => format!(
            "a competition needs two players, and {path} holds one. Add a submission, or add --with house."
        ),
        ..=MAX_ENTRIES => return Ok(()),
        count => format!(
            "{count} players is more than the limit of {MAX_ENTRIES}. Split the class into folders."
        ),
    }))
}

fn file(plugin: Plugin) -> File {
    // A zip can date a file to any year at all, and these are the ones that RFC 3339 can write.
    let latest = SystemTime::UNIX_EPOCH + Duration::from_secs(253_402_300_799);
    let modified = plugin.modified.clamp(SystemTime::UNIX_EPOCH, latest);
    let name = |path: PathBuf| path.file_name().unwrap_or_default().display().to_string();
    File {
        name: plugin.file,
        hash: plugin.hash,
        modified: humantime::format_rfc3339_seconds(modified).to_string(),
        library: plugin.library.map(name),
    }
}
