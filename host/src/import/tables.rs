//! The instructor's tables: the roster, and the list of teams.

use super::unpack::{Unpacked, without_endings};
use super::{Options, Team};
use crate::base::error::Result;
use crate::lms::identity::{Field, Identity, as_username};
use crate::lms::roster::{Clues, Person, Roster};
use crate::lms::sheet::plain;
use crate::lms::systems::{self, GITHUB};
use crate::submissions::names;
use std::collections::{BTreeMap, BTreeSet};

pub struct Tables {
    pub roster: Option<Roster>,
    pub teams: Option<Roster>,
    pub is_roster_borrowed: bool,
}

impl Tables {
    /// The names in the download help to read a table whose headings are unknown.
    pub fn read(options: &Options, files: &[Unpacked]) -> Result<Self> {
        let mut clues = Clues::default();
        let parts = files.iter().flat_map(|file| {
            file.parts
                .iter()
                .enumerate()
                .skip(1)
                .map(|(at, part)| (part, at + 1 < file.parts.len()))
        });
        for (part, is_folder) in BTreeSet::from_iter(parts) {
            if let Some(tag) = systems::tag(part) {
                clues.add(&tag.uploader.identity());
                let teams = tag.uploader.system().team_names(&tag.uploader);
                teams.into_iter().for_each(|name| clues.add_name(name));
            } else if is_folder {
                clues.add(&Identity::of_login(without_endings(part)));
                clues.add_name(without_endings(part));
            }
        }
        let named = files
            .iter()
            .filter_map(|file| file.strategy.as_ref()?.user.as_ref());
        named.for_each(|user| clues.add(&Identity::of_login(user)));

        let read = |path, clues: &Clues| Roster::read(path, &options.reading, clues);
        let roster = options.roster.map(|path| read(path, &clues)).transpose()?;
        let teams = options
            .teams
            .map(|path| read(path, &clues.with_people_of(roster.as_ref())));
        let tables = Self {
            teams: teams.transpose()?,
            roster,
            is_roster_borrowed: options.is_roster_borrowed,
        };
        options.reading.check(&Vec::from_iter(tables.each()))?;
        Ok(tables)
    }

    /// The roster first.
    pub fn each(&self) -> impl Iterator<Item = &Roster> {
        self.roster.iter().chain(&self.teams)
    }

    /// Those whom a lookup finds, in the first table that has any.
    pub fn search(&self, lookup: impl Fn(&Roster) -> Vec<usize>) -> Vec<&Person> {
        let mut found = self
            .each()
            .map(|table| Vec::from_iter(lookup(table).into_iter().map(|at| &table.people[at])));
        found.find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The one person who could be this one.
    pub fn person(&self, who: &Identity) -> Option<&Person> {
        match self.search(|table| table.find(who))[..] {
            [person] => Some(person),
            _ => None,
        }
    }

    /// Their username, and the most that is known of them.
    pub fn member(&self, who: &Identity) -> (String, Identity) {
        let listed = self.person(who).map(|person| &person.who);
        let who = listed
            .filter(|listed| listed.username().is_some() || who.username().is_none())
            .unwrap_or(who);
        (username(who), who.clone())
    }

    /// The teams in the table of `--teams`. The one with no name holds those who play alone.
    pub fn stated_teams(&self) -> Result<Vec<Team>> {
        let Some(table) = &self.teams else {
            return Ok(Vec::new());
        };
        let sheet = &table.sheet;
        let refuse = |problem: String| {
            Err(sheet.error(format!(
                "{problem} Give each member a row of their own, with their team's name in it."
            )))
        };
        if table.column_of(Field::Team).is_none()
            || !sheet.columns().any(|column| table.identifies(column))
        {
            return refuse(format!(
                "line {} must head a column team and a column username, or name yours with --id-column team=HEADING --id-column username=HEADING.",
                sheet.row(0).line()
            ));
        } else if table.people.is_empty() {
            return refuse("it lists nobody.".into());
        }
        let mut teams: BTreeMap<String, Team> = BTreeMap::new();
        let mut seen: BTreeMap<String, usize> = BTreeMap::new();
        for (at, person) in table.people.iter().enumerate() {
            let line = table.row(at).line();
            if self.is_several(&person.who) {
                return refuse(format!(
                    "line {line}: \"{}\" is not one username.",
                    person.label()
                ));
            }
            let (user, who) = self.member(&person.who);
            let key = names::normalise(&person.team);
            if let Some(earlier) = seen.insert(user.clone(), at)
                && names::normalise(&table.people[earlier].team) != key
            {
                return Err(sheet.error(format!(
                    "{user} has one team on line {} and another on line {line}. Keep one.",
                    table.row(earlier).line()
                )));
            }
            let team = teams.entry(key).or_default();
            team.name.clone_from(&person.team);
            team.members.insert(user, who);
        }
        if teams
            .values()
            .all(|team| team.members.len() == 1 || team.name.is_empty())
        {
            if let Some(at) = (0..table.people.len()).find(|&at| self.names_another(table, at)) {
                return refuse(format!(
                    "line {} seems to hold a whole team.",
                    table.row(at).line()
                ));
            } else if teams.len() > 2 && teams.contains_key("") {
                return refuse(
                    "each team is named beside only one member, as happens where cells are merged."
                        .into(),
                );
            }
        }
        Ok(teams.into_values().collect())
    }

    /// Whether what was taken for one person, as `ann, bo` may be, is a list.
    fn is_several(&self, who: &Identity) -> bool {
        if self
            .roster
            .as_ref()
            .is_some_and(|roster| !roster.find(who).is_empty())
        {
            return false;
        }
        let written = [&who.login, &who.email]
            .into_iter()
            .find(|written| !written.is_empty());
        let is_separator = |c: char| c.is_control() || ",;&/|<".contains(c);
        let written = written.unwrap_or(&who.name);
        let pieces = written
            .split(is_separator)
            .flat_map(|piece| piece.split(" and "))
            .chain(written.split(' '));
        let on_roster = pieces.flat_map(|piece| {
            self.roster
                .iter()
                .flat_map(move |roster| roster.called(piece.trim()))
        });
        BTreeSet::from_iter(on_roster).len() > 1
            || match who.username() {
                Some(_) => written.contains(is_separator) || written.contains(' '),
                None => {
                    written.contains([';', '&', '\n'])
                        || (written.contains(|c: char| c.is_ascii_lowercase())
                            && !written.contains(char::is_uppercase))
                }
            }
    }

    /// Whether a row has a second member: someone else on the roster, or anything under a heading such as `Member 2`.
    fn names_another(&self, table: &Roster, at: usize) -> bool {
        let own = self.member(&table.people[at].who).0;
        table.row(at).cells().enumerate().any(|(column, cell)| {
            let heading = plain(
                table
                    .sheet
                    .headings
                    .get(column)
                    .map_or("", |heading| heading),
            );
            let others = self.roster.iter().flat_map(|roster| {
                roster
                    .called(&cell)
                    .into_iter()
                    .map(|at| username(&roster.people[at].who))
            });
            let is_unknown = table.fields.iter().all(|field| field.0 != column);
            let is_like_login =
                cell.starts_with(|c: char| c.is_ascii_lowercase()) && !cell.contains(' ');
            let is_second =
                heading.contains('2') || heading.contains("partner") || heading.is_empty();
            !cell.is_empty()
                && table.column_of(Field::Team) != Some(column)
                && (others.into_iter().any(|user| user != own)
                    || is_second
                    || (is_unknown && is_like_login && self.roster.is_none()))
        })
    }
}

/// The name that someone plays under: their login, or else the best that is known.
pub fn username(who: &Identity) -> String {
    let on_github = who
        .accounts
        .iter()
        .filter(|(system, _)| system == GITHUB)
        .map(|(_, login)| as_username(login));
    let mut candidates = who
        .username()
        .map(str::to_owned)
        .into_iter()
        .chain(on_github)
        .chain([as_username(who.label())]);
    let usable = candidates.find(|user| super::choose::username_problem(user).is_none());
    usable.unwrap_or_else(|| format!("student-{}", as_username(who.label())))
}
