//! The standings as JSON and as CSV. Both are the same however the games came to be played.

use super::columns::{self, Column, Figure};
use super::{Assignment, Bout, Forfeited, Playoff, Results, Row, Status, Tie};
use crate::base::error::Result;
use crate::base::files;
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
    let forfeit = |group: Vec<Forfeited>| {
        let Forfeited {
            entry,
            role,
            forfeit,
            bout,
            ..
        } = group[0];
        json!({
            "name": name(entry), "role": role.name(), "kind": forfeit.kind, "games": group.len(),
            "step": forfeit.step, "message": forfeit.message, "command": command(bout),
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
        "forfeits": Vec::from_iter(results.forfeits().into_iter().map(forfeit)),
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
    let mut fields = json!({"rank": row.rank, "name": row.name});
    for Column { key, figure, .. } in columns::of(game, row) {
        match figure {
            Figure::Count(count) | Figure::Faults(count) => fields[key] = json!(count),
            Figure::Signed(number) => fields[key] = json!(number),
            Figure::Ranks(ends) => fields[format!("{key}_interval")] = json!(ends),
            Figure::Share(share) => fields[key] = json!(share),
            Figure::SideMean { counted, .. } => fields[key] = json!(counted),
            Figure::Score(mean) => {
                fields[format!("mean_{key}")] = json!(mean.value);
                fields[format!("{key}_interval")] = json!(mean.interval);
            }
        }
    }
    fields["house"] = row.house.into();
    fields["late"] = (row.status == Status::Late).into();
    fields
}

fn csv(results: &Results) -> Vec<u8> {
    let cells = |row: &Row| {
        let mut cells = vec![
            ("rank".into(), row.rank.to_string()),
            ("name".into(), text::spreadsheet_cell(&row.name).into()),
        ];
        cells.extend(
            columns::of(results.contest.game, row)
                .into_iter()
                .flat_map(csv_cells),
        );
        if results.contest.manifest.frozen {
            cells.push(("late".into(), row.remark().unwrap_or_default().into()));
        }
        cells.into_iter().unzip::<_, _, Vec<String>, Vec<String>>()
    };
    let headings = cells(&Row::default()).0;
    text::csv(headings, results.standings.iter().map(|row| cells(row).1))
}

/// Each with its heading.
fn csv_cells(Column { key, figure, .. }: Column) -> Vec<(String, String)> {
    let (low, high) = (format!("{key}_low"), format!("{key}_high"));
    let (heading, estimate) = match figure {
        Figure::Count(count) | Figure::Faults(count) => return vec![(key, count.to_string())],
        Figure::Signed(number) => return vec![(key, number.to_string())],
        Figure::Ranks([best, worst]) => {
            return vec![(low, best.to_string()), (high, worst.to_string())];
        }
        Figure::Share(share) => (key, Some(share)),
        Figure::Score(mean) => (format!("mean_{key}"), Some(mean)),
        Figure::SideMean { counted, verb, .. } => (format!("{key}_{verb}"), counted),
    };
    let spell = |number: Option<f64>| number.map_or(String::new(), |number| format!("{number:.3}"));
    let interval = estimate.and_then(|estimate| estimate.interval);
    vec![
        (heading, spell(estimate.map(|estimate| estimate.value))),
        (low, spell(interval.map(|[low, _]| low))),
        (high, spell(interval.map(|[_, high]| high))),
    ]
}
