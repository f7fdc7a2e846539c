//! From a folder of files to libraries that are ready to load. Nothing here runs a student's code.

mod folder;
pub mod names;
mod prepare;

pub use folder::{Folder, Student, Submission};
pub use prepare::{Plugin, hash, prepare, prepare_all, rebuild};
