//! A competition's standings, forfeits and playoff as text.

use super::table::Table;
use crate::competition::{FireRow, ForfeitGroup, Playoff, Results, Standings, TIE_BREAKS, WolfRow};
use crate::games::{ForfeitKind, Side};
use crate::stats::Estimate;
use crate::text;

pub fn text(results: &Results) -> String {
    let mut parts = match &results.standings {
        Standings::Fire(rows) => vec![
            fire_table(rows),
            role_table(rows, Side::Offense),
            role_table(rows, Side::Defense),
        ],
        Standings::Critters(rows) => vec![wolf_table(rows)],
    };
    parts[0].insert_str(0, "Standings, with 95% intervals\n");
    let forfeits: Vec<String> = results
        .forfeits()
        .iter()
        .map(|group| forfeit_text(results, group))
        .collect();
    if !forfeits.is_empty() {
        parts.push(format!("Forfeits\n{}", forfeits.join("\n")));
    }
    parts.extend(
        results
            .playoff
            .as_ref()
            .map(|playoff| playoff_text(results, playoff)),
    );
    parts.join("\n\n")
}

fn likely([best, worst]: [usize; 2]) -> String {
    if best == worst {
        best.to_string()
    } else {
        format!("{best}–{worst}")
    }
}

pub fn fire_table<'a>(rows: impl IntoIterator<Item = &'a FireRow>) -> String {
    let mut table = Table::new(&[
        ">Rank",
        "Name",
        ">Wins",
        ">Draws",
        ">Losses",
        ">Tree-score",
        ">Forfeits",
        ">Win rate",
        ">Likely rank",
    ]);
    for row in rows {
        let counts = [row.wins, row.draws, row.losses].map(|count| count.to_string());
        let rest = [
            format!("{:+}", row.tree_score),
            row.forfeits.to_string(),
            row.win_rate.percent(),
            likely(row.rank_interval),
        ];
        table.row(
            [row.rank.to_string(), row.name.clone()]
                .into_iter()
                .chain(counts)
                .chain(rest),
        );
    }
    table.render()
}

fn role_table(rows: &[FireRow], side: Side) -> String {
    let (title, sign) = match side {
        Side::Offense => ("Offense: mean trees burned, more is better", -1.0),
        Side::Defense => ("Defense: mean trees lost, fewer is better", 1.0),
    };
    let burned = |row: &FireRow| [row.offense, row.defense][side as usize];
    let badness = |row: &FireRow| burned(row).map_or(f64::INFINITY, |burned| sign * burned.value);
    let mut sorted: Vec<&FireRow> = rows.iter().collect();
    sorted.sort_by(|a, b| badness(a).total_cmp(&badness(b)));
    let mut table = Table::new(&[">Rank", "Name", ">Trees"]);
    for row in &sorted {
        let rank = 1 + sorted.partition_point(|other| badness(other) < badness(row));
        table.row([
            rank.to_string(),
            row.name.clone(),
            burned(row).map_or("-".into(), |burned| burned.plus_minus()),
        ]);
    }
    format!("{title}\n{}", table.render())
}

pub fn wolf_table<'a>(rows: impl IntoIterator<Item = &'a WolfRow>) -> String {
    let mut table = Table::new(&[
        ">Rank",
        "Name",
        ">Heats",
        ">Mean score",
        ">Forfeits",
        ">Likely rank",
    ]);
    for row in rows {
        let score = Estimate {
            value: row.mean_score,
            interval: row.score_interval,
        }
        .plus_minus();
        table.row([
            row.rank.to_string(),
            row.name.clone(),
            row.heats.to_string(),
            score,
            row.forfeits.to_string(),
            likely(row.rank_interval),
        ]);
    }
    table.render()
}

fn forfeit_text(results: &Results, group: &ForfeitGroup) -> String {
    let (contest, forfeit) = (&results.contest, group.forfeit);
    let when = if forfeit.step > 0 {
        format!(", first at step {}", forfeit.step)
    } else {
        String::new()
    };
    let mut lines = format!(
        "{} ({}), {} ({}){when}: {}",
        contest.name(group.entry),
        group.role,
        text::count(group.games, "game"),
        forfeit.kind,
        forfeit.message
    );
    if forfeit.kind != ForfeitKind::Missing {
        lines += &format!(
            "\nTo play it again: {}",
            contest.command(group.bout, &contest.manifest.commands)
        );
    }
    lines.replace('\n', "\n    ")
}

fn playoff_text(results: &Results, playoff: &Playoff) -> String {
    let seeded = |entry: usize| {
        let seed = playoff
            .seeds
            .iter()
            .position(|&seed| seed == entry)
            .unwrap_or(0)
            + 1;
        format!("{} ({seed})", results.contest.name(entry))
    };
    let mut lines = vec![format!(
        "Playoff. A level tie is played up to {TIE_BREAKS} more times, and then the higher seed goes through."
    )];
    for ties in &playoff.stages {
        lines.push(Playoff::stage_name(ties));
        lines.extend(ties.iter().map(|tie| match (tie.players, tie.winner) {
            ((higher, None), _) => format!("    {} has a bye", seeded(higher)),
            ((higher, Some(lower)), None) => {
                format!("    {} is yet to play {}", seeded(higher), seeded(lower))
            }
            ((higher, Some(lower)), Some(_)) if tie.by_seed => format!(
                "    {} goes through as the higher seed, level with {}",
                seeded(higher),
                seeded(lower)
            ),
            ((higher, Some(lower)), Some(winner)) => format!(
                "    {} beats {}",
                seeded(winner),
                seeded(higher + lower - winner)
            ),
        }));
    }
    lines.extend(
        playoff
            .champion()
            .map(|champion| format!("Champion: {}", results.contest.name(champion))),
    );
    lines.join("\n")
}
