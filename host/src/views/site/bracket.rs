//! The playoff, as the front page draws it.

use super::Site;
use crate::competition::{Playoff, Tie};
use std::collections::BTreeMap;

pub struct Stage {
    pub name: String,
    pub ties: Vec<Card>,
}

/// One tie.
pub struct Card {
    /// One for a bye.
    pub players: Vec<Line>,
    /// A replay for each time that it was played.
    pub replays: Vec<String>,
    pub by_seed: bool,
}

pub struct Line {
    pub seed: usize,
    pub name: String,
    pub address: String,
    /// In the last bout: its score, which in a match-up is that on the first side.
    pub score: String,
    pub won: bool,
}

pub fn stages(site: &Site, playoff: &Playoff) -> Vec<Stage> {
    let (results, public, index) = (site.results, &site.public, &site.index);
    let listed = index.bouts.iter().enumerate();
    let listed = listed.filter(|(_, listed)| listed.bout.playoff);
    let places: BTreeMap<_, _> = listed
        .map(|(place, listed)| ((&listed.bout.players, listed.bout.round), place))
        .collect();
    let card = |tie: &Tie| {
        let line = |entry: usize| {
            let last = tie.bouts.last().into_iter();
            let parts = last.flat_map(|bout| results.parts(bout));
            let own: Vec<_> = parts.filter(|part| part.0 == entry).collect();
            let scored = own
                .iter()
                .find(|part| part.1 == results.contest.game.seats[0]);
            Line {
                seed: playoff.seed_of(entry),
                name: public.names[entry].clone(),
                address: public.address(entry),
                score: if own.iter().any(|part| part.2.forfeit.is_some()) {
                    "forfeit".into()
                } else {
                    scored.map_or(String::new(), |part| part.2.score.to_string())
                },
                won: tie.winner == Some(entry),
            }
        };
        let replays = tie
            .bouts
            .iter()
            .filter_map(|bout| index.replay(*places.get(&(&bout.players, bout.round))?));
        Card {
            players: tie.entries().map(line).collect(),
            replays: replays.collect(),
            by_seed: tie.by_seed,
        }
    };
    let stage = |ties: &Vec<Tie>| Stage {
        name: Playoff::stage_name(ties),
        ties: ties.iter().map(card).collect(),
    };
    playoff.stages.iter().map(stage).collect()
}
