//! This crate's own files, which an installed host writes out to build students' sources.

macro_rules! files {
    ($($path:literal),+ $(,)?) => {
        &[$(($path, include_str!(concat!("../", $path)))),+]
    };
}

/// Each file's path inside the package, and its text.
pub const FILES: &[(&str, &str)] = files![
    "Cargo.toml",
    "src/abi/adapter.rs",
    "src/abi/ask.rs",
    "src/abi/boundary.rs",
    "src/abi/loaded.rs",
    "src/abi/mod.rs",
    "src/abi/player.rs",
    "src/abi/referee.rs",
    "src/abi/session.rs",
    "src/abi/turn.rs",
    "src/critters.rs",
    "src/export.rs",
    "src/fire/board.rs",
    "src/fire/cell.rs",
    "src/fire/cell_set.rs",
    "src/fire/house.rs",
    "src/fire/illegal.rs",
    "src/fire/mod.rs",
    "src/fire/moves.rs",
    "src/fire/picture.rs",
    "src/fire/rules.rs",
    "src/fire/strategy.rs",
    "src/fire/whole_game.rs",
    "src/game/macros.rs",
    "src/game/mod.rs",
    "src/game/picture.rs",
    "src/game/settings.rs",
    "src/lib.rs",
    "src/limit.rs",
    "src/rng.rs",
    "src/sources.rs",
    "src/tools.rs",
];
