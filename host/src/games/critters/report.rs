//! A world as text and as JSON.

use super::{Meeting, PlayedWorld, Setup, Variety, WorldLog};
use crate::game::{Played as _, Player};
use crate::text;
use crate::text::table::Table;
use serde_json::{Value, json};

/// What follows the explanation of a forfeit.
pub(super) const AFTER_A_FORFEIT: &str = "\nIt scores 0, and the house played its critters on.";

pub fn text(played: &PlayedWorld, all_meetings: bool) -> String {
    let (game, players) = (&played.game, played.players());
    let (rules, variety) = (&game.setup.rules, game.setup.rules.variety);
    let (width, height, steps) = (rules.width, rules.height, text::count(rules.steps, "step"));
    let mut parts = vec![format!(
        "A {variety} world of {width}×{height} after {steps}"
    )];
    for forfeit in players.iter().filter_map(Player::explanation) {
        parts.push(forfeit + AFTER_A_FORFEIT);
    }

    let score = format!(">{}", variety.scored_by());
    let mut scores = Table::new(&["Species", ">Critters", &score, ""]);
    for species in order(&game.setup, |species| game.score(species) as i64) {
        let player = players[species];
        let count = player.role.kind().map_or(0, |kind| rules.count(kind));
        let remark = player.forfeit.map(|one| format!("forfeit: {}", one.kind));
        scores.row([
            format!("{}/{}", player.name, player.role),
            count.to_string(),
            variety.spell(player.score),
            remark.unwrap_or_default(),
        ]);
    }
    parts.extend([
        scores.render(),
        meetings(&game.setup, game.meetings.iter(), all_meetings),
    ]);
    parts.join("\n\n")
}

/// The students' species and then the house's, each by score.
pub(super) fn order(setup: &Setup, score: impl Fn(usize) -> i64) -> Vec<usize> {
    let mut order = Vec::from_iter(0..setup.species.len());
    order.sort_by_key(|&at| (setup.species[at].is_the_houses(), -score(at)));
    order
}

/// The students' meetings, from their side, and then the others if `all` asks or no student played.
pub(super) fn meetings<'a>(
    setup: &Setup,
    meetings: impl Iterator<Item = &'a Meeting>,
    all: bool,
) -> String {
    let is_house = |species: usize| setup.species[species].is_the_houses();
    let own_side = |one: &'a Meeting| {
        (
            one,
            usize::from(is_house(one.species[0]) && !is_house(one.species[1])),
        )
    };
    let mut rows = Vec::from_iter(meetings.map(own_side));
    if rows.is_empty() {
        return "No two critters met.".into();
    }
    rows.sort_by_key(|&(one, side)| (is_house(one.species[side]), one.species[side]));
    let count = rows.len();
    if !all && !(0..setup.species.len()).all(is_house) {
        rows.retain(|&(one, side)| !is_house(one.species[side]));
    }
    let variety = setup.rules.variety;
    let mut table = Table::new(match variety {
        Variety::Simple => &["Species", ">Won", "Against", ">Won", ">Fights"],
        Variety::Complex => &[
            "Species",
            ">Earned",
            ">Cooperated",
            "From",
            ">Who earned",
            ">Cooperated",
            ">Meetings",
            ">Rounds",
        ][..],
    });
    for &(meeting, own) in &rows {
        let mut cells = Vec::new();
        for side in [own, 1 - own] {
            cells.push(setup.species[meeting.species[side]].to_string());
            match variety {
                Variety::Simple => cells.push(variety.spell(meeting.survived[side])),
                Variety::Complex => {
                    let share = meeting.cooperated[side] as f64 / meeting.rounds as f64;
                    cells.extend([
                        variety.spell(meeting.money[side]),
                        format!("{:.0}%", 100.0 * share),
                    ]);
                }
            }
        }
        cells.push(meeting.count.to_string());
        cells.extend((variety == Variety::Complex).then(|| meeting.rounds.to_string()));
        table.row(cells);
    }
    match rows.len() < count {
        true => table.render() + "\n--all-meetings adds those among the house's animals.",
        false => table.render(),
    }
}

pub(super) fn meeting_json(setup: &Setup, meeting: &Meeting) -> Value {
    let [a, b] = meeting.species.map(|at| setup.species[at].to_string());
    json!({
        "a": a, "b": b, "count": meeting.count, "rounds": meeting.rounds,
        "money": meeting.money, "survived": meeting.survived, "cooperated": meeting.cooperated,
    })
}

pub fn json(game: &WorldLog) -> Value {
    let (rules, all) = (&game.setup.rules, &game.setup.species);
    let species = |index: usize| {
        let (standing, score) = (&game.standings[index], game.score(index));
        // Whichever of the two is the score is 0 after a forfeit.
        let (alive, money) = match rules.variety {
            Variety::Simple => (score, 0),
            Variety::Complex => (standing.alive.into(), score),
        };
        json!({
            "owner": all[index].owner, "kind": all[index].kind.to_string(),
            "alive": alive, "money": money, "score": score, "forfeits": standing.forfeit.as_slice(),
        })
    };
    let meeting = |meeting| meeting_json(&game.setup, meeting);
    json!({
        "seed": game.setup.seed,
        "variety": rules.variety,
        "steps": rules.steps,
        "width": rules.width,
        "height": rules.height,
        "species": Vec::from_iter((0..all.len()).map(species)),
        "meetings": Vec::from_iter(game.meetings.iter().map(meeting)),
    })
}
