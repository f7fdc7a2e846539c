//! Who plays whom. It knows nothing of playing.

use super::{Manifest, heats};
use crate::error::{Error, Result};
use crate::game::{Format, values};
use crate::seeds;
use std::fmt;
use std::str::FromStr;

/// Beyond these, the results would no longer fit in a laptop's memory or on its disk.
const MAX_MATCH_UPS: u64 = 2_000_000;
const MAX_SEATS_IN_HEATS: u64 = 200_000;

/// A match-up of two games, or a heat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bout {
    /// From 1. In a playoff, which try at settling the tie it is.
    pub round: u32,
    /// Places in [`Manifest::entries`], in rising order. The first has the first side in a match-up's first game.
    pub players: Vec<usize>,
    /// Unranked house players that fill a heat's spare seats.
    pub fillers: usize,
    /// With it, the game's own command plays the bout again.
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
        let purpose = if playoff { "playoff" } else { "bout" };
        let seed = seeds::derive(manifest.seed, purpose, &parts);
        Self {
            round,
            players,
            fillers,
            seed,
            playoff,
        }
    }
}

/// Round by round. A round does not depend on how many follow it.
pub(super) fn bouts(manifest: &Manifest, format: &Format) -> Result<Vec<Bout>> {
    let (entries, run) = (&manifest.entries, &manifest.conditions);
    let (ranked, against): (Vec<_>, Vec<_>) =
        (0..entries.len()).partition(|&at| entries[at].ranked);
    let (players, pairs) = (
        ranked.len(),
        ranked.len() * ranked.len().saturating_sub(1) / 2,
    );
    let (each_round, limit, what) = match (format, against.len()) {
        (Format::MatchUps(_), 0) => (pairs, MAX_MATCH_UPS, "match-ups"),
        (Format::MatchUps(_), opponents) => (players * opponents, MAX_MATCH_UPS, "match-ups"),
        (Format::Heats { .. }, _) => (players, MAX_SEATS_IN_HEATS, "seats in heats"),
    };
    let size = each_round as u64 * u64::from(run.rounds);
    if size > limit {
        let problem = format!("{size} {what} is more than the limit of {limit}. Lower --rounds.");
        return Err(Error::Usage(problem));
    }
    let mut draw = heats::Draw::new(players, run.heat_size, manifest.seed);
    let mut bouts = Vec::new();
    for round in 1..=run.rounds {
        let mut add =
            |players, fillers| bouts.push(Bout::new(manifest, round, players, fillers, false));
        match (format, against.is_empty()) {
            (Format::MatchUps(_), everyone) => {
                for (index, &one) in ranked.iter().enumerate() {
                    let others = if everyone {
                        &ranked[index + 1..]
                    } else {
                        &against
                    };
                    others.iter().for_each(|&other| add(vec![one, other], 0));
                }
            }
            (Format::Heats { .. }, true) => {
                for heat in draw.next_round() {
                    let fillers = draw.size() - heat.len();
                    add(heat.iter().map(|&index| ranked[index]).collect(), fillers);
                }
            }
            (Format::Heats { .. }, false) => {
                ranked
                    .iter()
                    .for_each(|&one| add([&[one], &against[..]].concat(), 0));
            }
        }
    }
    Ok(bouts)
}

pub const MAX_SHARDS: u32 = 1000;

/// One of the parts into which a schedule is split.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    pub number: u32,
    pub of: u32,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let (number, of) = text.split_once('/')?;
            let of = values::whole(of, 1..=MAX_SHARDS).ok()?;
            Some(Self {
                number: values::whole(number, 1..=of).ok()?,
                of,
            })
        };
        read().ok_or_else(|| {
            format!("give I/N, such as 2/8, with I from 1 to N and N at most {MAX_SHARDS}")
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

impl Shard {
    pub(super) fn all(of: u32) -> impl Iterator<Item = Self> {
        (1..=of).map(move |number| Self { number, of })
    }

    /// Dealt like cards, so that a slow student's games are spread over all shards.
    pub(super) fn share(self, bouts: &[Bout]) -> impl Iterator<Item = &Bout> {
        let from_its_first = bouts.iter().skip(self.number as usize - 1);
        from_its_first.step_by(self.of as usize)
    }
}
