//! Rust: a source is built into a library against the host's own copy of `plugin-api`.

mod build;
mod compile;
pub mod game_file;
pub mod sdk;
pub mod source;
mod toolchain;

pub use build::{Author, Builder, MAX_SOURCE_BYTES};
pub use game_file::GameFile;
