//! `host compete` and what it stores.

pub mod compete;
mod course_file;
mod freezing;
mod kept_copies;
mod pace;
pub mod remembering;
mod settling;
mod shards;
mod store;
