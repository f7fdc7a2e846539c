//! Joins correctness, the competition and the instructor's own marks into grades.

mod changes;
mod class;
mod correctness;
mod destination;
mod flags;
mod game;
pub mod gradebook;
pub mod gradescope;
mod history;
pub mod marks;
mod people;
mod posting;
mod refusals;
mod report;
mod run;
mod tables;
mod weights;

pub use class::{Class, Grade, Grades, Part, Policy};
pub use correctness::Findings;
pub use destination::Destination;
pub use flags::{GradeFlags, USUAL_FOLDER};
pub use posting::Book;
pub use posting::keep_posted_grades;
pub use report::percent;
pub use run::{Graded, run};
pub use weights::Weights;

/// What a grade is out of, unless someone says.
pub const USUAL_POINTS: f64 = 100.0;

/// The parts of a grade that are not the instructor's own marks.
const CORRECTNESS: &str = "correctness";
const GAME: &str = "game";
const HOMEPAGE: &str = "mypage";

/// To the hundredth, as a gradebook shows it.
fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}
