//! A table that can be sorted and searched, for `templates/table.html`.

use crate::base::stats::Estimate;
use crate::text;

#[derive(Default)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
}

pub struct Column {
    pub title: String,
    /// What the column means, in a sentence.
    pub hint: String,
    /// `text` is set to the left, and `minor` is left out on a phone.
    pub class: &'static str,
}

/// From rows whose cells each come with their column, so that the two cannot fall out of step.
impl FromIterator<Vec<(Column, Cell)>> for Table {
    fn from_iter<I: IntoIterator<Item = Vec<(Column, Cell)>>>(rows: I) -> Self {
        let mut table = Self::default();
        for row in rows {
            let cells;
            (table.columns, cells) = row.into_iter().unzip();
            table.rows.push(cells);
        }
        table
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

    pub fn under(self, title: &str, class: &'static str, hint: &str) -> (Column, Self) {
        let (title, hint) = (text::capitalised(title), text::capitalised(hint));
        (Column { title, hint, class }, self)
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
}

/// "+3", "-3" or "0".
pub fn signed(number: i64) -> String {
    if number > 0 {
        format!("+{number}")
    } else {
        number.to_string()
    }
}
