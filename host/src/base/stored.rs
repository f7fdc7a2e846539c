//! The small files that the host keeps between commands, and the one rule for their versions and damage.
//!
//! Each is a JSON object with a `version`, which is 0 where it has none. An earlier version is upgraded as it
//! is read, and a later one stops the command. A damaged file is never written over: it stops the command
//! too, unless no grade can depend on it.

use crate::base::error::{Error, OrFile, Result};
use crate::base::files;
use crate::text;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::path::Path;

const MAX_BYTES: u64 = 256 << 20;

pub trait Stored: Serialize + DeserializeOwned {
    /// The version that is written.
    const VERSION: u64;
    /// What to do with no good copy at hand. It follows "Restore it from a backup, or".
    const REMEDY: &'static str;

    /// Brings the fields of an earlier version up to date, where their defaults do not.
    fn upgrade(_version: u64, _fields: &mut Map<String, Value>) {}
}

/// `None` if there is no such file.
pub fn load<T: Stored>(path: &Path) -> Result<Option<T>> {
    read(path)?.map_err(|damage| damaged::<T>(path, &damage.to_string()))
}

/// For a file on which no grade can depend. A damaged one is put aside, and `note` is told.
pub fn load_or_put_aside<T: Stored>(path: &Path, note: &dyn Fn(&str)) -> Result<Option<T>> {
    read(path)?.or_else(|damage| {
        let aside = path.with_extension("damaged");
        files::rename(path, &aside).or_file("move", path)?;
        note(&format!(
            "{} is damaged ({}), so it is begun afresh. It is kept as {}.",
            path.display(),
            text::one_line(&damage.to_string()),
            aside.display()
        ));
        Ok(None)
    })
}

/// The inner error is damage.
fn read<T: Stored>(path: &Path) -> Result<serde_json::Result<Option<T>>> {
    #[derive(Deserialize)]
    struct Preamble {
        #[serde(default)]
        version: u64,
    }
    if let Ok(false) = path.try_exists() {
        return Ok(Ok(None));
    }
    let text = files::read_text(path, MAX_BYTES)?;
    Ok(match serde_json::from_str(&text) {
        Ok(Preamble { version }) if version > T::VERSION => {
            return Err(Error::Failed(format!(
                "{} was written by a newer Matchbox. Install that one.",
                path.display()
            )));
        }
        Ok(Preamble { version }) => {
            serde_json::from_str(&text).and_then(|mut fields: Map<_, _>| {
                fields.shift_remove("version");
                if version < T::VERSION {
                    T::upgrade(version, &mut fields);
                }
                serde_json::from_value(fields.into()).map(Some)
            })
        }
        Err(damage) => Err(damage),
    })
}

/// Replaces the file in one step. It is for this user's eyes only.
pub fn save<T: Stored>(path: &Path, contents: &T) -> Result<()> {
    #[derive(Serialize)]
    struct Versioned<'a, T> {
        version: u64,
        #[serde(flatten)]
        contents: &'a T,
    }
    let version = T::VERSION;
    let json = serde_json::json!(Versioned { version, contents });
    files::write_private(path, format!("{json:#}\n").as_bytes())
}

/// For a file that parses, but holds what the host would never have written.
pub fn damaged<T: Stored>(path: &Path, problem: &str) -> Error {
    Error::Failed(format!(
        "{} is damaged ({problem}). Restore it from a backup, or {}.",
        path.display(),
        T::REMEDY
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Sample {
        count: u32,
    }

    impl Stored for Sample {
        const VERSION: u64 = 2;
        const REMEDY: &'static str = "count again";

        fn upgrade(version: u64, fields: &mut Map<String, Value>) {
            fields.insert("count".into(), version.into());
        }
    }

    fn loaded(text: &str) -> Result<Option<Sample>> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("sample.json");
        std::fs::write(&path, text).unwrap();
        load(&path)
    }

    #[test]
    fn what_is_saved_is_loaded() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("sample.json");
        assert_eq!(load::<Sample>(&path), Ok(None));
        save(&path, &Sample { count: 7 }).unwrap();
        assert_eq!(load(&path), Ok(Some(Sample { count: 7 })));
    }

    #[test]
    fn an_earlier_version_is_upgraded() {
        assert_eq!(loaded("{}"), Ok(Some(Sample { count: 0 })));
        assert_eq!(loaded(r#"{"version": 1}"#), Ok(Some(Sample { count: 1 })));
    }

    #[test]
    fn a_later_version_is_not_taken_for_damage() {
        let error = loaded(r#"{"version": 3, "count": "many"}"#).unwrap_err();
        assert!(error.to_string().contains("newer Matchbox"), "{error}");
    }

    #[test]
    fn damage_gets_its_remedy() {
        for text in ["", "[]", r#"{"version": 2}"#, r#"{"version": "2"}"#] {
            let error = loaded(text).unwrap_err().to_string();
            assert!(error.contains("is damaged"), "{error}");
            assert!(error.ends_with("or count again."), "{error}");
        }
    }
}
