//! Which animals the players on a command line bring to a Critters world.

use super::Named;
use crate::base::console::Console;
use crate::base::error::{Error, Result};
use crate::game::Game;
use crate::languages;
use crate::seats::Role;
use plugin_api::Kind;

/// The animals that these names bring to a world: a Wolf each, and a lone student's others too.
pub fn animals<'a>(
    game: &dyn Game,
    named: &'a [Named],
    wolves_only: bool,
    console: &dyn Console,
) -> Result<Vec<(&'a Named, Role)>> {
    let is_student = |named: &&Named| named.student().is_some();
    let alone = named.iter().filter(is_student).count() == 1 && !wolves_only;
    let mut wanted = Vec::new();
    for (index, one) in named.iter().enumerate() {
        let (name, mut own) = (one.name(), Kind::ALL.map(Role::of).to_vec());
        own.retain(|&role| one.plays(game, role));
        match one {
            _ if own.is_empty() => {
                return Err(Error::Usage(format!(
                    "{name} has no animals. A student's are files such as {}; of the house players, only house has them.",
                    languages::usual_file("beavis", Role::Wolf)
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
