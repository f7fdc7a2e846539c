//! One setting, defined once for flags, `matchbox.toml`, printed commands and stored runs.

use std::path::Path;

/// Keys, and their values as they would be written after a flag.
pub type Given = [(String, String)];

/// How one setting of some rules `T` is named, explained, read and written.
pub struct Setting<T> {
    pub key: &'static str,
    /// What stands for the value in `--help`.
    pub shape: &'static str,
    pub help: &'static str,
    /// Spelled so that `set` reads it back exactly; `None` where it does not apply. A stored game's
    /// key is a hash of these, so neither their spelling nor their order may change.
    pub get: fn(&T) -> Option<String>,
    /// The error says what is wrong with the value, and what would do instead.
    pub set: fn(&mut T, &str, &Path) -> Result<(), String>,
}

/// A [`Setting`] with its value.
pub struct Flag {
    pub key: &'static str,
    pub shape: &'static str,
    pub help: &'static str,
    pub value: Option<String>,
}

/// Why a setting cannot have the value that it was given.
#[derive(Debug)]
pub struct Refusal {
    pub key: String,
    pub value: String,
    pub problem: String,
}

impl<T> Setting<T> {
    pub fn flags(settings: &[Self], rules: &T) -> Vec<Flag> {
        let flag = |setting: &Self| Flag {
            key: setting.key,
            shape: setting.shape,
            help: setting.help,
            value: (setting.get)(rules),
        };
        settings.iter().map(flag).collect()
    }

    /// Applies, in their own order, those of these settings that were given.
    pub fn apply(
        settings: &[Self],
        mut rules: T,
        given: &Given,
        folder: &Path,
    ) -> Result<T, Refusal> {
        for setting in settings {
            if let Some((key, value)) = given.iter().find(|(key, _)| key == setting.key) {
                (setting.set)(&mut rules, value.trim(), folder).map_err(|problem| Refusal {
                    key: key.clone(),
                    value: value.clone(),
                    problem,
                })?;
            }
        }
        Ok(rules)
    }
}
