//! Running a player: its clock, its confinement, and every way for it to fail.

mod clock;
pub mod confinement;
mod foreign_libraries;
mod inherited_limits;
pub mod lacking_machines;
pub mod misbehaviour;
mod portable;
mod process_lifetimes;
