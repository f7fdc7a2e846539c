//! Who has submitted what to a folder.

use super::claims::{self, PluginFile};
use super::misnamed::Misnamed;
use super::names::{self, Form};
use super::{Reach, Student, Submission, homes};
use crate::base::error::{Error, OrFile, Result};
use crate::languages::{self, Tooling, game_file};
use crate::seats::{House, Role};
use crate::text;
use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::DLL_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The plugin files in one folder, and in its students' own folders.
pub struct Folder {
    path: PathBuf,
    /// Sorted by name.
    entries: Vec<PluginFile>,
    /// Sources that say nothing of a role, for telling a student why they were not found.
    roleless: Vec<PluginFile>,
    misnamed: Vec<Misnamed>,
    /// The names of its `NAME.game.rs` files.
    games: Vec<String>,
    /// The files that play as a course's house players.
    houses: Vec<(House, Submission)>,
}

impl Folder {
    /// The file in which `import` notes what it has put there.
    pub const LEDGER: &str = "submissions.json";

    /// `plugins/` if it exists, else the current folder.
    pub fn default_path() -> PathBuf {
        PathBuf::from(if Path::new("plugins").is_dir() {
            "plugins"
        } else {
            "."
        })
    }

    /// A class's, in which a file that lies loose has only helpers that are named for its author.
    pub fn open(path: &Path) -> Result<Self> {
        let listing = fs::read_dir(path).map_err(|cause| {
            Error::Usage(format!("cannot read the plugin folder {}: {cause}. Name the folder that holds the plugins with --dir.", path.display()))
        })?;
        let files = listing.map(|entry| Ok(entry.or_file("read", path)?.path()));
        Ok(Self::of(path, files.collect::<Result<_>>()?))
    }

    /// The same folder as someone's own, in which any file may be a helper.
    #[must_use]
    pub fn into_own(mut self) -> Self {
        let author = self.author();
        for entry in &mut self.entries {
            entry.submission.reach = Reach::Home;
            if entry.owner.is_none() && entry.is_unsigned() {
                entry.owner.clone_from(&author);
            }
        }
        self
    }

    /// Of the loose files that name nobody: the student whose other game lies there, or else the one that the folder is named for.
    fn author(&self) -> Option<String> {
        let loose = || self.entries.iter().filter(|entry| entry.owner.is_none());
        let path = loose()
            .find(|entry| entry.is_unsigned())?
            .submission
            .path
            .canonicalize()
            .ok()?;
        let own_name = names::normalise(path.parent()?.file_name()?.to_str()?);
        let signed = || loose().filter(|entry| !entry.is_unsigned());
        let users = Vec::from_iter(BTreeSet::from_iter(signed().map(|entry| &entry.name.user)));
        let has_animals =
            signed().any(|entry| entry.name.role.is_none_or(|role| role.kind().is_some()));
        Some(match users[..] {
            [user] if !has_animals => user.clone(),
            _ => own_name,
        })
    }

    /// As if it held only these files and folders.
    pub fn of(path: &Path, mut files: Vec<PathBuf>) -> Self {
        let mut folder = Self {
            path: path.to_owned(),
            entries: Vec::new(),
            roleless: Vec::new(),
            misnamed: Vec::new(),
            houses: Vec::new(),
            games: Vec::from_iter(files.iter().filter_map(|file| game_name(file))),
        };
        folder.games.sort();
        files.sort();
        for file in files {
            let Some((user, mut own)) = homes::open(&file) else {
                folder.add(file, None, None);
                continue;
            };
            own.sort();
            own.into_iter()
                .for_each(|(file, role)| _ = folder.add(file, Some(&user), role));
        }
        folder.join_loose_files();
        folder
    }

    /// Lets each loose source use the others that are named for the same student.
    fn join_loose_files(&mut self) {
        let is_loose =
            |entry: &&PluginFile| entry.owner.is_none() && entry.name.form == Form::Source;
        let mut by_user = BTreeMap::<String, Vec<String>>::new();
        for entry in self.entries.iter().filter(is_loose) {
            let own = by_user.entry(entry.name.user.clone()).or_default();
            own.push(entry.submission.file.clone());
        }
        by_user.remove("");
        for Submission { file, .. } in self
            .roleless
            .iter()
            .filter(is_loose)
            .map(|entry| &entry.submission)
        {
            if let Some(user) =
                names::possible_authors(file).find(|user| by_user.contains_key(user))
            {
                by_user.entry(user).or_default().push(file.clone());
            }
        }
        for entry in &mut self.entries {
            if let (Reach::Loose(others), Some(all)) =
                (&mut entry.submission.reach, by_user.get(&entry.name.user))
            {
                others.extend(
                    all.iter()
                        .filter(|&file| *file != entry.submission.file)
                        .cloned(),
                );
            }
        }
    }

    fn add(&mut self, path: PathBuf, owner: Option<&str>, apart_for: Option<Role>) -> Option<()> {
        let file = path.file_name()?.to_string_lossy().into_owned();
        let from_here = path
            .strip_prefix(&self.path)
            .ok()
            .filter(|_| owner.is_some());
        let shown = from_here.map_or(file.clone(), |path| path.display().to_string());
        self.misnamed.extend(Misnamed::of(&file, &shown));
        let name = names::parse_any(&file, None, false)?;
        // Anything but a plain file is passed over: reading a named pipe would never end.
        let metadata = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        let house = self.house_of(&file);
        let submission = Submission {
            path,
            file: file.clone(),
            form: name.form,
            modified: metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH),
            reach: match owner.is_some() || house.is_some() {
                true => Reach::Home,
                false => Reach::Loose(Vec::new()),
            },
        };
        match languages::tooling(&file) {
            None | Some(Tooling::BuildScript) => {}
            Some(Tooling::Test) if submission.declared()?.fits(&file) => {}
            Some(_) => return None,
        }
        if let Some(house) = house {
            // A starter has its own copy.
            self.houses
                .extend(owner.is_none().then_some((house, submission)));
            return None;
        }
        let mut entry = PluginFile {
            submission,
            name,
            declared: None,
            owner: owner.map(String::from),
            apart_for,
            shown,
        };
        if (entry.name.form, entry.name.role) == (Form::Source, None) && apart_for.is_none() {
            let tooling = languages::tooling(&file);
            if file.ends_with(game_file::ENDING) {
                return None;
            }
            entry.declared = entry.submission.declared();
            let is_player =
                !self.games.is_empty() && names::parse_any(&file, None, true)?.role.is_some();
            if entry.declared.is_none() && !is_player {
                self.roleless.extend(tooling.is_none().then_some(entry));
                return None;
            }
        }
        self.entries.push(entry);
        Some(())
    }

    /// The students of some of its entries, and a note on each file that can be nobody's. A helper is no
    /// strategy, whatever it is called.
    fn settle(&self, is_wanted: impl Fn(&PluginFile) -> bool) -> (Vec<Student>, Vec<String>) {
        let entries = Vec::from_iter(self.entries.iter().filter(|entry| is_wanted(entry)));
        let houses = self.houses.iter().map(|house| &house.1);
        let sources = entries.iter().map(|entry| &entry.submission).chain(houses);
        let helpers = BTreeSet::from_iter(sources.flat_map(Submission::helper_files));
        let is_helper = |entry: &PluginFile| {
            let own = &entry.submission;
            !helpers.is_empty()
                && own
                    .path
                    .canonicalize()
                    .is_ok_and(|path| helpers.contains(&path))
                && (entry.name.role.is_none() || own.declared().is_none())
        };
        let strategies = entries.into_iter().filter(|entry| !is_helper(entry));
        let (mut students, mut ignored) = claims::settle(strategies, !self.games.is_empty());
        for student in &mut students {
            student.notes.extend(self.misnamed(&student.name));
        }
        let note = |entry: &PluginFile| {
            format!(
                "{} is ignored: {}, and its name does not end in a role, capital included.",
                text::one_line(&entry.shown),
                languages::lack_of_a_role(&entry.submission.file)
            )
        };
        ignored.extend(
            self.roleless
                .iter()
                .filter(|entry| !is_helper(entry))
                .map(note),
        );
        (students, ignored)
    }

    fn misnamed(&self, user: &str) -> impl Iterator<Item = String> {
        let own = self.misnamed.iter().filter(move |file| file.user == user);
        own.map(|file| file.note.clone())
    }

    fn house_of(&self, file: &str) -> Option<House> {
        let name = names::parse_any(file, None, !self.games.is_empty())?;
        let house = House::named(&name.user).filter(|house| House::STRONG.contains(house));
        house.filter(|_| name.role == Some(Role::Player))
    }

    /// The file in which a course brings this house player: a source, or else a library for this system.
    pub fn house(&self, house: House) -> Option<&Submission> {
        let files = self.houses.iter().filter(|one| one.0 == house);
        let merit = |one: &&Submission| (one.form, one.file.ends_with(DLL_EXTENSION));
        files.map(|one| &one.1).max_by_key(merit)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The names of the games whose files it holds.
    pub fn games(&self) -> &[String] {
        &self.games
    }

    /// Whether it has Players or a game's file, and no plugin of a built-in game.
    pub fn is_for_own_game(&self) -> bool {
        let is_built_in = |entry: &PluginFile| entry.name.role.is_some();
        if self.entries.iter().any(is_built_in) {
            return false;
        }
        let students = self.everyone().0;
        // A broken file stands in for every role.
        let is_player = |student: &Student| student.roles.contains_key(&Role::Player);
        let is_sound = |student: &Student| student.roles.len() == 1;
        students.iter().all(is_player) && (!self.games.is_empty() || students.iter().any(is_sound))
    }

    /// Every student in order of name, and a note on each file that can be nobody's.
    pub fn everyone(&self) -> (Vec<Student>, Vec<String>) {
        let (students, mut ignored) = self.settle(|_| true);
        let is_unsaid = |file: &&Misnamed| {
            file.is_certain && students.iter().all(|student| student.name != file.user)
        };
        ignored.extend(
            self.misnamed
                .iter()
                .filter(is_unsaid)
                .map(|file| file.note.clone()),
        );
        (students, ignored)
    }

    /// One student, or an error that suggests the nearest name.
    pub fn student(&self, name: &str) -> Result<Student> {
        let wanted = names::normalise(name);
        // A build's `lib` and the role `Player` are known only from a file's content.
        let (students, _) = self.settle(|entry| {
            entry.name.user.contains(&wanted) || entry.owner.as_ref() == Some(&wanted)
        });
        students
            .into_iter()
            .find(|student| student.name == wanted)
            .ok_or_else(|| self.unknown(&wanted))
    }

    fn unknown(&self, wanted: &str) -> Error {
        if let Some(note) = self.misnamed(wanted).next() {
            return Error::Usage(note);
        }
        if let Some(entry) = self
            .entries
            .iter()
            .find(|entry| entry.is_unsigned() && !entry.shown.contains(['/', '\\']))
        {
            let (file, wanted) = (&entry.shown, text::one_line(wanted));
            return Error::Usage(format!(
                "there is no plugin named {wanted}. {file} plays under the name of its folder, so if it is {wanted}'s, rename the folder to {wanted}."
            ));
        }
        let (students, ignored) = self.everyone();
        let known: BTreeSet<&str> = students
            .iter()
            .map(|student| student.name.as_str())
            .collect();
        let folder = std::path::absolute(&self.path).unwrap_or_else(|_| self.path.clone());
        let mut message = format!(
            "there is no plugin named {} in {}.{}",
            text::one_line(wanted),
            folder.display(),
            text::suggestion(
                wanted,
                known.iter().copied().chain(House::ALL.map(House::name))
            ),
        );
        if !known.is_empty() {
            message += &format!("\nFound there: {}.", text::some_of(&Vec::from_iter(known)));
        }
        for note in ignored
            .iter()
            .filter(|note| note.to_lowercase().contains(wanted))
        {
            message += &format!("\n{note}");
        }
        let role = if self.games.is_empty() {
            Role::Offense
        } else {
            Role::Player
        };
        Error::Usage(format!(
            "{message}\nA plugin is a file such as {}; --dir names another folder.",
            names::expected("beavis", role, None)
        ))
    }
}

fn game_name(path: &Path) -> Option<String> {
    let name = path
        .file_name()?
        .to_str()?
        .strip_suffix(game_file::ENDING)?;
    (!name.starts_with('.') && path.is_file()).then(|| name.into())
}
