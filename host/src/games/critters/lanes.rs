//! Whose calls must stay in order.
//!
//! A plugin's critters may share statics, so its species is one lane. The house's share nothing, and
//! are spread over the lanes that are left.

use super::Setup;

/// A bit for each lane. Species have the first ones.
pub(super) type Lanes = u128;

pub(super) const COUNT: usize = Lanes::BITS as usize;

pub(super) fn of(setup: &Setup, species: usize, critter: usize) -> usize {
    let taken = setup.species.len();
    match setup.species[species].is_the_houses() {
        true => taken + critter % (COUNT - taken),
        false => species,
    }
}
