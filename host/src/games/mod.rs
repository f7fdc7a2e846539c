//! The games. Each folder holds all that is its game's own; `docs/architecture.md` says how to add one.

pub mod critters;
pub mod fire;

use crate::game::Games;
use std::sync::{Arc, LazyLock};

/// The one list of the games.
pub fn all() -> &'static Games {
    static ALL: LazyLock<Box<Games>> = LazyLock::new(|| {
        Box::new([
            Arc::new(fire::Rules::default()) as _,
            Arc::new(critters::Rules::default()) as _,
        ])
    });
    &ALL
}
