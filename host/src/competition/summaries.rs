//! The latest result of each game that has been played.

use super::identity::Key;
use super::{Bout, Contest};
use crate::game::match_up::{MatchUp, Tally};
use crate::game::{Part, Summary};
use std::collections::HashMap;

#[derive(Default)]
pub struct Summaries(HashMap<Key, Stored>);

pub(super) struct Stored {
    /// 0 until `--retry-forfeits` plays it again.
    pub attempt: u32,
    pub summary: Summary,
}

impl Summaries {
    pub(super) fn insert(&mut self, key: Key, stored: Stored) {
        if self
            .get(key)
            .is_none_or(|known| known.attempt < stored.attempt)
        {
            self.0.insert(key, stored);
        }
    }

    pub(super) fn get(&self, key: Key) -> Option<&Stored> {
        self.0.get(&key)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub fn game(&self, contest: &Contest, bout: &Bout, game: usize) -> Option<&Summary> {
        Some(&self.get(contest.key(bout, game))?.summary)
    }

    /// `None` for a heat, and until both games have been played.
    pub fn match_up(&self, contest: &Contest, bout: &Bout) -> Option<MatchUp> {
        contest.game.match_ups()?;
        let tally = |game| self.game(contest, bout, game).map(Tally::stored);
        Some(MatchUp([tally(0)?, tally(1)?]))
    }

    /// Of a finished bout: each player's margin or score, which is `None` after a forfeit.
    pub fn scores(&self, contest: &Contest, bout: &Bout) -> Option<Vec<Option<i64>>> {
        if contest.game.match_ups().is_some() {
            return Some(self.match_up(contest, bout)?.scores().into());
        }
        let score = |part: &Part| part.forfeit.is_none().then_some(part.score as i64);
        Some(
            self.game(contest, bout, 0)?
                .parts
                .iter()
                .map(score)
                .collect(),
        )
    }

    /// How many of these bouts' games have no result.
    pub fn unplayed<'a>(
        &self,
        contest: &Contest,
        bouts: impl IntoIterator<Item = &'a Bout>,
    ) -> usize {
        let keys = contest.keys(bouts).into_iter();
        keys.filter(|&(key, _)| self.get(key).is_none()).count()
    }
}
