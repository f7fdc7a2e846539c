//! The columns of the standings, for each format. The terminal, the site, JSON and CSV all show this list.

use super::Row;
use crate::base::stats::Estimate;
use crate::game::{Format, Info, Words};
use crate::seats::Side;
use crate::text;

/// One figure of one row, with its column's names.
pub struct Column {
    /// In JSON and CSV. Scripts rely on the keys and on their order, so a new column goes last.
    pub key: String,
    pub title: String,
    /// What it means, in a sentence.
    pub hint: String,
    pub figure: Figure,
    /// Whether a phone shows it.
    pub is_main: bool,
}

pub enum Figure {
    Count(u64),
    /// A count that should be 0.
    Faults(u64),
    Signed(i64),
    /// The best and the worst.
    Ranks([usize; 2]),
    /// From 0 to 1.
    Share(Estimate),
    /// The mean that decides the rank.
    Score(Estimate),
    /// The mean on one side, if any game tells of it.
    SideMean {
        /// What the first side scored, and its verb, such as "burned". Files hold these.
        counted: Option<Estimate>,
        verb: &'static str,
        /// As people are told it: see [`Words::share`].
        shown: Option<Estimate>,
    },
}

/// Those that follow a player's rank and name.
pub fn of(game: &Info, row: &Row) -> Vec<Column> {
    let forfeits = Column::new(
        "forfeits",
        "Forfeits",
        "Games forfeited",
        Figure::Faults(row.forfeits),
    );
    let likely = "The range that holds this player's rank 95 times in 100";
    let likely = Column::new(
        "rank",
        "Likely rank",
        likely,
        Figure::Ranks(row.rank_interval),
    );
    let tally = &row.tally;
    match &game.format {
        Format::MatchUps(words) => {
            let rate = "The share of match-ups won, and its 95% interval";
            vec![
                Column::new("wins", "Wins", "Match-ups won", Figure::Count(tally.wins)).main(),
                Column::new(
                    "draws",
                    "Draws",
                    "Match-ups drawn",
                    Figure::Count(tally.draws),
                )
                .main(),
                Column::new(
                    "losses",
                    "Losses",
                    "Match-ups lost",
                    Figure::Count(tally.losses()),
                )
                .main(),
                forfeits,
                margin(game, words, row),
                likely,
                Column::new("win_rate", "Win rate", rate, Figure::Share(row.win_rate())),
                side(game, words, row, Side::First),
                side(game, words, row, Side::Second),
            ]
        }
        Format::Heats { .. } => {
            let mean = "The mean score in a heat, evened out for the company that it was dealt, and its 95% interval";
            vec![
                Column::new(
                    "heats",
                    "Heats",
                    "Heats played",
                    Figure::Count(tally.count()),
                ),
                Column::new("score", "Mean score", mean, Figure::Score(row.mean)).main(),
                forfeits,
                likely,
            ]
        }
    }
}

fn margin(game: &Info, words: &Words, row: &Row) -> Column {
    let hint = words.margin_hint(game);
    let figure = Figure::Signed(row.tally.scores.sum());
    Column::new(&words.margin_key(), words.margin, &hint, figure)
}

fn side(game: &Info, words: &Words, row: &Row, side: Side) -> Column {
    let (at, counted) = (side as usize, row.side(side as usize));
    let (by, better) = match words.is_loss(at) {
        true => ("against", "fewer"),
        false => ("by", "more"),
    };
    let (scoring, role) = (words.scoring(), game.side(at));
    let hint = format!("Mean {scoring} {by} its {role}: {better} is better");
    let figure = Figure::SideMean {
        counted,
        verb: [words.scored, "conceded"][side],
        shown: words.shown(at, counted),
    };
    Column::new(&game.side_key(at), words.heading(at), &hint, figure)
}

impl Column {
    fn new(key: &str, title: &str, hint: &str, figure: Figure) -> Self {
        Self {
            key: key.into(),
            title: text::capitalised(title),
            hint: text::capitalised(hint),
            figure,
            is_main: false,
        }
    }

    fn main(self) -> Self {
        Self {
            is_main: true,
            ..self
        }
    }
}

/// "3–7", or "3" where both ends are the same.
pub fn ranks([best, worst]: [usize; 2]) -> String {
    if best == worst {
        best.to_string()
    } else {
        format!("{best}–{worst}")
    }
}
