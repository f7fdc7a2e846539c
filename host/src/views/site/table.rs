//! A table that can be sorted and searched, for `templates/table.html`.

use crate::stats::Estimate;

pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
}

pub struct Column {
    pub title: &'static str,
    /// What the column means, in a sentence.
    pub hint: &'static str,
    /// `text` is set to the left, and `minor` is left out on a phone.
    pub class: &'static str,
}

impl Column {
    pub fn new(title: &'static str, class: &'static str, hint: &'static str) -> Self {
        Self { title, hint, class }
    }
}

#[derive(Default)]
pub struct Cell {
    pub text: String,
    /// In smaller type after the text.
    pub aside: Option<String>,
    pub class: &'static str,
    pub link: Option<String>,
    /// What to sort by, where that is not the text or the number that it starts with.
    pub key: Option<f64>,
    /// An interval's low end, value and high end, in hundredths of the column's range.
    pub bar: Option<[u8; 3]>,
}

impl Cell {
    pub fn new(text: impl ToString) -> Self {
        Self {
            text: text.to_string(),
            ..Self::default()
        }
    }

    pub fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    pub fn link(self, link: impl Into<Option<String>>) -> Self {
        Self {
            link: link.into(),
            ..self
        }
    }

    pub fn aside(self, aside: impl Into<Option<String>>) -> Self {
        Self {
            aside: aside.into(),
            ..self
        }
    }

    pub fn key(self, key: f64) -> Self {
        Self {
            key: Some(key),
            ..self
        }
    }

    /// "16.8", and "± 0.3" beside it.
    pub fn mean(estimate: Option<Estimate>) -> Self {
        estimate.map_or(Self::new("–"), |Estimate { value, interval }| {
            let decimals = usize::from(value < 1000.0);
            let margin = interval.map(|[low, high]| format!("± {:.decimals$}", (high - low) / 2.0));
            Self::new(format!("{value:.decimals$}")).aside(margin)
        })
    }

    /// "62%", and "51–72" beside it.
    pub fn share(Estimate { value, interval }: Estimate) -> Self {
        let range = interval.map(|[low, high]| format!("{:.0}–{:.0}", 100.0 * low, 100.0 * high));
        Self::new(format!("{:.0}%", 100.0 * value)).aside(range)
    }

    /// An estimate drawn on a scale from 0 to `most`.
    pub fn bar(Estimate { value, interval }: Estimate, most: f64) -> Self {
        let [low, high] = interval.unwrap_or([value; 2]);
        let along = |figure: f64| (100.0 * figure / most).clamp(0.0, 100.0).round() as u8;
        Self {
            bar: Some([low, value, high].map(along)),
            ..Self::default()
        }
        .key(value)
    }

    pub fn forfeits(games: u64) -> Self {
        Self::new(games).class(if games > 0 { "bad" } else { "muted" })
    }
}

/// "+3", "-3" or "0".
pub fn signed(number: i64) -> String {
    if number > 0 {
        format!("+{number}")
    } else {
        number.to_string()
    }
}

/// "3–7", or "3" where both ends are the same.
pub fn span([low, high]: [usize; 2]) -> String {
    if low == high {
        low.to_string()
    } else {
        format!("{low}–{high}")
    }
}
