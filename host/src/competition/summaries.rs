//! The latest result of each game that has been played.

use super::identity::{Key, KeyMap};
use super::{Bout, Contest};
use crate::game::match_up::{Leg, MatchUp};
use crate::game::{Part, Summary};

#[derive(Default)]
pub struct Summaries {
    places: KeyMap<u32>,
    stored: Vec<Option<Stored>>,
    len: usize,
}

pub(super) struct Stored {
    /// 0 until `--retry-forfeits` plays it again.
    pub attempt: u32,
    pub summary: Summary,
}

impl Summaries {
    /// Sets places aside. Games are played and stored in a random order but read in the schedule's,
    /// and a million of them are read much faster when they lie that way.
    pub(super) fn make_room(&mut self, keys: impl ExactSizeIterator<Item = Key>) {
        self.places.reserve(keys.len());
        self.stored.reserve(keys.len());
        for key in keys {
            self.place(key);
        }
    }

    fn place(&mut self, key: Key) -> usize {
        *self.places.entry(key).or_insert_with(|| {
            self.stored.push(None);
            self.stored.len() as u32 - 1
        }) as usize
    }

    pub(super) fn insert(&mut self, key: Key, mut stored: Stored) {
        let place = self.place(key);
        match &self.stored[place] {
            Some(known) if known.attempt >= stored.attempt => return,
            Some(_) => {}
            None => self.len += 1,
        }
        // A parsed list has room to spare, and shrinking it in place would leave a hole.
        stored.summary.parts = stored.summary.parts.to_vec();
        self.stored[place] = Some(stored);
    }

    pub(super) fn get(&self, key: Key) -> Option<&Stored> {
        self.stored[*self.places.get(&key)? as usize].as_ref()
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub fn game(&self, contest: &Contest, bout: &Bout, game: usize) -> Option<&Summary> {
        Some(&self.get(contest.key(bout, game))?.summary)
    }

    /// `None` for a heat, and until both games have been played.
    pub fn match_up(&self, contest: &Contest, bout: &Bout) -> Option<MatchUp> {
        contest.game.match_ups()?;
        let tally = |game| self.game(contest, bout, game).map(Leg::stored);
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
