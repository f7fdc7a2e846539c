//! The parts of a grade that come from the competition, in words that a student can check.

use super::{GAME, Part};
use crate::base::error::{Error, Result};
use crate::competition::{Measure, Results, Row, Scores, Status};
use crate::seats::Side;
use crate::text;
use std::collections::BTreeMap;

/// By place in the manifest. Built-in players and players who are not ranked have none.
pub type GameParts = BTreeMap<usize, Part>;

/// Each part's name, and what it measures: one part, or one for each side.
pub fn measures(results: &Results, by_role: bool, draw: f64) -> Result<Vec<(String, Measure)>> {
    let game = results.contest.game;
    if !by_role {
        return Ok(vec![(GAME.into(), Measure::Overall(draw))]);
    }
    game.match_ups().ok_or_else(|| {
        Error::Usage(format!(
            "--by-role is for match-ups, and these results are of {}, which has heats. Leave it out, or name another --game.",
            game.title
        ))
    })?;
    let part = |side: Side| (game.side_key(side as usize), Measure::Side(side));
    Ok(Side::BOTH.map(part).into())
}

pub fn parts(results: &Results, measure: Measure) -> GameParts {
    let scores = Scores::new(&results.contest, &results.summaries, measure);
    let part = |row: &Row| {
        let score = scores.students.get(&row.entry)?;
        let (own, figure): (String, fn(f64) -> String) =
            match (results.contest.game.match_ups(), measure) {
                (None, _) => (
                    format!("in {}", text::count(row.tally.count(), "heat")),
                    |mean| format!("a mean score of {mean:.2}"),
                ),
                (Some(_), Measure::Overall(draw)) => {
                    let record = format!("{}, at {draw} for a draw", row.tally);
                    (record, |mean| format!("{mean:.4} a match-up"))
                }
                (Some(words), Measure::Side(side)) => {
                    let (scored, out_of) = (row.sides[side].sum() as u64, row.out_of[side]);
                    let (verb, count) = [
                        (words.scored, scored),
                        ("saved", out_of.saturating_sub(scored)),
                    ][side];
                    let record = format!("{verb} {count} of {}", text::count(out_of, words.unit));
                    (record, |mean| format!("{:.2}%", 100.0 * mean))
                }
            };
        let (mine, best) = (figure(score.mean), figure(scores.best));
        let scale = match row.status {
            Status::Late => {
                format!("the best before the freeze had {best}, and nobody gets more than 100%")
            }
            _ => format!("the best in the class had {best}"),
        };
        let basis = format!("{own}: {mine}, where {scale}");
        let (share, luck) = (score.share, score.luck);
        Some((row.entry, Part { share, luck, basis }))
    };
    results.standings.iter().filter_map(part).collect()
}
