//! The forfeits of games that are not stored, each kind told once.

use super::Played;
use crate::seats::{ForfeitKind, Role};
use crate::text;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// By player, role and kind. `T` says which game of its round one was, for the command that plays it again.
#[derive(Default)]
pub struct Forfeits<T>(BTreeMap<(String, Role, ForfeitKind), Group<T>>);

/// How many there were, and the earliest.
pub struct Group<T> {
    pub count: u64,
    pub round: u32,
    which: T,
    report: String,
}

impl<T: Copy> Forfeits<T> {
    pub fn add(&mut self, played: &dyn Played, round: u32, which: T) {
        let players = played.players();
        for player in &players {
            let Some(forfeit) = player.forfeit else {
                continue;
            };
            let first = |count| Group {
                count,
                round,
                which,
                // A heat's report is its scores, and a match-up's is the board.
                report: match players.len() {
                    2 => played.text(),
                    _ => forfeit.explain(player.name, player.role),
                },
            };
            let key = (player.name.to_owned(), player.role, forfeit.kind);
            let group = self.0.entry(key).or_insert_with(|| first(0));
            if round < group.round {
                *group = first(group.count);
            }
            group.count += 1;
        }
    }

    pub fn groups(&self) -> impl Iterator<Item = (ForfeitKind, &Group<T>)> {
        self.0.iter().map(|((.., kind), group)| (*kind, group))
    }

    /// A paragraph for each kind.
    pub fn text(&self, command: impl Fn(u32, T) -> String) -> Vec<String> {
        let paragraphs = self.0.iter().map(|((name, role, kind), group)| {
            format!(
                "{name} ({role}) forfeited {} ({kind}). The first was in round {}: {}\nTo play that round again: {}",
                text::count(group.count, "game"),
                group.round,
                group.report,
                command(group.round, group.which),
            )
        });
        paragraphs.collect()
    }

    pub fn json(&self, command: impl Fn(u32, T) -> String) -> Value {
        let each = self.0.iter().map(|((name, role, kind), group)| {
            json!({
                "name": name, "role": role.name(), "kind": kind, "games": group.count,
                "round": group.round, "command": command(group.round, group.which),
            })
        });
        each.collect()
    }
}
