//! The class-wide competition: who plays whom, what is stored, and how it is ranked.
//!
//! [`compete`], [`play_stored_shard`] and [`merge`] each take a run from its request to its published
//! results. [`Results`] is what everything else reads.

mod adoption;
mod assignment;
pub mod columns;
mod company;
mod contest;
mod enrol;
pub mod export;
mod freeze;
mod heats;
mod identity;
mod libraries;
mod luck;
mod manifest;
mod out;
mod pace;
mod plan;
mod playoff;
mod prune;
mod repeats;
mod request;
mod results;
mod rounds;
mod run;
mod runner;
mod schedule;
mod scores;
mod settling;
mod shards;
mod slurm;
mod standings;
mod store;
mod summaries;
mod tasks;

pub use adoption::RELEASED_DRAW;
pub use assignment::Assignment;
pub use contest::Contest;
pub use enrol::{check_house, has_newcomers};
pub use freeze::freeze;
pub use libraries::Libraries;
pub use manifest::{Conditions, Entry, File, Manifest, Selection, Status};
pub use out::Out;
pub use playoff::{Playoff, TIE_BREAKS, Tie};
pub use request::{CompeteFlags, Competing, Environment, Publishing};
pub use results::{Forfeited, Results};
pub use rounds::SETTLED;
pub use run::{Finished, compete, merge, play_stored_shard};
pub use runner::Work;
pub use schedule::{Bout, MAX_SHARDS, Shard};
pub use scores::{Measure, Scores};
pub use standings::Row;
pub use store::Store;
pub use summaries::Summaries;
