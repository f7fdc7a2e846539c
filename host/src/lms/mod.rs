//! What course systems and spreadsheets write: tables, numbers, and who is who in them.

pub mod identity;
pub mod numbers;
pub mod roster;
pub mod sheet;
pub mod systems;
