//! What refereeing a record again can find.

/// Where and why a record is not a game that the referee could have seen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    pub step: u32,
    pub problem: String,
}
