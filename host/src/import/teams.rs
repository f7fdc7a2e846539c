//! One game's teams, as an import brings them up to date.

use super::Team;
use super::choose::username_problem;
use crate::lms::identity::{self, as_username};
use std::collections::{BTreeMap, BTreeSet, HashMap};

#[derive(Default)]
pub struct Teams {
    /// By the name that each plays under.
    pub all: BTreeMap<String, Team>,
    /// Teams of earlier imports whose members are now grouped otherwise.
    pub regrouped: BTreeMap<String, Team>,
    /// Those that this import has settled, which nothing later in it changes.
    settled: BTreeSet<String>,
    of_member: HashMap<String, String>,
    /// Each member's team, as earlier imports left it.
    of_member_before: HashMap<String, String>,
    /// By [`identity::key`].
    by_name: HashMap<String, BTreeSet<String>>,
}

impl Teams {
    pub fn new(earlier: BTreeMap<String, Team>) -> Self {
        let mut teams = Self::default();
        earlier
            .into_iter()
            .for_each(|(entry, team)| teams.insert(entry, team));
        teams.of_member_before = teams.of_member.clone();
        teams
    }

    /// The name that this user's work plays under.
    pub fn entry_of<'a>(&'a self, user: &'a str) -> &'a str {
        self.of_member.get(user).map_or(user, String::as_str)
    }

    pub fn is_settled(&self, entry: &str) -> bool {
        self.settled.contains(entry)
    }

    /// Those of this name, however it is spaced and punctuated.
    pub fn called(&self, name: &str) -> impl Iterator<Item = &String> {
        let entries = self.by_name.get(&identity::key(name)).into_iter().flatten();
        entries.filter(|entry| self.all.contains_key(*entry))
    }

    /// Makes these people a team, in place of any that they were in before, and returns its entry.
    pub fn enter(&mut self, team: Team, is_taken: impl Fn(&str) -> bool) -> String {
        let mut present = team.members.keys().map(|user| self.entry_of(user));
        if let Some(entry) = present.find(|entry| self.is_settled(entry)) {
            return entry.into();
        }
        team.members.keys().for_each(|user| self.leave(user));
        let has_same_members = |old: &Team| old.members.keys().eq(team.members.keys());
        let is_same =
            |old: &Team| old.name == team.name && (!team.name.is_empty() || has_same_members(old));
        let mut before = team
            .members
            .keys()
            .filter_map(|user| self.of_member_before.get(user));
        let kept = before.find(|entry| self.regrouped.get(*entry).is_some_and(is_same));
        let is_taken = |name: &str| {
            self.all.contains_key(name)
                || self.regrouped.contains_key(name)
                || team.members.contains_key(name)
                || self.of_member.contains_key(name)
                || is_taken(name)
        };
        let entry = kept.cloned().unwrap_or_else(|| entry_name(&team, is_taken));
        if self.regrouped.get(&entry).is_some_and(has_same_members) {
            self.regrouped.remove(&entry);
        }
        self.settled.insert(entry.clone());
        self.insert(entry.clone(), team);
        entry
    }

    /// Breaks up the team that an earlier import put this user in.
    pub fn leave(&mut self, user: &str) {
        let entry = self
            .of_member
            .get(user)
            .filter(|entry| !self.is_settled(entry))
            .cloned();
        if let Some((entry, team)) = entry.and_then(|entry| self.all.remove_entry(&entry)) {
            for user in team.members.keys() {
                self.of_member.remove(user);
            }
            self.regrouped.insert(entry, team);
        }
    }

    fn insert(&mut self, entry: String, team: Team) {
        self.of_member.extend(
            team.members
                .keys()
                .map(|user| (user.clone(), entry.clone())),
        );
        for key in [&entry, &team.name]
            .map(|name| identity::key(name))
            .into_iter()
            .filter(|key| !key.is_empty())
        {
            self.by_name.entry(key).or_default().insert(entry.clone());
        }
        self.all.insert(entry, team);
    }
}

/// The name that a team plays under: its own, or its members', made fit for a file.
fn entry_name(team: &Team, is_taken: impl Fn(&str) -> bool) -> String {
    let members = || as_username(&Vec::from_iter(team.members.keys().cloned()).join("-"));
    let own = Some(as_username(&team.name))
        .filter(|name| !name.is_empty())
        .unwrap_or_else(members);
    let marked = if own.starts_with("team") {
        own.clone()
    } else {
        format!("team-{own}")
    };
    let numbered = (2..).map(|number| format!("{marked}-{number}"));
    let mut candidates = [own.clone(), marked.clone()].into_iter().chain(numbered);
    let is_fit = |name: &String| {
        name.contains(char::is_alphabetic) && username_problem(name).is_none() && !is_taken(name)
    };
    candidates.find(is_fit).expect("the numbers do not run out")
}
