//! Finds a person's rows in a table, by whatever is known of them.

use super::{Person, Roster, Student};
use crate::lms::identity::{self, Identity, is_same_name, letters, unpadded};
use crate::lms::systems;
use crate::submissions::names;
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
            .chain(who.usernames().map(|user| Key::Username(unpadded(user))))
            .chain(who.numbers.iter().map(|number| Key::Number(number)))
            .chain(who.accounts.iter().map(account))
            .chain((!who.name.is_empty()).then(|| Key::Name(letters(&who.name))))
            .chain((!self.team.is_empty()).then(|| Key::Team(identity::key(&self.team))))
    }
}

/// Each of these gives places in `people`. More than one settles nothing.
impl Roster {
    /// Those with this normalised username. A login beats an address that only looks the same.
    pub fn with_login(&self, user: &str) -> Vec<usize> {
        let all = self.with(Key::Username(unpadded(user)), |_| true);
        let first = all
            .iter()
            .copied()
            .filter(|&at| self.people[at].who.username() == Some(user));
        narrowed(first.collect(), all.clone())
    }

    /// Those in a team of this name, however it is spaced and punctuated.
    pub fn in_team(&self, name: &str) -> Vec<usize> {
        self.with(Key::Team(identity::key(name)), |_| true)
    }

    /// Those whose login, address, number or full name this is.
    pub fn called(&self, text: &str) -> Vec<usize> {
        let login = names::normalise(text);
        let mut ways = vec![
            self.with(Key::Address(&login), |_| true),
            self.with_login(&login),
            self.with(Key::Account(systems::GITHUB, login.clone()), |_| true),
            self.with(Key::Name(letters(text)), |who| {
                is_same_name(text, &who.name)
            }),
        ];
        // A short number is more likely a folder's or a row's.
        let number = identity::number(text);
        if number.len() > 2 && text.chars().all(char::is_alphanumeric) {
            ways.push(self.with(Key::Number(&number), |_| true));
            ways.extend(systems::ALL.map(|system| {
                self.with(Key::Account(system.key(), number.clone()), |_| {
                    system.has_lasting_ids()
                })
            }));
        }
        ways.into_iter().fold(Vec::new(), narrowed)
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
        let is_namesake = |other: &Identity| {
            has_other_id(who, other) || (!who.email.is_empty() && !other.email.is_empty())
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
        let known = student.known();
        let by_upload = known
            .iter()
            .map(|who| self.find(who))
            .fold(Vec::new(), narrowed);
        let mut by_name = self.with_login(&student.user);
        if by_name.is_empty() && by_upload.is_empty() {
            by_name = self.called(&student.user);
        }
        // In a table made by hand, an ID need not be the system's.
        let is_export = self.is_export();
        by_name.retain(|&at| {
            !known
                .iter()
                .any(|who| is_export && has_other_id(who, &self.people[at].who))
        });

        narrowed(by_upload, by_name)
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

/// Whether a system that gives each person one id for good gave these two different ones.
pub fn has_other_id(who: &Identity, other: &Identity) -> bool {
    who.accounts.iter().any(|ours| {
        let mut theirs = other
            .accounts
            .iter()
            .filter(|theirs| theirs.0 == ours.0)
            .peekable();
        systems::with_key(&ours.0).has_lasting_ids()
            && theirs.peek().is_some()
            && theirs.all(|theirs| account(theirs) != account(ours))
    })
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
