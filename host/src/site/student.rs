//! A page for each player: its figures, its forfeits, and every match-up or heat that it played.

use super::faults::{self, Faults};
use super::index::Listed;
use super::season::Season;
use super::table::{self, Cell, Column, Table};
use super::{Site, links, save};
use crate::base::error::Result;
use crate::base::files;
use crate::competition::columns;
use crate::game::match_up::Outcome;
use crate::game::{Words, page};
use crate::seats::Side;
use crate::text;
use askama::Template;

/// A longer list goes on in `NAME~2.html`, and so on.
const ROWS_ON_A_PAGE: usize = 1000;

#[derive(Template)]
#[template(path = "student.html")]
struct StudentPage<'a> {
    edition: &'a str,
    season: &'a Season,
    game: &'a str,
    name: &'a str,
    members: Option<&'a str>,
    figures: &'a [(String, Cell)],
    faults: &'a Faults,
    /// `Ranks` in `assets/pages/season.js`, if there is more than one.
    ranks: Option<String>,
    heading: String,
    table: Table,
    /// The address of each page of the list, and which this is, from 0.
    pages: &'a [String],
    /// How many rounds the list holds, if that is not all.
    listed: Option<u32>,
    /// Whether some of the rows have no replay.
    has_unseen: bool,
    current: usize,
    homepage: Option<&'a str>,
}

/// `homepages` has one for each entry.
pub fn write(site: &Site, homepages: &[Option<String>]) -> Result<()> {
    let (public, index, contest) = (&site.public, &site.index, &site.results.contest);
    let game = contest.game;
    let folder = site.folder.join("students");
    files::create_folder(&folder)?;
    let mut played = vec![Vec::new(); public.names.len()];
    for (place, listed) in index.bouts.iter().enumerate() {
        let counts = |entry: &&usize| site.results.contest.counts_for(listed.bout, **entry);
        for &entry in listed.players.iter().filter(counts) {
            played[entry].push(place);
        }
    }
    let spare = |listed: &Listed| public.spare_scores(site.results, listed.bout);
    let spare: Vec<_> = index.bouts.iter().map(spare).collect::<Result<_>>()?;
    let faults = faults::of_everyone(site);
    // The files' times, and their order in the folder, show the order in which they were written.
    for entry in public.sorted(0..played.len()) {
        let places = &mut played[entry];
        places.sort_by_cached_key(|&place| {
            let listed = &index.bouts[place];
            let opponent = listed
                .match_up
                .and(listed.players.iter().find(|&&other| other != entry));
            let opponent = opponent.map(|&other| (index.ranks[other], &public.names[other]));
            (!listed.bout.playoff, opponent, listed.bout.round)
        });
        let (figures, ranks) = (figures(site, entry), site.season.ranks(entry));
        let pages = 0..places.len().div_ceil(ROWS_ON_A_PAGE).max(1);
        let pages = Vec::from_iter(pages.map(|page| site.page_of(entry, page)));
        for current in 0..pages.len() {
            let places = places
                .iter()
                .skip(current * ROWS_ON_A_PAGE)
                .take(ROWS_ON_A_PAGE);
            let row = |&place: &usize| match game.match_ups() {
                Some(words) => match_up_row(site, words, entry, place),
                None => heat_row(site, entry, place, &spare[place]),
            };
            let page = page::render(&StudentPage {
                edition: &site.edition,
                season: &site.season,
                game: game.title,
                name: &public.names[entry],
                members: public.members[entry].as_deref(),
                figures: &figures,
                faults: &faults[entry],
                ranks: (ranks.len() > 1 && index.ranks[entry].is_some())
                    .then(|| page::script_json(&ranks)),
                has_unseen: places.clone().any(|&place| !index.bouts[place].has_replay),
                heading: text::capitalised(game.bout()) + "s",
                table: places.filter_map(row).collect(),
                pages: &pages,
                listed: Some(index.rounds).filter(|&rounds| rounds < contest.rounds()),
                current,
                homepage: homepages[entry].as_deref().filter(|_| current == 0),
            });
            save(
                &folder.join(public.file(entry) + &links::ending(current)),
                &page,
            )?;
        }
    }
    Ok(())
}

/// Nothing for a player that is not ranked.
fn figures(site: &Site, entry: usize) -> Vec<(String, Cell)> {
    let (results, game) = (site.results, site.results.contest.game);
    let Some(row) = results.row(entry) else {
        return Vec::new();
    };
    let rank = Cell::new(row.rank).aside(format!("of {}", results.standings.len()));
    let likely = Cell::new(columns::ranks(row.rank_interval));
    let mut figures = vec![("Rank".into(), rank)];
    figures.extend(site.season.movement(row).map(|cell| ("Move".into(), cell)));
    figures.push(("Likely rank".into(), likely));
    if let Some(words) = game.match_ups() {
        let record = format!(
            "{}–{}–{}",
            row.tally.wins,
            row.tally.draws,
            row.tally.losses()
        );
        let side = |side| Cell::mean(words.shown(side, row.side(side)));
        figures.extend([
            ("Won, drawn, lost".into(), Cell::new(record)),
            ("Win rate".into(), Cell::share(row.win_rate())),
            (words.label(game, 0), side(0).class("first")),
            (words.label(game, 1), side(1).class("second")),
        ]);
    } else {
        figures.push(("Mean score".into(), Cell::mean(row.tally.scores.estimate())));
        figures.push(("Heats".into(), Cell::new(row.tally.count())));
    }
    figures
}

fn round(site: &Site, place: usize) -> Cell {
    match site.index.bouts[place].bout {
        bout if bout.playoff => Cell::new("Playoff").key(0.0),
        bout => Cell::new(bout.round),
    }
}

fn match_up_row(
    site: &Site,
    words: &Words,
    entry: usize,
    place: usize,
) -> Option<Vec<(Column, Cell)>> {
    let (public, index, game) = (&site.public, &site.index, site.results.contest.game);
    let listed = &index.bouts[place];
    let (match_up, own) = (listed.match_up?, usize::from(listed.players[1] == entry));
    let [scored, conceded] = Side::BOTH.map(|side| {
        let tally = match_up.game(own, side);
        let cell = match [side, side.other()].map(|side| tally.forfeited[side]) {
            [true, _] => Cell::new("forfeit").class("bad"),
            [_, true] => Cell::new("walkover"),
            _ if words.pot.is_some() => Cell::new(tally.result(side)),
            _ => Cell::new(format!("{} of {}", tally.score, tally.out_of)),
        };
        let role = game.side(side as usize);
        let hint = format!("The game in which this player had the {role}. Follow it to watch");
        let replay = site.replay_as(place, entry, Some(side));
        cell.link(replay)
            .under(words.heading(side as usize), "watch", &hint)
    });
    let result = match match_up.outcome() {
        Outcome::Win(winner) if winner == own => Cell::new("Won").class("good"),
        Outcome::Draw => Cell::new("Drew"),
        _ => Cell::new("Lost").class("bad"),
    };
    let other = listed.players[1 - own];
    let name = Cell::new(&public.names[other]).link(site.page_of(other, 0));
    let rank = index.ranks[other].map_or(Cell::new("–"), Cell::new);
    let margin = table::signed(match_up.margin(own));
    let scoring = words.margin_hint(game);
    let own_place = format!("Each round has its own {}", game.place);
    Some(vec![
        name.class("name")
            .under("Opponent", "text", "The other player"),
        rank.under(
            "Their rank",
            "minor",
            "The opponent's place in the standings",
        ),
        round(site, place).under("Round", "", &own_place),
        result.under(
            "Result",
            "text",
            "A forfeit in either game loses the match-up",
        ),
        Cell::new(margin).under(words.margin, "minor", &scoring),
        scored,
        conceded,
    ])
}

/// `spare` has the scores of the house players in its spare seats.
fn heat_row(site: &Site, entry: usize, place: usize, spare: &[u64]) -> Option<Vec<(Column, Cell)>> {
    let (public, listed) = (&site.public, &site.index.bouts[place]);
    let parts: Vec<_> = site.results.parts(listed.bout).collect();
    let own = parts.iter().find(|part| part.0 == entry)?.2;
    let score = match &own.forfeit {
        Some(forfeit) => Cell::new(forfeit.kind).class("bad").key(-1.0),
        None => Cell::new(own.score),
    };
    let scores = Vec::from_iter(parts.iter().map(|part| &part.2.score).chain(spare));
    let ahead = scores.iter().filter(|&&&score| score > own.score).count();
    let standing = Cell::new(format!("{} of {}", ahead + 1, scores.len()));
    let others = listed.players.iter().filter(|&&other| other != entry);
    let others = others.map(|&other| public.names[other].clone());
    let house = spare
        .iter()
        .map(|score| format!("house (spare seat, scored {score})"));
    let others = Vec::from_iter(others.chain(house)).join(", ");
    let extreme = site.index.extremes[entry].and_then(|own| {
        match [own.worst, own.best].map(|bout| bout == listed.bout) {
            [true, false] => Some("worst".into()),
            [false, true] => Some("best".into()),
            _ => None,
        }
    });
    let replay = match (
        site.replay_as(place, entry, None),
        public.command(listed.bout),
    ) {
        (Some(replay), _) => Cell::new("Watch").link(replay),
        (None, Some(command)) => Cell::new(command).class("command"),
        (None, None) => Cell::new("–").class("muted"),
    };
    let again = "A replay, or the command that plays this heat again";
    Some(vec![
        round(site, place).under("Round", "", "Each player has one heat in a round"),
        score.aside(extreme).under("Score", "", "0 after a forfeit"),
        standing.under("Place", "", "Among all who played in this heat"),
        Cell::new(others)
            .class("long")
            .under("Against", "text", "The others in this heat"),
        replay.under("To see it", "text watch", again),
    ])
}
