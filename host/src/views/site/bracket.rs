//! The playoff, as the front page draws it.

use super::Site;
use crate::competition::{Playoff, Tie};
use crate::games::Side;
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
    /// In the last bout: the trees that its Offense burned, or its wolves' score.
    pub score: String,
    pub won: bool,
}

pub fn stages(site: &Site, playoff: &Playoff) -> Vec<Stage> {
    let Site {
        results,
        cast,
        atlas,
        ..
    } = site;
    let listed = atlas
        .bouts
        .iter()
        .enumerate()
        .filter(|(_, listed)| listed.bout.playoff);
    let places: BTreeMap<_, _> = listed
        .map(|(place, listed)| ((&listed.bout.players, listed.bout.round), place))
        .collect();
    let card = |tie: &Tie| {
        let line = |entry: usize| {
            let parts = tie
                .bouts
                .last()
                .into_iter()
                .flat_map(|bout| results.parts(bout));
            let own: Vec<_> = parts.filter(|part| part.0 == entry).collect();
            let scored = own.iter().find(|part| part.1 != Side::Defense.role());
            Line {
                seed: 1 + playoff
                    .seeds
                    .iter()
                    .take_while(|&&seed| seed != entry)
                    .count(),
                name: cast.names[entry].clone(),
                address: cast.address(entry),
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
            .filter_map(|bout| atlas.replay(*places.get(&(&bout.players, bout.round))?));
        Card {
            players: std::iter::once(tie.players.0)
                .chain(tie.players.1)
                .map(line)
                .collect(),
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
