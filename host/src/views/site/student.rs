//! A page for each player: its figures, its forfeits, and every match-up or heat that it played.

use super::table::{self, Cell, Column, Table};
use super::{Homepages, Site, save};
use crate::competition::Standings;
use crate::error::Result;
use crate::games::fire::{self, Outcome, Tally};
use crate::games::{Role, Side};
use crate::settings::GameKind;
use crate::stats::Estimate;
use crate::views::page;
use crate::{files, text};
use askama::Template;
use std::collections::BTreeMap;

/// A longer list goes on in `NAME~2.html`, and so on.
const ROWS_ON_A_PAGE: usize = 1000;

#[derive(Template)]
#[template(path = "student.html")]
struct StudentPage<'a> {
    edition: &'a str,
    name: &'a str,
    figures: &'a [(&'static str, Cell)],
    faults: &'a [Fault],
    heading: &'static str,
    table: Table,
    /// The address of each page of the list, and which this is, from 0.
    pages: &'a [String],
    current: usize,
    homepage: Option<String>,
}

/// All of a player's forfeits of one kind in one role, told by the first.
struct Fault {
    what: String,
    advice: String,
    times: usize,
    replay: Option<String>,
    command: Option<String>,
}

pub fn write(site: &Site, homepages: Option<&Homepages>) -> Result<()> {
    let Site { cast, atlas, .. } = site;
    let folder = site.folder.join("students");
    files::create_folder(&folder)?;
    let mut played = vec![Vec::new(); cast.names.len()];
    for (place, listed) in atlas.bouts.iter().enumerate() {
        listed
            .players
            .iter()
            .for_each(|&entry| played[entry].push(place));
    }
    let addresses = (0..played.len())
        .map(|entry| cast.address(entry) + ".html")
        .collect();
    let rows = Rows { site, addresses };
    let fire = site.results.contest.game() == GameKind::Fire;
    for (entry, mut places) in played.into_iter().enumerate() {
        places.sort_by_cached_key(|&place| {
            let listed = &atlas.bouts[place];
            let opponent = listed.players.iter().find(|&&other| fire && other != entry);
            (
                !listed.bout.playoff,
                opponent.map(|&other| (atlas.ranks[other], &cast.names[other])),
                listed.bout.round,
            )
        });
        let (figures, faults) = (figures(site, entry), faults(site, entry, &places));
        let ending = |page: usize| {
            if page == 0 {
                ".html".into()
            } else {
                format!("~{}.html", page + 1)
            }
        };
        let pages = 0..places.len().div_ceil(ROWS_ON_A_PAGE).max(1);
        let pages: Vec<String> = pages
            .map(|page| cast.address(entry) + &ending(page))
            .collect();
        for current in 0..pages.len() {
            let places = places
                .chunks(ROWS_ON_A_PAGE)
                .nth(current)
                .unwrap_or_default();
            let homepage = homepages.zip(cast.username(entry)).filter(|_| current == 0);
            let page = StudentPage {
                edition: &site.edition,
                name: &cast.names[entry],
                figures: &figures,
                faults: &faults,
                heading: if fire { "Match-ups" } else { "Heats" },
                table: if fire {
                    rows.match_ups(entry, places)
                } else {
                    rows.heats(entry, places)
                },
                pages: &pages,
                current,
                homepage: homepage.and_then(|(homepages, user)| (homepages.html)(user)),
            };
            save(
                &folder.join(cast.file(entry) + &ending(current)),
                &page::render(&page),
            )?;
        }
    }
    Ok(())
}

/// Nothing for a player that is not ranked.
fn figures(site: &Site, entry: usize) -> Vec<(&'static str, Cell)> {
    let rank = |rank: usize, of: usize, likely| {
        [
            ("Rank", Cell::new(rank).aside(format!("of {of}"))),
            ("Likely rank", Cell::new(table::span(likely))),
        ]
    };
    let mut figures = Vec::new();
    match &site.results.standings {
        Standings::Fire(rows) => {
            if let Some(row) = rows.iter().find(|row| row.entry == entry) {
                figures.extend(rank(row.rank, rows.len(), row.rank_interval));
                figures.extend([
                    (
                        "Won, drawn, lost",
                        Cell::new(format!("{}–{}–{}", row.wins, row.draws, row.losses)),
                    ),
                    ("Win rate", Cell::share(row.win_rate)),
                    ("Offense burns", Cell::mean(row.offense).class("offense")),
                    ("Defense concedes", Cell::mean(row.defense).class("defense")),
                ]);
            }
        }
        Standings::Critters(rows) => {
            if let Some(row) = rows.iter().find(|row| row.entry == entry) {
                let score = Estimate {
                    value: row.mean_score,
                    interval: row.score_interval,
                };
                figures.extend(rank(row.rank, rows.len(), row.rank_interval));
                figures.extend([
                    ("Mean score", Cell::mean(Some(score))),
                    ("Heats", Cell::new(row.heats)),
                ]);
            }
        }
    }
    figures
}

fn faults(site: &Site, entry: usize, places: &[usize]) -> Vec<Fault> {
    let mut groups = BTreeMap::new();
    for &place in places {
        let listed = &site.atlas.bouts[place];
        if listed
            .tallies
            .is_some_and(|games| games.iter().all(|game| game.forfeited == [false; 2]))
        {
            continue;
        }
        for (_, role, part) in site
            .results
            .parts(listed.bout)
            .filter(|part| part.0 == entry)
        {
            let Some(forfeit) = &part.forfeit else {
                continue;
            };
            let first = || {
                let message = site.cast.explain(entry, role, forfeit);
                let message = text::harmless(&message);
                let (what, advice) = message.split_once('\n').unwrap_or((&message, ""));
                let replay = site.atlas.replay_as(place, entry, role);
                Fault {
                    what: what.into(),
                    advice: advice.into(),
                    times: 0,
                    replay: replay.map(|replay| format!("../{replay}&step={}", forfeit.step)),
                    command: site.cast.command(listed.bout),
                }
            };
            groups
                .entry((role, forfeit.kind))
                .or_insert_with(first)
                .times += 1;
        }
    }
    groups.into_values().collect()
}

struct Rows<'a> {
    site: &'a Site<'a>,
    /// Each entry's page.
    addresses: Vec<String>,
}

impl Rows<'_> {
    fn round(&self, place: usize) -> Cell {
        let bout = self.site.atlas.bouts[place].bout;
        if bout.playoff {
            Cell::new("Playoff").key(0.0)
        } else {
            Cell::new(bout.round)
        }
    }

    fn match_ups(&self, entry: usize, places: &[usize]) -> Table {
        let Site { cast, atlas, .. } = self.site;
        let row = |&place: &usize| {
            let listed = &atlas.bouts[place];
            let (tallies, own) = (listed.tallies?, usize::from(listed.players[1] == entry));
            let (verdict, opponent) = (fire::judge(tallies), listed.players[1 - own]);
            let game = |side: Side, tally: Tally| {
                let cell = match [side, side.other()].map(|side| tally.forfeited[side as usize]) {
                    [true, _] => Cell::new("forfeit").class("bad"),
                    [_, true] => Cell::new("walkover"),
                    _ => Cell::new(format!("{} of {}", tally.burned, tally.trees)),
                };
                cell.link(
                    atlas
                        .replay_as(place, entry, side.role())
                        .map(|replay| format!("../{replay}")),
                )
            };
            Some(vec![
                Cell::new(&cast.names[opponent])
                    .link(self.addresses[opponent].clone())
                    .class("name"),
                atlas.ranks[opponent].map_or(Cell::new("–"), Cell::new),
                self.round(place),
                match verdict.outcome {
                    Outcome::Win(winner) if winner == own => Cell::new("Won").class("good"),
                    Outcome::Draw => Cell::new("Drew"),
                    _ => Cell::new("Lost").class("bad"),
                },
                Cell::new(table::signed(verdict.tree_score[own].into())),
                game(Side::Offense, tallies[own]),
                game(Side::Defense, tallies[1 - own]),
            ])
        };
        Table {
            columns: vec![
                Column::new("Opponent", "text", "The other player"),
                Column::new(
                    "Their rank",
                    "minor",
                    "The opponent's place in the standings",
                ),
                Column::new("Round", "minor", "Each round has its own forest"),
                Column::new(
                    "Result",
                    "text",
                    "A forfeit in either game loses the match-up",
                ),
                Column::new("Tree-score", "minor", "Burned less conceded"),
                Column::new(
                    "Burned",
                    "watch",
                    "Trees burned by this player's Offense. Follow it to watch the game",
                ),
                Column::new(
                    "Conceded",
                    "watch",
                    "Trees burned against this player's Defense. Follow it to watch the game",
                ),
            ],
            rows: places.iter().filter_map(row).collect(),
        }
    }

    fn heats(&self, entry: usize, places: &[usize]) -> Table {
        let Site {
            results,
            cast,
            atlas,
            ..
        } = self.site;
        let row = |&place: &usize| {
            let listed = &atlas.bouts[place];
            let parts: Vec<_> = results.parts(listed.bout).collect();
            let own = parts.iter().find(|part| part.0 == entry)?.2;
            let ahead = parts.iter().filter(|part| part.2.score > own.score).count();
            let others = listed.players.iter().filter(|&&other| other != entry);
            let others: Vec<&str> = others.map(|&other| cast.names[other].as_str()).collect();
            Some(vec![
                self.round(place),
                match &own.forfeit {
                    Some(forfeit) => Cell::new(forfeit.kind).class("bad").key(-1.0),
                    None => Cell::new(own.score),
                },
                Cell::new(format!("{} of {}", ahead + 1, parts.len())),
                Cell::new(others.join(", ")).class("long"),
                match (
                    atlas.replay_as(place, entry, Role::Wolf),
                    cast.command(listed.bout),
                ) {
                    (Some(replay), _) => Cell::new("Watch").link(format!("../{replay}")),
                    (None, Some(command)) => Cell::new(command).class("command"),
                    (None, None) => Cell::new("Ask the instructor").class("muted"),
                },
            ])
        };
        Table {
            columns: vec![
                Column::new("Round", "", "Each wolf plays one heat in a round"),
                Column::new("Score", "", "Money or survivors; 0 after a forfeit"),
                Column::new("Place", "", "Among the players in this heat"),
                Column::new("Against", "text minor", "The other players in this heat"),
                Column::new(
                    "To see it",
                    "text",
                    "A replay, or the command that plays this heat again",
                ),
            ],
            rows: places.iter().filter_map(row).collect(),
        }
    }
}
