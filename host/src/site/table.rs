//! A table that can be sorted and searched, for `templates/table.html`.

use crate::base::stats::Estimate;
use crate::text;

#[derive(Default)]
pub struct Table {
    /// In the page.
    pub id: &'static str,
    pub columns: Vec<Column>,
    pub bodies: Vec<Body>,
}

/// Rows that are shown and sorted together.
pub struct Body {
    pub id: Option<String>,
    pub rows: Vec<Vec<Cell>>,
}

/// Its cells each come with their column, so that the two cannot fall out of step.
pub type TableRow = Vec<(Column, Cell)>;

pub struct Column {
    pub title: String,
    /// What the column means, in a sentence.
    pub hint: String,
    /// `text` is set to the left, and `minor` is left out on a phone.
    pub class: &'static str,
}

impl Table {
    pub fn new(id: &'static str, rows: impl IntoIterator<Item = TableRow>) -> Self {
        let mut table = Self {
            id,
            ..Self::default()
        };
        table.add(None, rows);
        table
    }

    pub fn add(&mut self, id: Option<String>, rows: impl IntoIterator<Item = TableRow>) {
        let mut body = Body {
            id,
            rows: Vec::new(),
        };
        for row in rows {
            let cells;
            (self.columns, cells) = row.into_iter().unzip();
            body.rows.push(cells);
        }
        self.bodies.push(body);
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
        estimate.map_or(Self::new("–"), |estimate| {
            let Estimate { value, interval } = estimate;
            let decimals = estimate.decimals(usize::from(value < 1000.0));
            let margin = interval
                .filter(|[low, high]| low < high)
                .map(|[low, high]| (high - low) / 2.0);
            Self::new(format!("{value:.decimals$}"))
                .aside(margin.map(|margin| format!("± {margin:.decimals$}")))
        })
    }

    /// "62%", and "51–72" beside it.
    pub fn share(share: Estimate) -> Self {
        let percent = share.mapped(|share| 100.0 * share);
        let decimals = percent.decimals(0);
        let range = percent
            .interval
            .map(|[low, high]| format!("{low:.decimals$}–{high:.decimals$}"));
        Self::new(format!("{:.decimals$}%", percent.value)).aside(range)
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
