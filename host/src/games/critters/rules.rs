//! What a course may choose about a Critters world, and who lives in one.

use crate::seats::House;
use plugin_api::Kind;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::Duration;

pub const SIDES: std::ops::RangeInclusive<u32> = 2..=2_000;
pub const MAX_CRITTERS: u32 = 100_000;
pub const MAX_STEPS: u32 = 100_000;
const MAX_CRITTER_STEPS: u64 = 100_000_000;
pub const MAX_DILEMMA_ROUNDS: u32 = 1_000;
const MAX_SPECIES: usize = 68;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Variety {
    /// A meeting kills one of the two.
    Simple,
    /// A meeting is a Prisoner's Dilemma.
    Complex,
}

impl Variety {
    pub fn scored_by(self) -> &'static str {
        ["Survivors", "Money"][self as usize]
    }

    /// "7" or "$7".
    pub fn spell(self, score: u64) -> String {
        format!("{}{score}", ["", "$"][self as usize])
    }
}

impl fmt::Display for Variety {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["simple", "complex"][*self as usize])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    pub variety: Variety,
    pub width: u32,
    pub height: u32,
    pub steps: u32,
    /// The critters in each species, in the order of [`Kind::ALL`].
    pub counts: [u32; 5],
    /// The fewest and the most rounds of a Dilemma.
    pub dilemma_rounds: [u32; 2],
    /// Whether wolves of one author play each other.
    pub pack_plays: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            variety: Variety::Complex,
            width: 100,
            height: 50,
            steps: 1000,
            counts: [25; 5],
            dilemma_rounds: [5, 15],
            pack_plays: false,
        }
    }
}

impl Rules {
    pub fn count(&self, kind: Kind) -> u32 {
        self.counts[kind as usize]
    }

    /// The time that a species may use in all: 60 s for 25 critters and 1,000 steps, in proportion
    /// for others, and never so little that starting up could use it.
    pub fn game_time(&self, kind: Kind) -> Duration {
        let critter_steps = u64::from(self.count(kind)) * u64::from(self.steps);
        Duration::from_micros(critter_steps.saturating_mul(2_400)).max(Duration::from_secs(1))
    }
}

/// The symbol that the handout gives an animal.
pub fn usual_symbol(kind: Kind) -> char {
    ['B', 'F', 'M', 'T', 'W'][kind as usize]
}

/// One author's critters of one kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Species {
    pub owner: String,
    pub kind: Kind,
}

impl Species {
    /// Further packs of the house's wolves are `house#2` and so on.
    pub fn is_the_houses(&self) -> bool {
        self.owner
            .split('#')
            .next()
            .and_then(House::named)
            .is_some()
    }
}

impl fmt::Display for Species {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.owner, self.kind)
    }
}

/// Everything that decides a world but the strategies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    pub rules: Rules,
    pub seed: u64,
    pub species: Vec<Species>,
}

impl Setup {
    pub fn population(&self) -> u64 {
        self.species
            .iter()
            .map(|species| u64::from(self.rules.count(species.kind)))
            .sum()
    }

    /// Refuses a world that cannot exist or passes a limit, naming the option to change.
    pub fn validate(&self) -> Result<(), String> {
        let Rules {
            width,
            height,
            steps,
            dilemma_rounds: [fewest, most],
            ..
        } = self.rules;
        let critters = self.population();
        let cells = u64::from(width) * u64::from(height);
        Err(if !SIDES.contains(&width) || !SIDES.contains(&height) {
            format!(
                "a world of {width}×{height} is out of range. --width and --height run from {} to {}.",
                SIDES.start(),
                SIDES.end()
            )
        } else if !(1..=MAX_STEPS).contains(&steps) {
            format!("{steps} steps is out of range. --steps runs from 1 to {MAX_STEPS}.")
        } else if fewest < 1 || fewest > most || most > MAX_DILEMMA_ROUNDS {
            format!(
                "--dilemma-rounds {fewest}-{most} is out of range. Give the fewest and then the most, from 1 to {MAX_DILEMMA_ROUNDS}."
            )
        } else if self.species.len() > MAX_SPECIES {
            format!(
                "{} species is more than the limit of {MAX_SPECIES}. Name fewer students.",
                self.species.len()
            )
        } else if critters > cells {
            format!(
                "{critters} critters do not fit on the {cells} cells of a {width}×{height} world. Lower --count, or raise --width or --height."
            )
        } else if critters > MAX_CRITTERS.into() {
            format!("{critters} critters is more than the limit of {MAX_CRITTERS}. Lower --count.")
        } else if critters * u64::from(steps) > MAX_CRITTER_STEPS {
            format!(
                "{critters} critters times {steps} steps is more than the limit of {MAX_CRITTER_STEPS}. Lower --count or --steps."
            )
        } else if critters == 0 {
            "the world has no critters. Raise --count.".into()
        } else {
            return Ok(());
        })
    }
}
