//! The results site.

pub mod files;
mod homepages;
mod in_a_browser;
mod privacy;
mod season;
mod student_pages;
