//! The names of the built-in players, and the seat that they play from.

use super::{Fault, Role, Seat, Stop};
use plugin_api::abi::{Answer, Ask, Maker, Player};

/// A built-in player. Each game says which of them it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum House {
    Plain,
    Medium,
    Hard,
}

impl House {
    pub const ALL: [Self; 3] = [Self::Plain, Self::Medium, Self::Hard];
    /// Those that a course may bring in files of their own.
    pub const STRONG: [Self; 2] = [Self::Medium, Self::Hard];

    pub fn name(self) -> &'static str {
        ["house", "house-medium", "house-hard"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|house| house.name().eq_ignore_ascii_case(name))
    }
}

/// A built-in strategy, called directly and never timed.
pub struct HouseSeat {
    maker: Maker,
    instances: Vec<Player>,
}

impl HouseSeat {
    pub fn new(maker: Maker) -> Self {
        let instances = Vec::new();
        Self { maker, instances }
    }
}

impl Seat for HouseSeat {
    fn create(&mut self, _: Role, seed: [u8; 32]) -> Result<(), Stop> {
        self.instances.push(self.maker.make(seed));
        Ok(())
    }

    #[inline]
    fn ask(&mut self, _: u32, instance: u32, ask: &Ask) -> Result<Answer, Stop> {
        self.instances[instance as usize]
            .answer(ask)
            .ok_or_else(|| Fault::garbled().into())
    }
}
