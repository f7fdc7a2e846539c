//! The match-ups that went worst for the first player.

use crate::game::match_up::{Leg, MatchUp};
use crate::game::{Played, Words};
use crate::seats::Side;
use crate::text::table::Table;
use std::collections::BTreeMap;

pub struct Worst {
    wanted: usize,
    /// By margin, and then by round. The games are left out where they are kept elsewhere, or not wanted.
    rounds: BTreeMap<(i64, u32), Vec<Box<dyn Played>>>,
}

impl Worst {
    pub fn new(wanted: usize) -> Self {
        Self {
            wanted,
            rounds: BTreeMap::new(),
        }
    }

    /// The margin of `player`, and the round. A lone game counts as if nothing were scored in the other.
    pub(super) fn key(player: &str, games: &[Box<dyn Played>]) -> (i64, u32) {
        let lone = Leg::of(&*games[0]);
        let margin = match MatchUp::of(games) {
            Some(match_up) => match_up.margin(0),
            None if games[0].players()[0].name == player => lone.counted(Side::First),
            None => -lone.counted(Side::Second),
        };
        (margin, games[0].deal().1)
    }

    pub(super) fn add(&mut self, key: (i64, u32), games: Vec<Box<dyn Played>>) {
        self.rounds.insert(key, games);
        if self.rounds.len() > self.wanted {
            self.rounds.pop_last();
        }
    }

    /// The worst first.
    pub fn rounds(&self) -> Vec<u32> {
        self.rounds.keys().map(|key| key.1).collect()
    }

    /// Their games, the worst first. `all` is every round's, if those were kept instead.
    pub fn games(self, all: Vec<Box<dyn Played>>) -> Vec<Box<dyn Played>> {
        let mut others: BTreeMap<u32, Vec<_>> = BTreeMap::new();
        for game in all {
            others.entry(game.deal().1).or_default().push(game);
        }
        let games = self
            .rounds
            .into_iter()
            .map(|((_, round), own)| others.remove(&round).unwrap_or(own));
        games.flatten().collect()
    }

    /// `again` gives the command that plays one round.
    pub fn text(&self, name: &str, words: &Words, again: impl Fn(u32) -> String) -> String {
        let margin = format!(">{}", crate::text::capitalised(words.margin));
        let mut table = Table::new(&[">Round", &margin, "To play it again"]);
        for &(margin, round) in self.rounds.keys() {
            table.row([round.to_string(), format!("{margin:+}"), again(round)]);
        }
        format!("{name}'s worst match-ups:\n\n{}", table.render())
    }
}
