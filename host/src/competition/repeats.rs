//! Whether rounds repeat, as they do where neither the game nor the players use chance.

use super::{Contest, Summaries, schedule};
use std::collections::HashMap;

/// A player's games are taken to repeat once this many of its match-ups have, move for move.
const ENOUGH: usize = 5;

/// The round after which that can first be known, in a game that may have no chance in it.
pub(super) fn first_known(contest: &Contest) -> Option<u32> {
    let each_round = schedule::bouts_for_each(&contest.manifest, &contest.game.format);
    contest.game.own?;
    Some(1 + ENOUGH.div_ceil(each_round.max(1)) as u32)
}

/// Whether more rounds would tell nothing of any ranked player.
pub(super) fn of_everyone(contest: &Contest, summaries: &Summaries) -> bool {
    let mut all = contest
        .manifest
        .entries
        .iter()
        .zip(of_entries(contest, summaries));
    all.all(|(entry, repeats)| repeats || !entry.ranked)
}

/// For each entry, whether every one of its match-ups has gone as the first against that opponent did.
pub(super) fn of_entries(contest: &Contest, summaries: &Summaries) -> Vec<bool> {
    // `None` once one has gone otherwise.
    let mut repeated = vec![Some(0); contest.manifest.entries.len()];
    let mut firsts = HashMap::new();
    for bout in contest
        .bouts
        .iter()
        .take_while(|_| contest.game.own.is_some())
    {
        let digests = [0, 1].map(|game| summaries.game(contest, bout, game)?.digest);
        let Some(first) = firsts.insert(&bout.players, digests) else {
            continue;
        };
        let is_same = first == digests && !digests.contains(&None);
        for &entry in bout
            .players
            .iter()
            .filter(|&&at| contest.counts_for(bout, at))
        {
            repeated[entry] = repeated[entry].filter(|_| is_same).map(|count| count + 1);
        }
    }
    Vec::from_iter(repeated.iter().map(|&count| count >= Some(ENOUGH)))
}
