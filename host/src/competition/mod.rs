//! The class-wide competition: who plays whom, what is stored, and how it is ranked.

mod contest;
mod enrol;
pub mod export;
mod heats;
mod manifest;
mod out;
mod playoff;
mod results;
mod runner;
mod schedule;
pub mod shards;
pub mod slurm;
mod standings;
mod store;
mod summary;

pub use contest::Contest;
pub use enrol::enrol;
pub use manifest::{Entry, File, Format, Manifest, Selection};
pub use out::{Lock, Out};
pub use playoff::{Playoff, TIE_BREAKS, Tie};
pub use results::{ForfeitGroup, Results};
pub use runner::{OUTPUT_CAP, Pace, Runner, Work};
pub use schedule::Bout;
pub use standings::{FireRow, Standings, WolfRow};
pub use store::Store;
pub use summary::{Part, Summaries, Summary};
