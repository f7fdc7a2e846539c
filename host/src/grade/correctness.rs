//! The correctness score: what `host check` finds, kept so that grading again is quick and the same.

use crate::base::console::Console;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::stored::{self, Stored};
use crate::competition::Contest;
use crate::game::{Check, CheckName, Info};
use crate::practice::check::{Checker, Report};
use crate::seats::Role;
use crate::submissions::{self, Folder, Student};
use crate::text;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// What a role earns by loading at all.
const FOR_LOADING: f64 = 0.25;

/// What checking one student found.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Findings {
    /// Stands for the files, rules and seed that were checked.
    key: String,
    /// Stands for the files alone.
    #[serde(skip)]
    pub files: String,
    pub roles: Vec<RoleFindings>,
}

impl Stored for Findings {
    const VERSION: u64 = 1;
    const REMEDY: &'static str = "delete it to check that student afresh";
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RoleFindings {
    pub role: String,
    /// From 0 to 1.
    pub share: f64,
    /// The names of the checks that failed.
    pub failed: Vec<CheckName>,
    /// Every check, for the student to read.
    pub text: String,
}

impl RoleFindings {
    /// What is wrong with the role, in a few words, if anything is.
    pub fn fault(&self) -> Option<String> {
        let role = &self.role;
        Some(match self.failed.first()? {
            CheckName::Submitted => format!("{role} is missing"),
            CheckName::Loads => format!("{role} does not build or load"),
            _ => {
                let quoted = Vec::from_iter(self.failed.iter().map(|name| format!("\"{name}\"")));
                format!("{role} fails {}", quoted.join(", "))
            }
        })
    }
}

impl Findings {
    pub fn of(report: &Report, game: &Info) -> Self {
        let role = |role: &Role| {
            let own = |check: &&Check| check.role == role.name();
            let checks: Vec<&Check> = report.checks.iter().filter(own).collect();
            let line = |check: &&Check| match (check.passed, &check.name) {
                (true, name @ CheckName::Loads) => format!("ok    {name}"),
                (true, name) => format!("ok    {name}: {}", check.message),
                (false, name) => format!("FAIL  {name}: {}", check.message),
            };
            let failed = checks.iter().filter(|check| !check.passed);
            RoleFindings {
                role: role.name().into(),
                share: share(&checks),
                failed: failed.map(|check| check.name.clone()).collect(),
                text: text::harmless(&checks.iter().map(line).collect::<Vec<_>>().join("\n"))
                    .into_owned(),
            }
        };
        Self {
            roles: game.roles.iter().map(role).collect(),
            ..Self::default()
        }
    }

    /// What did not load may do so on this machine.
    fn holds_for(&self, key: &str) -> bool {
        let mut failed = self.roles.iter().flat_map(|role| &role.failed);
        self.key == key && failed.all(|name| *name != CheckName::Loads)
    }

    fn is_clean_of(&self, name: &str) -> bool {
        self.roles
            .iter()
            .all(|role| role.failed.is_empty() && !role.text.contains(name))
    }

    /// Every role counts alike.
    pub fn share(&self) -> f64 {
        self.roles.iter().map(|role| role.share).sum::<f64>() / self.roles.len().max(1) as f64
    }
}

fn share(checks: &[&Check]) -> f64 {
    let loads = |check: &&Check| check.name == CheckName::Loads && check.passed;
    if !checks.iter().any(loads) {
        return 0.0;
    }
    let counts = |check: &&&Check| match check.name {
        CheckName::Loads => false,
        CheckName::Measurement(_) => !check.passed,
        _ => true,
    };
    let counted = checks.iter().filter(counts);
    let passed = counted.clone().filter(|check| check.passed).count();
    FOR_LOADING + (1.0 - FOR_LOADING) * passed as f64 / counted.count().max(1) as f64
}

/// A student's files, with the values for [`Findings::key`] and [`Findings::files`].
struct Submitted {
    student: Student,
    key: String,
    files: String,
}

/// Each student of the run. It refuses files that are not those that played.
fn submitted(contest: &Contest, folder: &Folder, seed: u64) -> Result<Vec<Submitted>> {
    let (game, manifest) = (contest.game, &contest.manifest);
    let named = |student: Student| (student.name.clone(), student);
    let mut everyone = BTreeMap::from_iter(folder.everyone().0.into_iter().map(named));
    let versions = (
        env!("CARGO_PKG_VERSION"),
        game.referee_version,
        game.house_version,
    );
    let settings = &manifest.conditions.settings;
    let own = game.own.map_or("", |own| &own.hash);
    let digest = |text: String| blake3::hash(text.as_bytes()).to_string();
    let mut all = Vec::new();
    for entry in manifest.students() {
        let mut student = everyone.remove(&entry.name).unwrap_or_default();
        student.roles.retain(|role, _| game.roles.contains(role));
        let mut hashes = BTreeMap::new();
        for (&role, file) in &student.roles {
            hashes.insert(role, submissions::hash(file)?);
        }
        let played = |role: &Role| entry.file(*role).map(|file| &file.hash) == hashes.get(role);
        if student.name.is_empty() || !game.seats.iter().all(played) {
            return Err(Error::Failed(format!(
                "{}'s files in {} are not the ones that played. Run host compete again, or name the folder that played with --dir.",
                entry.name,
                folder.path().display()
            )));
        }
        all.push(Submitted {
            student,
            key: digest(format!("{versions:?} {settings:?} {seed} {hashes:?}{own}")),
            files: digest(format!("{hashes:?}")),
        });
    }
    Ok(all)
}

/// Checks each student of the run, or reads what was found before from the folders `kept`. What
/// is found goes into the first.
pub fn examine_class(
    contest: &Contest,
    folder: &Folder,
    checker: &Checker,
    kept: &[PathBuf; 2],
    console: &dyn Console,
) -> Result<BTreeMap<String, Findings>> {
    let students = submitted(contest, folder, checker.seed)?;
    files::create_private_folder(&kept[0])?;
    let mut advance = console.progress(students.len(), "student");
    let mut all: BTreeMap<String, Findings> = BTreeMap::new();
    for Submitted {
        student,
        key,
        files,
    } in students
    {
        let name = format!("{}.json", files::name_for(&student.name));
        let found_in = |folder: &PathBuf| -> Result<Option<Findings>> {
            let before =
                stored::load_or_put_aside(&folder.join(&name), &|note| console.note(note))?;
            Ok(before.filter(|before: &Findings| before.holds_for(&key)))
        };
        let findings = match found_in(&kept[0])? {
            Some(findings) => findings,
            None => {
                // Identical files need checking only once, unless what was found names their author.
                let mut twins = all.iter().filter(|(_, twin)| twin.key == key);
                let twin = twins.find(|(name, twin)| twin.is_clean_of(name));
                let findings = match found_in(&kept[1])?.or(twin.map(|twin| twin.1.clone())) {
                    Some(findings) => findings,
                    None => Findings {
                        key,
                        ..Findings::of(&checker.check(&student)?, contest.game)
                    },
                };
                stored::save(&kept[0].join(name), &findings)?;
                findings
            }
        };
        all.insert(student.name, Findings { files, ..findings });
        advance(1);
    }
    Ok(all)
}
