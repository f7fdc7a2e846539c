//! What every part needs, and that knows nothing of games: errors, files, seeds and statistics.

pub mod cache;
pub mod console;
pub mod error;
pub mod files;
pub mod lock;
pub mod scratch;
pub mod seeds;
pub mod stats;
pub mod stored;
