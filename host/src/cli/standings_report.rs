//! A competition's standings, forfeits and playoff as text.

use crate::competition::columns::{self, Figure};
use crate::competition::{Forfeited, Out, Playoff, Results, Row, TIE_BREAKS};
use crate::game::{Info, Words};
use crate::seats::ForfeitKind;
use crate::site::Key;
use crate::text;
use crate::text::table::Table;

/// How many kinds of forfeit a brief report lists.
const FORFEITS_LISTED: usize = 10;

/// The standings, a line for each of the first few forfeits, and the playoff.
pub fn brief(results: &Results, pseudonyms: &Key, out: &Out) -> String {
    let (contest, mut parts) = (&results.contest, vec![standings(results, pseudonyms)]);
    let forfeits = results.forfeits();
    if !forfeits.is_empty() {
        let first_line = |group: &Vec<Forfeited>| {
            forfeit_text(results, group)
                .lines()
                .next()
                .map(String::from)
        };
        let mut lines =
            Vec::from_iter(forfeits.iter().take(FORFEITS_LISTED).filter_map(first_line));
        if forfeits.len() > lines.len() {
            lines.push(format!("And {} more.", forfeits.len() - lines.len()));
        }
        let heading = format!("Forfeits, which {} explains", contest.call("show", out));
        parts.extend(section(&heading, lines.into_iter()));
    }
    parts.extend(results.playoff.iter().map(|one| playoff_text(results, one)));
    parts.join("\n\n")
}

pub fn full(results: &Results, pseudonyms: &Key) -> String {
    let (game, rows) = (results.contest.game, &results.standings);
    let mut parts = vec![standings(results, pseudonyms)];
    if let Some(words) = game.match_ups() {
        parts.extend([0, 1].map(|side| side_table(game, words, rows, side)));
    }
    let forfeits = results.forfeits().into_iter();
    parts.extend(section(
        "Forfeits",
        forfeits.map(|group| forfeit_text(results, &group)),
    ));
    parts.extend(results.playoff.iter().map(|one| playoff_text(results, one)));
    parts.join("\n\n")
}

fn standings(results: &Results, pseudonyms: &Key) -> String {
    let rows = &results.standings;
    let heading = match results.repeats() {
        true => "Standings",
        false => "Standings, with 95% intervals",
    };
    let table = table(results.contest.game, rows, pseudonyms);
    let mut text = format!("{heading}\n{table}");
    if rows.iter().any(|row| row.remark().is_some()) {
        text += "\nA late entry has played the frozen field. It has the rank that it would have had, and moves nobody.";
    }
    text
}

/// Items under a heading, each indented from its second line. Nothing if there are none.
pub fn section(heading: &str, items: impl Iterator<Item = String>) -> Option<String> {
    let items: String = items
        .map(|item| format!("\n{}", item.replace('\n', "\n    ")))
        .collect();
    (!items.is_empty()).then(|| format!("{heading}{items}"))
}

pub fn table(game: &Info, rows: &[Row], pseudonyms: &Key) -> String {
    let cells = |row: &Row| {
        let mut cells = vec![
            (">Rank".into(), row.rank.to_string()),
            ("Name".into(), name(row)),
        ];
        for column in columns::of(game, row) {
            cells.extend(spell(&column.figure).map(|cell| (format!(">{}", column.title), cell)));
        }
        if !pseudonyms.is_empty() {
            let shown = pseudonyms.get(&row.name).unwrap_or(&row.name);
            cells.push(("On the site".into(), shown.clone()));
        }
        cells.into_iter().unzip::<_, _, Vec<String>, Vec<String>>()
    };
    let mut table = Table::new(&cells(&Row::default()).0);
    for row in rows {
        table.row(cells(row).1);
    }
    table.render()
}

/// `None` for a side's mean, which has a table of its own.
fn spell(figure: &Figure) -> Option<String> {
    Some(match figure {
        Figure::Count(count) | Figure::Faults(count) => count.to_string(),
        Figure::Signed(number) => format!("{number:+}"),
        Figure::Ranks(ends) => columns::ranks(*ends),
        Figure::Share(share) => share.percent(),
        Figure::Score(mean) => mean.plus_minus(),
        Figure::SideMean { .. } => return None,
    })
}

fn name(row: &Row) -> String {
    let remark = row.remark().map(|remark| format!(" ({remark})"));
    row.name.clone() + &remark.unwrap_or_default()
}

fn side_table(game: &Info, words: &Words, rows: &[Row], side: usize) -> String {
    let (verb, better, sign) = if words.is_loss(side) {
        ("lost", "fewer", 1.0)
    } else {
        (words.scored, "more", -1.0)
    };
    let mean = |row: &Row| words.shown(side, row.side(side));
    let badness = |row: &Row| mean(row).map_or(f64::INFINITY, |mean| sign * mean.value);
    let mut sorted: Vec<&Row> = rows.iter().collect();
    sorted.sort_by(|a, b| badness(a).total_cmp(&badness(b)));
    let (role, unit) = (text::capitalised(game.side(side)), words.unit);
    let mut table = Table::new(&[">Rank", "Name", &format!(">{}s", text::capitalised(unit))]);
    for row in &sorted {
        let rank = 1 + sorted.partition_point(|other| badness(other) < badness(row));
        let mean = mean(row).map_or("-".into(), |mean| mean.plus_minus());
        table.row([rank.to_string(), name(row), mean]);
    }
    format!(
        "{role}: mean {unit}s {verb}, {better} is better\n{}",
        table.render()
    )
}

fn forfeit_text(results: &Results, group: &[Forfeited]) -> String {
    let (contest, first) = (&results.contest, &group[0]);
    let forfeit = first.forfeit;
    let when = if forfeit.step > 0 {
        format!(", first at step {}", forfeit.step)
    } else {
        String::new()
    };
    let mut lines = format!(
        "{} ({}), {} ({}){when}: {}",
        contest.name(first.entry),
        first.role,
        text::count(group.len(), "game"),
        forfeit.kind,
        forfeit.message
    );
    if forfeit.kind != ForfeitKind::Missing {
        lines += &format!(
            "\nTo play it again: {}",
            contest.command(first.bout, &contest.manifest.commands)
        );
    }
    lines
}

fn playoff_text(results: &Results, playoff: &Playoff) -> String {
    let seeded = |entry| {
        format!(
            "{} ({})",
            results.contest.name(entry),
            playoff.seed_of(entry)
        )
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
