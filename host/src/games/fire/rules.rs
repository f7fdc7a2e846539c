//! What a course may choose about a forest-fire game.

use super::Start;
use crate::seats::{Role, Side};
use plugin_api::{Cell, CellSet, GameRng, Piece, rand::Rng};

/// The role of each [`Side`].
pub const ROLES: [Role; 2] = [Role::Offense, Role::Defense];

pub fn side_of(piece: Piece) -> Side {
    match piece {
        Piece::Pyro => Side::First,
        Piece::Fighter(_) => Side::Second,
    }
}

pub const MAX_STEPS: u32 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub forest: Forest,
    pub steps: u32,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            forest: Forest::RANDOM,
            steps: 100,
        }
    }
}

/// Where the trees stand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Forest {
    /// Each cell has a tree with this probability.
    Random(f64),
    Fixed(CellSet),
    /// And where the fire and the pieces are.
    Midway(Start),
}

impl Forest {
    pub const RANDOM: Self = Self::Random(0.5);

    pub const PRESETS: [(&'static str, Self); 4] = [
        ("random", Self::RANDOM),
        (
            "garden",
            Self::Fixed(CellSet::from_bits(0x0000_0018_1800_0000)),
        ),
        (
            "checkerboard",
            Self::Fixed(CellSet::from_bits(0xaa55_aa55_aa55_aa55)),
        ),
        ("jungle", Self::Fixed(CellSet::ALL)),
    ];

    pub fn preset(name: &str) -> Option<Self> {
        Self::PRESETS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|preset| preset.1)
    }

    pub fn start(self) -> Option<Start> {
        match self {
            Self::Midway(start) => Some(start),
            _ => None,
        }
    }

    pub fn plant(self, rng: &mut GameRng) -> CellSet {
        match self {
            Self::Fixed(trees) => trees,
            Self::Midway(start) => start.board.trees(),
            Self::Random(density) => {
                let threshold = density * 2f64.powi(32);
                Cell::all()
                    .filter(|_| f64::from(rng.next_u32()) < threshold)
                    .collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn planted(name: &str) -> CellSet {
        Forest::preset(name).unwrap().plant(&mut GameRng::new(0))
    }

    #[test]
    fn presets_are_as_the_rules_say() {
        let centre = |n| n == 3 || n == 4;
        assert_eq!(
            planted("garden"),
            Cell::all()
                .filter(|c| centre(c.x()) && centre(c.y()))
                .collect()
        );
        assert_eq!(
            planted("Checkerboard"),
            Cell::all().filter(|c| (c.x() + c.y()) % 2 == 0).collect()
        );
        assert_eq!(planted("jungle").len(), 64);
    }

    #[test]
    fn the_extreme_densities_are_exact() {
        let mut rng = GameRng::new(0);
        assert_eq!(Forest::Random(0.0).plant(&mut rng), CellSet::EMPTY);
        assert_eq!(Forest::Random(1.0).plant(&mut rng), CellSet::ALL);
    }
}
