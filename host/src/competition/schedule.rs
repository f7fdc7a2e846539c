//! Who plays whom. It knows nothing of playing.

use super::{Manifest, heats};
use crate::games::seeds;
use crate::settings::GameKind;

/// A match-up of two games, or a heat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bout {
    /// From 1. In a playoff, which try at settling the tie it is.
    pub round: u32,
    /// Places in [`Manifest::entries`], in rising order. The first is the Offense of a match-up's first game.
    pub players: Vec<usize>,
    /// Unranked house wolves that fill a heat's spare seats.
    pub fillers: usize,
    /// With it, `host play` or `host critters` plays the bout again.
    pub seed: u64,
    pub playoff: bool,
}

impl Bout {
    pub(super) fn new(
        manifest: &Manifest,
        round: u32,
        mut players: Vec<usize>,
        fillers: usize,
        playoff: bool,
    ) -> Self {
        players.sort_unstable();
        let round_bytes = round.to_le_bytes();
        let names = players
            .iter()
            .map(|&player| manifest.entries[player].name.as_bytes());
        let parts: Vec<&[u8]> = [&round_bytes[..]].into_iter().chain(names).collect();
        let seed = seeds::derive(
            manifest.seed,
            if playoff { "playoff" } else { "bout" },
            &parts,
        );
        Self {
            round,
            players,
            fillers,
            seed,
            playoff,
        }
    }
}

/// The ranked entries, and those named by `--against`.
fn sides(manifest: &Manifest) -> (Vec<usize>, Vec<usize>) {
    (0..manifest.entries.len()).partition(|&entry| manifest.entries[entry].ranked)
}

/// At least the number of bouts, found without listing them.
pub(super) fn size(manifest: &Manifest) -> u64 {
    let (ranked, opponents) = sides(manifest);
    let each_round = match (manifest.format.game, opponents.len()) {
        (GameKind::Fire, 0) => ranked.len() * ranked.len().saturating_sub(1) / 2,
        (GameKind::Fire, opponents) => ranked.len() * opponents,
        (GameKind::Critters, _) => ranked.len(),
    };
    each_round as u64 * u64::from(manifest.format.rounds)
}

/// Round by round. A round does not depend on how many follow it.
pub(super) fn bouts(manifest: &Manifest) -> Vec<Bout> {
    let (ranked, opponents) = sides(manifest);
    let mut draw = heats::Draw::new(ranked.len(), manifest.format.heat_size, manifest.seed);
    let mut bouts = Vec::new();
    for round in 1..=manifest.format.rounds {
        let mut add =
            |players, fillers| bouts.push(Bout::new(manifest, round, players, fillers, false));
        match manifest.format.game {
            GameKind::Fire => {
                for (index, &one) in ranked.iter().enumerate() {
                    let others = if opponents.is_empty() {
                        &ranked[index + 1..]
                    } else {
                        &opponents
                    };
                    others.iter().for_each(|&other| add(vec![one, other], 0));
                }
            }
            GameKind::Critters if opponents.is_empty() => {
                for heat in draw.next_round() {
                    add(
                        heat.iter().map(|&index| ranked[index]).collect(),
                        draw.size() - heat.len(),
                    );
                }
            }
            GameKind::Critters => ranked
                .iter()
                .for_each(|&one| add([&[one], &opponents[..]].concat(), 0)),
        }
    }
    bouts
}
