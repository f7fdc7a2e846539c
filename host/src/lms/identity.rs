//! What is known of who somebody is, and when two spellings are of one name.

use super::numbers::{ascii_signs, is_digits};
use super::sheet::plain;
use crate::submissions::names;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// Any part may be empty. It is stored in `submissions.json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Identity {
    /// Normalised. Some sites' logins are addresses.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub login: String,
    /// Normalised.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub email: String,
    /// As written.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// What the institution numbers them by, as [`number`] spells it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub numbers: Vec<String>,
    /// A system's key, and what that system calls them, as written.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub accounts: Vec<(String, String)>,
}

/// What a column says about the person in each row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Login,
    Email,
    Name,
    FirstName,
    LastName,
    Number,
    /// Their id in the system with this key.
    Account(&'static str),
    /// Free text: an address, a name, a login or a number.
    Any,
    Team,
    /// Something that neither says who they are nor is a grade, such as their section.
    Detail,
}

impl Field {
    pub fn identifies(self) -> bool {
        !matches!(self, Self::Team | Self::Detail)
    }
}

impl Identity {
    pub fn of_login(login: &str) -> Self {
        Self {
            login: names::normalise(login),
            ..Self::default()
        }
    }

    /// Takes in a cell, unless that part is known already. First and last names are the caller's to join.
    pub fn learn(&mut self, field: Field, cell: &str) {
        match field {
            _ if !cell.contains(char::is_alphanumeric) => {}
            Field::Login if cell.contains(' ') => self.learn(Field::Name, cell),
            Field::Login if self.login.is_empty() => {
                self.login = names::normalise(&ascii_signs(cell))
            }
            Field::Email if self.email.is_empty() => {
                self.email = names::normalise(&ascii_signs(cell))
            }
            Field::Name if self.name.is_empty() => self.name = cell.to_owned(),
            Field::Number => self.numbers.push(number(cell)),
            Field::Account(system) => self.accounts.push((system.into(), cell.into())),
            Field::Any if is_address(cell) => self.learn(Field::Email, cell),
            Field::Any if cell.contains([' ', ',', '\u{3000}']) => self.learn(Field::Name, cell),
            Field::Any => {
                self.learn(Field::Login, cell);
                self.learn(
                    if cell.is_ascii() {
                        Field::Number
                    } else {
                        Field::Name
                    },
                    cell,
                );
            }
            _ => {}
        }
    }

    /// The login and then the address, without `@…`.
    pub fn usernames(&self) -> impl Iterator<Item = &str> {
        let both = [&self.login, &self.email].into_iter();
        both.map(|written| username(written))
            .filter(|user| !user.is_empty())
    }

    pub fn username(&self) -> Option<&str> {
        self.usernames().next()
    }

    /// The best there is to call them by.
    pub fn label(&self) -> &str {
        let accounts = self.accounts.iter().map(|(_, id)| id);
        let others = [&self.name]
            .into_iter()
            .chain(accounts)
            .chain(&self.numbers);
        let mut labels = self.usernames().chain(others.map(String::as_str));
        labels.find(|label| !label.is_empty()).unwrap_or_default()
    }

    /// Whether both have a login, and they differ. One that is only a name or a number does not count.
    pub fn has_other_login_than(&self, other: &Self) -> bool {
        let is_real = |who: &Self| {
            !who.login.is_empty()
                && who.login != names::normalise(&who.name)
                && !who.numbers.contains(&number(&who.login))
        };
        is_real(self)
            && is_real(other)
            && unpadded(username(&self.login)) != unpadded(username(&other.login))
    }
}

/// A normalised login or address without its `@…`.
pub fn username(written: &str) -> &str {
    written.split('@').next().unwrap_or_default()
}

/// A username that is a number, without the leading zeros that a spreadsheet may have dropped.
pub fn unpadded(user: &str) -> &str {
    match is_digits(user, 2..=usize::MAX) {
        true => user.trim_start_matches('0'),
        false => user,
    }
}

pub fn is_address(text: &str) -> bool {
    let parts = text
        .split_once('@')
        .filter(|_| !text.contains([' ', ',', ';', '\t', '|']));
    parts.is_some_and(|(user, domain)| !user.is_empty() && domain.contains('.'))
}

/// An id without the `.0`, thousands separators or leading zeros that a spreadsheet may have added.
pub fn number(id: &str) -> String {
    let id = ascii_signs(id);
    let whole = [".0", ",0", ".00", ",00"]
        .iter()
        .find_map(|end| id.strip_suffix(end));
    let id = plain(whole.unwrap_or(&id));
    if is_digits(&id, 1..=usize::MAX) {
        id.trim_start_matches('0').to_owned()
    } else {
        id
    }
}

/// Whether these are one name, in any order and with any punctuation. Canvas and some scripts write
/// no spaces, so `Jane Doe` is both `Doe, Jane` and `doejane`.
pub fn is_same_name(one: &str, other: &str) -> bool {
    let (mut one, mut other) = (name_words(one), name_words(other));
    let joins_to = |parts: &[String], whole: &[String]| {
        (0..parts.len()).any(|at| whole == [parts[at..].concat() + &parts[..at].concat()])
    };
    let joined = joins_to(&one, &other) || joins_to(&other, &one);
    one.sort();
    other.sort();
    joined || (!one.is_empty() && one == other)
}

/// Whether a word of one name is within the other, as after a marriage and not for a team's name.
pub fn names_overlap(one: &str, other: &str) -> bool {
    let (one, other) = (name_words(one), name_words(other));
    let within = |parts: &[String], whole: &[String]| match whole {
        [joined] => parts
            .iter()
            .any(|part| part.len() > 1 && (joined.starts_with(part) || joined.ends_with(part))),
        _ => parts.iter().any(|part| whole.contains(part)),
    };
    within(&one, &other) || within(&other, &one)
}

/// The same for any two spellings that [`is_same_name`] accepts, and for few others.
pub fn letters(name: &str) -> String {
    let mut letters: Vec<char> = key(name).chars().collect();
    letters.sort_unstable();
    letters.into_iter().collect()
}

pub fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| c.is_whitespace() || matches!(c, ',' | '，' | '_'));
    words.map(plain).filter(|word| !word.is_empty()).collect()
}

fn name_words(name: &str) -> Vec<String> {
    words(name).iter().map(|word| key(word)).collect()
}

/// What is left of a name in any system's file names: no spaces, punctuation or accents.
pub fn key(name: &str) -> String {
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    if name.is_ascii() {
        return plain(name);
    }
    plain(&name.nfd().filter(|c| !is_accent(c)).collect::<String>())
}

/// A name made fit to be a username: `Red Foxes!` is `red-foxes`. It may be empty.
pub fn as_username(name: &str) -> String {
    let name = names::normalise(name);
    let parts = name.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '.'));
    let parts: Vec<&str> = parts.filter(|part| !part.is_empty()).collect();
    let short: String = parts.join("-").chars().take(48).collect();
    short.trim_matches(['-', '_', '.']).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_the_same_in_any_order_but_not_as_an_anagram() {
        for spelling in ["Lee, Amy Jo", "leeamyjo", "AMY JO LEE", "Amy_Jo_Lee"] {
            assert!(is_same_name("Amy Jo Lee", spelling), "{spelling}");
            assert_eq!(letters("Amy Jo Lee"), letters(spelling));
        }
        assert!(is_same_name("山田 太郎", "山田太郎"));
        assert!(!is_same_name("May Jo Lee", "leeamyjo") && !is_same_name("", ""));
        assert!(names_overlap("Amy Lee", "Amy Park") && !names_overlap("Ed Ox", "redfoxes"));
    }
}
