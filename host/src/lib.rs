//! The inside of `host`, Matchbox's program. It promises no stable API; `docs/architecture.md` is its map.

pub mod classroom;
pub mod cli;
pub mod competition;
pub mod console;
pub mod error;
pub mod files;
pub mod game;
pub mod games;
pub mod isolation;
pub mod lock;
pub mod plugins;
pub mod practice;
pub mod scratch;
pub mod seat;
pub mod seeds;
pub mod settings;
pub mod stats;
pub mod stored;
pub mod system;
pub mod terminal;
pub mod text;
pub mod views;
pub mod worker;

/// The same cases on every run, and no files left behind.
#[cfg(test)]
fn seeded_cases() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
