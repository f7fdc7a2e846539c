//! `host grade`.

mod defaults;
mod gradescope;
mod instructors_files;
mod parts;
mod whole_term;
