//! Who plays each species of a Critters world.

use super::Entrant;
use crate::error::{Error, Result};
use crate::games::critters::{Rules, Setup, Species};
use crate::games::{House, Role};
use plugin_api::Kind;

pub struct Lineup {
    pub setup: Setup,
    /// One for each species.
    pub(super) entrants: Vec<Entrant>,
}

impl Lineup {
    /// These animals, and the house's of each kind that they leave out. The order given does not
    /// matter. Each further house wolf is its own pack, under the name `house#2`, `house#3` and so on.
    pub fn new(rules: &Rules, seed: u64, mut entrants: Vec<Entrant>) -> Result<Self> {
        for role in Kind::ALL.map(Role::of) {
            if entrants.iter().all(|entrant| entrant.role != role) {
                entrants.push(Entrant::house(House::Plain, role));
            }
        }
        entrants.sort_by(|a, b| (a.role, &a.name).cmp(&(b.role, &b.name)));
        let house_wolves = entrants
            .iter_mut()
            .filter(|entrant| entrant.role == Role::Wolf && entrant.name == House::Plain.name());
        for (number, wolf) in (1..).zip(house_wolves).skip(1) {
            wolf.name += &format!("#{number}");
        }
        let species = entrants.iter().filter_map(|entrant| {
            Some(Species {
                owner: entrant.name.clone(),
                kind: entrant.role.kind()?,
            })
        });
        let setup = Setup {
            rules: *rules,
            seed,
            species: species.collect(),
        };
        setup.validate().map_err(Error::Usage)?;
        Ok(Self { setup, entrants })
    }

    /// Refuses rules under which a world with this many packs of wolves could not be played.
    pub fn check(rules: &Rules, packs: usize) -> Result<()> {
        Self::new(
            rules,
            0,
            vec![Entrant::house(House::Plain, Role::Wolf); packs],
        )
        .map(drop)
    }
}
