//! What the store keeps of a game besides its summary.

use super::{Act, FireLog, PlayedFire, Rules};
use crate::game::Summary;
use crate::game::match_up::Leg;
use crate::game::record::{self, RecordError};
use crate::seats::{Conduct, Printed};
use plugin_api::CellSet;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Detail {
    /// A bit for each cell, from the top left in the lowest.
    forest: u64,
    /// As in a record.
    moves: String,
    /// The Offense's and the Defense's, with whether there was more.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    printed: Option<[(Vec<Printed>, bool); 2]>,
}

pub fn write(PlayedFire { game, conduct, .. }: &PlayedFire) -> String {
    let any = conduct.iter().any(|conduct| !conduct.printed.is_empty());
    let detail = Detail {
        forest: game.forest.bits(),
        moves: Act::spell(&game.moves),
        printed: any.then(|| conduct.clone().map(|one| (one.printed, one.truncated))),
    };
    record::raw(&detail).to_string()
}

/// Referees the stored moves again.
pub fn read(
    rules: &Rules,
    detail: &str,
    summary: &Summary,
    names: &[&str],
    seed: u64,
) -> Result<PlayedFire, RecordError> {
    let detail: Detail = record::parse(detail)?;
    let untrue = || RecordError::Damaged("its moves do not give its result".into());
    let moves = Act::read(&detail.moves).map_err(|_| untrue())?;
    let forfeits = summary
        .parts
        .iter()
        .filter_map(|part| part.forfeit.as_deref());
    let forest = CellSet::from_bits(detail.forest);
    let (game, _, flaw) = FireLog::from_moves(
        forest,
        rules.forest.start(),
        rules.steps,
        moves,
        forfeits.cloned().collect(),
    );
    let mut printed = detail.printed.unwrap_or_default();
    let conduct = [0, 1].map(|side| Conduct {
        printed: std::mem::take(&mut printed[side].0),
        truncated: printed[side].1,
        thinking_us: summary.parts[side].thinking_us,
        loading_us: summary.parts[side].loading_us,
        slowest_us: summary.parts[side].slowest_us,
        slowest_step: summary.parts[side].slowest_step,
        ..Conduct::default()
    });
    let played = PlayedFire {
        players: [0, 1].map(|side| names[side].into()),
        seed,
        round: 1,
        game,
        conduct,
    };
    let is_true = flaw.is_none() && Leg::of(&played) == Leg::stored(summary);
    is_true.then_some(played).ok_or_else(untrue)
}
