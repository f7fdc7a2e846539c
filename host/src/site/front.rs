//! The front page: the standings, the playoff, and the data for the heat map and the scatter plot.

use super::Site;
use super::bracket::{self, Stage};
use super::season::Season;
use super::table::{self, Cell, Table, TableRow};
use crate::competition::columns::{self, Figure};
use crate::competition::{Bout, Row, Status};
use crate::game::match_up::Outcome;
use crate::game::{HeatGame, Info, page};
use crate::text;
use askama::Template;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// The heat map grows with the square of the class, so it shows no more players than this.
const MAX_MAPPED: usize = 400;

#[derive(Template)]
#[template(path = "front.html")]
struct FrontPage<'a> {
    edition: &'a str,
    game: &'a Info,
    about: String,
    season: &'a Season,
    anonymous: bool,
    frozen: bool,
    /// Whether every round is the same.
    repeats: bool,
    /// What it is ranked by.
    measure: String,
    leaders: Vec<Leader<'a>>,
    table: Table,
    /// The entries that came after the freeze.
    late: Option<Table>,
    stages: Vec<Stage>,
    champion: Option<&'a str>,
    /// Whether a square of the heat map stands for several rounds.
    has_rounds: bool,
    /// Players that the heat map leaves out.
    unmapped: usize,
    /// `Overview` in `assets/pages/types.d.ts`.
    data: String,
}

struct Leader<'a> {
    title: String,
    name: &'a str,
    remark: Option<String>,
    address: String,
    record: String,
}

pub fn page(site: &Site) -> String {
    let (contest, index) = (&site.results.contest, &site.index);
    let (game, mapped) = (contest.game, index.order.len().min(MAX_MAPPED));
    let playoff = site.results.playoff.as_ref();
    let late = Vec::from_iter(index.late.iter().filter_map(|&entry| index.rows[entry]));
    let has_rounds = contest.rounds() > 1;
    page::render(&FrontPage {
        edition: &site.edition,
        game,
        about: format!(
            "{} · {} · {}{}",
            text::count(index.order.len(), "player"),
            text::count(contest.manifest.conditions.rounds, "round"),
            text::count(contest.bouts.len(), game.bout()),
            contest
                .settings
                .game
                .as_heats()
                .map(HeatGame::describe)
                .unwrap_or_default()
        ),
        season: &site.season,
        anonymous: site.public.anonymous,
        frozen: contest.manifest.frozen,
        repeats: site.results.repeats(),
        measure: measure(game, contest.manifest.draw.unwrap_or(0.0)),
        leaders: leaders(site),
        table: Table::new("table", standings(site, index.field())),
        late: (!late.is_empty()).then(|| Table::new("newer", standings(site, late.into_iter()))),
        has_rounds,
        stages: playoff.map_or(Vec::new(), |playoff| bracket::stages(site, playoff)),
        champion: playoff.and_then(|playoff| Some(&*site.public.names[playoff.champion()?])),
        unmapped: index.order.len() - mapped,
        data: page::script_json(&json!({
            "players": Vec::from_iter(index.order.iter().map(|&entry| player(site, entry))),
            "mapped": mapped,
            "meetings": meetings(site, mapped),
            "replay": game.match_ups().filter(|_| !has_rounds).map(|_| format!("replay.html?{}", site.edition)),
        })),
    })
}

fn measure(game: &Info, draw: f64) -> String {
    match game.match_ups() {
        None => "mean score in a heat".into(),
        Some(words) if draw == 0.0 => format!("wins, then draws, then {}", words.margin),
        Some(words) => format!(
            "wins plus {draw} for each draw, then wins, then {}",
            words.margin
        ),
    }
}

fn leaders<'a>(site: &'a Site) -> Vec<Leader<'a>> {
    let (results, index) = (site.results, &site.index);
    let record = |row: &Row| match results.contest.game.match_ups() {
        Some(_) => format!(
            "{} won, {} drawn, {} lost",
            row.tally.wins,
            row.tally.draws,
            row.tally.losses()
        ),
        None => format!("{:.1} a heat", row.mean.value),
    };
    let top = index
        .field()
        .take(3)
        .filter_map(|&Row { entry, rank, .. }| {
            let place = *["First", "Second", "Third"].get(rank - 1)?;
            let level = index.field().filter(|other| other.rank == rank);
            Some(match level.count() {
                1 => (entry, place.into()),
                shared => (entry, format!("{place}, shared by {shared}")),
            })
        });
    let leader = |(entry, title): (usize, String)| Leader {
        title,
        name: &site.public.names[entry],
        remark: site.public.remark(entry),
        address: site.page_of(entry),
        record: index.rows[entry].map(record).unwrap_or_default(),
    };
    let champion = results.playoff.as_ref().and_then(|one| one.champion());
    let champion = champion.map(|entry| (entry, "Playoff champion".into()));
    champion.into_iter().chain(top).map(leader).collect()
}

fn standings<'a>(site: &Site, rows: impl Iterator<Item = &'a Row>) -> Vec<TableRow> {
    let (results, game) = (site.results, site.results.contest.game);
    let high = |row: &Row| row.mean.interval.map_or(row.mean.value, |[_, high]| high);
    let most = results
        .standings
        .iter()
        .chain(&results.gone)
        .map(high)
        .fold(1.0, f64::max);
    let row = |row: &Row| {
        let address = format!("students/{}", site.page_of(row.entry));
        let name = Cell::new(&site.public.names[row.entry]).link(address);
        let asides = [
            site.public.remark(row.entry),
            site.public.members[row.entry].clone(),
        ];
        let name = name.aside(
            asides
                .into_iter()
                .flatten()
                .reduce(|remark, members| format!("{remark} · {members}")),
        );
        let rank = match row.status {
            Status::Late => Cell::new(row.rank).under(
                "Would rank",
                "",
                "Its rank if it alone were added to the standings",
            ),
            _ => Cell::new(row.rank).under("Rank", "", "Players who are level share a rank"),
        };
        let mut cells = vec![rank];
        if let Some(movement) = site.season.movement(row) {
            let hint = "Places gained or lost since the previous standings";
            cells.push(movement.under("Move", "", hint));
        }
        cells.push(
            name.class("name")
                .under("Player", "text", "Follow a name for its games"),
        );
        for column in columns::of(game, row) {
            let (cell, bar) = draw(&column.figure, most);
            let class = if column.is_main { "" } else { "minor" };
            cells.push(cell.under(&column.title, class, &column.hint));
            cells.extend(bar.map(|bar| bar.under("Interval", "text minor", &column.hint)));
        }
        cells
    };
    rows.map(row).collect()
}

/// A figure's cell, and its bar if it has one. `most` is the end of the scale for scores.
fn draw(figure: &Figure, most: f64) -> (Cell, Option<Cell>) {
    match *figure {
        Figure::Count(count) => (Cell::new(count), None),
        Figure::Faults(0) => (Cell::new(0).class("muted"), None),
        Figure::Faults(count) => (Cell::new(count).class("bad"), None),
        Figure::Signed(number) => (Cell::new(table::signed(number)), None),
        Figure::Ranks(ends) => (Cell::new(columns::ranks(ends)).class("muted"), None),
        Figure::Share(share) => (Cell::share(share), Some(Cell::bar(share, 1.0))),
        Figure::Score(mean) => (Cell::mean(Some(mean)), Some(Cell::bar(mean, most))),
        Figure::SideMean { shown, .. } => (Cell::mean(shown), None),
    }
}

fn player(site: &Site, entry: usize) -> Value {
    let sides = site.index.rows[entry].and_then(|row| {
        let words = site.results.contest.game.match_ups()?;
        let mean = |side| Some((words.shown(side, row.side(side))?.value * 100.0).round() / 100.0);
        Some([mean(0)?, mean(1)?])
    });
    json!({ "name": site.public.names[entry], "address": site.page_of(entry), "anchor": site.anchor(entry), "sides": sides })
}

/// Who beat whom among the first `mapped` players: two places in the order of rank, how often each
/// won, the draws, and the bouts. The first of the two has the first published name.
fn meetings(site: &Site, mapped: usize) -> Vec<[usize; 6]> {
    let (results, index, places) = (site.results, &site.index, &site.public.places);
    let mut rows = vec![None; places.len()];
    (0..mapped).for_each(|row| rows[index.order[row]] = Some(row));
    let mut all = BTreeMap::new();
    let counts_for_all = |bout: &&Bout| {
        bout.players
            .iter()
            .all(|&entry| results.contest.counts_for(bout, entry))
    };
    for bout in results.contest.bouts.iter().filter(counts_for_all) {
        let scores = results.summaries.scores(&results.contest, bout);
        let players = bout.players.iter().zip(scores.unwrap_or_default());
        for (&one, ours) in players.clone() {
            for (&other, theirs) in players
                .clone()
                .filter(|other| places[one] < places[*other.0])
            {
                let (Some(a), Some(b)) = (rows[one], rows[other]) else {
                    continue;
                };
                let counts = all.entry((a, b)).or_insert([a, b, 0, 0, 0, 0]);
                match Outcome::of([ours, theirs]) {
                    Outcome::Win(winner) => counts[2 + winner] += 1,
                    Outcome::Draw => counts[4] += 1,
                    Outcome::DoubleForfeit => {}
                }
                counts[5] += 1;
            }
        }
    }
    all.into_values().collect()
}
