//! Who plays whom. It knows nothing of playing.

use super::{Manifest, Status, heats, identity};
use crate::base::error::{Error, Result};
use crate::base::seeds;
use crate::game::{Format, values};
use std::fmt;
use std::str::FromStr;

pub const MAX_SHARDS: u32 = 1000;

/// Beyond these, the results would no longer fit in a laptop's memory or on its disk.
const MAX_MATCH_UPS: usize = 2_000_000;
const MAX_SEATS_IN_HEATS: usize = 200_000;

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
        let names = Vec::from_iter(
            players
                .iter()
                .map(|&at| identity::in_seed(&manifest.entries[at])),
        );
        let names = names.iter().map(|name| name.as_bytes());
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

/// Places in the manifest.
struct Field {
    ranked: Vec<usize>,
    /// Those named by `--against`.
    against: Vec<usize>,
    late: Vec<usize>,
}

impl Field {
    fn of(Manifest { entries, .. }: &Manifest) -> Self {
        let (late, on_time): (Vec<_>, Vec<_>) =
            (0..entries.len()).partition(|&at| entries[at].status == Status::Late);
        let (ranked, against) = on_time.into_iter().partition(|&at| entries[at].ranked);
        Self {
            ranked,
            against,
            late,
        }
    }

    fn opponents(&self) -> &[usize] {
        if self.against.is_empty() {
            &self.ranked
        } else {
            &self.against
        }
    }
}

/// How many bouts a ranked player has in each round.
pub(super) fn bouts_for_each(manifest: &Manifest, format: &Format) -> usize {
    let field = Field::of(manifest);
    match format {
        Format::MatchUps(_) => field.opponents().len() - usize::from(field.against.is_empty()),
        Format::Heats { .. } => 1,
    }
}

/// The most rounds that the limits allow. Late entries are not counted, so that none is ever refused.
pub(super) fn most_rounds(manifest: &Manifest, format: &Format) -> u32 {
    let field = Field::of(manifest);
    let seats = field.ranked.len() * bouts_for_each(manifest, format);
    let most = match format {
        Format::MatchUps(_) if field.against.is_empty() => MAX_MATCH_UPS / (seats / 2).max(1),
        Format::MatchUps(_) => MAX_MATCH_UPS / seats.max(1),
        Format::Heats { .. } => MAX_SEATS_IN_HEATS / seats.max(1),
    };
    most as u32
}

/// Round by round. A round does not depend on how many follow it, nor on who came late.
pub(super) fn bouts(manifest: &Manifest, format: &Format) -> Result<Vec<Bout>> {
    let run = &manifest.conditions;
    let field = Field::of(manifest);
    let most = most_rounds(manifest, format);
    if run.rounds > most {
        return Err(Error::Usage(format!(
            "{} rounds is more than the limit of {most} for this class: a run holds {MAX_MATCH_UPS} match-ups, or {MAX_SEATS_IN_HEATS} seats in heats. Lower --rounds.",
            run.rounds
        )));
    }
    let (mut bouts, ranked, against) = (Vec::new(), &field.ranked, &field.against);
    let mut draw = heats::Draw::new(ranked.len(), run.heat_size, manifest.seed);
    for round in 1..=run.rounds {
        let first = bouts.len();
        let bout = |players, fillers| Bout::new(manifest, round, players, fillers, false);
        match format {
            Format::MatchUps(_) => {
                for (index, &one) in ranked.iter().enumerate() {
                    let others = if against.is_empty() {
                        &ranked[index + 1..]
                    } else {
                        against
                    };
                    bouts.extend(others.iter().map(|&other| bout(vec![one, other], 0)));
                }
                for &late in &field.late {
                    let others = field
                        .opponents()
                        .iter()
                        .filter(|&&at| !same_name(manifest, at, late));
                    bouts.extend(others.map(|&other| bout(vec![other, late], 0)));
                }
            }
            Format::Heats { .. } => {
                if against.is_empty() {
                    for heat in draw.next_round() {
                        let players = heat.iter().map(|&index| ranked[index]).collect();
                        bouts.push(bout(players, draw.size() - heat.len()));
                    }
                } else {
                    bouts.extend(
                        ranked
                            .iter()
                            .map(|&one| bout([&[one], &against[..]].concat(), 0)),
                    );
                }
                let frozen = &bouts[first..];
                let late = Vec::from_iter(
                    field
                        .late
                        .iter()
                        .filter_map(|&late| late_heat(manifest, ranked, frozen, late)),
                );
                bouts.extend(late);
            }
        }
    }
    Ok(bouts)
}

/// One of a round's heats again, with a late entry in the seat of someone drawn by lot, or of its own
/// frozen entry if that is in the heat. So it meets the company that anyone else could have.
fn late_heat(manifest: &Manifest, ranked: &[usize], heats: &[Bout], late: usize) -> Option<Bout> {
    let (round, name) = (heats.first()?.round, manifest.entries[late].name.as_bytes());
    let mut rng = seeds::generator(manifest.seed, "late heat", &[&round.to_le_bytes(), name]);
    let drawn = ranked[rng.below(ranked.len() as u32) as usize];
    let heat = heats.iter().find(|heat| heat.players.contains(&drawn))?;
    let own = heat
        .players
        .iter()
        .find(|&&at| same_name(manifest, at, late));
    let leaves = own.copied().unwrap_or(drawn);
    let players = heat
        .players
        .iter()
        .map(|&at| if at == leaves { late } else { at });
    Some(Bout::new(
        manifest,
        round,
        players.collect(),
        heat.fillers,
        false,
    ))
}

fn same_name(manifest: &Manifest, one: usize, other: usize) -> bool {
    manifest.entries[one].name == manifest.entries[other].name
}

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
