//! The built-in players, and the seat they play from.

use super::{Fault, Role, Seat, Stop, critters, fire};
use plugin_api::abi::{Answer, Ask, Maker, Player};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum House {
    Plain,
    Medium,
    Hard,
}

impl House {
    pub const ALL: [Self; 3] = [Self::Plain, Self::Medium, Self::Hard];

    pub fn name(self) -> &'static str {
        ["house", "house-medium", "house-hard"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|house| house.name().eq_ignore_ascii_case(name))
    }

    /// Only the plain house has animals.
    pub fn plays(self, role: Role) -> bool {
        self.maker(role).is_some()
    }

    fn maker(self, role: Role) -> Option<Maker> {
        let animals: &[Maker] = if self == Self::Plain {
            &critters::house::MAKERS
        } else {
            &[]
        };
        fire::house::makers(self)
            .iter()
            .chain(animals)
            .find(|maker| maker.role == role)
            .copied()
    }
}

/// A house player, called directly and never timed.
pub struct HouseSeat {
    house: House,
    instances: Vec<Player>,
}

impl HouseSeat {
    pub fn new(house: House) -> Self {
        Self {
            house,
            instances: Vec::new(),
        }
    }
}

impl Seat for HouseSeat {
    fn create(&mut self, role: Role, seed: [u8; 32]) -> Result<(), Stop> {
        let maker = self.house.maker(role).ok_or_else(|| {
            Fault::new(
                super::ForfeitKind::Missing,
                format!("{} has no {role}.", self.house.name()),
            )
        })?;
        self.instances.push(maker.make(seed));
        Ok(())
    }

    #[inline]
    fn ask(&mut self, _: u32, instance: u32, ask: &Ask) -> Result<Answer, Stop> {
        self.instances[instance as usize]
            .answer(ask)
            .ok_or_else(|| Fault::garbled().into())
    }
}
