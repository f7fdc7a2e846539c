//! How a long job speaks to its user without printing.

pub trait Console: Sync {
    /// One or more lines of advice.
    fn note(&self, text: &str);

    /// Shows how far a job of `total` things is, until the result is dropped. The result is told how
    /// many more are done.
    fn progress(&self, total: usize, noun: &'static str) -> Box<dyn FnMut(usize)> {
        let mut show = self.running_score(Some(total), noun);
        Box::new(move |done| show(done, ""))
    }

    /// The same for a job whose size is only estimated as it goes. The result is also told the latest total.
    fn open_progress(&self, noun: &'static str) -> Box<dyn FnMut(usize, usize)>;

    /// The same with the score so far, and for a job that may end at any time.
    fn running_score(&self, total: Option<usize>, noun: &'static str) -> ShowScore;
}

pub type ShowScore = Box<dyn FnMut(usize, &str)>;
