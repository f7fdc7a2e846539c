//! Whose an upload is. The rules are [`Resolver::owner`], in the order of `docs/importing.md`.

use super::choose::username_problem;
use super::ledger::Ledgers;
use super::sort::Upload;
use super::tables::{Tables, username};
use super::teams::Teams;
use super::unpack::Unpacked;
use super::{Ledger, Team, words};
use crate::base::error::Result;
use crate::lms::identity::{self, Identity, is_same_name, names_overlap};
use crate::lms::roster::{Person, has_other_id};
use crate::lms::sheet::plain;
use crate::lms::systems::{UploadTag, Uploader};
use crate::submissions::names;
use crate::text;
use std::collections::{BTreeMap, HashMap};

/// In rising order of weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// A name that a student chose.
    Named,
    /// The course system's word, or a folder that has just the name of someone in a table.
    Vouched,
    /// The instructor's word.
    Stated,
}

#[derive(Clone)]
pub struct Owner {
    /// A username, or the name that a team plays under.
    pub user: String,
    pub evidence: Evidence,
    pub person: Option<Identity>,
    /// A roster's groups may be for some other purpose, so one is a team only once it owns an upload.
    pub group: Option<Team>,
}

pub struct Resolver<'a> {
    pub tables: &'a Tables,
    pub teams: Teams,
    /// `--owner`, by the normalised id or name.
    flags: HashMap<String, &'a str>,
    /// What earlier imports settled, by the system and its id for the uploader.
    earlier: HashMap<(String, String), (String, Evidence)>,
    /// The teams of the folder's other games. An entry has one homepage, so one name means the same people.
    other_teams: HashMap<&'a str, &'a Team>,
}

impl Owner {
    pub fn new(user: &str, evidence: Evidence) -> Self {
        Self {
            user: user.into(),
            evidence,
            person: None,
            group: None,
        }
    }

    pub fn of_person(who: &Identity) -> Self {
        Self {
            person: Some(who.clone()),
            ..Self::new(&username(who), Evidence::Vouched)
        }
    }
}

impl<'a> Resolver<'a> {
    pub fn new(
        tables: &'a Tables,
        owners: &'a [(String, String)],
        ledger: &Ledger,
        all: &'a Ledgers,
    ) -> Result<Self> {
        let others: Vec<&'a Ledger> = all
            .each()
            .filter(|other| other.roles != ledger.roles)
            .collect();
        let mut earlier = HashMap::new();
        for source in others.iter().copied().chain([ledger]) {
            // Who someone is holds for every game, and their team for one.
            let lasts = |uploader: &Uploader, user| {
                uploader.system().has_lasting_ids() && !source.teams.contains_key(user)
            };
            for (uploader, user, evidence) in source.settled() {
                if source.roles == ledger.roles || lasts(uploader, user) {
                    earlier.insert(uploader.lasting_key(), (user.clone(), evidence));
                }
            }
        }
        let mut resolver = Self {
            tables,
            teams: Teams::new(ledger.teams.clone()),
            flags: owners
                .iter()
                .map(|(key, user)| (names::normalise(key), user.as_str()))
                .collect(),
            earlier,
            other_teams: others
                .into_iter()
                .flat_map(|other| &other.teams)
                .map(|(entry, team)| (entry.as_str(), team))
                .collect(),
        };
        for team in tables.stated_teams()? {
            if team.name.is_empty() {
                team.members
                    .keys()
                    .for_each(|user| resolver.teams.leave(user));
            } else {
                resolver.enter(team);
            }
        }
        Ok(resolver)
    }

    /// The first rule that applies decides. The error says why none does.
    pub fn owner(&mut self, upload: &Upload) -> Result<Owner, String> {
        let mut owner = if let Some(owner) = self.by_instructor(&upload.uploader) {
            owner
        } else if let Some(doubt) = &upload.doubt {
            return Err(doubt.clone());
        } else if let Some(owner) = self.by_system(upload) {
            owner
        } else if let Some(owner) = upload.by_path.clone() {
            owner
        } else {
            self.by_files(upload)?
        };
        if let Some(group) = owner.group.take() {
            owner.user = self.enter(group);
        }
        Ok(owner)
    }

    /// `--owner`, now or in an earlier import.
    pub fn by_instructor(&self, uploader: &Uploader) -> Option<Owner> {
        let typed = keys(uploader).find_map(|key| self.flags.get(&key).copied());
        let user = typed.or_else(|| self.earlier(uploader, Evidence::Stated))?;
        let who = Identity::of_login(user);
        let is_team = self.teams.all.contains_key(user);
        let person = self
            .tables
            .person(&who)
            .map_or(who, |person| person.who.clone());
        Some(Owner {
            person: (!is_team).then_some(person),
            ..Owner::new(user, Evidence::Stated)
        })
    }

    /// The people, team, id, login or name that the course system gives.
    fn by_system(&mut self, upload: &Upload) -> Option<Owner> {
        let (uploader, who) = (&upload.uploader, upload.identity());
        let members: BTreeMap<_, _> = upload
            .people
            .iter()
            .map(|who| self.tables.member(who))
            .collect();
        if members.len() > 1 {
            return Some(of_group(Team {
                name: String::new(),
                members,
            }));
        }
        members.keys().for_each(|user| self.teams.leave(user));
        if uploader.is_plain() {
            return None;
        } else if let Some(team) = self.team_of(uploader) {
            return Some(team);
        }
        let person = self.tables.person(&who).map(|person| &person.who);
        let earlier = self.earlier(uploader, Evidence::Vouched);
        let own = who
            .username()
            .filter(|user| username_problem(user).is_none());
        let user = match person.filter(|person| person.username().is_some()) {
            Some(person) if who.login.is_empty() => username(person),
            _ => match (earlier.or(own), person.or(upload.people.first())) {
                (Some(user), _) => user.into(),
                (None, Some(person)) => self.name_without_login(upload, person),
                (None, None) => return None,
            },
        };
        Some(Owner {
            person: person.or(upload.people.first()).cloned(),
            ..Owner::new(&user, Evidence::Vouched)
        })
    }

    /// The one name that the upload's strategies have, unless the system says that it is not the uploader's.
    fn by_files(&self, upload: &Upload) -> Result<Owner, String> {
        let (uploader, who) = (&upload.uploader, upload.identity());
        let is_another = |person: &Identity| {
            let has_other_name = who.name.contains(' ')
                && !person.name.is_empty()
                && !names_overlap(&who.name, &person.name);
            has_other_name || has_other_id(&who, person) || who.has_other_login_than(person)
        };
        let mut named = self.named_in(&upload.files);
        if named.len() > 1 && named.iter().any(|owner| !words::is_nobody(&owner.user)) {
            named.retain(|owner| owner.person.is_some() || !words::is_nobody(&owner.user));
        }
        let problem = match &named[..] {
            [] => "its name does not say whose it is".into(),
            [owner] if !owner.person.as_ref().is_some_and(is_another) => return Ok(owner.clone()),
            [owner] => format!("it is named for {}, who is not its uploader", owner.user),
            several => format!(
                "one upload's files name {}",
                text::list(several.iter().map(|owner| &owner.user))
            ),
        };
        Err(match self.tables.search(|table| table.find(&who)).len() {
            _ if uploader.is_plain() => problem,
            _ if who.label().is_empty() => format!("{problem}, and the download is anonymous"),
            0 if self.tables.roster.is_none() => problem,
            0 => format!("{problem}, and the uploader is not on the roster"),
            _ => format!("{problem}, and several people on the roster could be the uploader"),
        })
    }

    /// Those whom these strategies are named for, one for each entry.
    pub fn named_in(&self, files: &[Unpacked]) -> Vec<Owner> {
        let named = files.iter().filter_map(|file| {
            let strategy = file.strategy.as_ref()?;
            let user = strategy.user.as_ref()?;
            let owner = self.in_name(user, &Default::default()).or(self
                .is_username(user, strategy.names_role)
                .then(|| Owner::new(user, Evidence::Named)))?;
            Some((
                self.teams.entry_of(&owner.user).to_owned(),
                Owner {
                    evidence: Evidence::Named,
                    ..owner
                },
            ))
        });
        BTreeMap::from_iter(named).into_values().collect()
    }

    /// Whether a name that no table has may be a student's. `greedy` may be only where there is no
    /// roster, and so may `finalOffense`. `9001_annOffense` holds a piece of some other name.
    pub fn is_username(&self, name: &str, is_before_role: bool) -> bool {
        let is_number = |text: &str| text.chars().all(char::is_numeric);
        let is_piece = name
            .split_once('_')
            .map_or(is_number(name) && name.len() < 3, |(first, _)| {
                is_number(first)
            });
        let is_telling = is_number(name) || !words::is_nobody(name);
        let is_likely = match self.tables.roster {
            Some(_) => is_before_role && is_telling,
            None => is_before_role || is_telling,
        };
        is_likely && !is_piece && username_problem(name).is_none()
    }

    /// Whether the second is neither the first nor in its team.
    pub fn differ(&self, owner: &Owner, other: &Owner) -> bool {
        self.teams.entry_of(&owner.user) != self.teams.entry_of(&other.user)
            && owner
                .group
                .as_ref()
                .is_none_or(|group| !group.members.contains_key(&other.user))
    }

    /// The reading of a name that the tables bear out best.
    pub fn pick(&self, tags: Vec<UploadTag>) -> Option<UploadTag> {
        if tags.len() < 2 {
            return tags.into_iter().next();
        }
        let rank = |tag: &UploadTag| (self.support(&tag.uploader), tag.merit);
        let confirmed = tags.iter().find(|tag| rank(tag).0 == 2);
        confirmed
            .or_else(|| tags.iter().max_by_key(|tag| rank(tag)))
            .cloned()
    }

    /// 2 if the tables have this uploader, 1 if they have only the id, and else 0.
    pub fn support(&self, uploader: &Uploader) -> u8 {
        let who = uploader.identity();
        let mut teams = uploader.system().team_names(uploader).into_iter();
        match self.tables.person(&who) {
            Some(person) if !is_misnamed(&who, &person.who) => 2,
            found => match (
                teams.any(|name| !self.teams_called(name).is_empty()),
                found.is_some() || who.accounts.is_empty(),
            ) {
                (true, true) => 2,
                (is_team, _) => u8::from(is_team || found.is_some()),
            },
        }
    }

    /// The team that an upload is named for. Canvas gives a team's upload one member's id.
    fn team_of(&self, uploader: &Uploader) -> Option<Owner> {
        let who = uploader.identity();
        let person = self.tables.person(&who);
        if person.is_some() && who.name.is_empty() {
            return None;
        }
        let names = uploader.system().team_names(uploader);
        let by_id = person
            .filter(|person| is_misnamed(&who, &person.who))
            .map(|person| &*person.team);
        names.into_iter().chain(by_id).find_map(|name| {
            let mut teams = self.teams_called(name);
            // A download drops what tells "Team 1.1" from "Team 11".
            if teams.len() > 1 {
                teams.retain(|owner| match person {
                    Some(person) => !self.differ(owner, &Owner::of_person(&person.who)),
                    None => owner
                        .group
                        .as_ref()
                        .or(self.teams.all.get(&owner.user))
                        .is_some_and(|team| team.name == name),
                });
            }
            teams.pop().filter(|_| teams.is_empty())
        })
    }

    /// Those of `--teams`, or else the roster's groups, or else the teams of earlier imports.
    pub fn teams_called(&self, name: &str) -> Vec<Owner> {
        let known = Vec::from_iter(
            self.teams
                .called(name)
                .map(|entry| Owner::new(entry, Evidence::Vouched)),
        );
        let Some(roster) = &self.tables.roster else {
            return known;
        };
        let mut groups: BTreeMap<String, Team> = BTreeMap::new();
        for Person { who, team, .. } in roster
            .in_team(name)
            .into_iter()
            .map(|at| &roster.people[at])
        {
            let group = groups.entry(names::normalise(team)).or_default();
            group.name.clone_from(team);
            group.members.insert(username(who), who.clone());
        }
        if groups.is_empty()
            || (self.tables.teams.is_some()
                && known.iter().any(|team| self.teams.is_settled(&team.user)))
        {
            return known;
        }
        groups.into_values().map(of_group).collect()
    }

    /// Whether an upload looks like that of a team whose members are unknown.
    pub fn may_be_team(&self, upload: &Upload) -> bool {
        const TEAM_WORDS: [&str; 9] = [
            "team", "group", "groupe", "gruppe", "grupo", "groep", "equipe", "équipe", "equipo",
        ];
        let (uploader, who) = (&upload.uploader, upload.identity());
        let name = plain(
            uploader
                .system()
                .team_names(uploader)
                .first()
                .unwrap_or(&""),
        );
        let name = name.trim_end_matches(char::is_numeric);
        let has_word = TEAM_WORDS
            .iter()
            .any(|word| name.starts_with(word) || name.ends_with(word));
        uploader.system().is_team(uploader)
            || match self.tables.person(&who) {
                Some(Person { who: listed, .. }) => {
                    is_misnamed(&who, listed)
                        || (has_word
                            && who.login.is_empty()
                            && !is_same_name(&who.name, &listed.name))
                }
                None => has_word,
            }
    }

    /// Where a table has no login for someone, they play under what their files are called.
    fn name_without_login(&self, upload: &Upload, person: &Identity) -> String {
        let own = username(person);
        match &self.named_in(&upload.files)[..] {
            [named]
                if named.person.is_none()
                    && named.group.is_none()
                    && !self.teams.all.contains_key(&named.user)
                    && self.teams.entry_of(&own) == own =>
            {
                named.user.clone()
            }
            _ => own,
        }
    }

    fn earlier(&self, uploader: &Uploader, wanted: Evidence) -> Option<&str> {
        let (user, evidence) = self.earlier.get(&uploader.lasting_key())?;
        (*evidence == wanted && !self.teams.regrouped.contains_key(user)).then_some(user)
    }

    fn enter(&mut self, team: Team) -> String {
        let members: Vec<String> = team.members.keys().cloned().collect();
        self.teams.enter(team, |name| {
            !self
                .tables
                .search(|table| table.with_login(identity::username(name)))
                .is_empty()
                || self
                    .other_teams
                    .get(name)
                    .is_some_and(|other| other.members.keys().ne(&members))
        })
    }
}

fn of_group(group: Team) -> Owner {
    Owner {
        group: Some(group.clone()),
        ..Owner::new(&format!("group {}", group.name), Evidence::Vouched)
    }
}

/// What `--owner` may call an uploader: their id, their name, or the last part of a folder's path.
pub fn keys(uploader: &Uploader) -> impl Iterator<Item = String> {
    let last = uploader
        .name
        .rsplit('/')
        .next()
        .filter(|_| uploader.is_plain() && !uploader.name.starts_with("./"));
    let all = [uploader.key(), &uploader.name].into_iter().chain(last);
    all.filter(|key| !key.is_empty()).map(names::normalise)
}

/// Whether an upload has this person's id and some other name, as a group's has in Canvas. In
/// anonymous grading the name may be the word that stands before every id.
fn is_misnamed(upload: &Identity, person: &Identity) -> bool {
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
