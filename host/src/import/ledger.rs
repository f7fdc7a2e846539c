//! `submissions.json`: what imports put into a plugin folder, for later imports and for grading.

use super::resolve::Evidence;
use super::unpack::Unpacked;
use crate::base::console::Console;
use crate::base::error::{Error, Result};
use crate::base::stored::{self, Stored};
use crate::lms::identity::Identity;
use crate::lms::roster::{Roster, Student};
use crate::lms::systems::Uploader;
use crate::seats::Role;
use crate::submissions::{Folder, names};
use crate::text;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The whole file. Version 0 had one ledger, with no `roles`, for all games together.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Ledgers {
    #[serde(flatten)]
    first: Ledger,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    later_games: Vec<Ledger>,
}

/// What was imported for one game.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Ledger {
    /// The names of the game's roles.
    #[serde(default)]
    pub(super) roles: Vec<String>,
    /// By the name that they play under, which may be a team's.
    pub students: BTreeMap<String, Receipt>,
    /// By the name that they play under, whether or not they have handed anything in.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub teams: BTreeMap<String, Team>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unusable: Vec<Unusable>,
    /// What `--owner` has said.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) stated: Vec<(Uploader, String)>,
    /// By entry.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) unopened: BTreeMap<String, Unopened>,
}

/// When an archive that could not be opened was handed in, for the files that are unpacked by hand.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Unopened {
    pub attempt: String,
    pub late: bool,
}

impl Unopened {
    pub fn of(file: &Unpacked) -> Self {
        Self {
            attempt: file.attempt.map_or(String::new(), |time| time.to_string()),
            late: file.late,
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Team {
    /// As it was written. Empty where a system names only the members.
    pub name: String,
    /// By username.
    pub members: BTreeMap<String, Identity>,
}

/// An upload that holds no strategy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unusable {
    /// The name that it would have played under, or the nearest there is to one.
    pub user: String,
    pub uploader: Uploader,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub person: Option<Identity>,
    /// The first few.
    pub files: Vec<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Receipt {
    pub uploader: Uploader,
    /// Whether the course system or the instructor vouched for the username.
    pub certain: bool,
    /// What the roster or the download said of the student.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub person: Option<Identity>,
    /// For a team, who each of its uploaders is known to be.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub uploaders: Vec<(Uploader, String)>,
    /// Whether the upload looked like that of a team whose members are unknown.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_be_team: bool,
    /// By the role's name.
    pub roles: BTreeMap<String, ImportedFile>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ImportedFile {
    /// The student's own name for the file.
    pub original: String,
    /// The time of the attempt, where the system gives one.
    pub attempt: String,
    pub late: bool,
    /// BLAKE3 of the file as it was handed in.
    pub hash: String,
    /// The same for files that are copies of each other.
    pub likeness: String,
}

impl Receipt {
    pub fn is_late(&self) -> bool {
        self.roles.values().any(|file| file.late)
    }
}

impl Unusable {
    /// As in "only Offense.java".
    pub fn in_words(&self) -> String {
        match self.files.len() {
            0 => "no file".into(),
            _ => text::one_line(&format!("only {}", text::list(&self.files))),
        }
    }
}

impl Ledger {
    /// Those who get the grade of the entry with this name: a team's members, or the one student.
    pub fn people(&self, entry: &str) -> Vec<Student> {
        if let Some(team) = self.teams.get(entry) {
            let member = |(user, who): (&String, &Identity)| Student {
                user: user.clone(),
                uploader: None,
                person: Some(who.clone()),
                team: Some(entry.into()),
            };
            return team.members.iter().map(member).collect();
        }
        let imported = self
            .students
            .get(entry)
            .map(|receipt| (&receipt.uploader, &receipt.person));
        let unusable = || {
            self.unusable_of(entry)
                .map(|upload| (&upload.uploader, &upload.person))
        };
        let (uploader, person) = imported.or_else(unusable).unzip();
        vec![Student {
            user: entry.into(),
            uploader: uploader.cloned(),
            person: person.cloned().flatten(),
            team: None,
        }]
    }

    /// The name of every entry for which anything was handed in.
    pub fn entries(&self) -> impl Iterator<Item = &String> {
        self.students
            .keys()
            .chain(self.unusable.iter().map(|upload| &upload.user))
    }

    pub fn unusable_of(&self, entry: &str) -> Option<&Unusable> {
        self.unusable.iter().find(|upload| upload.user == entry)
    }

    /// Whether this is only a folder with no strategy, such as `docs/`, that lay beside the students'.
    pub fn is_stray(&self, entry: &str, roster: Option<&Roster>) -> bool {
        let is_unknown = |upload: &Unusable| upload.uploader.is_plain() && upload.person.is_none();
        self.unusable_of(entry).is_some_and(is_unknown)
            && !self.students.contains_key(entry)
            && !self.teams.contains_key(entry)
            && roster.is_none_or(|roster| roster.with_login(entry).is_empty())
    }

    /// The name that this user's team plays under.
    pub fn team_of(&self, user: &str) -> Option<&str> {
        let mut teams = self.teams.iter();
        teams
            .find(|(_, team)| team.members.contains_key(user))
            .map(|(entry, _)| entry.as_str())
    }

    /// The usernames in each of a plugin folder's teams, for commands that can do without them.
    pub fn teams_in(
        dir: &Path,
        roles: &[Role],
        console: &dyn Console,
    ) -> BTreeMap<String, Vec<String>> {
        let say = |error: &Error| console.note(&format!("Teams' members are not named: {error}"));
        let teams = Self::read(dir, roles)
            .inspect_err(say)
            .unwrap_or_default()
            .teams
            .into_iter();
        teams
            .map(|(entry, team)| (entry, team.members.into_keys().collect()))
            .collect()
    }

    /// A sentence, if some uploads looked like those of teams whose members are unknown.
    pub fn unknown_teams(&self) -> Option<String> {
        let doubted = self
            .students
            .iter()
            .filter(|(_, receipt)| receipt.may_be_team);
        let advice = doubted
            .clone()
            .next()?
            .1
            .uploader
            .system()
            .how_to_give_teams();
        Some(format!(
            "if the uploads of {} are teams', their other members get no grade. Then run host import again. {advice}",
            text::some_of(&Vec::from_iter(doubted.map(|(user, _)| user)))
        ))
    }

    /// An unusable upload is kept for as long as its author has handed in nothing better.
    pub(super) fn forget_bettered_uploads(&mut self) {
        let playing = self
            .students
            .iter()
            .filter(|(_, receipt)| !receipt.roles.is_empty());
        let (entries, uploaders): (BTreeSet<_>, BTreeSet<_>) = playing
            .map(|(entry, receipt)| (entry, receipt.uploader.lasting_key()))
            .unzip();
        self.unusable.retain(|upload| {
            !entries.contains(&upload.user) && !uploaders.contains(&upload.uploader.lasting_key())
        });
    }

    /// Who earlier imports settled each uploader to be. Of two for one uploader, the later holds.
    pub(super) fn settled(&self) -> impl Iterator<Item = (&Uploader, &String, Evidence)> {
        let vouched = self.students.iter().flat_map(|(user, receipt)| {
            let alone = (receipt.certain && receipt.uploaders.is_empty())
                .then_some((&receipt.uploader, user));
            receipt
                .uploaders
                .iter()
                .map(|(uploader, user)| (uploader, user))
                .chain(alone)
        });
        let stated = self
            .stated
            .iter()
            .map(|(uploader, user)| (uploader, user, Evidence::Stated));
        vouched
            .map(|(uploader, user)| (uploader, user, Evidence::Vouched))
            .chain(stated)
    }

    /// What was imported for the game with these roles. Empty if nothing was.
    pub fn read(dir: &Path, roles: &[Role]) -> Result<Self> {
        Ok(Ledgers::read(dir)?.of_game(roles))
    }
}

impl Ledgers {
    pub fn forget_owners(&mut self) {
        for ledger in [&mut self.first].into_iter().chain(&mut self.later_games) {
            ledger.stated.clear();
        }
    }

    pub fn read(dir: &Path) -> Result<Self> {
        let path = dir.join(Folder::LEDGER);
        let all: Self = stored::load(&path)?.unwrap_or_default();
        // Each of these becomes part of a file's name.
        let users = all.each().flat_map(|ledger| {
            let members = ledger.teams.values().flat_map(|team| team.members.keys());
            let stated = ledger.stated.iter().map(|(_, user)| user);
            ledger
                .students
                .keys()
                .chain(ledger.teams.keys())
                .chain(members)
                .chain(stated)
        });
        match users.filter_map(|user| names::problem(user)).min() {
            Some(problem) => Err(stored::damaged::<Self>(&path, &problem)),
            None => Ok(all),
        }
    }

    pub fn write(&self, dir: &Path) -> Result<()> {
        stored::save(&dir.join(Folder::LEDGER), self)
    }

    pub fn each(&self) -> impl Iterator<Item = &Ledger> {
        [&self.first].into_iter().chain(&self.later_games)
    }

    pub fn of_game(&self, roles: &[Role]) -> Ledger {
        let roles: Vec<String> = roles.iter().map(|role| role.name().into()).collect();
        let found = self
            .each()
            .find(|ledger| ledger.roles == roles || ledger.roles.is_empty());
        let mut ledger = found.cloned().unwrap_or_default();
        ledger.students.retain(|_, receipt| {
            let is_only_a_page = receipt.roles.is_empty();
            receipt.roles.retain(|role, _| roles.contains(role));
            is_only_a_page || !receipt.roles.is_empty()
        });
        Ledger { roles, ..ledger }
    }

    /// Gives each game that version 0 has files of a ledger of its own, with all that was not any game's.
    pub fn divided(self, games: &[Vec<Role>]) -> Self {
        if !self.first.roles.is_empty()
            || (self.first.students.is_empty() && self.first.teams.is_empty())
        {
            return self;
        }
        let mut divided = Self::default();
        let has_files = |ledger: &Ledger| {
            ledger
                .students
                .values()
                .any(|receipt| !receipt.roles.is_empty())
        };
        games
            .iter()
            .map(|roles| self.of_game(roles))
            .filter(has_files)
            .for_each(|ledger| divided.put(ledger));
        if divided.first.roles.is_empty() {
            self
        } else {
            divided
        }
    }

    pub fn put(&mut self, ledger: Ledger) {
        let place = self
            .each()
            .position(|old| old.roles == ledger.roles || old.roles.is_empty());
        match place {
            Some(0) => self.first = ledger,
            Some(place) => self.later_games[place - 1] = ledger,
            None => self.later_games.push(ledger),
        }
    }
}

impl Stored for Ledgers {
    const VERSION: u64 = 1;
    const REMEDY: &'static str = "delete it and import the download again";
}
