//! Who would hold a run up, so that they can be named and their games played last.

use crate::game::Part;
use crate::seats::Role;
use crate::seats::isolation::Spending;
use crate::text;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// A game is put off once a plugin's long calls have taken this. A hung move has forfeited by then.
const PATIENCE: Duration = Duration::from_secs(5);

/// In a finished game, thinking is slow if it is both this long and so many times the usual.
const NOTABLE: Duration = Duration::from_millis(250);
const TIMES_USUAL: u32 = 20;

/// Only so many slow players get a note of their own.
const MOST_NAMED: usize = 5;

#[derive(Default)]
pub(super) struct Pace {
    slow: BTreeMap<String, BTreeSet<Role>>,
    /// Those that have been found slow, in order, and how many of them have been asked for.
    found: Vec<Slow>,
    named: usize,
    /// The thinking of everyone else in finished games, and in how many parts.
    usual: (Duration, u32),
}

#[derive(Clone)]
pub(super) struct Slow {
    pub name: String,
    pub role: Role,
    /// About how long it thinks in a game.
    a_game: Duration,
    /// What was seen, as in "takes up to 2.9 s a move".
    seen: String,
}

impl Pace {
    pub fn is_slow(&self, name: &str, role: Role) -> bool {
        self.slow
            .get(name)
            .is_some_and(|roles| roles.contains(&role))
    }

    /// Whether a game in progress, of at most `steps`, should be put off.
    pub fn is_too_slow(&mut self, spending: &Spending, steps: u32) -> bool {
        if spending.long_calls <= PATIENCE {
            return false;
        }
        let (conduct, entrant) = (spending.conduct, spending.entrant);
        let loading = Duration::from_micros(conduct.loading_us);
        let a_step = conduct.thinking().saturating_sub(loading) / spending.step.max(1);
        let a_game = (loading + a_step * steps).min(spending.game_time.unwrap_or(Duration::MAX));
        let seen = if loading > conduct.thinking() / 2 {
            format!("takes {} or more to load", text::duration(loading))
        } else {
            format!("takes up to {} a move", text::duration(conduct.slowest()))
        };
        self.add(&entrant.name, entrant.role, a_game, seen);
        true
    }

    /// Takes in the parts of one finished game, each with its player's name and role.
    pub fn finished<'a>(&mut self, parts: impl Iterator<Item = (&'a str, Role, &'a Part)>) {
        let mut parts = Vec::from_iter(parts);
        // The quick ones first, so that even the first game has something usual in it.
        parts.sort_by_key(|one| one.2.thinking_us);
        for (name, role, part) in parts {
            let (thinking, (total, count)) = (Duration::from_micros(part.thinking_us), self.usual);
            let usual = total.checked_div(count).unwrap_or(thinking);
            if thinking >= NOTABLE.max(usual * TIMES_USUAL) {
                let seen = format!("takes about {} a game", text::duration(thinking));
                self.add(name, role, thinking, seen);
            } else if !self.is_slow(name, role) {
                self.usual = (total + thinking, count.saturating_add(1));
            }
        }
    }

    fn add(&mut self, name: &str, role: Role, a_game: Duration, seen: String) {
        let roles = self.slow.entry(name.into()).or_default();
        if roles.insert(role) {
            let name = name.into();
            self.found.push(Slow {
                name,
                role,
                a_game,
                seen,
            });
        }
    }

    /// Those that deserve a note and have not had one.
    pub fn news(&mut self) -> Vec<Slow> {
        let upto = self.found.len().min(MOST_NAMED);
        self.found[std::mem::replace(&mut self.named, upto)..upto].to_vec()
    }

    pub fn names(&self) -> Vec<&String> {
        self.slow.keys().collect()
    }
}

impl Slow {
    /// For one that has this many games, which are played `jobs` at a time.
    pub fn note(&self, games: usize, jobs: usize) -> String {
        let Self {
            name, role, seen, ..
        } = self;
        let cost = self
            .a_game
            .mul_f64(games as f64 / jobs.min(games).max(1) as f64);
        format!(
            "Note: {name}'s {role} {seen}, so its {} could take {}. Everyone else's come first. --game-time limits a plugin's total in a game, and --exclude {} leaves them out.",
            text::count(games, "game"),
            text::duration(cost),
            text::shell_word(name)
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Who is slow after one game in which players `0`, `1`, … thought for these milliseconds.
    fn slow_after(millis: &[u64]) -> Vec<String> {
        let part = |millis: &u64| Part {
            score: 0,
            forfeit: None,
            thinking_us: millis * 1000,
            loading_us: 0,
            slowest_us: 0,
            slowest_step: 0,
        };
        let parts = Vec::from_iter(
            (0..)
                .map(|n: u32| n.to_string())
                .zip(millis.iter().map(part)),
        );
        let mut pace = Pace::default();
        pace.finished(parts.iter().map(|(name, part)| (&**name, Role::Wolf, part)));
        pace.news().into_iter().map(|slow| slow.name).collect()
    }

    #[test]
    fn only_students_who_take_long_and_stand_out_are_slow() {
        assert_eq!(slow_after(&[3000, 1, 300, 2]), ["2", "0"]);
        assert_eq!(slow_after(&[2000, 3000, 9000]), [""; 0]);
        assert_eq!(slow_after(&[1, 200]), [""; 0]);
        assert_eq!(
            slow_after(&[1, 900, 900, 900, 900, 900, 900, 900]).len(),
            MOST_NAMED
        );
    }
}
