//! From a folder of files to libraries that are ready to load. Nothing here runs a student's code.

mod build;
mod cache;
mod compile;
mod folder;
pub mod game_file;
pub mod inspect;
pub mod names;
mod prepare;
pub mod sdk;
pub mod source;
mod toolchain;

pub use build::{Builder, MAX_SOURCE_BYTES};
pub use cache::{Cache, drop_copies};
pub use folder::{Folder, Student, Submission};
pub use game_file::GameFile;
pub use prepare::{Plugin, hash, prepare, prepare_all, rebuild};
