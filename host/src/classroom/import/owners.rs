//! Works out who each uploader is.

use super::choose::objection;
use super::tables::{Tables, is_misnamed};
use super::teams::Teams;
use super::unpack::Upload;
use super::{Ledger, Options};
use crate::classroom::identity::{Identity, as_username, is_same_name};
use crate::classroom::sheet::plain;
use crate::classroom::systems::Uploader;
use crate::error::{Error, Result};
use crate::plugins::names;

/// Words that only a team's name is likely to begin or end with.
const TEAM_WORDS: [&str; 9] = [
    "team", "group", "groupe", "gruppe", "grupo", "groep", "equipe", "équipe", "equipo",
];

#[derive(Default)]
pub struct Owner {
    /// A username or a team's entry, if the course system or the instructor vouches for it.
    pub user: Option<String>,
    /// Otherwise, a name for files that do not say whose they are.
    pub fallback: Option<String>,
    /// Why it is not known, where that is worth saying.
    pub doubt: Option<String>,
    pub person: Option<Identity>,
    /// Whether `--owner` says so.
    pub is_stated: bool,
    /// Whether it looks like a team whose members are unknown.
    pub may_be_team: bool,
}

/// One for each upload.
pub fn find(
    uploads: &[Upload],
    teams: &Teams,
    tables: &Tables,
    options: &Options,
    ledger: &Ledger,
) -> Result<Vec<Owner>> {
    for (key, _) in options.owners {
        let mut matching = uploads
            .iter()
            .map(|upload| &upload.uploader)
            .filter(|uploader| is_called(uploader, key));
        let problem = match matching.next() {
            None => "matches no uploader",
            Some(first) if matching.all(|other| other.is(first)) => continue,
            Some(_) => "matches several uploaders",
        };
        return Err(Error::Usage(format!(
            "--owner {key} {problem}. Give the id, or else the name, that the import's table shows."
        )));
    }
    let owner = |(upload, team): (&Upload, &Option<String>)| {
        let stated = options
            .owners
            .iter()
            .find(|(key, _)| is_called(&upload.uploader, key));
        match stated.map(|(_, user)| user).or(team.as_ref()) {
            Some(user) => Owner {
                user: Some(user.clone()),
                person: upload
                    .people
                    .first()
                    .cloned()
                    .filter(|_| upload.people.len() == 1),
                is_stated: stated.is_some(),
                ..Owner::default()
            },
            None => person(upload, tables, ledger, &teams.dissolved),
        }
    };
    let mut owners: Vec<Owner> = uploads.iter().zip(&teams.of_upload).map(owner).collect();

    // A few strangers have left the course, but a download full of them is of teams.
    let mut strangers = Vec::new();
    for (at, (upload, owner)) in uploads.iter().zip(&mut owners).enumerate() {
        let (who, uploader) = (upload.identity(), &upload.uploader);
        let is_in_team =
            |user: &String| ledger.teams.contains_key(user) || ledger.team_of(user).is_some();
        let Some(name) = uploader
            .system()
            .team_names(uploader)
            .first()
            .map(|name| plain(name))
        else {
            continue;
        };
        if uploader.is_plain()
            || owner.is_stated
            || who.label().is_empty()
            || owner.user.as_ref().is_some_and(is_in_team)
        {
            continue;
        }
        let name = name.trim_end_matches(char::is_numeric);
        let is_listed = !tables.find(&who).is_empty();
        let has_team_word = TEAM_WORDS
            .iter()
            .any(|word| name.starts_with(word) || name.ends_with(word));
        owner.may_be_team = uploader.system().is_team(uploader)
            || (has_team_word
                && !tables.find(&who).iter().any(|person| {
                    is_same_name(&who.name, &person.who.name) || !who.login.is_empty()
                }))
            || tables
                .person(&who)
                .is_some_and(|person| is_misnamed(&who, &person.who));
        strangers.extend((tables.roster.is_some() && !is_listed).then_some(at));
    }
    if strangers.len() * 2 >= uploads.len() {
        strangers
            .into_iter()
            .for_each(|at| owners[at].may_be_team = true);
    }
    Ok(owners)
}

fn is_called(uploader: &Uploader, key: &str) -> bool {
    let same = |name: &str| names::normalise(name) == names::normalise(key);
    same(uploader.key()) || (!uploader.name.is_empty() && same(&uploader.name))
}

/// The owner of an upload that is not named for a team.
fn person(upload: &Upload, tables: &Tables, ledger: &Ledger, dissolved: &[String]) -> Owner {
    let (who, uploader) = (upload.identity(), &upload.uploader);
    let listed = tables.person(&who).map(|person| &person.who);
    // What the instructor settled in an earlier import holds.
    let has_left = |entry: &String| {
        let (team, user) = (
            ledger.teams.get(entry),
            listed.map(|listed| tables.member(listed).0),
        );
        dissolved.contains(entry)
            || team
                .zip(user)
                .is_some_and(|(team, user)| !team.members.contains_key(&user))
    };
    let settled = ledger.settled(uploader).filter(|entry| !has_left(entry));
    let has_own_login = !uploader.is_plain() && !who.login.is_empty();
    let login = match listed.and_then(Identity::username) {
        _ if settled.is_some_and(|user| has_own_login || ledger.teams.contains_key(user)) => None,
        Some(login) if !has_own_login => Some(login),
        _ => who
            .username()
            .filter(|_| !uploader.is_plain() && (has_own_login || settled.is_none())),
    };
    let refusal = login.and_then(|login| {
        objection(login).map(|objection| format!("the login {login} cannot be used: {objection}"))
    });
    let as_member = listed
        .map(|listed| tables.member(listed).0)
        .filter(|user| ledger.team_of(user).is_some());
    let user = login
        .filter(|_| refusal.is_none())
        .map(str::to_owned)
        .or(settled.cloned())
        .or(as_member);
    let doubt = refusal.or_else(|| {
        let doubt = match tables.find(&who).len() {
            1 => "the roster has no login for them",
            0 if uploader.is_plain() || tables.roster.is_none() => return None,
            0 if who.label().is_empty() => "the download is anonymous",
            0 => "the uploader is not on the roster",
            _ => "several people on the roster could be the uploader",
        };
        Some(doubt.into())
    });
    let names = [
        uploader.username.as_str(),
        listed.map_or("", Identity::label),
        upload.people.first().map_or("", Identity::label),
    ];
    Owner {
        doubt: doubt.filter(|_| user.is_none()),
        user,
        fallback: names
            .map(as_username)
            .into_iter()
            .find(|name| objection(name).is_none()),
        person: listed.or(upload.people.first()).cloned(),
        ..Owner::default()
    }
}
