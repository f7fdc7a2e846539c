//! Means and proportions with their 95% confidence intervals.

use plugin_api::{GameRng, rand::Rng};
use serde::{Deserialize, Serialize};

const Z: f64 = 1.959_964;

/// A figure, and the range that holds its true value 95 times in 100.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub value: f64,
    /// `None` where there is too little data to say.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    /// The share of successes, with Wilson's interval. A draw may count as half a success.
    pub fn proportion(successes: f64, trials: u64) -> Self {
        if trials == 0 {
            return Self::default();
        }
        let n = trials as f64;
        let share = successes / n;
        let centre = share + Z * Z / (2.0 * n);
        let spread = Z * (share * (1.0 - share) / n + Z * Z / (4.0 * n * n)).sqrt();
        let bound = |edge: f64| (edge / (1.0 + Z * Z / n)).clamp(0.0, 1.0);
        Self {
            value: share,
            interval: Some([
                bound(centre - spread).min(share),
                bound(centre + spread).max(share),
            ]),
        }
    }

    /// The deviation of a normal distribution whose middle 95% is as wide as the interval.
    pub fn spread(&self) -> Option<f64> {
        self.interval.map(|[low, high]| (high - low) / (2.0 * Z))
    }

    /// The `usual` number, or as many more as it takes for its ± not to look like 0.
    pub fn decimals(&self, usual: usize) -> usize {
        let margin = self.interval.map_or(0.0, |[low, high]| (high - low) / 2.0);
        let shows = |&decimals: &usize| margin * 10f64.powi(decimals as i32) > 0.5;
        (usual..usual + 4).find(shows).unwrap_or(usual)
    }

    /// The `usual` number, or as many more as it takes for neither end of its interval to look like 0.
    pub fn decimals_for_signs(&self, usual: usize) -> usize {
        let ends = self.interval.unwrap_or_default();
        let shows = |&decimals: &usize| {
            let scale = 10f64.powi(decimals as i32);
            ends.iter()
                .all(|&end| end == 0.0 || end.abs() * scale > 0.5)
        };
        (usual..usual + 4).find(shows).unwrap_or(usual)
    }

    /// "16.8 ± 0.3", for an interval that is centred on its value.
    pub fn plus_minus(&self) -> String {
        match self.interval {
            Some([low, high]) => {
                let decimals = self.decimals(1);
                format!(
                    "{:.decimals$} ± {:.decimals$}",
                    self.value,
                    (high - low) / 2.0
                )
            }
            None => format!("{:.1}", self.value),
        }
    }

    /// The same on a scale that is shifted or turned over.
    #[must_use]
    pub fn mapped(self, to: impl Fn(f64) -> f64) -> Self {
        let ends = self.interval.map(|ends| ends.map(&to));
        Self {
            value: to(self.value),
            interval: ends.map(|[a, b]| [a.min(b), a.max(b)]),
        }
    }

    /// "62% (51–72)", for a proportion.
    pub fn percent(&self) -> String {
        match self.interval {
            Some([low, high]) => format!(
                "{:.0}% ({:.0}–{:.0})",
                100.0 * self.value,
                100.0 * low,
                100.0 * high
            ),
            None => format!("{:.0}%", 100.0 * self.value),
        }
    }
}

/// Whole-number observations. The sums are exact, so their order never changes a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    count: u64,
    sum: i128,
    squares: i128,
}

impl Sample {
    pub fn add(&mut self, value: i64) {
        self.count += 1;
        self.sum += i128::from(value);
        self.squares += i128::from(value).pow(2);
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn sum(&self) -> i64 {
        self.sum as i64
    }

    /// The standard error of the mean; `None` below two observations.
    pub fn error(&self) -> Option<f64> {
        let n = self.count as f64;
        let scatter = (i128::from(self.count) * self.squares - self.sum.pow(2)) as f64;
        (self.count > 1).then(|| (scatter / (n * n * (n - 1.0))).sqrt())
    }

    /// [`Sample::mean`], unless there is nothing to take it of.
    pub fn estimate(&self) -> Option<Estimate> {
        (self.count > 0).then(|| self.mean())
    }

    /// The mean, with Student's interval.
    pub fn mean(&self) -> Estimate {
        let value = self.sum as f64 / self.count.max(1) as f64;
        let spread = self.error().map(|error| error * student_t(self.count - 1));
        Estimate {
            value,
            interval: spread.map(|spread| [value - spread, value + spread]),
        }
    }
}

/// How much wider than a normal one an interval is, if its spread rests on this few degrees of freedom.
pub fn widening(freedom: u64) -> f64 {
    student_t(freedom) / Z
}

/// A draw from the normal distribution. It is made by addition alone, so every machine agrees on it.
pub fn normal(rng: &mut GameRng) -> f64 {
    let uniform = (0..12).map(|_| f64::from(rng.next_u32()) / 2f64.powi(32));
    uniform.sum::<f64>() - 6.0
}

/// The 97.5th percentile of Student's t.
pub fn student_t(freedom: u64) -> f64 {
    const FEW: [f64; 9] = [
        12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262,
    ];
    FEW.get(freedom as usize - 1).copied().unwrap_or_else(|| {
        // The first terms of the expansion in 1 / freedom, within 0.003 from 10 on.
        let v = freedom as f64;
        Z + 2.3723 / v + 2.8225 / (v * v)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_match_the_textbook() {
        let mut sample = Sample::default();
        [2, 4, 4, 4, 5, 5, 7, 9]
            .into_iter()
            .for_each(|value| sample.add(value));
        assert_eq!(sample.mean().plus_minus(), "5.0 ± 1.8");
        assert_eq!(Estimate::proportion(8.0, 10).percent(), "80% (49–94)");
        assert!((student_t(10) - 2.228).abs() < 0.003 && (student_t(100) - 1.984).abs() < 0.001);
    }

    #[test]
    fn an_end_that_is_barely_past_zero_gets_more_decimals() {
        let decimals = |low, high| {
            let (value, interval) = ((low + high) / 2.0, Some([low, high]));
            Estimate { value, interval }.decimals_for_signs(2)
        };
        assert_eq!(decimals(0.004, 1.2), 3);
        assert_eq!(decimals(-1.2, -0.0003), 4);
        assert_eq!([decimals(0.3, 1.2), decimals(0.0, 0.0)], [2, 2]);
    }

    #[test]
    fn one_observation_has_no_interval() {
        let mut sample = Sample::default();
        sample.add(3);
        assert_eq!(
            sample.mean(),
            Estimate {
                value: 3.0,
                interval: None
            }
        );
    }
}
