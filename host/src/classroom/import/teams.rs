//! Works out the teams: from `--teams`, from the download, from the roster, and from earlier imports.

use super::choose::objection;
use super::tables::{Tables, is_misnamed};
use super::unpack::Upload;
use super::{Ledger, Team};
use crate::classroom::identity::{Field, as_username, team_key};
use crate::classroom::roster::{Person, Roster};
use crate::error::Result;
use crate::plugins::names;
use std::collections::{BTreeMap, BTreeSet};

pub struct Teams {
    /// For each upload, the entry of the team that it is said to be from.
    pub of_upload: Vec<Option<String>>,
    /// Entries of earlier imports whose members are now grouped otherwise.
    pub dissolved: Vec<String>,
}

/// Brings the ledger's teams up to date. A roster's groups may be for some other purpose, so one
/// becomes a team only if an upload is named for it.
pub fn gather(uploads: &[Upload], tables: &Tables, ledger: &mut Ledger) -> Result<Teams> {
    let (mut teams, mut alone) = match &tables.teams {
        Some(table) => stated(table, tables)?,
        None => Default::default(),
    };
    let mut places = Vec::new();
    for upload in uploads {
        let listed: BTreeMap<_, _> = upload.people.iter().map(|who| tables.member(who)).collect();
        let found = match listed.len() {
            0 => named_for(upload, tables),
            1 => {
                alone.extend(listed.into_keys());
                None
            }
            _ => Some(Team {
                name: String::new(),
                members: listed,
            }),
        };
        places.push(found.map(|found| {
            let known = teams.iter().position(|team| overlap(team, &found));
            known.unwrap_or_else(|| {
                teams.push(found);
                teams.len() - 1
            })
        }));
    }

    let is_regrouped = |old: &Team| {
        teams.iter().any(|team| overlap(team, old))
            || old.members.keys().any(|user| alone.contains(user))
    };
    let mut before: BTreeMap<String, Team> = ledger
        .teams
        .extract_if(.., |_, old| is_regrouped(old))
        .collect();
    let is_same = |old: &Team, team: &Team| {
        old.name == team.name
            && overlap(old, team)
            && (!team.name.is_empty() || old.members.keys().eq(team.members.keys()))
    };
    let members: BTreeSet<String> = teams
        .iter()
        .flat_map(|team| team.members.keys().cloned())
        .collect();
    let mut entries = Vec::new();
    for team in teams {
        let kept = before.extract_if(.., |_, old| is_same(old, &team)).next();
        let is_taken = |name: &str| {
            ledger.teams.contains_key(name)
                || before.contains_key(name)
                || members.contains(name)
                || tables.has_login(name)
        };
        let entry = kept.map_or_else(|| entry_name(&team, is_taken), |(entry, _)| entry);
        ledger.teams.insert(entry.clone(), team);
        entries.push(entry);
    }
    let entry = |(upload, place): (&Upload, Option<usize>)| match place {
        Some(place) => Some(entries[place].clone()),
        None => remembered(upload, tables, ledger),
    };
    Ok(Teams {
        of_upload: uploads.iter().zip(places).map(entry).collect(),
        dissolved: before.into_keys().collect(),
    })
}

fn overlap(one: &Team, other: &Team) -> bool {
    one.members
        .keys()
        .any(|user| other.members.contains_key(user))
}

/// The teams in the table of `--teams`, and the usernames that it puts in none.
fn stated(table: &Roster, tables: &Tables) -> Result<(Vec<Team>, BTreeSet<String>)> {
    let sheet = &table.sheet;
    if table.column_of(Field::Team).is_none()
        || !sheet.columns().any(|column| table.identifies(column))
    {
        return Err(sheet.error(format!(
            "line {} must head a column team and a column username, with a row for each member below. Or name yours with --id-column team=HEADING --id-column username=HEADING.",
            sheet.row(0).line()
        )));
    }
    if table.people.is_empty() {
        return Err(sheet.error("it lists nobody. Give each member a row below the header."));
    }
    let mut teams: BTreeMap<String, Team> = BTreeMap::new();
    let mut seen: BTreeMap<String, usize> = BTreeMap::new();
    for (at, person) in table.people.iter().enumerate() {
        let line = table.row(at).line();
        let is_several =
            |text: &str| text.contains(|c: char| c.is_control() || ",;&/|<".contains(c));
        let is_list = person
            .who
            .username()
            .map_or_else(|| names_several(person, tables), is_several);
        if is_list {
            return Err(sheet.error(format!(
                "line {line}: \"{}\" is not one username. Give each member a row of their own.",
                person.label()
            )));
        }
        let (user, who) = tables.member(&person.who);
        let key = names::normalise(&person.team);
        if let Some(earlier) = seen
            .insert(user.clone(), at)
            .filter(|&earlier| names::normalise(&table.people[earlier].team) != key)
        {
            return Err(sheet.error(format!(
                "{user} has one team on line {} and another on line {line}. Keep one.",
                table.row(earlier).line()
            )));
        }
        let team = teams.entry(key).or_insert_with(|| Team {
            name: person.team.clone(),
            members: BTreeMap::new(),
        });
        team.members.insert(user, who);
    }
    let alone = teams
        .remove("")
        .map(|rest| rest.members.into_keys().collect());
    let is_like_member = |cell: &str| {
        tables.has_login(&names::normalise(cell))
            || (cell.starts_with(|c: char| c.is_ascii_lowercase()) && !cell.contains(' '))
    };
    let has_more_members = |column| {
        table.fields.iter().all(|field| field.0 != column)
            && sheet.holds_only(column, is_like_member)
    };
    if teams.values().all(|team| team.members.len() == 1) && sheet.columns().any(has_more_members) {
        return Err(sheet.error(format!(
            "line {} seems to hold a whole team. Give each member a row of their own.",
            sheet.rows().next().map_or(2, |row| row.line())
        )));
    }
    Ok((teams.into_values().collect(), alone.unwrap_or_default()))
}

/// Whether what was taken for a name, as `ann, bo` may be, is a list of usernames.
fn names_several(person: &Person, tables: &Tables) -> bool {
    let name = &person.who.name;
    tables
        .roster
        .as_ref()
        .is_none_or(|roster| roster.find(&person.who).is_empty())
        && name.contains(|c: char| c.is_ascii_lowercase())
        && !name.contains(char::is_uppercase)
}

/// What an upload's team may be called. A name that is somebody's login is theirs.
fn team_names<'a>(upload: &'a Upload, tables: &Tables) -> Vec<&'a str> {
    let who = upload.identity();
    let is_person = who.name.is_empty() && !tables.find(&who).is_empty();
    let mut names = upload.uploader.system().team_names(&upload.uploader);
    names.retain(|_| !is_person);
    names
}

/// The group in the instructor's tables that this upload is named for.
fn named_for(upload: &Upload, tables: &Tables) -> Option<Team> {
    let (who, names) = (upload.identity(), team_names(upload, tables));
    tables.teams.iter().chain(&tables.roster).find_map(|table| {
        let people = |places: Vec<usize>| places.into_iter().map(|at| &table.people[at]);
        let by_id: Vec<&Person> = people(table.find(&who)).collect();
        let alike = names
            .iter()
            .map(|name| (name, table.in_team(name)))
            .find(|(_, places)| !places.is_empty());
        let name = match (alike, &by_id[..]) {
            (Some((name, places)), _) => {
                // The download drops what tells "Team 1.1" from "Team 11".
                let mut alike: BTreeSet<&str> =
                    people(places).map(|person| &*person.team).collect();
                let is_sure =
                    |team: &&str| team == name || by_id.iter().any(|person| person.team == *team);
                let spellings: BTreeSet<String> =
                    alike.iter().map(|team| names::normalise(team)).collect();
                if spellings.len() > 1 {
                    alike.retain(is_sure);
                }
                alike.pop_first()?
            }
            (None, [person]) if is_misnamed(&who, &person.who) && !person.team.is_empty() => {
                &person.team
            }
            _ => return None,
        };
        let members = people(table.in_team(name))
            .filter(|person| names::normalise(&person.team) == names::normalise(name));
        Some(Team {
            name: name.into(),
            members: members.map(|person| tables.member(&person.who)).collect(),
        })
    })
}

/// The one team of an earlier import that this upload is named for.
fn remembered(upload: &Upload, tables: &Tables, ledger: &Ledger) -> Option<String> {
    let keys: Vec<String> = team_names(upload, tables)
        .into_iter()
        .map(team_key)
        .filter(|key| !key.is_empty())
        .collect();
    let mut alike = ledger.teams.iter().filter(|(entry, team)| {
        keys.contains(&team_key(&team.name)) || keys.contains(&team_key(entry))
    });
    let (entry, _) = alike.next()?;
    alike.next().is_none().then(|| entry.clone())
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
        name.contains(char::is_alphabetic) && objection(name).is_none() && !is_taken(name)
    };
    candidates.find(is_fit).expect("the numbers do not run out")
}
