//! From a folder of submissions to a run's entries, with its own copy of every library.

use super::{Entry, File, Format, Out, Selection};
use crate::error::{Error, Result};
use crate::games::House;
use crate::plugins::{self, Builder, Folder, Plugin, Student, names};
use crate::text;
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, SystemTime};

const MAX_ENTRIES: usize = 2_000;

/// The entries in order of name. `say` is told of every file and student that is left out.
pub fn enrol(
    folder: &Folder,
    format: &Format,
    selection: &Selection,
    builder: &Builder,
    out: &Out,
    jobs: usize,
    say: &dyn Fn(&str),
) -> Result<Vec<Entry>> {
    let (mut students, ignored) = folder.everyone();
    ignored.iter().for_each(|note| say(note));
    let normalised = |names: &[String]| -> BTreeSet<String> {
        names.iter().map(|name| names::normalise(name)).collect()
    };
    let (exclude, with, against) = (
        normalised(&selection.exclude),
        normalised(&selection.with),
        normalised(&selection.against),
    );

    for name in exclude
        .iter()
        .chain(against.iter().filter(|name| House::named(name).is_none()))
    {
        folder.student(name)?;
    }
    if let Some(name) = against.intersection(&exclude).next() {
        return Err(Error::Usage(format!(
            "{name} is named by both --against and --exclude. Choose one."
        )));
    }
    students.retain(|student| {
        let competes = against.contains(&student.name)
            || format
                .game
                .roles()
                .iter()
                .any(|role| student.roles.contains_key(role));
        if !competes {
            say(&format!(
                "{} has submitted nothing for this game, and is left out.",
                student.name
            ));
        }
        competes && !exclude.contains(&student.name)
    });
    students
        .iter()
        .flat_map(|student| &student.notes)
        .for_each(|note| say(note));

    let mut entries = BTreeMap::new();
    let mut enter = |name: &str, house| {
        entries.insert(
            name.to_owned(),
            Entry {
                name: name.into(),
                house,
                ranked: !against.contains(name),
                files: BTreeMap::new(),
            },
        );
    };
    for name in with
        .iter()
        .chain(against.iter().filter(|name| House::named(name).is_some()))
    {
        check_house(name, format)?;
        enter(name, true);
    }
    students
        .iter()
        .for_each(|student| enter(&student.name, false));
    check_size(&entries, folder, format)?;

    let roles = |student: &'_ Student| {
        format
            .roles()
            .iter()
            .copied()
            .filter(|role| student.roles.contains_key(role))
            .collect::<Vec<_>>()
    };
    let owned: Vec<_> = students
        .iter()
        .flat_map(|student| roles(student).into_iter().map(move |role| (student, role)))
        .collect();
    let wanted: Vec<_> = owned
        .iter()
        .map(|&(student, role)| (&student.roles[&role], role))
        .collect();
    for ((student, role), plugin) in owned.iter().zip(plugins::prepare_all(
        &wanted,
        builder,
        Some(&out.libraries()),
        jobs,
    )?) {
        if let Some(entry) = entries.get_mut(&student.name) {
            entry.files.insert(role.name().into(), file(plugin));
        }
    }
    Ok(entries.into_values().collect())
}

fn check_house(name: &str, format: &Format) -> Result<()> {
    let able = House::ALL
        .into_iter()
        .filter(|house| format.roles().iter().all(|&role| house.plays(role)));
    let able: Vec<&str> = able.map(House::name).collect();
    if able.contains(&name) {
        return Ok(());
    }
    Err(Error::Usage(format!(
        "{name} is not a built-in player of this game. Choose from {}.",
        text::list(able)
    )))
}

fn check_size(entries: &BTreeMap<String, Entry>, folder: &Folder, format: &Format) -> Result<()> {
    let path = folder.path().display();
    let example = format.roles()[0];
    Err(Error::Failed(match entries.len() {
        _ if entries.values().all(|entry| !entry.ranked) => {
            format!(
                "there is nobody to rank in {path}. Submissions are files such as beavis{example}.rs; --dir names another folder."
            )
        }
        1 if format.roles().len() > 1 => format!(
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
    File {
        name: plugin.file,
        hash: plugin.hash,
        modified: humantime::format_rfc3339_seconds(
            plugin.modified.clamp(SystemTime::UNIX_EPOCH, latest),
        )
        .to_string(),
        library: plugin.library.map(|path| {
            path.file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        }),
    }
}
