//! From a folder of files to libraries that are ready to load. Nothing here runs a student's code.

mod around;
mod claims;
mod folder;
pub mod homes;
mod misnamed;
pub mod names;
mod prepare;

pub use around::{Around, Reach};
pub use claims::{Declared, Preference, Student, Submission};
pub use folder::Folder;
pub use prepare::{Plugin, build, hash, missing, prepare_all};
