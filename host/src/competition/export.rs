//! The standings as JSON and as CSV. Both are the same however the games came to be played.

use super::{Assignment, Bout, ForfeitGroup, Playoff, Results, Row, Status, Tie};
use crate::base::error::Result;
use crate::base::files;
use crate::base::stats::Estimate;
use crate::game::Info;
use crate::text;
use serde_json::{Value, json};

/// Writes `standings.json` and `standings.csv`. Those of a folder's second game have its name too.
pub(super) fn write(results: &Results, assignment: &Assignment) -> Result<()> {
    let stem = if assignment.is_first() {
        "standings".into()
    } else {
        format!("standings-{}", results.contest.game.name)
    };
    let path = |ending| assignment.out.path().join(format!("{stem}.{ending}"));
    let json = format!("{:#}\n", document(results));
    files::write_private(&path("json"), json.as_bytes())?;
    files::write_private(&path("csv"), &csv(results))
}

pub fn document(results: &Results) -> Value {
    let (contest, manifest) = (&results.contest, &results.contest.manifest);
    let name = |entry| contest.name(entry);
    let command = |bout: &Bout| contest.command(bout, &manifest.commands);
    let forfeit = |group: ForfeitGroup| {
        json!({
            "name": name(group.entry), "role": group.role.name(), "kind": group.forfeit.kind,
            "games": group.games, "step": group.forfeit.step, "message": group.forfeit.message,
            "command": command(group.bout),
        })
    };
    let tie = |tie: &Tie| {
        json!({
            "players": Vec::from_iter(tie.entries().map(name)),
            "winner": tie.winner.map(name),
            "by_seed": tie.by_seed,
            "commands": Vec::from_iter(tie.bouts.iter().map(command)),
        })
    };
    let mut document = json!({
        "game": contest.game.name,
        "seed": manifest.seed,
        "rounds": contest.rounds(),
        "precision": results.precision(),
        "frozen": manifest.frozen,
        "standings": Vec::from_iter(results.standings.iter().map(|one| row(contest.game, one))),
        "forfeits": Vec::from_iter(results.forfeits(&contest.bouts).into_iter().map(forfeit)),
    });
    if let Some(playoff @ Playoff { seeds, stages }) = &results.playoff {
        let stages = stages
            .iter()
            .map(|ties| Vec::from_iter(ties.iter().map(tie)));
        document["playoff"] = json!({
            "champion": playoff.champion().map(name),
            "seeds": Vec::from_iter(seeds.iter().copied().map(name)),
            "stages": Vec::from_iter(stages),
        });
    }
    document
}

pub fn row(game: &Info, row: &Row) -> Value {
    let mean = row.scores.mean();
    let Some(words) = game.match_ups() else {
        return json!({
            "rank": row.rank, "name": row.name, "heats": row.scores.count(), "mean_score": mean.value,
            "forfeits": row.forfeits, "house": row.house, "score_interval": mean.interval,
            "rank_interval": row.rank_interval, "late": row.status == Status::Late,
        });
    };
    json!({
        "rank": row.rank, "name": row.name, "wins": row.wins, "draws": row.draws, "losses": row.losses(),
        "forfeits": row.forfeits, words.margin_key(): row.scores.sum(), "house": row.house,
        "win_rate": row.win_rate(), "rank_interval": row.rank_interval,
        game.side_key(0): row.sides[0].estimate(), game.side_key(1): row.sides[1].estimate(),
        "late": row.status == Status::Late,
    })
}

/// A username holds no comma, quote or line break, so no cell needs quoting.
fn csv(results: &Results) -> Vec<u8> {
    let game = results.contest.game;
    let estimate = |estimate: Option<Estimate>| {
        let interval = estimate.and_then(|estimate| estimate.interval);
        let [low, high] = interval.map_or([None; 2], |ends| ends.map(Some));
        [estimate.map(|estimate| estimate.value), low, high]
            .map(|figure| figure.map_or(String::new(), |figure| format!("{figure:.3}")))
            .join(",")
    };
    let mut csv = match game.match_ups() {
        Some(words) => format!(
            "rank,name,wins,draws,losses,forfeits,{},rank_low,rank_high,win_rate,win_rate_low,win_rate_high,\
             {first}_{},{first}_low,{first}_high,{second}_conceded,{second}_low,{second}_high",
            words.margin_key(),
            words.scored,
            first = game.side_key(0),
            second = game.side_key(1),
        ),
        None => {
            "rank,name,heats,mean_score,score_low,score_high,forfeits,rank_low,rank_high".into()
        }
    };
    let frozen = results.contest.manifest.frozen;
    csv += if frozen { ",late\n" } else { "\n" };
    for row in &results.standings {
        let (wins, draws, forfeits, [best, worst]) =
            (row.wins, row.draws, row.forfeits, row.rank_interval);
        csv += &format!("{},{},", row.rank, text::spreadsheet_cell(&row.name));
        csv += &if game.match_ups().is_some() {
            let [first, second] = row.sides.map(|side| estimate(side.estimate()));
            let (losses, margin, rate) = (
                row.losses(),
                row.scores.sum(),
                estimate(Some(row.win_rate())),
            );
            format!(
                "{wins},{draws},{losses},{forfeits},{margin},{best},{worst},{rate},{first},{second}"
            )
        } else {
            let (heats, mean) = (row.scores.count(), estimate(Some(row.scores.mean())));
            format!("{heats},{mean},{forfeits},{best},{worst}")
        };
        csv.extend(frozen.then(|| format!(",{}", row.remark().unwrap_or_default())));
        csv += "\n";
    }
    csv.into_bytes()
}
