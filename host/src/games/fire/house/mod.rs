//! The built-in forest-fire players. They use only what `plugin-api` offers every student.

mod plain;

use crate::games::House;
use plugin_api::abi::Maker;

/// Each house's Offense and Defense.
pub fn makers(house: House) -> [Maker; 2] {
    match house {
        // The table of house players: one line each.
        House::Plain | House::Medium | House::Hard => [
            Maker::offense::<plain::Plain>(),
            Maker::defense::<plain::Plain>(),
        ],
    }
}
