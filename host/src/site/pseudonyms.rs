//! The names under which students appear on an anonymous site, and the key to them.
//!
//! They are drawn at random and remembered, never derived: a derivation could be repeated by anyone
//! who has the class list and the seed.

use crate::base::error::{Error, Result};
use crate::base::files;
use crate::submissions::names;
use crate::text;
use plugin_api::rand::{self, seq::IndexedRandom};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

const HEADINGS: [&str; 2] = ["username", "pseudonym"];
const MAX_KEY_BYTES: u64 = 16 << 20;

const MOODS: &str = "agile bold brave breezy bright brisk calm clever cosmic crisp curious daring eager \
    fabled fleet frosty gentle gleeful golden hardy humble jovial keen lively lofty lucid mellow mighty \
    nimble plucky polar proud quick quiet rapid rustic silent sleek snowy solar spry steady stormy swift \
    tidy vivid witty zesty";
const PLANTS: &str = "acacia alder bamboo baobab beech birch bracken cactus cedar chestnut clover cypress \
    elm fig fir ginkgo gorse hawthorn hemlock hickory juniper larch lichen linden lotus mangrove maple \
    moss nettle oak orchid palm pecan pine poplar quince redwood sequoia spruce sumac sycamore teak \
    thistle tulip tupelo walnut yew yucca";

/// Each username's pseudonym.
pub type Key = BTreeMap<String, String>;

/// Each student's pseudonym. One that the key already holds is kept, and the key is brought up to date.
pub fn assign(students: &[&str], path: &Path) -> Result<Key> {
    let stored = read(path)?;
    let key = complete(stored.clone(), students);
    if key != stored {
        let row = |(name, alias): (&String, &String)| {
            vec![text::spreadsheet_cell(name).into(), alias.clone()]
        };
        let table = text::csv(HEADINGS.map(String::from).into(), key.iter().map(row));
        files::write_private(path, &table)?;
    }
    Ok(key)
}

fn complete(mut key: Key, students: &[&str]) -> Key {
    // A pseudonym that holds a username would be taken for that student's. No word could avoid
    // every name of one or two letters, and no number every name that is one.
    let names: HashSet<&str> = students.iter().copied().collect();
    let misleads = |alias: &str| {
        let ranges =
            (0..alias.len()).flat_map(|from| (from + 3..=alias.len()).map(move |to| from..to));
        let mut parts = ranges.filter_map(|range| alias.get(range));
        names.contains(alias)
            || parts.any(|part| names.contains(part) && part.contains(char::is_alphabetic))
    };
    key.retain(|_, alias| !misleads(alias));
    let mut taken: BTreeSet<String> = key.values().cloned().collect();
    let lists = [MOODS, PLANTS].map(|list| list.split(' ').collect::<Vec<_>>());
    let mut rng = rand::rng();
    for &student in students {
        key.entry(student.into()).or_insert_with(|| {
            let mut draw = || {
                lists
                    .each_ref()
                    .map(|list| list.choose(&mut rng).map_or("", |word| word))
            };
            let words = (0..100).map(|_| draw().join("-"));
            let numbers = std::iter::repeat_with(|| format!("p{}", rand::random::<u32>()));
            let free = words
                .chain(numbers)
                .find(|alias| taken.insert(alias.clone()) && !misleads(alias));
            free.expect("the numbers never end")
        });
    }
    key
}

/// Empty if there is no such file.
pub fn read(path: &Path) -> Result<Key> {
    if !path.exists() {
        return Ok(Key::new());
    }
    let (mut key, mut taken) = (BTreeMap::new(), BTreeSet::new());
    for (number, line) in (1..).zip(files::read_text(path, MAX_KEY_BYTES)?.lines()) {
        let mut cells = line
            .split([',', ';'])
            .map(|cell| names::normalise(cell.trim_matches(['"', '\'', ' '])));
        let name = cells.next().unwrap_or_default();
        let alias = cells.next().unwrap_or_default();
        if (name.is_empty() && alias.is_empty()) || [&name, &alias] == HEADINGS {
            continue;
        }
        let problem = if alias.is_empty() {
            Some("it needs a username, a comma and a pseudonym".into())
        } else if !taken.insert(alias.clone()) {
            Some(format!("{alias} is given twice"))
        } else {
            names::problem(&alias)
        };
        if let Some(problem) = problem {
            return Err(Error::Failed(format!(
                "{}, line {number}: {problem}. Correct it, or delete the file to draw new pseudonyms.",
                path.display()
            )));
        }
        key.insert(name, alias);
    }
    Ok(key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_students_than_words_all_get_their_own_and_none_holds_a_username() {
        let mut students: Vec<String> = (0..2400).map(|n| format!("s{n}")).collect();
        students.extend(["oak", "swift", "a"].map(String::from));
        let students: Vec<&str> = students.iter().map(String::as_str).collect();
        let stored = [("s1", "kept-name"), ("s2", "swift-elm")].map(|(a, b)| (a.into(), b.into()));
        let key = complete(stored.into(), &students);
        assert_eq!(key["s1"], "kept-name");
        assert_eq!(BTreeSet::from_iter(key.values()).len(), students.len());
        assert!(
            key.values()
                .all(|alias| !alias.contains("oak") && !alias.contains("swift"))
        );
    }
}
