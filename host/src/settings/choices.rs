//! Flags that were typed once, and hold until they are typed otherwise, changed in `matchbox.toml` or
//! forgotten.

use crate::base::files;
use crate::game::SET;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

/// The ways of saying how long to play.
pub const LENGTHS: [&str; 3] = ["rounds", "precision", "time-budget"];

/// Flags that say the same thing in different ways, so that one replaces the others.
const RIVALS: [&[&str]; 2] = [&LENGTHS, &["forest", "density"]];

/// Flags whose values add up. Of those written `KEY=VALUE`, each replaces only its own key's.
const ADDITIVE: [&str; 5] = ["exclude", "waive-late", "owner", "id-column", SET];

/// The values of each flag, as they would be written after it.
pub type Flags = BTreeMap<String, Vec<String>>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Choices(Vec<Choice>);

/// One value of one flag.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub flag: String,
    pub value: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_path: bool,
    /// What `matchbox.toml` said of the same thing when this was typed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    over: Vec<String>,
}

pub fn adds_up(flag: &str) -> bool {
    ADDITIVE.contains(&flag)
}

impl Choice {
    pub fn new(flag: &str, value: impl ToString) -> Self {
        Self {
            flag: flag.into(),
            value: value.to_string(),
            is_path: false,
            over: Vec::new(),
        }
    }

    /// Whether it is about the same thing as that value of that flag.
    fn rivals(&self, flag: &str, value: &str) -> bool {
        fn key(value: &str) -> &str {
            value.split_once('=').map_or(value, |pair| pair.0).trim()
        }
        if self.flag == flag {
            return !adds_up(flag) || key(&self.value) == key(value);
        }
        let has_both = |group: &&[&str]| group.contains(&flag) && group.contains(&&*self.flag);
        RIVALS.iter().any(has_both)
    }

    /// A time budget only bounds a precision.
    fn replaces(&self, earlier: &Self) -> bool {
        let bounds = self.flag == "time-budget" && earlier.flag == "precision";
        !bounds && self.rivals(&earlier.flag, &earlier.value)
    }

    fn rivals_in(&self, file: &Flags) -> Vec<String> {
        let mut found = Vec::new();
        for (flag, values) in file {
            // A name that the file lists as well is no change of mind.
            let is_rival = |value: &&String| {
                self.rivals(flag, value) && (!adds_up(flag) || value.contains('='))
            };
            found.extend(
                values
                    .iter()
                    .filter(is_rival)
                    .map(|value| format!("{flag}={value}")),
            );
        }
        found
    }
}

impl Choices {
    /// Drops each choice of which `file` now says something that it did not say then.
    pub fn yield_to(&mut self, file: &Flags) {
        self.0.retain(|choice| {
            let now = choice.rivals_in(file);
            now.is_empty() || now == choice.over
        });
    }

    /// Drops the choices that these replace.
    pub fn make_way_for(&mut self, typed: &[Choice]) {
        self.0
            .retain(|old| !typed.iter().any(|new| new.replaces(old)));
    }

    /// Adds what was typed while `file` was in force.
    pub fn add(&mut self, typed: &[Choice], file: &Flags) {
        self.make_way_for(typed);
        self.0.extend(typed.iter().map(|choice| Choice {
            over: choice.rivals_in(file),
            ..choice.clone()
        }));
    }

    pub fn forget(&mut self, flag: &str) {
        self.0.retain(|choice| choice.flag != flag);
    }

    pub fn has(&self, flag: &str) -> bool {
        self.0.iter().any(|choice| choice.flag == flag)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Choice> {
        self.0.iter()
    }

    pub fn flags(&self) -> Flags {
        let mut flags = Flags::new();
        for choice in &self.0 {
            let values = flags.entry(choice.flag.clone()).or_default();
            values.push(choice.value.clone());
        }
        flags
    }

    /// These, with whatever of `file` they do not replace.
    pub fn over(&self, file: &Flags) -> Flags {
        let mut all = Self::default();
        for (flag, values) in file {
            all.0
                .extend(values.iter().map(|value| Choice::new(flag, value)));
        }
        all.make_way_for(&self.0);
        all.0.extend(self.0.iter().cloned());
        all.flags()
    }

    /// For keeping in a folder: each path leads from there, so that a copied course is its own.
    #[must_use]
    pub fn kept_in(&self, folder: &Path) -> Self {
        self.with_paths(|path| files::way_from(folder, path))
    }

    /// Undoes [`Choices::kept_in`].
    #[must_use]
    pub fn found_in(&self, folder: &Path) -> Self {
        self.with_paths(|way| files::follow(folder, way))
    }

    fn with_paths(&self, change: impl Fn(&Path) -> std::path::PathBuf) -> Self {
        let mut all = self.clone();
        for choice in all.0.iter_mut().filter(|choice| choice.is_path) {
            choice.value = change(choice.value.as_ref()).display().to_string();
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(words: &str) -> Vec<Choice> {
        let pairs = words
            .split_whitespace()
            .map(|word| word.split_once('=').unwrap());
        pairs
            .map(|(flag, value)| Choice::new(flag, value))
            .collect()
    }

    fn flags(words: &str) -> Flags {
        Choices(typed(words)).flags()
    }

    #[test]
    fn a_later_choice_replaces_only_what_is_about_the_same_thing() {
        for (first, second, both) in [
            ("steps=5 draw=1", "steps=6", "draw=1 steps=6"),
            ("with=a with=b", "with=c", "with=c"),
            ("exclude=a", "exclude=b exclude=a", "exclude=b exclude=a"),
            ("set=a=1 set=b=2", "set=a=3", "set=b=2 set=a=3"),
            ("precision=1 time-budget=9s", "rounds=3", "rounds=3"),
            (
                "precision=1 rounds=3",
                "time-budget=9s",
                "precision=1 time-budget=9s",
            ),
            ("density=0.7", "forest=garden", "forest=garden"),
        ] {
            let mut choices = Choices(typed(first));
            choices.add(&typed(second), &Flags::new());
            assert_eq!(choices.flags(), flags(both), "{first}, then {second}");
        }
    }

    #[test]
    fn a_choice_yields_to_the_file_only_once_that_has_changed() {
        let (then, mut choices) = (flags("steps=5 draw=1"), Choices::default());
        choices.add(&typed("steps=6 draw=0 rounds=1 exclude=a"), &then);
        let now = flags("steps=5 draw=0.5 precision=2 exclude=a exclude=b");
        choices.yield_to(&now);
        assert_eq!(choices.flags(), flags("steps=6 exclude=a"));
        let all = "steps=6 draw=0.5 precision=2 exclude=b exclude=a";
        assert_eq!(choices.over(&now), flags(all));
    }
}
