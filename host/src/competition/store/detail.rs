//! What the store keeps of a forest-fire game besides its summary. A heat is kept as its record.

use super::to_json;
use crate::competition::Summary;
use crate::games::fire::{Act, Game, Played};
use crate::games::{Conduct, Printed};
use plugin_api::CellSet;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Detail {
    /// A bit for each cell, from the top left in the lowest.
    forest: u64,
    /// As in a record.
    moves: String,
    /// The Offense's and the Defense's, with whether there was more.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    printed: Option<[(Vec<Printed>, bool); 2]>,
}

pub fn fire_detail(Played { game, conduct, .. }: Played) -> String {
    let printed = conduct.iter().any(|conduct| !conduct.printed.is_empty());
    let printed = printed.then(|| conduct.map(|conduct| (conduct.printed, conduct.truncated)));
    to_json(&Detail {
        forest: game.forest.bits(),
        moves: Act::spell(&game.moves),
        printed,
    })
}

/// Referees the stored moves again. `None` if they do not give the stored result.
pub fn fire_played(
    detail: Detail,
    summary: &Summary,
    players: [String; 2],
    seed: u64,
    step_limit: u32,
) -> Option<Played> {
    let forfeits = summary
        .parts
        .iter()
        .filter_map(|part| part.forfeit.as_deref().cloned())
        .collect();
    let (game, _, flaw) = Game::from_moves(
        CellSet::from_bits(detail.forest),
        step_limit,
        Act::read(&detail.moves).ok()?,
        forfeits,
    );
    let mut parts = summary.parts.iter();
    let conduct = detail
        .printed
        .unwrap_or_default()
        .map(|(printed, truncated)| {
            let part = parts.next();
            let times = part.map(|part| (part.thinking_us, part.slowest_us, part.slowest_step));
            let (thinking_us, slowest_us, slowest_step) = times.unwrap_or_default();
            Conduct {
                printed,
                truncated,
                thinking_us,
                slowest_us,
                slowest_step,
            }
        });
    (flaw.is_none() && game.tally() == summary.tally()).then_some(Played {
        players,
        seed,
        round: 1,
        game,
        conduct,
    })
}
