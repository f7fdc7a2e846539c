//! Who has submitted what to a folder.

use super::names::{self, FileName, Form};
use crate::base::cache::MAX_LIBRARY_BYTES;
use crate::base::error::{Error, OrFile, Result};
use crate::base::files;
use crate::languages::rust::{MAX_SOURCE_BYTES, game_file, source};
use crate::seats::inspect::{self, Label};
use crate::seats::{House, Role};
use crate::text;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Sources that nobody means as a plugin, whatever they hold.
const CARGOS_OWN: [&str; 3] = ["lib.rs", "main.rs", "mod.rs"];

/// The plugin files in one folder.
pub struct Folder {
    path: PathBuf,
    /// Sorted by name.
    entries: Vec<PluginFile>,
    /// Sources that say nothing of a role, for telling a student why they were not found.
    roleless: Vec<String>,
    /// The names of its `NAME.game.rs` files.
    games: Vec<String>,
}

struct PluginFile {
    submission: Submission,
    name: FileName,
    /// Of a source whose name gives no role.
    exports: Option<Vec<Role>>,
}

/// A student, and the file that plays each role they submitted.
#[derive(Clone, Debug, Default)]
pub struct Student {
    pub name: String,
    pub roles: BTreeMap<Role, Submission>,
    /// Which files lost to which, for people to read.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Submission {
    pub path: PathBuf,
    /// The file's name.
    pub file: String,
    pub form: Form,
    pub modified: SystemTime,
}

impl Folder {
    /// `plugins/` if it exists, else the current folder.
    pub fn default_path() -> PathBuf {
        PathBuf::from(if Path::new("plugins").is_dir() {
            "plugins"
        } else {
            "."
        })
    }

    pub fn open(path: &Path) -> Result<Self> {
        let listing = fs::read_dir(path).map_err(|cause| {
            Error::Usage(format!("cannot read the plugin folder {}: {cause}. Name the folder that holds the plugins with --dir.", path.display()))
        })?;
        let files = listing.map(|entry| Ok(entry.or_file("read", path)?.path()));
        Ok(Self::of(path, files.collect::<Result<_>>()?))
    }

    /// As if it held only these files.
    pub fn of(path: &Path, mut files: Vec<PathBuf>) -> Self {
        let mut folder = Self {
            path: path.to_owned(),
            entries: Vec::new(),
            roleless: Vec::new(),
            games: Vec::from_iter(files.iter().filter_map(|file| game_name(file))),
        };
        folder.games.sort();
        files.sort();
        files.into_iter().for_each(|file| _ = folder.add(file));
        folder
    }

    fn add(&mut self, path: PathBuf) -> Option<()> {
        let file = path.file_name()?.to_string_lossy().into_owned();
        let name = names::parse_any(&file, None, false)?;
        // Anything but a plain file is passed over: reading a named pipe would never end.
        let metadata = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        let mut exports = None;
        if (name.form, name.role) == (Form::Source, None) {
            if CARGOS_OWN.contains(&&*file) || file.ends_with(game_file::ENDING) {
                return None;
            }
            // One that is somewhat too large to build is told so, and not ignored.
            let source = files::read_text(&path, 8 * MAX_SOURCE_BYTES);
            exports = source.ok().and_then(|source| source::exports(&source));
            let is_player =
                || names::parse_any(&file, None, true).is_some_and(|name| name.role.is_some());
            if exports.is_none() && (self.games.is_empty() || !is_player()) {
                self.roleless.extend((file != "build.rs").then_some(file));
                return None;
            }
        }
        let submission = Submission {
            path,
            file,
            form: name.form,
            modified: metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH),
        };
        self.entries.push(PluginFile {
            submission,
            name,
            exports,
        });
        Some(())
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
        let (students, mut ignored) = gather(self.entries.iter(), !self.games.is_empty());
        let note = |file: &String| {
            format!(
                "{} is ignored: it has no export!, and its name does not end in a role, capital included.",
                text::one_line(file)
            )
        };
        ignored.extend(self.roleless.iter().map(note));
        (students, ignored)
    }

    /// One student, or an error that suggests the nearest name.
    pub fn student(&self, name: &str) -> Result<Student> {
        let wanted = names::normalise(name);
        // Cargo's `lib` and the role `Player` are known only from a file's content.
        let may_be_theirs = |entry: &&PluginFile| entry.name.user.contains(&wanted);
        let (students, _) = gather(
            self.entries.iter().filter(may_be_theirs),
            !self.games.is_empty(),
        );
        students
            .into_iter()
            .find(|student| student.name == wanted)
            .ok_or_else(|| self.unknown(&wanted))
    }

    fn unknown(&self, wanted: &str) -> Error {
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
            "{message}\nA plugin is a file such as beavis{role}.rs or beavis{role}.so; --dir names another folder."
        ))
    }
}

/// A file's claim to a role. Of several, the greatest plays.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    /// False for a broken `<user>.so` or `<user>.rs`, which stands in for every role so that its fault is reported.
    stated: bool,
    form: Form,
    /// For a source, whether its name gives the role. `import` prefers the same one.
    is_named: bool,
    modified: SystemTime,
    /// Settles a tie in favour of the later download, `-2` over `-1` over no number.
    file: (usize, String),
}

fn gather<'a>(
    entries: impl Iterator<Item = &'a PluginFile>,
    has_game: bool,
) -> (Vec<Student>, Vec<String>) {
    let mut claims: BTreeMap<String, BTreeMap<Role, BTreeMap<Claim, &Submission>>> =
        BTreeMap::new();
    let mut ignored = Vec::new();
    for PluginFile {
        submission,
        name,
        exports,
    } in entries
    {
        let needs_label = name.form == Form::Library
            && (name.role.is_none() || submission.file.starts_with("lib"));
        let label = needs_label.then(|| read_label(&submission.path)).flatten();
        let crate_name = label.as_ref().map(|label| &*label.crate_name);
        let exported = label.as_ref().map(|label| label.roles.clone());
        let exported = exported.or(exports.clone().filter(|roles| !roles.is_empty()));
        let may_be_player = exported
            .as_ref()
            .map_or(has_game, |roles| roles.contains(&Role::Player));
        let renamed = names::parse_any(&submission.file, crate_name, may_be_player);
        let name = renamed.as_ref().unwrap_or(name);
        if let Some(objection) = names::objection(&name.user) {
            ignored.push(format!(
                "{} is ignored: {objection}. Rename it.",
                text::one_line(&submission.file)
            ));
            continue;
        }
        let stated = name.role.map(|role| vec![role]).or(exported);
        for &role in stated.as_deref().unwrap_or(&Role::ALL) {
            let file = (submission.file.len(), submission.file.clone());
            let claim = Claim {
                stated: stated.is_some(),
                form: submission.form,
                is_named: name.form == Form::Source && name.role.is_some(),
                modified: submission.modified,
                file,
            };
            claims
                .entry(name.user.clone())
                .or_default()
                .entry(role)
                .or_default()
                .insert(claim, submission);
        }
    }
    (
        claims
            .into_iter()
            .map(|(name, roles)| settle(name, roles))
            .collect(),
        ignored,
    )
}

fn settle(name: String, claims: BTreeMap<Role, BTreeMap<Claim, &Submission>>) -> Student {
    let mut student = Student {
        name,
        ..Student::default()
    };
    for (role, mut rivals) in claims {
        let Some((claim, winner)) = rivals.pop_last() else {
            continue;
        };
        for (lesser, loser) in rivals.iter().filter(|_| claim.stated) {
            let reason = match lesser {
                Claim { stated: false, .. } => "the other is not a plugin",
                _ if lesser.form < claim.form => "source beats a library",
                _ if lesser.is_named != claim.is_named => {
                    "it is named for the role. Remove it to play the other"
                }
                _ if lesser.modified < claim.modified => "it is newer",
                _ => "they are equally new, and its name comes last",
            };
            student.notes.push(format!(
                "{}'s {role} is {}, not {}: {reason}.",
                student.name, winner.file, loser.file
            ));
        }
        student.roles.insert(role, winner.clone());
    }
    student
}

fn game_name(path: &Path) -> Option<String> {
    let name = path
        .file_name()?
        .to_str()?
        .strip_suffix(game_file::ENDING)?;
    (!name.starts_with('.') && path.is_file()).then(|| name.into())
}

fn read_label(path: &Path) -> Option<Label> {
    inspect::label(&files::read(path, MAX_LIBRARY_BYTES).ok()?)
}
