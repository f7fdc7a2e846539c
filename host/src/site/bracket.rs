//! The playoff, as the front page draws it.

use super::Site;
use crate::competition::{Bout, Playoff, Results, Tie};
use std::collections::HashMap;

pub struct Stage {
    pub name: String,
    pub ties: Vec<Card>,
}

/// One tie.
pub struct Card {
    /// One for a bye.
    pub players: Vec<Line>,
    /// The replay of the last time that it was played.
    pub decider: Option<String>,
    /// Those of the times before, which ended level.
    pub level: Vec<String>,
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
    let places: HashMap<_, _> = listed
        .map(|(place, listed)| (listed.bout.seed, place))
        .collect();
    let card = |tie: &Tie| {
        let line = |entry: usize| {
            let last = tie.bouts.last().into_iter();
            let parts = last.flat_map(|bout| results.parts(bout));
            let own: Vec<_> = parts.filter(|part| part.0 == entry).collect();
            let scored = tie
                .bouts
                .last()
                .and_then(|bout| match results.contest.game.match_ups() {
                    Some(words) => {
                        let match_up = results.summaries.match_up(&results.contest, bout)?;
                        Some(match_up.shown(usize::from(bout.players[1] == entry), words))
                    }
                    None => Some(own.first()?.2.score),
                });
            Line {
                seed: playoff.seed_of(entry),
                name: public.names[entry].clone(),
                address: site.page_of(entry),
                score: if own.iter().any(|part| part.2.forfeit.is_some()) {
                    "forfeit".into()
                } else {
                    scored.map_or(String::new(), |score| score.to_string())
                },
                won: tie.winner == Some(entry),
            }
        };
        // A playoff is watched with an audience, so its replays hold the result back.
        let replay = |bout: &Bout| Some(site.replay(*places.get(&bout.seed)?)? + "&hold=1");
        let mut replays = Vec::from_iter(tie.bouts.iter().map(replay));
        Card {
            players: tie.entries().map(line).collect(),
            decider: replays.pop().flatten(),
            level: replays.into_iter().flatten().collect(),
            by_seed: tie.by_seed,
        }
    };
    let stage = |ties: &Vec<Tie>| Stage {
        name: Playoff::stage_name(ties),
        ties: ties.iter().map(card).collect(),
    };
    playoff.stages.iter().map(stage).collect()
}

/// What each of the playoff's bouts is called, by its seed: "Final", or "Final, tie-break 1".
pub fn stage_of_each(results: &Results) -> HashMap<u64, String> {
    let mut names = HashMap::new();
    for ties in results.playoff.iter().flat_map(|playoff| &playoff.stages) {
        let stage = Playoff::stage_name(ties);
        for bout in ties.iter().flat_map(|tie| &tie.bouts) {
            let name = match bout.round - 1 {
                0 => stage.clone(),
                number => format!("{stage}, tie-break {number}"),
            };
            names.insert(bout.seed, name);
        }
    }
    names
}
