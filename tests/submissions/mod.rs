//! From a folder of files to players.

pub mod cache;
mod machine_faults;
mod one_source_for_several_roles;
