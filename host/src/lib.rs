//! The inside of `host`, Matchbox's program. It promises no stable API; `docs/architecture.md` is its map.

pub mod audit;
pub mod base;
pub mod cli;
pub mod competition;
pub mod game;
pub mod games;
pub mod grade;
pub mod homepage;
pub mod import;
pub mod languages;
pub mod lms;
pub mod practice;
pub mod seats;
pub mod settings;
pub mod site;
pub mod submissions;
pub mod system;
pub mod terminal;
pub mod text;

/// The same cases on every run, and no files left behind.
#[cfg(test)]
fn seeded_cases() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
