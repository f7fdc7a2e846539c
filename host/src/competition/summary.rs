//! As much of each stored game as standings and reports need. It is stored as JSON.

use super::contest::Key;
use super::{Bout, Contest};
use crate::games::fire::{self, Tally, Verdict};
use crate::games::{Conduct, Forfeit, critters};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// In the forest; 0 for a heat.
    pub trees: u8,
    /// In the order of [`Contest::seats`].
    pub parts: Vec<Part>,
}

/// One player's part in a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    /// The trees burned in the game, or the wolf's score.
    pub score: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<Box<Forfeit>>,
    pub thinking_us: u64,
    pub slowest_us: u64,
    pub slowest_step: u32,
}

impl Part {
    fn new(score: u64, forfeit: Option<&Forfeit>, conduct: &Conduct) -> Self {
        let Conduct {
            thinking_us,
            slowest_us,
            slowest_step,
            ..
        } = *conduct;
        Self {
            score,
            forfeit: forfeit.cloned().map(Box::new),
            thinking_us,
            slowest_us,
            slowest_step,
        }
    }
}

impl Summary {
    pub(super) fn of_game(fire::Played { game, conduct, .. }: &fire::Played) -> Self {
        let part = |side| {
            Part::new(
                game.board.burned() as u64,
                game.forfeit(side),
                &conduct[side as usize],
            )
        };
        Self {
            trees: game.forest.len() as u8,
            parts: crate::games::Side::BOTH.map(part).into(),
        }
    }

    /// `wolves` are the owners to keep, in order.
    pub(super) fn of_heat<'a>(
        critters::Played { game, conduct }: &critters::Played,
        wolves: impl Iterator<Item = &'a str>,
    ) -> Self {
        let part = |index| {
            Part::new(
                game.score(index),
                game.standings[index].forfeit.as_ref(),
                &conduct[index],
            )
        };
        Self {
            trees: 0,
            parts: wolves
                .filter_map(|owner| game.setup.wolf_of(owner))
                .map(part)
                .collect(),
        }
    }

    /// Of a forest-fire game.
    pub fn tally(&self) -> Tally {
        let forfeited = [0, 1].map(|side| self.parts[side].forfeit.is_some());
        Tally {
            trees: self.trees,
            burned: self.parts[0].score as u8,
            forfeited,
        }
    }
}

/// The latest result of each game that has been played.
#[derive(Default)]
pub struct Summaries(pub(super) HashMap<Key, Stored>);

pub(super) struct Stored {
    /// 0 until `--retry-forfeits` plays it again.
    pub attempt: u32,
    pub summary: Summary,
}

impl Summaries {
    pub(super) fn insert(&mut self, key: Key, stored: Stored) {
        if self
            .0
            .get(&key)
            .is_none_or(|known| known.attempt < stored.attempt)
        {
            self.0.insert(key, stored);
        }
    }

    pub fn game(&self, contest: &Contest, bout: &Bout, game: usize) -> Option<&Summary> {
        self.0
            .get(&contest.key(bout, game))
            .map(|stored| &stored.summary)
    }

    /// A bout's games, if all have been played.
    pub fn bout(&self, contest: &Contest, bout: &Bout) -> Option<Vec<&Summary>> {
        (0..contest.games_per_bout())
            .map(|game| self.game(contest, bout, game))
            .collect()
    }

    /// Of a match-up, for its players in order.
    pub fn verdict(&self, contest: &Contest, bout: &Bout) -> Option<Verdict> {
        Some(fire::judge([
            self.game(contest, bout, 0)?.tally(),
            self.game(contest, bout, 1)?.tally(),
        ]))
    }

    /// How many of these bouts' games have no result.
    pub fn unplayed<'a>(
        &self,
        contest: &Contest,
        bouts: impl IntoIterator<Item = &'a Bout>,
    ) -> usize {
        let missing = |bout| {
            (0..contest.games_per_bout())
                .filter(|&game| self.game(contest, bout, game).is_none())
                .count()
        };
        bouts.into_iter().map(missing).sum()
    }
}
