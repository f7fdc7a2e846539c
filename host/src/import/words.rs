//! Finds the person or team that stands in the name of a folder or a file.

use super::resolve::{Evidence, Owner, Resolver};
use crate::lms::identity::{self, Identity};
use crate::lms::sheet::is_among;
use crate::seats::Role;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// Names that say what something is and not whose.
const NOBODY: &str = "my lib main master mod src strategy strategies plugin plugins solution submission \
    submissions download downloads hw homework assignment project lab code work files copy of v version \
    final new latest late best test tests";
/// Names for what a student has put aside.
pub const SUPERSEDED: &str = "old older backup backups bak draft drafts previous archive";
/// No more of a name is looked at.
const MAX_WORDS: usize = 16;
/// A shorter login or number may be part of another name by chance.
const MIN_PART_CHARS: usize = 4;

impl Resolver<'_> {
    /// The one person or team in the tables whose login, number, address or full name is in `name`.
    /// It is vouched for if all else in the name is `common` to its neighbours, a number, or a word
    /// such as `final`.
    pub fn in_name(&self, name: &str, common: &HashSet<String>) -> Option<Owner> {
        if self.tables.each().next().is_none() && self.teams.all.is_empty() {
            return None;
        }
        let words = words(name);
        let is_common = |word: &Range<usize>| common.contains(&name[word.clone()].to_lowercase());
        let has_own_word = words
            .iter()
            .any(|word| !is_common(word) && !is_nobody(&name[word.clone()]));
        let mut matched: Vec<Range<usize>> = Vec::new();
        let mut found: Option<Vec<Owner>> = None;
        // The longest first, so that bo-k is not taken for bo.
        for length in (1..=words.len()).rev() {
            for run in words.windows(length) {
                let span = run[0].start..run[length - 1].end;
                let (text, is_all) = (&name[span.clone()], length == words.len());
                let is_vague = is_nobody(text)
                    && (text.len() < MIN_PART_CHARS || text.contains(char::is_alphabetic));
                if matched
                    .iter()
                    .any(|longer| longer.start <= span.start && span.end <= longer.end)
                    || (!is_all && (is_vague || (has_own_word && run.iter().all(is_common))))
                {
                    continue;
                }
                let people = self.tables.search(|table| table.called(text));
                let mut owners =
                    Vec::from_iter(people.iter().map(|person| Owner::of_person(&person.who)));
                if owners.is_empty() {
                    owners = self.teams_called(text);
                }
                if owners.is_empty() {
                    continue;
                }
                matched.push(span);
                // A number may tell namesakes apart, and two people may be one team.
                let agrees = |one: &Owner| owners.iter().any(|other| !self.differ(one, other));
                found.get_or_insert_with(|| owners.clone()).retain(agrees);
            }
        }
        let [owner] = <[Owner; 1]>::try_from(found?).ok()?;
        let is_explained = |word: &Range<usize>| {
            matched.iter().any(|span| span.contains(&word.start))
                || is_common(word)
                || is_nobody(&name[word.clone()])
        };
        if words.iter().all(is_explained) {
            return Some(owner);
        }
        // The login ann does not make Ann Lee's folder Ann Ash's.
        let is_in_name = |who: &Identity, text: &str| {
            identity::words(&who.name)
                .iter()
                .any(|word| identity::key(word) == identity::key(text))
        };
        let is_telling = |text: &str| {
            text.chars().count() >= MIN_PART_CHARS
                && !owner
                    .person
                    .as_ref()
                    .is_some_and(|who| is_in_name(who, text))
        };
        let is_telling = matched.into_iter().any(|span| is_telling(&name[span]));
        is_telling.then_some(Owner {
            evidence: Evidence::Named,
            ..owner
        })
    }
}

/// The words that most of these names have, such as an assignment's.
pub fn common<'a>(names: impl Iterator<Item = &'a str>) -> HashSet<String> {
    let (mut counts, mut all) = (HashMap::new(), 0);
    for name in names {
        all += 1;
        for word in HashSet::<String>::from_iter(each_word(name)) {
            *counts.entry(word).or_insert(0) += 1;
        }
    }
    counts.retain(|_, count| *count >= all.clamp(2, 3) && *count * 2 > all);
    counts.into_keys().collect()
}

/// Whether a name has only numbers, roles and words such as `src` or `hw3`.
pub fn is_nobody(name: &str) -> bool {
    each_word(name).all(|word| {
        let word = word.trim_end_matches(char::is_numeric);
        word.is_empty()
            || is_among(word, NOBODY)
            || is_among(word, SUPERSEDED)
            || Role::named(word).is_some()
    })
}

/// In lower case.
pub fn each_word(name: &str) -> impl Iterator<Item = String> {
    words(name)
        .into_iter()
        .map(|word| name[word].to_lowercase())
}

fn words(name: &str) -> Vec<Range<usize>> {
    let is_break =
        |c: char| !c.is_alphanumeric() && !unicode_normalization::char::is_combining_mark(c);
    let mut start = 0;
    let ends = name.match_indices(is_break).chain([(name.len(), "")]);
    let words = ends.map(|(at, between)| std::mem::replace(&mut start, at + between.len())..at);
    words
        .filter(|word| !word.is_empty())
        .take(MAX_WORDS)
        .collect()
}
