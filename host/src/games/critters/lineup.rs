//! Who plays each species of a Critters world.

use super::{PlayedWorld, Rules, Setup, Species};
use crate::base::error::{Error, Result};
use crate::seats::isolation::{Entrant, Seating};
use crate::seats::{House, Role};
use plugin_api::Kind;

pub struct Lineup {
    setup: Setup,
    /// One for each species.
    entrants: Vec<Entrant>,
}

impl Lineup {
    /// These animals, and the house's of each kind that they leave out. The order given does not
    /// matter. Each further house wolf is its own pack, under the name `house#2`, `house#3` and so on.
    pub fn new(rules: &Rules, seed: u64, mut entrants: Vec<Entrant>) -> Result<Self> {
        for kind in Kind::ALL {
            if entrants.iter().all(|one| one.role != Role::of(kind)) {
                entrants.push(house(kind));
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

    pub fn play(&self, seating: &Seating) -> Result<PlayedWorld> {
        let (setup, rules) = (&self.setup, &self.setup.rules);
        let seats = self.entrants.iter().zip(&setup.species);
        let seats =
            seats.map(|(one, species)| seating.seat(one, Some(rules.game_time(species.kind))));
        let mut seats: Vec<_> = seats.collect::<Result<_>>()?;
        let mut game = super::play(setup, &mut seats, &mut |_, _| {})?;
        let ended = seats.into_iter().zip(&mut game.standings);
        let conduct = ended.map(|(seat, standing)| seat.finish(standing.forfeit.as_mut()));
        let conduct = conduct.collect();
        Ok(PlayedWorld { game, conduct })
    }
}

pub fn house(kind: Kind) -> Entrant {
    Entrant::house(House::Plain, super::house::MAKERS[kind as usize])
}
