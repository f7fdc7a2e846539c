//! Which of a student's files plays each role.

use super::around::{Around, Reach};
use super::names::{self, FileName, Form};
use crate::base::cache::MAX_LIBRARY_BYTES;
use crate::base::error::Result;
use crate::base::files;
use crate::languages::{self, Lack, MAX_SOURCE_BYTES, Neighbours, Source};
use crate::seats::{Role, inspect};
use crate::text;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

/// A student, and the file that plays each role they submitted.
#[derive(Clone, Debug, Default)]
pub struct Student {
    pub name: String,
    pub roles: BTreeMap<Role, Submission>,
    /// Which files lost to which, for people to read.
    pub notes: Vec<String>,
}

impl Student {
    pub fn has_any(&self, roles: &[Role]) -> bool {
        roles.iter().any(|role| self.roles.contains_key(role))
    }

    /// The name of one of their files.
    pub fn any_file(&self) -> Option<&str> {
        Some(&self.roles.values().next()?.file)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Submission {
    pub path: PathBuf,
    /// The file's name.
    pub file: String,
    pub form: Form,
    pub modified: SystemTime,
    pub reach: Reach,
}

impl Submission {
    /// With its helpers, and the first that it lacks. It must be a source within the limit on size.
    pub fn source(&self) -> Result<(Source, Option<Lack>)> {
        let mut source = Source::new(&self.file, files::read(&self.path, MAX_SOURCE_BYTES)?);
        let lack = source.gather(&mut Around::new(&self.path, &self.reach))?;
        Ok((source, lack))
    }

    /// Where its helpers really are.
    pub(super) fn helper_files(&self) -> Vec<PathBuf> {
        let may_have_any = self.reach != Reach::Loose(Vec::new()) && self.form == Form::Source;
        let source = may_have_any.then(|| self.source().ok()).flatten();
        let helpers = source.iter().flat_map(|(source, _)| source.helpers());
        let mut around = Around::new(&self.path, &self.reach);
        helpers.filter_map(|(path, _)| around.find(path)).collect()
    }

    /// `None` for a library, and for a source that cannot be read.
    pub fn text(&self) -> Option<String> {
        languages::of(&self.file)?;
        // One that is somewhat too large to build is told so, and not ignored.
        files::read_text(&self.path, 8 * MAX_SOURCE_BYTES).ok()
    }

    pub(super) fn declared(&self) -> Option<Declared> {
        let bytes = match self.form {
            Form::Source => self.text()?.into_bytes(),
            Form::Library => files::read(&self.path, MAX_LIBRARY_BYTES).ok()?,
        };
        Declared::by(&self.file, &bytes)
    }
}

/// What a plugin's contents say of it.
#[derive(Clone, Default)]
pub struct Declared {
    pub roles: Vec<Role>,
    /// A library's own name, without the `lib` that a build may put before it.
    pub built_as: Option<String>,
}

impl Declared {
    /// Whether it has the role that this file's name gives.
    pub fn fits(&self, file: &str) -> bool {
        let named = names::parse_any(file, None, true).and_then(|name| name.role);
        named.is_some_and(|role| self.roles.contains(&role))
    }

    /// `None` unless the contents say that it is a plugin.
    pub fn by(file: &str, bytes: &[u8]) -> Option<Self> {
        Some(match languages::of(file) {
            Some(language) => Self {
                roles: language.roles_in(&text::decode(bytes))?,
                built_as: None,
            },
            None => {
                let label = inspect::label(bytes)?;
                Self {
                    roles: label.roles,
                    built_as: Some(label.crate_name),
                }
            }
        })
    }
}

/// What a file's name counts for among rivals for one role, in a plugin folder and in a download
/// alike. The greater plays, and where they are equal the newer does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Preference {
    pub form: Form,
    /// Whether it is a source whose name gives the role.
    pub is_named: bool,
}

impl Preference {
    pub fn of(name: &FileName) -> Self {
        Self {
            form: name.form,
            is_named: name.form == Form::Source && name.role.is_some(),
        }
    }
}

/// A file that may be a plugin.
pub(super) struct PluginFile {
    pub submission: Submission,
    /// As far as can be told without its contents.
    pub name: FileName,
    /// Of a source whose name gives no role. A library is read only once its author is asked for.
    pub declared: Option<Declared>,
    /// Whose folder it lies in, if anyone's.
    pub owner: Option<String>,
    /// The role whose own folder it lies in, if any.
    pub apart_for: Option<Role>,
    /// Its path from the plugin folder.
    pub shown: String,
}

/// A file's claim to a role. Of several, the greatest plays.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    /// False for a broken file that is named for its author alone, which stands in for every role so that its
    /// fault is reported.
    is_stated: bool,
    preference: Preference,
    modified: SystemTime,
    /// Settles a tie in favour of the later download, `-2` over `-1` over no number.
    file: (usize, String),
}

type Rivals<'a> = BTreeMap<Claim, &'a PluginFile>;

/// Every student in order of name, and a note on each file that can be nobody's.
pub(super) fn settle<'a>(
    files: impl Iterator<Item = &'a PluginFile>,
    has_game: bool,
) -> (Vec<Student>, Vec<String>) {
    let mut all: BTreeMap<String, BTreeMap<Role, Rivals>> = BTreeMap::new();
    let mut ignored = Vec::new();
    for file in files {
        let (submission, (name, roles)) = (&file.submission, file.identify(has_game));
        let is_astray = file.owner.as_ref().filter(|owner| **owner != name.user);
        let astray =
            is_astray.map(|owner| format!("only files named for {owner} play from that folder"));
        if let Some(problem) = astray.or_else(|| names::problem(&name.user)) {
            let file = text::one_line(&file.shown);
            ignored.push(format!("{file} is ignored: {problem}. Rename it."));
            continue;
        }
        let claim = Claim {
            is_stated: roles.is_some(),
            preference: Preference::of(&name),
            modified: submission.modified,
            file: (file.shown.len(), file.shown.clone()),
        };
        let own = all.entry(name.user).or_default();
        for &role in roles.as_deref().unwrap_or(&Role::ALL) {
            own.entry(role).or_default().insert(claim.clone(), file);
        }
    }
    let students = all.into_iter().map(|(name, roles)| student(name, roles));
    (students.collect(), ignored)
}

impl PluginFile {
    pub fn is_unsigned(&self) -> bool {
        names::is_unsigned(&self.submission.file)
    }

    /// Whose it is and, unless it is broken, its roles. Its contents are heeded where its name leaves doubt.
    fn identify(&self, has_game: bool) -> (FileName, Option<Vec<Role>>) {
        let file = &self.submission.file;
        let declared = match self.name.form {
            Form::Library if self.name.role.is_none() || file.starts_with("lib") => {
                self.submission.declared()
            }
            _ => self.declared.clone().filter(|one| !one.roles.is_empty()),
        };
        let (roles, built_as) = declared.map(|one| (one.roles, one.built_as)).unzip();
        let may_be_player = roles
            .as_ref()
            .map_or(has_game, |roles| roles.contains(&Role::Player));
        let name = names::parse_any(file, built_as.flatten().as_deref(), may_be_player);
        let mut name = name.unwrap_or_else(|| self.name.clone());
        if let Some(owner) = self
            .owner
            .as_ref()
            .filter(|_| self.apart_for.is_some() || self.is_unsigned())
        {
            name.user.clone_from(owner);
            name.role = self.apart_for.or(name.role);
        }
        let roles = name.role.map(|role| vec![role]).or(roles);
        (name, roles)
    }
}

fn student(name: String, roles: BTreeMap<Role, Rivals>) -> Student {
    let mut student = Student {
        name,
        ..Student::default()
    };
    for (role, mut rivals) in roles {
        let Some((claim, winner)) = rivals.pop_last() else {
            continue;
        };
        student.roles.insert(role, winner.submission.clone());
        if !claim.is_stated {
            continue;
        }
        for (lesser, loser) in &rivals {
            let (name, reason) = (&student.name, claim.why_above(lesser));
            let note = format!(
                "{name}'s {role} is {}, not {}: {reason}.",
                winner.shown, loser.shown
            );
            student.notes.push(note);
        }
    }
    student
}

impl Claim {
    fn why_above(&self, lesser: &Self) -> &'static str {
        if !lesser.is_stated {
            "the other is not a plugin"
        } else if lesser.preference.form < self.preference.form {
            "source beats a library"
        } else if lesser.preference < self.preference {
            "it is named for the role. Remove it to play the other"
        } else if lesser.modified < self.modified {
            "it is newer"
        } else {
            "they are equally new, and its name comes last"
        }
    }
}
