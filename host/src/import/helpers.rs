//! Gives each strategy the files that it names, out of those that came with it.

use super::beside::Files;
use super::choose::{demote_lookalikes, kept_name};
use super::unpack::{self, Unpacked};
use crate::base::error::Result;
use crate::languages::{self, Neighbours, Source};
use crate::submissions::names::Form;
use crate::text;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

/// Whose the files are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Of {
    Everyone,
    OneUpload,
}

/// A helper stops being a strategy, unless both its name and its contents say that it is one.
pub fn attach(files: &mut [Unpacked], whose: Of) -> Result<()> {
    let (index, mut all) = (Files::of(files), Vec::new());
    let declared = (whose == Of::OneUpload)
        .then(|| declarations(&index))
        .transpose()?;
    for (at, file) in files.iter().enumerate() {
        let Some(strategy) = file
            .strategy
            .as_ref()
            .filter(|one| one.preference.form == Form::Source)
        else {
            continue;
        };
        let name =
            kept_name(file).unwrap_or_else(|| format!("{}.{}", file.name(), strategy.extension));
        let mut source = Source::new(&name, file.contents()?);
        let mut beside = Beside {
            main: file,
            extension: &strategy.extension,
            index: &index,
            declared: declared.as_ref(),
            found: BTreeMap::new(),
        };
        let lack = source.gather(&mut beside)?;
        let taken = source.helpers().filter_map(|(path, _)| {
            let helper = Unpacked {
                strategy: None,
                ..(*beside.found.get(path)?).clone()
            };
            Some((path.to_owned(), helper))
        });
        all.push((at, BTreeMap::from_iter(taken), lack, source.hash()));
    }
    let mut used = HashSet::new();
    for (at, helpers, lack, hash) in all {
        used.extend(helpers.values().map(|helper| helper.path.clone()));
        if let Some(strategy) = &mut files[at].strategy {
            (strategy.helpers, strategy.lack, strategy.hash) = (helpers, lack, hash);
        }
    }
    for file in files.iter_mut().filter(|file| used.contains(&file.path)) {
        file.strategy
            .take_if(|strategy| !strategy.exports || !strategy.names_role);
    }
    demote_lookalikes(files);
    Ok(())
}

/// By name, the sources that declare it, the latest first.
type Declared<'a> = HashMap<String, Vec<&'a Unpacked>>;

fn declarations<'a>(index: &Files<'a>) -> Result<Declared<'a>> {
    let mut all = Declared::new();
    for &file in &index.latest_first {
        let name = kept_name(file).filter(|name| languages::tooling(name).is_none());
        if let Some(language) = name.and_then(|name| languages::of(&name)) {
            for name in language.declarations(&text::decode(&file.contents()?)) {
                all.entry(name).or_default().push(file);
            }
        }
    }
    Ok(all)
}

/// What came with one strategy.
struct Beside<'a> {
    main: &'a Unpacked,
    extension: &'a str,
    index: &'a Files<'a>,
    /// `None` among everyone's files, where a class is looked for only in the file of its name.
    declared: Option<&'a Declared<'a>>,
    found: BTreeMap<String, &'a Unpacked>,
}

impl Neighbours for Beside<'_> {
    fn find(&mut self, path: &str) -> Option<PathBuf> {
        let helper = self
            .found
            .get(path)
            .copied()
            .or_else(|| self.index.find(self.main, path))?;
        self.found.insert(path.into(), helper);
        (helper.path != self.main.path).then(|| helper.path.clone())
    }

    /// It is given a place beside the strategy, wherever it lay. Of several, the latest is taken, and then the nearest.
    fn declaring(&mut self, name: &str) -> Option<String> {
        let Some(declared) = self.declared else {
            return Some(format!("{name}.{}", self.extension));
        };
        let main = self.main;
        let nearness = |file: &&&Unpacked| {
            let folders = file.parts.iter().zip(&main.parts[..main.parts.len() - 1]);
            let shared = folders.take_while(|(a, b)| a == b).count();
            (
                file.attempt,
                shared,
                std::cmp::Reverse(file.parts.len()),
                file.name().starts_with(name),
            )
        };
        // An archive is a whole project, so a class that is not in it has been dropped.
        let is_at_hand = |file: &&&Unpacked| {
            let is_in_it = (file.attempt, &file.parts[0]) == (main.attempt, &main.parts[0]);
            let came_with_or_after = file.parts.len() == 1 && file.attempt >= main.attempt;
            !unpack::is_archive(&main.parts[0]) || is_in_it || came_with_or_after
        };
        let helper = *declared
            .get(name)?
            .iter()
            .rev()
            .filter(is_at_hand)
            .max_by_key(nearness)?;
        let path = kept_name(helper)?;
        self.found.entry(path.clone()).or_insert(helper);
        Some(path)
    }
}
