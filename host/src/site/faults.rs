//! A player's forfeits, with those that have one cause told once.

use super::Site;
use crate::competition::{Bout, Status};
use crate::seats::{Forfeit, Role};
use crate::text;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

/// A panic's message may differ in every game, so a page tells only the most frequent causes.
const MAX_CAUSES: usize = 12;

pub struct Faults {
    /// Of them all.
    pub count: Count,
    pub causes: Vec<Fault>,
    /// Forfeits whose causes are not told.
    pub untold: usize,
}

/// The forfeits of one cause, told by one of them.
pub struct Fault {
    pub what: String,
    pub advice: String,
    pub count: Count,
    pub replay: Option<String>,
    pub command: Option<String>,
}

/// In games. The standings count only the first.
#[derive(Clone, Copy, Default)]
pub struct Count {
    scheduled: usize,
    playoff: usize,
}

impl Count {
    fn add(&mut self, bout: &Bout) {
        self.scheduled += usize::from(!bout.playoff);
        self.playoff += usize::from(bout.playoff);
    }

    pub fn all(&self) -> usize {
        self.scheduled + self.playoff
    }

    pub fn words(&self) -> String {
        let games = |count| text::count(count, "game");
        match (self.scheduled, self.playoff) {
            (scheduled, 0) => games(scheduled),
            (0, playoff) => format!("{} of the playoff", games(playoff)),
            (scheduled, playoff) => {
                format!("{}, and {playoff} more in the playoff", games(scheduled))
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Example<'a> {
    bout: &'a Bout,
    /// In the index, if it has a replay.
    place: Option<usize>,
    forfeit: &'a Forfeit,
}

/// One player's forfeits, by role and cause.
type Groups<'a> = BTreeMap<(Role, String), (Example<'a>, Count)>;

/// For each entry.
pub fn of_everyone(site: &Site) -> Vec<Faults> {
    let (results, contest, listed) = (site.results, &site.results.contest, &site.index.bouts);
    let shown = (0..listed.len()).filter(|&place| listed[place].has_replay);
    let places =
        HashMap::<u64, usize>::from_iter(shown.map(|place| (listed[place].bout.seed, place)));
    let entries = &contest.manifest.entries;
    let mut all = Vec::from_iter(entries.iter().map(|_| Groups::new()));
    for bout in results.bouts() {
        for (entry, role, part) in results.parts(bout) {
            let counts = entries[entry].status != Status::Gone && contest.counts_for(bout, entry);
            let Some(forfeit) = part.forfeit.as_deref().filter(|_| counts) else {
                continue;
            };
            let place = places.get(&bout.seed).copied();
            let example = Example {
                bout,
                place,
                forfeit,
            };
            let cause = cause(&site.public.censored(forfeit).message);
            let (told, count) = all[entry]
                .entry((role, cause))
                .or_insert((example, Count::default()));
            count.add(bout);
            // One that can be watched is best. The site's order keeps the usernames' out of it.
            let merit = |one: &Example| (one.place.unwrap_or(usize::MAX), one.bout.seed);
            if merit(&example) < merit(told) {
                *told = example;
            }
        }
    }
    let faults = all.into_iter().enumerate();
    faults
        .map(|(entry, groups)| faults_of(site, entry, groups))
        .collect()
}

/// A message without its cells, sizes and other numbers, but with the line of a `file.rs:12`.
fn cause(message: &str) -> String {
    let is_number = |c: char| c.is_ascii_digit() || c == '-';
    let mut kept = String::new();
    let mut is_line = false;
    for c in message.chars() {
        is_line = c == ':' || is_line && is_number(c);
        kept.extend((is_line || !is_number(c)).then_some(c));
    }
    kept
}

fn faults_of(site: &Site, entry: usize, groups: Groups) -> Faults {
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, (_, count))| Reverse(count.all()));
    let counts = || groups.iter().map(|(_, (_, count))| count);
    let fault = |((role, _), (example, count)): &((Role, String), (Example, Count))| {
        let Example {
            bout,
            place,
            forfeit,
        } = *example;
        let message = site
            .public
            .censored(forfeit)
            .explain(&site.public.names[entry], *role);
        let message = text::harmless(&message);
        let (what, advice) = message.split_once('\n').unwrap_or((&message, ""));
        let replay = place.and_then(|place| site.replay_as(place, entry, forfeit.side));
        Fault {
            what: what.into(),
            advice: advice.into(),
            count: *count,
            replay: replay.map(|replay| format!("{replay}&step={}", forfeit.step)),
            command: site.public.command(bout),
        }
    };
    Faults {
        count: Count {
            scheduled: counts().map(|count| count.scheduled).sum(),
            playoff: counts().map(|count| count.playoff).sum(),
        },
        causes: groups.iter().take(MAX_CAUSES).map(fault).collect(),
        untold: counts().skip(MAX_CAUSES).map(Count::all).sum(),
    }
}

#[cfg(test)]
mod tests {
    use super::cause;

    #[test]
    fn a_cause_is_the_same_on_any_cell_but_not_on_another_line() {
        assert_eq!(cause("to (-1,3), but"), cause("to (8,10), but"));
        assert_eq!(
            cause("at a.rs:12: index is 8"),
            cause("at a.rs:12: index is 19")
        );
        assert_ne!(cause("at a.rs:12: oh"), cause("at a.rs:13: oh"));
    }
}
