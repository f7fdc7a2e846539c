//! End-to-end tests: the real program, on real libraries, in real child processes.
//!
//! Tests that need more than Rust are `#[ignore]`d, with what they need as the reason.

mod check;
mod downloads;
mod fire_rules;
mod import;
mod play;
mod starter;
mod support;
