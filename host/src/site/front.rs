//! The front page: the standings, the playoff, and the data for the heat map and the scatter plot.

use super::Site;
use super::bracket::{self, Stage};
use super::season::Season;
use super::table::{self, Cell, Column, Table};
use crate::competition::{Entry, Row, Status};
use crate::game::match_up::Outcome;
use crate::game::{Info, Words, page};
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
    /// What it is ranked by.
    measure: String,
    leaders: Vec<Leader<'a>>,
    table: Table,
    stages: Vec<Stage>,
    champion: Option<&'a str>,
    /// Players that the heat map leaves out.
    unmapped: usize,
    /// `Overview` in `assets/pages/types.d.ts`.
    data: String,
}

struct Leader<'a> {
    title: String,
    name: &'a str,
    address: String,
    record: String,
}

pub fn page(site: &Site) -> String {
    let (contest, index) = (&site.results.contest, &site.index);
    let (game, mapped) = (contest.game, index.order.len().min(MAX_MAPPED));
    let playoff = site.results.playoff.as_ref();
    let listed = |entry: &&Entry| entry.status != Status::Gone;
    let players = contest.manifest.entries.iter().filter(listed).count();
    page::render(&FrontPage {
        edition: &site.edition,
        game,
        about: format!(
            "{} · {} · {}{}",
            text::count(players, "player"),
            text::count(contest.manifest.conditions.rounds, "round"),
            text::count(contest.bouts.len(), game.bout()),
            contest.settings.game.describe()
        ),
        season: &site.season,
        anonymous: site.public.anonymous,
        frozen: contest.manifest.frozen,
        measure: measure(game, contest.manifest.draw.unwrap_or(0.0)),
        leaders: leaders(site),
        table: standings(site),
        stages: playoff.map_or(Vec::new(), |playoff| bracket::stages(site, playoff)),
        champion: playoff.and_then(|playoff| Some(&*site.public.names[playoff.champion()?])),
        unmapped: index.order.len() - mapped,
        data: page::script_json(&json!({
            "players": Vec::from_iter(index.order.iter().map(|&entry| player(site, entry))),
            "mapped": mapped,
            "meetings": meetings(site, mapped),
            "replay": game.match_ups().map(|_| format!("replay.html?{}", site.edition)),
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
    let (results, ranks) = (site.results, &site.index.ranks);
    let record = |row: &Row| match results.contest.game.match_ups() {
        Some(_) => format!(
            "{} won, {} drawn, {} lost",
            row.wins,
            row.draws,
            row.losses()
        ),
        None => format!("{:.1} a heat", row.scores.mean().value),
    };
    // Someone who came late has no place on the podium.
    let on_time = |entry: &usize| {
        results
            .row(*entry)
            .is_some_and(|row| row.status == Status::OnTime)
    };
    let rivals = Vec::from_iter(site.index.order.iter().copied().filter(on_time));
    let top = rivals.iter().take(3).filter_map(|&entry| {
        let place = *["First", "Second", "Third"].get(ranks[entry]? - 1)?;
        let level = rivals.iter().filter(|&&other| ranks[other] == ranks[entry]);
        Some(match level.count() {
            1 => (entry, place.into()),
            shared => (entry, format!("{place}, shared by {shared}")),
        })
    });
    let leader = |(entry, title): (usize, String)| Leader {
        title,
        name: &site.public.names[entry],
        address: site.page_of(entry, 0),
        record: results.row(entry).map(record).unwrap_or_default(),
    };
    let champion = results.playoff.as_ref().and_then(|one| one.champion());
    let champion = champion.map(|entry| (entry, "Playoff champion".into()));
    champion.into_iter().chain(top).map(leader).collect()
}

fn standings(site: &Site) -> Table {
    let (results, game) = (site.results, site.results.contest.game);
    let high = |row: &Row| {
        let mean = row.scores.mean();
        mean.interval.map_or(mean.value, |[_, high]| high)
    };
    let most = results.standings.iter().map(high).fold(1.0, f64::max);
    let row = |row: &Row| {
        let address = format!("students/{}", site.page_of(row.entry, 0));
        let name = Cell::new(&site.public.names[row.entry]).link(address);
        let name = name.aside(site.public.members[row.entry].clone());
        let likely = "The range that holds this player's rank 95 times in 100";
        let rank = Cell::new(row.rank).under("Rank", "", "Players who are level share a rank");
        let movement = site.season.movement(row);
        let mut cells = vec![rank];
        cells.extend(movement.map(|cell| {
            cell.under(
                "Move",
                "",
                "Places gained or lost since the previous standings",
            )
        }));
        cells.extend([
            name.class("name")
                .under("Player", "text", "Follow a name for its games"),
            Cell::new(row.likely_rank())
                .class("muted")
                .under("Likely rank", "minor", likely),
        ]);
        cells.extend(match game.match_ups() {
            Some(words) => match_up_cells(game, words, row),
            None => heat_cells(row, most),
        });
        cells.push(Cell::forfeits(row.forfeits).under("Forfeits", "minor", "Games forfeited"));
        cells
    };
    let rows = site
        .index
        .order
        .iter()
        .filter_map(|&entry| results.row(entry));
    rows.map(row).collect()
}

fn match_up_cells(game: &Info, words: &Words, row: &Row) -> Vec<(Column, Cell)> {
    let (first, second, rate) = (game.side(0), game.side(1), row.win_rate());
    let (scored, [ours, theirs]) = (
        words.scoring(),
        row.sides.map(|side| Cell::mean(side.estimate())),
    );
    let margin = format!(
        "{scored} by its {first}, less those {} against its {second}",
        words.scored
    );
    let more = format!("Mean {scored} by its {first}: more is better");
    let fewer = format!("Mean {scored} against its {second}: fewer is better");
    let [share, bar] = [
        "The share of match-ups won, and its 95% interval",
        "The win rate and its 95% interval, from 0 to 100%",
    ];
    vec![
        Cell::new(row.wins).under("Won", "", "Match-ups won"),
        Cell::new(row.draws).under("Drawn", "minor", "Match-ups drawn"),
        Cell::new(row.losses()).under("Lost", "", "Match-ups lost"),
        Cell::share(rate).under("Win rate", "minor", share),
        Cell::bar(rate, 1.0).under("Interval", "text minor", bar),
        Cell::new(table::signed(row.scores.sum())).under(words.margin, "minor", &margin),
        ours.under(words.scored, "minor", &more),
        theirs.under("Conceded", "minor", &fewer),
    ]
}

/// `most` is the end of the bars' scale.
fn heat_cells(row: &Row, most: f64) -> Vec<(Column, Cell)> {
    let (mean, hint) = (
        row.scores.mean(),
        "The mean score in a heat, and its 95% interval",
    );
    vec![
        Cell::new(row.scores.count()).under("Heats", "minor", "Heats played"),
        Cell::mean(Some(mean)).under("Mean score", "", hint),
        Cell::bar(mean, most).under("Interval", "text minor", hint),
    ]
}

fn player(site: &Site, entry: usize) -> Value {
    let sides = site.results.row(entry).and_then(|row| {
        let mean = |side: usize| Some((row.sides[side].estimate()?.value * 100.0).round() / 100.0);
        Some([mean(0)?, mean(1)?])
    });
    json!({ "name": site.public.names[entry], "address": site.page_of(entry, 0), "sides": sides })
}

/// Who beat whom among the first `mapped` players: two places in the order of rank, how often each
/// won, the draws, and the bouts. The first of the two has the first published name.
fn meetings(site: &Site, mapped: usize) -> Vec<[usize; 6]> {
    let (results, index, places) = (site.results, &site.index, &site.public.places);
    let mut rows = vec![None; index.order.len()];
    (0..mapped).for_each(|row| rows[index.order[row]] = Some(row));
    let mut all = BTreeMap::new();
    for bout in &results.contest.bouts {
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
