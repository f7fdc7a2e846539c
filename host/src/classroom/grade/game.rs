//! The game score: how each student did in the competition, as a share of the best student's.

use super::GAME;
use crate::competition::{Results, Row};
use crate::error::{Error, Result};
use crate::text;
use std::collections::BTreeMap;

/// By place in the manifest. Built-in players and players who are not ranked have none.
pub type Scores = BTreeMap<usize, Score>;

pub struct Score {
    /// From 0 to 1.
    pub share: f64,
    /// What it was worked out from, for the student to read.
    pub basis: String,
}

/// The parts of a grade that come from the competition, with their names: one, or one for each side.
pub fn parts(results: &Results, by_role: bool, draw: f64) -> Result<Vec<(String, Scores)>> {
    let game = results.contest.game;
    let scores = match (game.match_ups(), by_role) {
        (None, true) => {
            return Err(Error::Usage(format!(
                "--by-role is for match-ups, and these results are of {}, which has heats. Leave it out, or name another --game.",
                game.title
            )));
        }
        (None, false) => of_the_best(results, |row| {
            let (mean, heats) = (
                row.scores.mean().value,
                text::count(row.scores.count(), "heat"),
            );
            Some((mean, format!("mean score {mean:.1} in {heats}")))
        }),
        (Some(_), false) => of_the_best(results, |row| {
            let (wins, draws, losses) = (row.wins, row.draws, row.losses());
            let basis = format!("won {wins}, drew {draws} and lost {losses}");
            Some((wins as f64 + draw * draws as f64, basis))
        }),
        (Some(words), true) => {
            // The share of all that there was to score which it scored, or which it saved.
            let of_side = |side: usize, row: &Row| {
                let (scored, out_of) = (row.sides[side].sum() as u64, row.out_of[side]);
                let (verb, count) = [
                    (words.scored, scored),
                    ("saved", out_of.saturating_sub(scored)),
                ][side];
                let basis = format!("{verb} {count} of {}", text::count(out_of, words.unit));
                (row.sides[side].count() > 0).then(|| (count as f64 / out_of.max(1) as f64, basis))
            };
            let part = |side| {
                (
                    game.side_key(side),
                    of_the_best(results, |row| of_side(side, row)),
                )
            };
            return Ok(vec![part(0), part(1)]);
        }
    };
    Ok(vec![(GAME.into(), scores)])
}

/// `figure` gives a student's own result, and what it was worked out from.
fn of_the_best(results: &Results, figure: impl Fn(&Row) -> Option<(f64, String)>) -> Scores {
    let students = results.standings.iter().filter(|row| !row.house);
    let raw = Vec::from_iter(students.filter_map(|row| Some((row.entry, figure(row)?))));
    let best = raw
        .iter()
        .map(|row| row.1.0)
        .fold(f64::MIN_POSITIVE, f64::max);
    let score = |(entry, (value, basis)): (usize, (f64, String))| {
        let share = value / best;
        (entry, Score { share, basis })
    };
    raw.into_iter().map(score).collect()
}
