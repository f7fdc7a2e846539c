//! The order in which the site keeps players and bouts, and so the address of each replay.
//!
//! It follows the published names. The schedule's own order follows the usernames, and would give
//! an anonymous class away to anyone who has the class list.

use super::public::Public;
use crate::competition::{Bout, Results};
use crate::game::match_up::MatchUp;
use crate::seat::Side;

pub struct Index<'a> {
    /// How many of the first rounds the site lists, bout by bout.
    pub rounds: u32,
    /// Those rounds, and then the playoff.
    pub bouts: Vec<Listed<'a>>,
    /// The place of the first bout that has a replay. All that follow it have one too.
    pub first_replay: usize,
    /// How many replays share a file.
    pub per_file: usize,
    /// The entries, best first, and then those that are not ranked.
    pub order: Vec<usize>,
    /// For each entry.
    pub ranks: Vec<Option<usize>>,
}

pub struct Listed<'a> {
    pub bout: &'a Bout,
    /// In order of published name.
    pub players: Vec<usize>,
    /// If it is a finished match-up, with its players in that order.
    pub match_up: Option<MatchUp>,
}

impl<'a> Index<'a> {
    pub fn new(results: &'a Results, public: &Public, rounds: u32) -> Self {
        let contest = &results.contest;
        let mut order: Vec<usize> = (0..public.names.len()).collect();
        order.sort_by_key(|&entry| &public.names[entry]);
        let mut place = vec![0; order.len()];
        (0..).zip(&order).for_each(|(at, &entry)| place[entry] = at);

        let list = |bout: &'a Bout| {
            let mut players = bout.players.clone();
            players.sort_by_key(|&entry| place[entry]);
            let mut match_up = results.summaries.match_up(contest, bout);
            if let Some(MatchUp(games)) = match_up.as_mut().filter(|_| players != bout.players) {
                games.reverse();
            }
            Listed {
                bout,
                players,
                match_up,
            }
        };
        let mut bouts: Vec<Listed> = results
            .bouts()
            .filter(|bout| bout.playoff || bout.round <= rounds)
            .map(list)
            .collect();
        let places = |listed: &'_ Listed| -> Vec<usize> {
            listed.players.iter().map(|&entry| place[entry]).collect()
        };
        bouts.sort_by_cached_key(|listed| (listed.bout.playoff, places(listed), listed.bout.round));

        let mut ranks = vec![None; order.len()];
        for row in &results.standings {
            ranks[row.entry] = Some(row.rank);
        }
        order.sort_by_key(|&entry| ranks[entry].unwrap_or(usize::MAX));
        let (first_replay, per_file) = match contest.game.match_ups() {
            Some(_) => (0, 100),
            // A heat's replay is large, so only the playoff has them.
            None if contest.settings.game.fits_a_page() => {
                (bouts.partition_point(|one| !one.bout.playoff), 1)
            }
            None => (bouts.len(), 1),
        };
        Self {
            rounds,
            bouts,
            first_replay,
            per_file,
            order,
            ranks,
        }
    }

    /// The address, from the site's folder, of the replay of the bout in this place.
    pub fn replay(&self, place: usize) -> Option<String> {
        let number = place.checked_sub(self.first_replay)?;
        Some(format!(
            "replay.html#file={}&match={}",
            number / self.per_file,
            number % self.per_file
        ))
    }

    /// [`Index::replay`] from a player's page, at the game in which it has this side, if there are sides.
    pub fn replay_as(&self, place: usize, entry: usize, side: Option<Side>) -> Option<String> {
        let leads = self.bouts[place].players[0] == entry;
        let second = side.is_some_and(|side| leads == (side == Side::Second));
        let game = if second { "&game=2" } else { "" };
        Some(format!("../{}{game}", self.replay(place)?))
    }
}
