//! A player's forfeits, with those that have one cause told once.

use super::Site;
use crate::competition::{Bout, Forfeited};
use crate::seats::ForfeitKind;
use crate::text;
use std::cmp::Reverse;
use std::collections::HashMap;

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

/// Forfeited games. The standings count only those that were scheduled.
#[derive(Clone, Copy, Default)]
pub struct Count {
    scheduled: usize,
    playoff: usize,
}

impl Count {
    fn of<'a>(forfeits: impl Iterator<Item = &'a Forfeited<'a>> + Clone) -> Self {
        let playoff = forfeits.clone().filter(|one| one.bout.playoff).count();
        Self {
            scheduled: forfeits.count() - playoff,
            playoff,
        }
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

/// For each bout that has a replay, by its seed: its place in the index.
type Replays = HashMap<u64, usize>;

/// Each entry's forfeits, in the order of the manifest.
pub fn of_everyone(site: &Site) -> Vec<Faults> {
    let (results, entries) = (site.results, &site.results.contest.manifest.entries);
    let shown = site
        .index
        .bouts
        .iter()
        .enumerate()
        .filter(|(_, one)| one.has_replay);
    let replays = Replays::from_iter(shown.map(|(place, one)| (one.bout.seed, place)));
    let groups = results.forfeits_by(results.bouts(), |one| {
        let message = site.public.censored(one.forfeit).message;
        // An illegal move's first line is the move, and its second the rule that it broke.
        let rule = message
            .split_once('\n')
            .filter(|_| one.forfeit.kind == ForfeitKind::IllegalMove);
        Some((
            one.entry,
            one.role,
            cause(rule.map_or(&message, |lines| lines.1)),
        ))
    });
    let mut by_entry = vec![Vec::new(); entries.len()];
    for ((entry, ..), group) in groups {
        by_entry[entry].push(group);
    }
    let faults = |mut groups: Vec<Vec<Forfeited>>| {
        groups.sort_by_key(|group| Reverse(group.len()));
        let told = groups.iter().take(MAX_CAUSES);
        Faults {
            count: Count::of(groups.iter().flatten()),
            causes: told
                .filter_map(|group| fault(site, group, &replays))
                .collect(),
            untold: groups.iter().skip(MAX_CAUSES).map(Vec::len).sum(),
        }
    };
    by_entry.into_iter().map(faults).collect()
}

/// A message without its cells, sizes and other numbers, but with the line of a place in a source, such as `:12`.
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

fn fault(site: &Site, group: &[Forfeited], replays: &Replays) -> Option<Fault> {
    let place_of = |bout: &Bout| replays.get(&bout.seed).copied();
    // One that can be watched is best. The site's order keeps the usernames' out of it.
    let order = |one: &&Forfeited| (place_of(one.bout).unwrap_or(usize::MAX), one.bout.seed);
    let &Forfeited {
        entry,
        role,
        side,
        forfeit,
        bout,
    } = group.iter().min_by_key(order)?;
    let message = site
        .public
        .censored(forfeit)
        .explain(&site.public.names[entry], role);
    let message = text::harmless(&message);
    let (what, advice) = message.split_once('\n').unwrap_or((&message, ""));
    let replay = place_of(bout).and_then(|place| site.replay_as(place, entry, side));
    Some(Fault {
        what: what.into(),
        advice: advice.into(),
        count: Count::of(group.iter()),
        replay: replay.map(|replay| format!("{replay}&step={}", forfeit.step)),
        command: site.public.command(bout),
    })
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
