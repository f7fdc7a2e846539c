//! Ways to look at finished games: as text, in the terminal, as a page, and as a site for a class.
//!
//! A view shows states that the referee computed, and knows no rule of its own.

pub mod page;
pub mod report;
pub mod site;
pub mod table;
