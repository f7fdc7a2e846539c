//! The instructor's tables: the roster, and the list of teams.

use super::Options;
use crate::classroom::identity::{self, Identity, as_username, names_overlap};
use crate::classroom::roster::{Clues, Person, Roster};
use crate::classroom::sheet::plain;
use crate::classroom::systems::Uploader;
use crate::error::Result;
use crate::plugins::names;

pub struct Tables {
    pub roster: Option<Roster>,
    pub teams: Option<Roster>,
}

impl Tables {
    pub fn read(options: &Options, clues: &Clues) -> Result<Self> {
        let read = |path, clues: &Clues| Roster::read(path, &options.reading, clues);
        let roster = options.roster.map(|path| read(path, clues)).transpose()?;
        let teams = options
            .teams
            .map(|path| read(path, &clues.with_people_of(roster.as_ref())));
        let tables = Self {
            teams: teams.transpose()?,
            roster,
        };
        options.reading.check(&Vec::from_iter(tables.each()))?;
        Ok(tables)
    }

    /// The roster first.
    pub fn each(&self) -> impl Iterator<Item = &Roster> {
        self.roster.iter().chain(&self.teams)
    }

    /// Those who could be this person, in the first table that has any.
    pub fn find(&self, who: &Identity) -> Vec<&Person> {
        let mut found = self
            .each()
            .map(|table| Vec::from_iter(table.find(who).into_iter().map(|at| &table.people[at])));
        found.find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The one person who could be.
    pub fn person(&self, who: &Identity) -> Option<&Person> {
        let found = self.find(who);
        found.first().copied().filter(|_| found.len() == 1)
    }

    /// Their username, and the most that is known of them.
    pub fn member(&self, who: &Identity) -> (String, Identity) {
        let listed = self.person(who).map(|person| &person.who);
        let who = listed
            .filter(|listed| listed.username().is_some() || who.username().is_none())
            .unwrap_or(who);
        let candidates = [
            who.username().unwrap_or_default().into(),
            as_username(who.label()),
        ];
        let usable = candidates
            .into_iter()
            .find(|user| names::objection(user).is_none());
        (
            usable.unwrap_or_else(|| format!("student-{}", as_username(who.label()))),
            who.clone(),
        )
    }

    /// Whether this uploader is a person or a team in them.
    pub fn lists(&self, uploader: &Uploader) -> bool {
        let is_team = |name| self.each().any(|table| !table.in_team(name).is_empty());
        !self.find(&uploader.identity()).is_empty()
            || uploader
                .system()
                .team_names(uploader)
                .into_iter()
                .any(is_team)
    }

    pub fn has_login(&self, user: &str) -> bool {
        self.each()
            .any(|table| !table.with_login(identity::username(user)).is_empty())
    }
}

/// Whether an upload has this person's id and some other name, as a group's has in Canvas. In
/// anonymous grading the name may be the word that stands before every id.
pub fn is_misnamed(upload: &Identity, person: &Identity) -> bool {
    let name = plain(&upload.name);
    !name.is_empty()
        && !person.name.is_empty()
        && !upload.accounts.is_empty()
        && !names_overlap(&upload.name, &person.name)
        && !person
            .accounts
            .iter()
            .any(|(_, id)| plain(id).starts_with(&name))
}
