//! Who plays each species of a Critters world.

use super::{Played, Rules, Setup, Species};
use crate::console::Console;
use crate::error::{Error, Result};
use crate::isolation::{Entrant, Seating};
use crate::practice::Named;
use crate::seat::{House, Role};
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

    pub fn play(&self, seating: &Seating) -> Result<Played> {
        let (setup, rules) = (&self.setup, &self.setup.rules);
        let seats = self.entrants.iter().zip(&setup.species);
        let seats =
            seats.map(|(one, species)| seating.seat(one, Some(rules.game_time(species.kind))));
        let mut seats: Vec<_> = seats.collect::<Result<_>>()?;
        let mut game = super::play(setup, &mut seats, &mut |_, _| {})?;
        let ended = seats.into_iter().zip(&mut game.standings);
        let conduct = ended.map(|(seat, standing)| seat.finish(standing.forfeit.as_mut()));
        let conduct = conduct.collect();
        Ok(Played { game, conduct })
    }
}

pub fn house(kind: Kind) -> Entrant {
    Entrant::house(House::Plain, super::house::MAKERS[kind as usize])
}

/// The animals that these names bring to a world: a Wolf each, and a lone student's others too.
pub fn animals<'a>(
    named: &'a [Named],
    wolves_only: bool,
    console: &dyn Console,
) -> Result<Vec<(&'a Named, Role)>> {
    let is_student = |named: &&Named| named.student().is_some();
    let alone = named.iter().filter(is_student).count() == 1 && !wolves_only;
    let mut wanted = Vec::new();
    for (index, one) in named.iter().enumerate() {
        let (name, mut own) = (one.name(), Kind::ALL.map(Role::of).to_vec());
        own.retain(|&role| one.plays(&Rules::default(), role));
        match one {
            _ if own.is_empty() => {
                return Err(Error::Usage(format!(
                    "{name} has no animals. A student's are files such as beavisWolf.rs; of the house players, only house has them."
                )));
            }
            Named::Student { .. }
                if named[..index].iter().any(|earlier| earlier.name() == name) =>
            {
                let problem = format!("{name} is named twice. Name each student once.");
                return Err(Error::Usage(problem));
            }
            Named::Student { .. } if alone => {
                if !own.contains(&Role::Wolf) {
                    console.note(&format!("{name} has no Wolf, so the house's plays."));
                }
                wanted.extend(own.into_iter().map(|role| (one, role)));
            }
            _ => wanted.push((one, Role::Wolf)),
        }
    }
    Ok(wanted)
}
