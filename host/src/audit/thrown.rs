//! Players who do far worse against one opponent than both their other results predict.

use super::Audit;
use super::expected::Pair;
use super::rematch::Rematches;
use super::shortfall::{self, ENOUGH, FEWEST_PLAYERS, Findings};
use crate::base::error::Result;
use crate::base::seeds;
use crate::competition::Results;
use crate::seats::Side;
use crate::text::{self, Call};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// Figures are means for one match-up, as `by` sees it.
#[derive(Serialize)]
pub struct Thrown {
    pub by: String,
    #[serde(rename = "for")]
    pub friend: String,
    /// In the run, and played by the audit.
    pub match_ups: u64,
    pub rematches: u64,
    pub scored: Compared,
    pub conceded: Compared,
    /// How far the margin is below what was expected, and the standard deviation of that among other pairs.
    pub shortfall: f64,
    pub spread: f64,
    /// Games, in all.
    pub forfeits: usize,
    /// It shows the worst of their stored match-ups.
    pub command: String,
}

#[derive(Serialize)]
pub struct Compared {
    pub found: f64,
    pub expected: f64,
}

/// `None` where the run cannot show any.
pub(super) fn find(audit: &Audit, gaps: &mut Vec<String>) -> Result<Option<Vec<Thrown>>> {
    let contest = &audit.results.contest;
    if contest.game.match_ups().is_none() {
        return Ok(None);
    }
    let (mut pairs, costs) = stored(audit.results, gaps);
    let players = BTreeSet::from_iter(pairs.iter().flat_map(|pair| pair.players)).len();
    // Under --against, students may never meet, or meet too few for their results to predict anything.
    if players < FEWEST_PLAYERS
        || pairs.len() < 2 * players
        || !pairs.iter().any(|pair| pair.is_tested)
    {
        gaps.push(format!("Thrown games were not looked for: that takes {FEWEST_PLAYERS} players who have played each other."));
        return Ok(None);
    }
    let mut rematches = Rematches::new(audit, costs);
    let mut rng = seeds::generator(audit.seed, "usual pairs", &[]);
    let play =
        |pairs: &mut [Pair], chosen: &[usize], match_ups| rematches.play(pairs, chosen, match_ups);
    let findings = shortfall::search(contest.manifest.entries.len(), &mut pairs, &mut rng, play)?;
    for &at in &findings.unsettled {
        let [a, b] = pairs[at].players.map(|player| contest.name(player));
        gaps.push(format!(
            "{a} against {b} looks odd, but may be luck: they are too slow to play again here. A run of {ENOUGH} rounds would tell."
        ));
    }
    let leads = findings
        .leads
        .iter()
        .map(|&at| lead(audit, &pairs[at], &findings));
    Ok(Some(leads.collect()))
}

/// Each pair that has met, and what each of its players takes to think in a match-up.
fn stored(results: &Results, gaps: &mut Vec<String>) -> (Vec<Pair>, Vec<[Duration; 2]>) {
    let (contest, entries) = (&results.contest, &results.contest.manifest.entries);
    let mut pairs: BTreeMap<[usize; 2], (Pair, [u64; 2])> = BTreeMap::new();
    // On each side: the games that a player forfeited, less those that it did not.
    let mut broken = vec![[0i64; 2]; entries.len()];
    for bout in &contest.bouts {
        let Some(match_up) = results.summaries.match_up(contest, bout) else {
            continue;
        };
        let players = [bout.players[0], bout.players[1]];
        // What a frozen entry threw still counts for its friend, even once it is gone.
        let both = players.map(|player| &entries[player]);
        let is_tested =
            both.iter().all(|one| !one.house) && both.iter().any(|one| one.is_student());
        let (pair, thinking) = pairs
            .entry(players)
            .or_insert_with(|| (Pair::new(players, is_tested), [0; 2]));
        pair.add(match_up);
        for (entry, _, part) in results.parts(bout) {
            thinking[usize::from(entry == players[1])] += part.thinking_us;
        }
        for (player, entry) in players.into_iter().enumerate() {
            for side in Side::BOTH {
                let has_forfeited = match_up.game(player, side).forfeited[side];
                broken[entry][side as usize] += if has_forfeited { 1 } else { -1 };
            }
        }
    }
    // A game between two such players goes to whichever fails last, which no strength predicts.
    let is_broken = |entry: &usize| broken[*entry].iter().any(|&excess| excess > 0);
    let left_out = text::list(
        (0..entries.len())
            .filter(is_broken)
            .map(|entry| contest.name(entry)),
    );
    if !left_out.is_empty() {
        gaps.push(format!("Left out of the search for thrown games, for forfeiting most games of a role: {left_out}."));
    }
    let kept = pairs
        .into_values()
        .filter(|(pair, _)| !pair.players.iter().any(is_broken));
    kept.map(|(pair, thinking)| {
        let cost = thinking.map(|total| Duration::from_micros(total / pair.count()));
        (pair, cost)
    })
    .unzip()
}

fn lead(audit: &Audit, pair: &Pair, findings: &Findings) -> Thrown {
    let (results, contest) = (audit.results, &audit.results.contest);
    let shortfall = findings.strengths.shortfall(pair);
    let by = usize::from(shortfall < 0.0);
    let [name, friend] = [by, 1 - by].map(|player| contest.name(pair.players[player]));
    let theirs = contest
        .bouts
        .iter()
        .filter(|bout| bout.players == pair.players);
    let margins = theirs.filter_map(|bout| {
        Some((
            results.summaries.match_up(contest, bout)?.margin(by),
            bout.round,
        ))
    });
    let margins = Vec::from_iter(margins);
    let compared = |player: usize| Compared {
        found: pair.shares()[player] * pair.out_of(),
        expected: findings.strengths.shares(pair)[player] * pair.out_of(),
    };
    // The name of an entry that was replaced now shows the new one's games.
    let is_there = contest.manifest.entries[pair.players[by]].is_student();
    let [shown, against] = if is_there {
        [name, friend]
    } else {
        [friend, name]
    };
    let command = Call::new("show", &[shown])
        .flag("against", against)
        .flag("round", margins.iter().min().map_or(1, |worst| worst.1))
        .flag("game", contest.game.name)
        .flag("out", audit.out.path().display());
    Thrown {
        by: name.into(),
        friend: friend.into(),
        match_ups: margins.len() as u64,
        rematches: pair.count() - margins.len() as u64,
        scored: compared(by),
        conceded: compared(1 - by),
        shortfall: shortfall.abs() * pair.out_of(),
        spread: findings.spread * pair.out_of(),
        forfeits: pair.forfeits[by],
        command: command.to_string(),
    }
}
