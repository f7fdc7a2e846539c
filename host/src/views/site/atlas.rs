//! The order in which the site keeps players and bouts, and so the address of each replay.
//!
//! It follows the published names. The schedule's own order follows the usernames, and would give
//! an anonymous class away to anyone who has the class list.

use super::cast::Cast;
use crate::competition::{Bout, Results};
use crate::games::fire::Tally;
use crate::games::{Role, critters};
use crate::settings::GameKind;
use crate::views::reel::World;

pub struct Atlas<'a> {
    /// The schedule, and then the playoff.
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
    /// A finished match-up's two games, the first player's attack first.
    pub tallies: Option<[Tally; 2]>,
}

impl<'a> Atlas<'a> {
    pub fn new(results: &'a Results, cast: &Cast) -> Self {
        let contest = &results.contest;
        let mut order: Vec<usize> = (0..cast.names.len()).collect();
        order.sort_by_key(|&entry| &cast.names[entry]);
        let mut place = vec![0; order.len()];
        (0..)
            .zip(&order)
            .for_each(|(index, &entry)| place[entry] = index);

        let fire = contest.game() == GameKind::Fire;
        let list = |bout: &'a Bout| {
            let mut players = bout.players.clone();
            players.sort_by_key(|&entry| place[entry]);
            let first = usize::from(players != bout.players);
            let tally = |game| Some(results.summaries.game(contest, bout, game)?.tally());
            let tallies = fire
                .then(|| Some([tally(first)?, tally(1 - first)?]))
                .flatten();
            Listed {
                bout,
                players,
                tallies,
            }
        };
        let mut bouts: Vec<Listed> = results.bouts().map(list).collect();
        let places = |listed: &'_ Listed| -> Vec<usize> {
            listed.players.iter().map(|&entry| place[entry]).collect()
        };
        bouts.sort_by_cached_key(|listed| (listed.bout.playoff, places(listed), listed.bout.round));

        let mut ranks = vec![None; order.len()];
        for (entry, rank) in results.standings.ranks() {
            ranks[entry] = Some(rank);
        }
        order.sort_by_key(|&entry| ranks[entry].unwrap_or(usize::MAX));
        let (first_replay, per_file) = match contest.game() {
            GameKind::Fire => (0, 100),
            GameKind::Critters if playoff_fits(&contest.settings.critters) => {
                (contest.bouts.len(), 1)
            }
            GameKind::Critters => (bouts.len(), 1),
        };
        Self {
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

    /// [`Atlas::replay`], at the game in which this player has this role.
    pub fn replay_as(&self, place: usize, entry: usize, role: Role) -> Option<String> {
        let second = (self.bouts[place].players[0] == entry) == (role == Role::Defense);
        let game = if second && role != Role::Wolf {
            "&game=2"
        } else {
            ""
        };
        self.replay(place).map(|address| address + game)
    }
}

/// A playoff's world holds one more pack of wolves than a plain one.
fn playoff_fits(rules: &critters::Rules) -> bool {
    let critters = rules.counts.iter().sum::<u32>() + rules.count(plugin_api::Kind::Wolf);
    World::fits(critters.into(), rules.steps)
}
