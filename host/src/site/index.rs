//! The players and bouts that the site lists, in its own order.
//!
//! That follows the published names. The schedule's own order follows the usernames, and would give
//! an anonymous class away to anyone who has the class list.

use super::public::Public;
use crate::competition::{Bout, Results, Row, Status};
use crate::game::match_up::MatchUp;
use std::collections::HashSet;

pub struct Index<'a> {
    /// How many of the first rounds the site lists, bout by bout.
    pub rounds: u32,
    /// Those rounds and everyone's extremes, and then the playoff.
    pub bouts: Vec<Listed<'a>>,
    /// The entries but for late ones, best first, and then those that are not ranked.
    pub order: Vec<usize>,
    /// The late entries, best first.
    pub late: Vec<usize>,
    /// The row of each entry that is ranked, even if it is gone.
    pub rows: Vec<Option<&'a Row>>,
    /// The worst and the best heat of each entry that has played in any.
    pub extremes: Vec<Option<Extremes<'a>>>,
}

pub struct Listed<'a> {
    pub bout: &'a Bout,
    /// In order of published name.
    pub players: Vec<usize>,
    /// If it is a finished match-up, with its players in that order.
    pub match_up: Option<MatchUp>,
    /// See [`Public::id`].
    pub id: u32,
    /// False until its file of games has been written.
    pub has_replay: bool,
}

/// Two of one player's heats.
#[derive(Clone, Copy)]
pub struct Extremes<'a> {
    pub worst: &'a Bout,
    pub best: &'a Bout,
}

impl<'a> Index<'a> {
    pub fn new(results: &'a Results, public: &Public, rounds: u32) -> Self {
        let list = |bout: &'a Bout| {
            let players = public.sorted(bout.players.iter().copied());
            let mut match_up = results.summaries.match_up(&results.contest, bout);
            if let Some(MatchUp(games)) = match_up.as_mut().filter(|_| players != bout.players) {
                games.reverse();
            }
            Listed {
                bout,
                players,
                match_up,
                id: public.id(results, bout),
                has_replay: false,
            }
        };
        let extremes = extremes(results);
        let both = extremes.iter().flatten();
        let extreme: HashSet<u64> = both
            .flat_map(|own| [own.worst.seed, own.best.seed])
            .collect();
        let mut bouts: Vec<Listed> = results
            .bouts()
            .filter(|bout| bout.playoff || bout.round <= rounds || extreme.contains(&bout.seed))
            .map(list)
            .collect();
        bouts.sort_by_cached_key(|Listed { bout, players, .. }| {
            let places = Vec::from_iter(players.iter().map(|&entry| public.places[entry]));
            (bout.playoff, places, bout.round)
        });

        let mut order = public.sorted(0..public.names.len());
        let mut rows = vec![None; order.len()];
        for row in results.standings.iter().chain(&results.gone) {
            rows[row.entry] = Some(row);
        }
        order.sort_by_key(|&entry| rows[entry].map_or(usize::MAX, |row| row.rank));
        let entries = &results.contest.manifest.entries;
        let late =
            Vec::from_iter(order.extract_if(.., |entry| entries[*entry].status == Status::Late));
        Self {
            rounds,
            bouts,
            order,
            late,
            rows,
            extremes,
        }
    }

    pub fn rank(&self, entry: usize) -> Option<usize> {
        Some(self.rows[entry]?.rank)
    }

    /// The rows of the standings, which late entries have no part in.
    pub fn field(&self) -> impl Iterator<Item = &'a Row> + Clone {
        self.order.iter().filter_map(|&entry| self.rows[entry])
    }
}

fn extremes(results: &Results) -> Vec<Option<Extremes<'_>>> {
    let contest = &results.contest;
    let mut heats = vec![Vec::new(); contest.manifest.entries.len()];
    let in_heats = contest.game.match_ups().is_none();
    for bout in contest.bouts.iter().take_while(|_| in_heats) {
        let scores = results.summaries.scores(contest, bout).unwrap_or_default();
        for (&entry, score) in bout.players.iter().zip(scores) {
            // The seed settles ties, which the schedule's order would settle by username.
            let heat = ((score, bout.round, bout.seed), bout);
            heats[entry].extend(contest.counts_for(bout, entry).then_some(heat));
        }
    }
    let ends = heats.into_iter().map(|own| {
        Some(Extremes {
            worst: own.iter().min_by_key(|heat| heat.0)?.1,
            best: own.iter().max_by_key(|heat| heat.0)?.1,
        })
    });
    ends.collect()
}
