//! The files on disk that a strategy may have as helpers.

use super::{homes, names};
use crate::base::files;
use crate::languages::{self, MAX_SOURCE_BYTES, Neighbours};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// No more of a folder's files are looked through for a class, and none deeper.
const MAX_SEARCHED: usize = 2000;
const MAX_DEPTH: usize = 4;

/// Which of the files around a strategy are its author's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reach {
    /// All that lies in its folder.
    Home,
    /// It lies among classmates' files, and these are named for the same student.
    Loose(Vec<String>),
}

pub struct Around<'a> {
    main: &'a Path,
    reach: &'a Reach,
    /// The path that declares each name, once one is asked for.
    declared: Option<HashMap<String, String>>,
}

impl<'a> Around<'a> {
    pub fn new(main: &'a Path, reach: &'a Reach) -> Self {
        Self {
            main,
            reach,
            declared: None,
        }
    }

    fn folder(&self) -> Option<PathBuf> {
        std::path::absolute(self.main)
            .ok()?
            .parent()?
            .canonicalize()
            .ok()
    }

    fn paths(&self) -> Option<Vec<String>> {
        if let Reach::Loose(files) = self.reach {
            return Some(files.clone());
        }
        let folder = self.folder()?;
        let walk = WalkDir::new(&folder)
            .max_depth(MAX_DEPTH)
            .sort_by_key(|one| (one.file_type().is_dir(), one.file_name().to_owned()));
        let is_apart = |one: &walkdir::DirEntry| {
            homes::is_set_apart(&one.file_name().to_string_lossy())
                || homes::open(one.path()).is_some()
        };
        let is_wanted = |one: &walkdir::DirEntry| {
            one.depth() == 0 || !one.file_type().is_dir() || !is_apart(one)
        };
        let found = walk
            .into_iter()
            .filter_entry(is_wanted)
            .flatten()
            .take(MAX_SEARCHED);
        let path = |one: walkdir::DirEntry| {
            Some(
                one.path()
                    .strip_prefix(&folder)
                    .ok()?
                    .to_str()?
                    .replace('\\', "/"),
            )
        };
        Some(found.filter_map(path).collect())
    }

    /// The file that is named for a class has it before any other, and the less buried before the more. A class in a
    /// classmate's strategy is nobody else's.
    fn declarations(&mut self) -> Option<HashMap<String, String>> {
        let main = self.main.file_name()?.to_string_lossy();
        let author = |file: &str| names::user_before_role(file).filter(|user| !user.is_empty());
        let (language, own) = (languages::of(&main)?, author(&main));
        let mut all = Vec::new();
        for path in self
            .paths()?
            .into_iter()
            .filter(|path| language.is_code(path))
        {
            let file = path.rsplit('/').next().unwrap_or_default();
            let text = self
                .find(&path)
                .filter(|_| languages::tooling(file).is_none());
            let text = text.and_then(|found| files::read_text(&found, MAX_SOURCE_BYTES).ok());
            for name in language.declarations(&text.unwrap_or_default()) {
                let is_elsewhere = file.split('.').next() != Some(&name);
                if is_elsewhere
                    && author(file).is_some_and(|user| own.as_ref().is_some_and(|own| *own != user))
                {
                    continue;
                }
                all.push((
                    (path.matches('/').count(), is_elsewhere),
                    name,
                    path.clone(),
                ));
            }
        }
        all.sort();
        Some(
            all.into_iter()
                .rev()
                .map(|(_, name, path)| (name, path))
                .collect(),
        )
    }
}

impl Neighbours for Around<'_> {
    /// A link that leads out of its author's files is not followed.
    fn find(&mut self, path: &str) -> Option<PathBuf> {
        if matches!(self.reach, Reach::Loose(files) if !files.iter().any(|file| file == path)) {
            return None;
        }
        let folder = self.folder()?;
        let file = folder.join(path).canonicalize().ok()?;
        let is_theirs = match self.reach {
            Reach::Home => file.starts_with(folder),
            Reach::Loose(_) => file == folder.join(path),
        };
        (is_theirs && file.is_file()).then_some(file)
    }

    fn declaring(&mut self, name: &str) -> Option<String> {
        if self.declared.is_none() {
            self.declared = Some(self.declarations().unwrap_or_default());
        }
        self.declared.as_ref()?.get(name).cloned()
    }
}
