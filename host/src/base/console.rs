//! How a long job speaks to its user without printing.

pub trait Console: Sync {
    /// One or more lines of advice.
    fn note(&self, text: &str);

    /// Shows how far a job of `total` things is, until the result is dropped. The result is told how
    /// many more are done.
    fn progress(&self, total: usize, noun: &'static str) -> Box<dyn FnMut(usize)>;
}
