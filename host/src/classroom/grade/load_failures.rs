//! When nearly a whole class fails to build or load in one way, the machine is the likelier cause.

use crate::competition::{Results, Status};
use crate::error::{Error, Result};
use crate::seat::ForfeitKind;
use std::collections::{BTreeMap, BTreeSet};

/// In tenths of the class, and in students.
const NEARLY_ALL: usize = 8;
const FEWEST: usize = 3;

pub fn refuse_if_widespread(results: &Results) -> Result<()> {
    let (contest, entries) = (&results.contest, &results.contest.manifest.entries);
    let mut ways: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
    for group in results.forfeits(&contest.bouts) {
        if let (ForfeitKind::Load, Some(file)) =
            (group.forfeit.kind, entries[group.entry].file(group.role))
        {
            let what = group.forfeit.message.lines().next().unwrap_or_default();
            let way = what.replace(&file.name, "the file");
            ways.entry(way).or_default().insert(group.entry);
        }
    }
    let class = entries
        .iter()
        .filter(|entry| !entry.house && entry.status != Status::Gone);
    let class = class.count();
    let is_widespread = |count: usize| count >= FEWEST && 10 * count >= NEARLY_ALL * class;
    match ways
        .iter()
        .find(|(_, students)| is_widespread(students.len()))
    {
        None => Ok(()),
        Some((way, students)) => Err(Error::Failed(format!(
            "{} of {class} students failed in the same way: {way}\nThat is more likely this machine's fault than theirs. Mend the cause and run host compete --retry-forfeits, or add --allow-load-failures to grade them as they stand.",
            students.len()
        ))),
    }
}
