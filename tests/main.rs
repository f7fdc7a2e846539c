//! End-to-end tests: the real program, on real libraries, in real child processes. Their folders
//! mirror those of `host/src`.
//!
//! Tests that need more than Rust are `#[ignore]`d, with what they need as the reason.

mod audit;
mod base;
mod competition;
mod games;
mod grade;
mod guides;
mod import;
mod languages;
mod layers;
mod practice;
mod releases;
mod seats;
mod site;
mod submissions;
mod support;
