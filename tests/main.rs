//! End-to-end tests: the real program, on real libraries, in real child processes.
//!
//! Tests that need more than Rust are `#[ignore]`d, with what they need as the reason.

mod browser;
mod cache;
mod check;
mod clock;
mod compete;
mod confined_builds;
mod confinement;
mod course;
mod critters;
mod critters_rules;
mod downloads;
mod fire_rules;
mod freezing;
mod games;
mod grade;
mod gradescope;
mod guides;
mod homepage;
mod import;
mod libraries;
mod lifetimes;
mod machine_faults;
mod misbehaviour;
mod own_files;
mod play;
mod portable;
mod processes;
mod records;
mod released;
mod semester;
mod settings;
mod settling;
mod shards;
mod site;
mod starter;
mod store;
mod support;
mod systems;
mod teams;
mod terminal;
mod toolchain;
