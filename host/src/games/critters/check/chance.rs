//! Whether an outcome came up as often as fair chance would have it.

/// Each judgement wrongs a fair coin at most this often. An animal faces fewer than a hundred, so a
/// correct one fails less than once in ten million checks.
const FALSE_ALARM: f64 = 1e-9;

/// How often something happened in independent trials.
#[derive(Clone, Copy)]
pub struct Share {
    hits: usize,
    trials: usize,
}

impl Share {
    pub fn of(outcomes: impl IntoIterator<Item = bool>) -> Self {
        outcomes
            .into_iter()
            .fold(Self { hits: 0, trials: 0 }, |share, hit| Self {
                hits: share.hits + usize::from(hit),
                trials: share.trials + 1,
            })
    }

    /// By Hoeffding's inequality, which holds for any number of trials and approximates nothing.
    pub fn fits(self, probability: f64) -> bool {
        let trials = self.trials as f64;
        (self.hits as f64 - probability * trials).abs()
            <= (trials * (2.0 / FALSE_ALARM).ln() / 2.0).sqrt()
    }

    pub fn percent(self) -> String {
        format!(
            "{:.0}%",
            100.0 * self.hits as f64 / self.trials.max(1) as f64
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bound_is_where_hoeffding_puts_it() {
        // For 20,000 trials, 2 exp(-2 d^2 / n) = 1e-9 at d = 462.8.
        let share = |hits| Share {
            hits,
            trials: 20_000,
        };
        assert!(share(10_462).fits(0.5) && share(9_538).fits(0.5));
        assert!(!share(10_463).fits(0.5) && !share(9_537).fits(0.5));
    }
}
