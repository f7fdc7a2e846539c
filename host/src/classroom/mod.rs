//! A course from the blank page to the gradebook: starter files, submissions, homepages and grades.

pub mod audit;
pub mod check;
pub mod grade;
pub mod gradebook;
pub mod homepage;
pub mod identity;
pub mod import;
pub mod marks;
pub mod numbers;
pub mod publish;
pub mod roster;
pub mod sheet;
pub mod starter;
pub mod systems;
