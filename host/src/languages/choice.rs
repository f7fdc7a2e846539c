//! Languages by name, and those that a course allows.

use super::{ALL, Language, USUAL};
use crate::text;
use memchr::memmem;

/// As flags and `matchbox.toml` spell it.
fn key(language: &dyn Language) -> String {
    language.name().to_lowercase().replace("++", "pp")
}

pub fn named(word: &str) -> Result<&'static dyn Language, String> {
    let word = word.trim().to_lowercase();
    let is_it = |one: &&dyn Language| {
        [
            key(*one),
            one.name().to_lowercase(),
            one.extensions()[0].into(),
        ]
        .contains(&word)
    };
    ALL.into_iter()
        .find(is_it)
        .ok_or_else(|| format!("the languages are {}", text::list(ALL.map(key))))
}

/// For each of [`ALL`], whether it is left out.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Allowed([bool; ALL.len()]);

impl Allowed {
    /// From names with `/` or `,` between them.
    pub fn read(list: &str) -> Result<Self, String> {
        let wanted: Vec<_> = list
            .split(['/', ','])
            .map(named)
            .collect::<Result<_, _>>()?;
        Ok(Self(ALL.map(|one| {
            wanted.iter().all(|other| other.name() != one.name())
        })))
    }

    /// `None` if all are.
    pub fn spell(&self) -> Option<String> {
        (*self != Self::default()).then(|| Vec::from_iter(self.each().map(key)).join(","))
    }

    /// There is at least one.
    pub fn each(&self) -> impl Iterator<Item = &'static dyn Language> {
        ALL.into_iter()
            .zip(self.0)
            .filter(|one| !one.1)
            .map(|one| one.0)
    }

    /// The rest of a sentence that starts with the name of a file in a language that is not.
    pub fn refusal(&self, language: &dyn Language) -> Option<String> {
        let names = Vec::from_iter(self.each().map(|one| one.name()));
        (!names.contains(&language.name())).then(|| {
            format!(
                "is in {}, and this course allows only {}.\nWrite it in that: host new gives a starter.",
                language.name(),
                names.join(" or ")
            )
        })
    }

    /// The same for a library, which says so if it is not in the usual language.
    pub fn refusal_of_library(&self, bytes: &[u8]) -> Option<String> {
        let says = |one: &&dyn Language| {
            memmem::find(
                bytes,
                format!("\x01matchbox-language\x01{}\x01", one.name()).as_bytes(),
            )
            .is_some()
        };
        self.spell()?;
        self.refusal(ALL.into_iter().find(says).unwrap_or(USUAL))
    }
}
