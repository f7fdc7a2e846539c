//! The inside of `host`, Matchbox's program. It promises no stable API; `docs/architecture.md` is its map.

#![allow(
    rustdoc::private_intra_doc_links,
    reason = "it is documented with its private items"
)]

mod audit;
mod base;
mod cli;
mod competition;
mod game;
mod games;
mod grade;
mod homepage;
mod import;
mod languages;
mod lms;
mod practice;
mod seats;
mod settings;
mod site;
mod submissions;
mod system;
mod terminal;
mod text;

use std::process::ExitCode;

/// All that the tests and the fuzz targets reach. The rest is private, so that the compiler finds dead code.
#[doc(hidden)]
pub mod inside {
    pub use crate::base::files;
    pub use crate::competition::{Out, Publishing, Results};
    pub use crate::game::page::DIGITS;
    pub use crate::game::record::{MAX_BYTES, Record};
    pub use crate::game::{Game, Part, Played, Summary};
    pub use crate::games::{all as all_games, critters, fire};
    pub use crate::grade::gradebook::{Column, Gradebook};
    pub use crate::grade::marks::{Marks, Wanted};
    pub use crate::homepage::{Target, decode, links, sanitise};
    pub use crate::import::{Ledger, Receipt};
    pub use crate::languages::rust::sdk::LOCK;
    pub use crate::languages::{Builder, Source, USUAL};
    pub use crate::lms::identity::as_username;
    pub use crate::lms::roster::{Clues, Reading, Roster, Student};
    pub use crate::lms::systems::{self, Listing, Time, Uploader};
    pub use crate::seats::isolation::{Entrant, Limits, RunOptions, all_cores, run_one};
    pub use crate::seats::{Fault, ForfeitKind, House, HouseSeat, Role, Seat, Stop, inspect};
    pub use crate::settings::Settings;
    pub use crate::settings::course::Course;
    pub use crate::site::{BUDGET_BYTES, Homepages, write as write_site};
    pub use crate::submissions::{build, missing, names};
    pub use crate::system::{BuildLimits, Compiled, run_compiler};
    pub use crate::text::encoding_named;
}

/// Runs the program.
///
/// # Safety
///
/// The process has only one thread, since it may be a child that forks.
pub unsafe fn main() -> ExitCode {
    // SAFETY: the caller's promise.
    unsafe { system::start(seats::worker::serve, languages::reside) };
    base::scratch::clear_abandoned(&std::env::temp_dir());
    cli::main()
}

/// The same cases on every run, and no files left behind.
#[cfg(test)]
fn seeded_cases() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
