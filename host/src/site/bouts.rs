//! The tables of one player's match-ups or heats.

use super::Site;
use super::index::Listed;
use super::table::{self, Cell, Column, Table, TableRow};
use crate::base::error::Result;
use crate::game::Words;
use crate::game::match_up::{Outcome, Tally};
use crate::seats::Side;
use std::collections::BTreeMap;

/// What the tables of all players are made from.
pub struct Bouts<'a> {
    site: &'a Site<'a>,
    /// For each entry, the places in the index of those that count for it.
    pub places: Vec<Vec<usize>>,
    /// For each entry, by opponent, all its match-ups before the playoff.
    records: Vec<BTreeMap<usize, Record>>,
    /// For each place in the index, the scores of the house players in its spare seats.
    spare: Vec<Vec<u64>>,
}

#[derive(Clone, Copy, Default)]
struct Record {
    tally: Tally,
    forfeits: usize,
}

impl<'a> Bouts<'a> {
    pub fn new(site: &'a Site<'a>) -> Result<Self> {
        let (results, contest) = (site.results, &site.results.contest);
        let mut places = vec![Vec::new(); site.public.names.len()];
        for (place, Listed { bout, .. }) in site.index.bouts.iter().enumerate() {
            for &entry in bout
                .players
                .iter()
                .filter(|&&entry| contest.counts_for(bout, entry))
            {
                places[entry].push(place);
            }
        }
        let mut records = vec![BTreeMap::<_, Record>::new(); places.len()];
        for bout in &contest.bouts {
            let Some(match_up) = results.summaries.match_up(contest, bout) else {
                continue;
            };
            for own in (0..2).filter(|&own| contest.counts_for(bout, bout.players[own])) {
                let record = records[bout.players[own]]
                    .entry(bout.players[1 - own])
                    .or_default();
                record.tally.add(match_up, own);
                record.forfeits += match_up.forfeits(own);
            }
        }
        let spare = |listed: &Listed| site.public.spare_scores(results, listed.bout);
        let spare = site.index.bouts.iter().map(spare).collect::<Result<_>>()?;
        Ok(Self {
            site,
            places,
            records,
            spare,
        })
    }

    /// The table that a player's page leads with. Where that has a row for each opponent's several rounds,
    /// the second has those rounds.
    pub fn tables(&self, entry: usize) -> (Table, Option<Table>) {
        let (site, mut places) = (self.site, self.places[entry].clone());
        let listed = |place: usize| &site.index.bouts[place];
        places.sort_by_key(|&place| (!listed(place).bout.playoff, listed(place).bout.round));
        let Some(words) = site.results.contest.game.match_ups() else {
            let row = |&place: &usize| heat_row(site, entry, place, &self.spare[place]);
            return (Table::new("table", places.iter().filter_map(row)), None);
        };
        let mut against = BTreeMap::<_, Vec<_>>::new();
        for place in places {
            let other = listed(place).players.iter().find(|&&other| other != entry);
            against
                .entry(other.copied())
                .or_default()
                .extend(match_up_row(site, words, entry, place));
        }
        let opponents = self.worst_first(entry, against.keys().flatten().copied());
        let mut rounds_against = |other| against.remove(&Some(other)).unwrap_or_default();
        if site.results.contest.rounds() == 1 {
            return (
                Table::new(
                    "table",
                    opponents.iter().flat_map(|one| rounds_against(one.0)),
                ),
                None,
            );
        }
        let mut rounds = Table {
            id: "rounds",
            ..Table::default()
        };
        for &(other, _) in &opponents {
            rounds.add(Some(site.anchor(other)), rounds_against(other));
        }
        let row = |&(other, record): &_| opponent_row(site, words, other, record);
        (Table::new("table", opponents.iter().map(row)), Some(rounds))
    }

    /// Someone who was met only in the playoff comes last.
    fn worst_first(
        &self,
        entry: usize,
        opponents: impl Iterator<Item = usize>,
    ) -> Vec<(usize, Record)> {
        let record = |other| {
            (
                other,
                self.records[entry].get(&other).copied().unwrap_or_default(),
            )
        };
        let mut all = Vec::from_iter(self.site.public.sorted(opponents).into_iter().map(record));
        all.sort_by_key(|(_, Record { tally, .. })| {
            (
                tally.count() == 0,
                tally.wins as i64 - tally.losses() as i64,
                tally.scores.sum(),
            )
        });
        all
    }
}

/// Its name and its rank.
fn opponent(site: &Site, other: usize) -> [(Column, Cell); 2] {
    let name = Cell::new(&site.public.names[other]).link(site.page_of(other));
    let rank = site.index.rank(other).map_or(Cell::new("–"), Cell::new);
    [
        name.class("name")
            .under("Opponent", "text", "The other player"),
        rank.under(
            "Their rank",
            "minor",
            "The opponent's place in the standings",
        ),
    ]
}

fn opponent_row(
    site: &Site,
    words: &Words,
    other: usize,
    Record { tally, forfeits }: Record,
) -> TableRow {
    let [name, rank] = opponent(site, other);
    let faults = Cell::new(forfeits).class(if forfeits > 0 { "bad" } else { "muted" });
    let margin = words.margin_hint(site.results.contest.game);
    let rounds =
        Cell::new("Rounds").link(format!("#{}", super::public::escaped(&site.anchor(other))));
    vec![
        name,
        rank,
        Cell::new(tally.wins).under("Won", "", "Match-ups won, in all rounds"),
        Cell::new(tally.draws).under("Drew", "minor", "Match-ups drawn"),
        Cell::new(tally.losses()).under("Lost", "", "Match-ups lost"),
        faults.under("Forfeits", "minor", "Games that this player forfeited"),
        Cell::mean(tally.scores.estimate()).under(
            words.margin,
            "minor",
            &format!("The mean in a match-up. {margin}"),
        ),
        rounds.under("Games", "watch", "Each round against this opponent"),
    ]
}

fn round(site: &Site, place: usize) -> Cell {
    match site.index.bouts[place].bout {
        bout if bout.playoff => Cell::new("Playoff").key(0.0),
        bout => Cell::new(bout.round),
    }
}

fn match_up_row(site: &Site, words: &Words, entry: usize, place: usize) -> Option<TableRow> {
    let (index, game) = (&site.index, site.results.contest.game);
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
    let [name, rank] = opponent(site, listed.players[1 - own]);
    let margin = table::signed(match_up.margin(own));
    let scoring = words.margin_hint(game);
    let own_place = format!("Each round has its own {}", game.place);
    Some(vec![
        name,
        rank,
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
fn heat_row(site: &Site, entry: usize, place: usize, spare: &[u64]) -> Option<TableRow> {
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
