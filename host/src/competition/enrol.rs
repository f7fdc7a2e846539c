//! From a folder of submissions to a run's entries, with its own copy of every library.

use super::{Entry, Environment, File, Manifest, Selection, Status, Store};
use crate::base::console::Console;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::game::{Game, Games, Info};
use crate::languages::{self, Builder, Language, Source};
use crate::seats::{House, Role};
use crate::settings::Settings;
use crate::submissions::{self, Folder, Plugin, Student, names};
use crate::text;
use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::DLL_EXTENSION;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

const MAX_ENTRIES: usize = 2_000;

/// Among a run's libraries: a trivial plugin, built where the students' sources were.
pub(super) static KNOWN_GOOD: LazyLock<String> =
    LazyLock::new(|| format!("known-good.{DLL_EXTENSION}"));

/// Gives a run its entries, in order of name, and keeps their sources in the store. The console is told of
/// every file and student that is left out. `previous` is the run before it.
pub fn enrol(
    run: &mut Manifest,
    previous: Option<&Manifest>,
    folder: &Folder,
    settings: &Settings,
    store: &mut Store,
    env: &Environment,
) -> Result<()> {
    let (game, info) = (&*settings.game, settings.game.info());
    let chosen = Chosen::of(&run.selection);
    chosen.check(previous, folder, game)?;
    let students = chosen.students(folder, info, env.console);
    let mut entries = chosen.entries(&students);
    check_size(&entries, folder, info, env.games)?;

    let (mut owners, mut wanted) = (Vec::new(), Vec::new());
    for student in &students {
        for (&role, submission) in &student.roles {
            if info.seats.contains(&role) {
                owners.push(&student.name);
                wanted.push((submission, role));
            }
        }
    }
    for name in chosen.houses() {
        let house = House::named(name).zip(game.as_own());
        if let Some(file) = house.and_then(|(house, own)| own.house_file(house)) {
            owners.push(name);
            wanted.push((file, Role::Player));
        }
    }
    let (mut builder, libraries) = (env.builder(info), env.out.libraries());
    builder.allowed = settings.languages;
    files::create_private_folder(&libraries)?;
    let plugins = submissions::prepare_all(&wanted, &builder, Some(&libraries), env.jobs())?;
    let sources = plugins.iter().flat_map(|plugin| &plugin.source);
    let native = sources
        .clone()
        .map(Source::language)
        .find(|one| one.builds_libraries());
    store.add_sources(&Vec::from_iter(sources.map(Source::pack)))?;
    for (name, plugin) in owners.into_iter().zip(plugins) {
        if let Some(entry) = entries.get_mut(name) {
            if let (true, Err(fault)) = (entry.house, &plugin.program) {
                let why = &fault.message;
                return Err(Error::Failed(format!("{why}\nNobody forfeits for this.")));
            }
            entry.files.insert(plugin.role.name().into(), file(plugin));
        }
    }
    run.entries = entries.into_values().collect();
    for (name, bytes) in hosts_own(info, &builder, native)? {
        let path = libraries.join(&name);
        if !files::holds(&path, &bytes) {
            files::write(&path, &bytes)?;
        }
        run.hosts_own.insert(name, blake3::hash(&bytes).to_string());
    }
    Ok(())
}

/// A [`Selection`], with each name in its one spelling.
struct Chosen {
    exclude: BTreeSet<String>,
    with: BTreeSet<String>,
    against: BTreeSet<String>,
}

impl Chosen {
    fn of(selection: &Selection) -> Self {
        let normalised = |list: &[String]| list.iter().map(|name| names::normalise(name)).collect();
        Self {
            exclude: normalised(&selection.exclude),
            with: normalised(&selection.with),
            against: normalised(&selection.against),
        }
    }

    fn houses(&self) -> impl Iterator<Item = &String> {
        let opponents = self
            .against
            .iter()
            .filter(|name| House::named(name).is_some());
        self.with.iter().chain(opponents)
    }

    /// Refuses a name that is nobody's, or that is both in and out.
    fn check(&self, previous: Option<&Manifest>, folder: &Folder, game: &dyn Game) -> Result<()> {
        // Someone who was excluded before may have no files any more.
        let before = previous
            .map(|run| Self::of(&run.selection).exclude)
            .unwrap_or_default();
        let rivals = self
            .against
            .iter()
            .filter(|name| House::named(name).is_none());
        for name in self.exclude.difference(&before).chain(rivals) {
            folder.student(name)?;
        }
        if let Some(name) = self.against.intersection(&self.exclude).next() {
            return Err(Error::Usage(format!(
                "{name} is named by both --against and --exclude. Choose one."
            )));
        }
        self.houses().try_for_each(|name| check_house(name, game))
    }

    fn students(&self, folder: &Folder, game: &Info, console: &dyn Console) -> Vec<Student> {
        let (mut students, ignored) = folder.everyone();
        ignored.iter().for_each(|note| console.note(note));
        let is_absent = |student: &mut Student| {
            !student.has_any(game.roles) && !self.against.contains(&student.name)
        };
        let absent = Vec::from_iter(
            students
                .extract_if(.., is_absent)
                .map(|student| student.name),
        );
        if !absent.is_empty() {
            let names = text::some_of(&absent);
            console.note(&format!(
                "Left out, with nothing submitted for this game: {names}."
            ));
        }
        students.retain(|student| !self.exclude.contains(&student.name));
        let notes = students.iter().flat_map(|student| &student.notes);
        notes.for_each(|note| console.note(note));
        students
    }

    /// By name, and with no files yet.
    fn entries(&self, students: &[Student]) -> BTreeMap<String, Entry> {
        let entry = |name: &String, house: bool| Entry {
            name: name.clone(),
            house,
            ranked: !self.against.contains(name),
            files: BTreeMap::new(),
            status: Status::OnTime,
            hashed: !house,
        };
        let houses = self.houses().map(|name| entry(name, true));
        let all = houses.chain(students.iter().map(|student| entry(&student.name, false)));
        all.map(|entry| (entry.name.clone(), entry)).collect()
    }
}

/// The libraries that a machine which plays a shard may have no compiler to make, by name.
fn hosts_own(
    game: &Info,
    builder: &Builder,
    built_with: Option<&dyn Language>,
) -> Result<Vec<(String, Vec<u8>)>> {
    let mut all = Vec::new();
    if let Some(own) = game.own {
        all.push((own.library_name(), builder.referee()?.bytes));
    }
    if let Some(built) = built_with.and_then(|language| builder.known_good(language)) {
        all.push((KNOWN_GOOD.clone(), built.bytes));
    }
    Ok(all)
}

/// Whether the folder has a student who was not in this run, or one whose competing files have changed.
pub fn has_newcomers(folder: &Folder, run: &Manifest, game: &Info) -> Result<bool> {
    let excluded = Chosen::of(&run.selection).exclude;
    for student in folder.everyone().0 {
        if excluded.contains(&student.name) || !student.has_any(game.roles) {
            continue;
        }
        let Some(entry) = run.students().find(|entry| entry.name == student.name) else {
            return Ok(true);
        };
        for &role in game.seats {
            let now = student
                .roles
                .get(&role)
                .map(submissions::hash)
                .transpose()?;
            if now.as_ref() != entry.file(role).map(|file| &file.hash) {
                return Ok(true);
            }
        }
    }
    Ok(false)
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

fn check_size(
    entries: &BTreeMap<String, Entry>,
    folder: &Folder,
    game: &Info,
    games: &Games,
) -> Result<()> {
    let path = folder.path().display();
    let example = languages::usual_file("beavis", game.seats[0]);
    Err(Error::Failed(match entries.len() {
        _ if entries.values().all(|entry| !entry.ranked) => {
            let (students, _) = folder.everyone();
            let is_played = |other: &&Info| {
                other.name != game.name && students.iter().any(|one| one.has_any(other.seats))
            };
            let remedy = match games.iter().map(|other| other.info()).find(is_played) {
                Some(other) => format!("For the submissions there, add --game {}.", other.name),
                None => {
                    format!("Submissions are files such as {example}; --dir names another folder.")
                }
            };
            format!("there is nobody to rank in {path}. {remedy}")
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
    let modified = plugin
        .submission
        .modified
        .clamp(SystemTime::UNIX_EPOCH, latest);
    let name = |path: PathBuf| path.file_name().unwrap_or_default().display().to_string();
    File {
        name: plugin.submission.file,
        hash: plugin.hash,
        runtime: plugin.runtime,
        modified: humantime::format_rfc3339_seconds(modified).to_string(),
        library: plugin.program.map(|program| name(program.path)),
    }
}
