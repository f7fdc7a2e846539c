//! The forfeits of many games, each kind told once.

use crate::game::Played;
use crate::seats::{ForfeitKind, Role};
use crate::text;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// `T` says which game it was, for the command that plays it again.
pub struct Forfeits<T>(BTreeMap<(String, Role, ForfeitKind), Alike<T>>);

struct Alike<T> {
    count: u64,
    /// Of the earliest.
    round: u32,
    which: T,
    report: String,
}

impl<T> Default for Forfeits<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Copy> Forfeits<T> {
    pub fn add(&mut self, played: &dyn Played, round: u32, which: T) {
        for player in played.players() {
            let Some((forfeit, explanation)) = player.forfeit.zip(player.explanation()) else {
                continue;
            };
            let key = (player.name.to_owned(), player.role, forfeit.kind);
            // A heat's report is its scores, and a match-up's is the board.
            let report = || {
                if played.players().len() > 2 {
                    explanation.clone()
                } else {
                    played.text()
                }
            };
            let first = |count| Alike {
                count,
                round,
                which,
                report: report(),
            };
            let alike = self.0.entry(key).or_insert_with(|| first(0));
            if round < alike.round {
                *alike = first(alike.count);
            }
            alike.count += 1;
        }
    }

    /// A paragraph for each kind.
    pub fn text(&self, command: impl Fn(u32, T) -> String) -> Vec<String> {
        let paragraph = |((name, role, kind), alike): (&(String, Role, ForfeitKind), &Alike<T>)| {
            format!(
                "{name} ({role}) forfeited {} ({kind}). The first was in round {}: {}\nTo play that round again: {}",
                text::count(alike.count, "game"),
                alike.round,
                alike.report,
                command(alike.round, alike.which),
            )
        };
        self.0.iter().map(paragraph).collect()
    }

    pub fn json(&self, command: impl Fn(u32, T) -> String) -> Value {
        let each = self.0.iter().map(|((name, role, kind), alike)| {
            json!({
                "name": name, "role": role.name(), "kind": kind, "games": alike.count,
                "round": alike.round, "command": command(alike.round, alike.which),
            })
        });
        each.collect()
    }
}
