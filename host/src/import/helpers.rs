//! Gives each strategy the files that it names, out of those that came with it.

use super::beside::Files;
use super::unpack::Unpacked;
use crate::base::error::Result;
use crate::languages::Source;
use crate::submissions::names::Form;
use std::collections::{BTreeMap, HashSet};

/// A helper stops being a strategy, unless both its name and its contents say that it is one.
pub fn attach(files: &mut [Unpacked]) -> Result<()> {
    let (index, mut all) = (Files::of(files), Vec::new());
    for (at, file) in files.iter().enumerate() {
        let Some(strategy) = file
            .strategy
            .as_ref()
            .filter(|one| one.preference.form == Form::Source)
        else {
            continue;
        };
        let mut source = Source::new(
            &format!("{}.{}", file.name(), strategy.extension),
            file.contents()?,
        );
        let mut found = BTreeMap::new();
        let lack = source.gather(|path| {
            let helper = index
                .find(file, path)
                .filter(|helper| helper.path != file.path)?;
            found.insert(
                path.to_owned(),
                Unpacked {
                    strategy: None,
                    ..helper.clone()
                },
            );
            Some(helper.path.clone())
        })?;
        found.retain(|path, _| source.helpers().any(|(taken, _)| taken == path));
        all.push((at, found, lack, source.hash()));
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
    Ok(())
}
