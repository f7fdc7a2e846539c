//! The front page: the standings, the playoff, and the data for the heat map and the scatter plot.

use super::Site;
use super::bracket::{self, Stage};
use super::table::{self, Cell, Column, Table};
use crate::competition::{FireRow, Standings, WolfRow};
use crate::games::critters::Variety;
use crate::games::fire;
use crate::settings::GameKind;
use crate::stats::Estimate;
use crate::text;
use crate::views::{page, reel};
use askama::Template;
use serde::Serialize;
use std::cmp::Ordering;
use std::collections::BTreeMap;

/// The heat map grows with the square of the class, so it shows no more players than this.
const MAX_MAPPED: usize = 400;

#[derive(Template)]
#[template(path = "front.html")]
struct FrontPage<'a> {
    edition: &'a str,
    title: &'static str,
    about: String,
    fire: bool,
    anonymous: bool,
    leaders: Vec<Leader<'a>>,
    table: Table,
    stages: Vec<Stage>,
    /// Players that the heat map leaves out.
    unmapped: usize,
    data: String,
}

struct Leader<'a> {
    title: String,
    name: &'a str,
    address: String,
    record: String,
}

/// `Overview` in `assets/pages/types.d.ts`.
#[derive(Serialize)]
struct Overview<'a> {
    /// Best first.
    players: Vec<Player<'a>>,
    mapped: usize,
    meetings: Vec<Meetings>,
    /// How many replays share a file; `None` where the schedule has none.
    per_file: Option<usize>,
}

#[derive(Serialize)]
struct Player<'a> {
    name: &'a str,
    address: String,
    /// Mean trees burned by its Offense and against its Defense.
    burned: Option<[f64; 2]>,
}

/// Two places in `players`, how often each won, the draws, the bouts, and the place of the first bout.
type Meetings = [usize; 7];

pub fn page(site: &Site) -> String {
    let Site { results, atlas, .. } = site;
    let mapped = atlas.order.len().min(MAX_MAPPED);
    let fire = results.contest.game() == GameKind::Fire;
    page::render(&FrontPage {
        edition: &site.edition,
        title: if fire {
            "Forest fire"
        } else {
            "Wolf tournament"
        },
        about: about(site),
        fire,
        anonymous: site.cast.anonymous,
        leaders: leaders(site),
        table: match &results.standings {
            Standings::Fire(rows) => fire_table(site, rows),
            Standings::Critters(rows) => wolf_table(site, rows),
        },
        stages: results
            .playoff
            .as_ref()
            .map_or(Vec::new(), |playoff| bracket::stages(site, playoff)),
        unmapped: atlas.order.len() - mapped,
        data: reel::script_json(&Overview {
            players: players(site),
            mapped,
            meetings: meetings(site, mapped),
            per_file: fire.then_some(atlas.per_file),
        }),
    })
}

fn about(site: &Site) -> String {
    let contest = &site.results.contest;
    let players = text::count(contest.manifest.entries.len(), "player");
    let rounds = text::count(contest.manifest.format.rounds, "round");
    let bouts = contest.bouts.len();
    match contest.game() {
        GameKind::Fire => format!("{players} · {rounds} · {}", text::count(bouts, "match-up")),
        GameKind::Critters => {
            let variety = contest.settings.critters.variety;
            let score = if variety == Variety::Simple {
                "survivors"
            } else {
                "money"
            };
            format!(
                "{players} · {rounds} · {} in the {variety} world, scored by {score}",
                text::count(bouts, "heat")
            )
        }
    }
}

fn leaders<'a>(site: &'a Site) -> Vec<Leader<'a>> {
    let record = |entry: usize| match &site.results.standings {
        Standings::Fire(rows) => rows
            .iter()
            .find(|row| row.entry == entry)
            .map(|row| format!("{} won, {} drawn, {} lost", row.wins, row.draws, row.losses)),
        Standings::Critters(rows) => rows
            .iter()
            .find(|row| row.entry == entry)
            .map(|row| format!("{:.1} a heat", row.mean_score)),
    };
    let champion = site
        .results
        .playoff
        .as_ref()
        .and_then(|playoff| playoff.champion());
    let ranks = &site.atlas.ranks;
    let top = site.atlas.order.iter().take(3).filter_map(|&entry| {
        let place = ["First", "Second", "Third"].get(ranks[entry]? - 1)?;
        let shared = ranks.iter().filter(|&&rank| rank == ranks[entry]).count();
        let title = if shared > 1 {
            format!("{place}, shared by {shared}")
        } else {
            (*place).into()
        };
        Some((entry, title))
    });
    let leader = |(entry, title): (usize, String)| Leader {
        title,
        name: &site.cast.names[entry],
        address: site.cast.address(entry),
        record: record(entry).unwrap_or_default(),
    };
    let champion = champion.map(|entry| (entry, "Playoff champion".into()));
    champion.into_iter().chain(top).map(leader).collect()
}

/// The columns that both games start with, then `own`; `rows` gives each entry's rank, its
/// interval and its own cells.
fn standings(
    site: &Site,
    own: Vec<Column>,
    rows: impl Iterator<Item = (usize, [usize; 2], Vec<Cell>)>,
) -> Table {
    let mut columns = vec![
        Column::new("Rank", "", "Players who are level share a rank"),
        Column::new("Player", "text", "Follow a name for its games"),
        Column::new(
            "Likely rank",
            "minor",
            "The range that holds this player's rank 95 times in 100",
        ),
    ];
    columns.extend(own);
    let mut rows: BTreeMap<usize, _> = rows
        .map(|(entry, likely, cells)| (entry, (likely, cells)))
        .collect();
    let row = |&entry: &usize| {
        let (likely, own) = rows.remove(&entry)?;
        let address = format!("site/students/{}.html", site.cast.address(entry));
        let mut cells = vec![
            Cell::new(site.atlas.ranks[entry]?),
            Cell::new(&site.cast.names[entry])
                .link(address)
                .class("name"),
            Cell::new(table::span(likely)).class("muted"),
        ];
        cells.extend(own);
        Some(cells)
    };
    Table {
        columns,
        rows: site.atlas.order.iter().filter_map(row).collect(),
    }
}

fn fire_table(site: &Site, rows: &[FireRow]) -> Table {
    let columns = vec![
        Column::new("Won", "", "Match-ups won"),
        Column::new("Drawn", "minor", "Match-ups drawn"),
        Column::new("Lost", "", "Match-ups lost"),
        Column::new(
            "Win rate",
            "minor",
            "The share of match-ups won, and its 95% interval",
        ),
        Column::new(
            "Interval",
            "text",
            "The win rate and its 95% interval, from 0 to 100%",
        ),
        Column::new(
            "Tree-score",
            "minor",
            "Trees burned by its Offense, less those burned against its Defense",
        ),
        Column::new(
            "Burned",
            "minor",
            "Mean trees burned by its Offense: more is better",
        ),
        Column::new(
            "Conceded",
            "minor",
            "Mean trees burned against its Defense: fewer is better",
        ),
        Column::new("Forfeits", "minor", "Games forfeited"),
    ];
    let row = |row: &FireRow| {
        let cells = vec![
            Cell::new(row.wins),
            Cell::new(row.draws),
            Cell::new(row.losses),
            Cell::share(row.win_rate),
            Cell::bar(row.win_rate, 1.0),
            Cell::new(table::signed(row.tree_score)),
            Cell::mean(row.offense),
            Cell::mean(row.defense),
            Cell::forfeits(row.forfeits),
        ];
        (row.entry, row.rank_interval, cells)
    };
    standings(site, columns, rows.iter().map(row))
}

fn wolf_table(site: &Site, rows: &[WolfRow]) -> Table {
    let columns = vec![
        Column::new("Heats", "minor", "Heats played"),
        Column::new(
            "Mean score",
            "",
            "The mean score in a heat, and its 95% interval",
        ),
        Column::new("Interval", "text", "The mean score and its 95% interval"),
        Column::new("Forfeits", "minor", "Heats forfeited"),
    ];
    let high = |row: &WolfRow| row.score_interval.map_or(row.mean_score, |[_, high]| high);
    let most = rows.iter().map(high).fold(1.0, f64::max);
    let row = |row: &WolfRow| {
        let score = Estimate {
            value: row.mean_score,
            interval: row.score_interval,
        };
        let cells = vec![
            Cell::new(row.heats),
            Cell::mean(Some(score)),
            Cell::bar(score, most),
            Cell::forfeits(row.forfeits),
        ];
        (row.entry, row.rank_interval, cells)
    };
    standings(site, columns, rows.iter().map(row))
}

fn players<'a>(site: &'a Site) -> Vec<Player<'a>> {
    let mut burned = vec![None; site.cast.names.len()];
    if let Standings::Fire(rows) = &site.results.standings {
        for row in rows {
            let means = row.offense.zip(row.defense).map(<[_; 2]>::from);
            burned[row.entry] =
                means.map(|means| means.map(|mean| (mean.value * 100.0).round() / 100.0));
        }
    }
    let player = |&entry: &usize| Player {
        name: &site.cast.names[entry],
        address: site.cast.address(entry),
        burned: burned[entry],
    };
    site.atlas.order.iter().map(player).collect()
}

/// Who beat whom among the first `mapped` players. In a heat, a wolf beats those that it outscores.
fn meetings(site: &Site, mapped: usize) -> Vec<Meetings> {
    let mut rows = vec![None; site.atlas.order.len()];
    (0..mapped).for_each(|row| rows[site.atlas.order[row]] = Some(row));
    let mut all = BTreeMap::new();
    let schedule = site
        .atlas
        .bouts
        .iter()
        .enumerate()
        .filter(|(_, listed)| !listed.bout.playoff);
    for (place, listed) in schedule {
        // `None` is a double forfeit, which neither wins.
        let mut add = |a: usize, b: usize, result: Option<Ordering>| {
            if let (Some(a), Some(b)) = (rows[a], rows[b]) {
                let counts: &mut Meetings = all.entry((a, b)).or_insert([a, b, 0, 0, 0, 0, place]);
                counts[2] += usize::from(result == Some(Ordering::Greater));
                counts[3] += usize::from(result == Some(Ordering::Less));
                counts[4] += usize::from(result == Some(Ordering::Equal));
                counts[5] += 1;
            }
        };
        if let Some(tallies) = listed.tallies {
            let result = match fire::judge(tallies).outcome {
                fire::Outcome::Win(winner) => Some([Ordering::Greater, Ordering::Less][winner]),
                fire::Outcome::Draw => Some(Ordering::Equal),
                fire::Outcome::DoubleForfeit => None,
            };
            add(listed.players[0], listed.players[1], result);
        } else if site.results.contest.game() == GameKind::Critters {
            let scores: Vec<_> = site
                .results
                .parts(listed.bout)
                .map(|(entry, _, part)| (entry, part.score))
                .collect();
            for (&(a, ours), &(b, theirs)) in scores
                .iter()
                .flat_map(|a| scores.iter().map(move |b| (a, b)))
            {
                if site.cast.names[a] < site.cast.names[b] {
                    add(a, b, Some(ours.cmp(&theirs)));
                }
            }
        }
    }
    all.into_values().collect()
}
