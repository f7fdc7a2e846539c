//! Finds a person's rows in a table, by whatever is known of them.

use super::{Person, Roster, Student};
use crate::classroom::identity::{self, Identity, is_same_name, letters, team_key};
use crate::classroom::systems;
use std::hash::{DefaultHasher, Hash, Hasher};

#[derive(Hash, PartialEq)]
enum Key<'a> {
    Address(&'a str),
    Username(&'a str),
    Number(&'a str),
    Account(&'a str, String),
    Name(String),
    Team(String),
}

/// The hash of each key of each person, and that person's place, in order.
pub struct Index(Vec<(u64, usize)>);

impl Index {
    pub fn of(people: &[Person]) -> Self {
        let mut index = Vec::new();
        for (place, person) in people.iter().enumerate() {
            index.extend(person.keys().map(|key| (hash(&key), place)));
        }
        index.sort_unstable();
        index.dedup();
        Self(index)
    }
}

fn hash(key: &Key) -> u64 {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    hasher.finish()
}

fn addresses(who: &Identity) -> impl Iterator<Item = Key<'_>> {
    let both = [&who.login, &who.email].into_iter();
    both.filter(|written| written.contains('@'))
        .map(|address| Key::Address(address))
}

fn account<'a>((system, id): &'a (String, String)) -> Key<'a> {
    Key::Account(system, systems::with_key(system).account(id))
}

impl Person {
    fn keys(&self) -> impl Iterator<Item = Key<'_>> {
        let who = &self.who;
        addresses(who)
            .chain(who.usernames().map(Key::Username))
            .chain(who.numbers.iter().map(|number| Key::Number(number)))
            .chain(who.accounts.iter().map(account))
            .chain((!who.name.is_empty()).then(|| Key::Name(letters(&who.name))))
            .chain((!self.team.is_empty()).then(|| Key::Team(team_key(&self.team))))
    }
}

/// Each of these gives places in `people`. More than one settles nothing.
impl Roster {
    /// Those with this normalised username. A login beats an address that only looks the same.
    pub fn with_login(&self, user: &str) -> Vec<usize> {
        let all = self.with(Key::Username(user), |_| true);
        let first = all
            .iter()
            .copied()
            .filter(|&at| self.people[at].who.username() == Some(user));
        narrowed(first.collect(), all.clone())
    }

    /// Those in a team of this name, however it is spaced and punctuated.
    pub fn in_team(&self, name: &str) -> Vec<usize> {
        self.with(Key::Team(team_key(name)), |_| true)
    }

    /// Those who could be this person. The surest thing known decides, and the rest break ties.
    pub fn find(&self, who: &Identity) -> Vec<usize> {
        let may_be = |other: &Identity| !who.has_other_login_than(other);
        let by_address = addresses(who).flat_map(|key| self.with(key, |_| true));
        let by_number = who
            .numbers
            .iter()
            .flat_map(|number| self.with(Key::Number(number), may_be));
        let by_account = who.accounts.iter().flat_map(|id| {
            self.with(account(id), |other| {
                may_be(other) && systems::with_key(&id.0).confirms(who, other)
            })
        });
        // A namesake has another id, or another address.
        let is_namesake = |other: &Identity| {
            let differs = |id: &String| {
                other.accounts.iter().any(|theirs| {
                    theirs.0 == *id
                        && !who
                            .accounts
                            .iter()
                            .any(|ours| account(ours) == account(theirs))
                })
            };
            who.accounts
                .iter()
                .any(|(system, _)| systems::with_key(system).has_lasting_ids() && differs(system))
                || (!who.email.is_empty() && !other.email.is_empty())
        };
        let by_name = self.with(Key::Name(letters(&who.name)), |other| {
            may_be(other) && !is_namesake(other) && is_same_name(&who.name, &other.name)
        });
        let ways = [
            by_address.collect(),
            self.with_login(identity::username(&who.login)),
            by_number.collect(),
            by_account.collect(),
            self.with_login(identity::username(&who.email)),
            by_name,
        ];
        ways.into_iter().fold(Vec::new(), narrowed)
    }

    /// Those who could be this student. Who uploaded the work counts for more than what they called it.
    pub fn rows_of(&self, student: &Student) -> Vec<usize> {
        let uploader = student
            .uploader
            .as_ref()
            .filter(|uploader| !uploader.is_plain());
        let known = uploader
            .map(|uploader| uploader.identity())
            .into_iter()
            .chain(student.person.clone());
        let by_upload = known.map(|who| self.find(&who)).fold(Vec::new(), narrowed);
        narrowed(by_upload, self.with_login(&student.user))
    }

    fn with(&self, key: Key, wanted: impl Fn(&Identity) -> bool) -> Vec<usize> {
        let (index, hash) = (&self.index.0, hash(&key));
        let from = index.partition_point(|entry| entry.0 < hash);
        let places = index[from..]
            .iter()
            .take_while(|entry| entry.0 == hash)
            .map(|entry| entry.1);
        let fits = |person: &Person| person.keys().any(|own| own == key) && wanted(&person.who);
        places.filter(|&at| fits(&self.people[at])).collect()
    }
}

/// Those of `found` that are also in `next`, if any are. With none found, `next`.
fn narrowed(found: Vec<usize>, mut next: Vec<usize>) -> Vec<usize> {
    next.sort_unstable();
    next.dedup();
    let both: Vec<usize> = found
        .iter()
        .copied()
        .filter(|at| next.binary_search(at).is_ok())
        .collect();
    [both, found]
        .into_iter()
        .find(|places| !places.is_empty())
        .unwrap_or(next)
}
