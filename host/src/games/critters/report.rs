//! A world as text and as JSON.

use super::{Game, Meeting, Played, Variety};
use crate::game::{Played as _, Player};
use crate::text;
use crate::views::table::Table;
use serde_json::{Value, json};

pub fn text(played: &Played) -> String {
    let (game, mut players) = (&played.game, played.players());
    let (rules, variety) = (&game.setup.rules, game.setup.rules.variety);
    let (width, height, steps) = (rules.width, rules.height, text::count(rules.steps, "step"));
    let mut parts = vec![format!(
        "A {variety} world of {width}×{height} after {steps}"
    )];
    for forfeit in players.iter().filter_map(Player::explanation) {
        parts.push(forfeit + "\nIt scores 0, and the house played its critters on.");
    }
    players.sort_by_key(|player| std::cmp::Reverse(player.score));
    let score = format!(">{}", variety.scored_by());
    let mut scores = Table::new(&["Species", ">Critters", &score, ""]);
    for player in players {
        let count = player.role.kind().map_or(0, |kind| rules.count(kind));
        let remark = player.forfeit.map(|one| format!("forfeit: {}", one.kind));
        scores.row([
            format!("{}/{}", player.name, player.role),
            count.to_string(),
            variety.spell(player.score),
            remark.unwrap_or_default(),
        ]);
    }
    parts.extend([scores.render(), meetings(game)]);
    parts.join("\n\n")
}

fn meetings(game: &Game) -> String {
    if game.meetings.is_empty() {
        return "No two critters met.".into();
    }
    let variety = game.setup.rules.variety;
    let mut table = Table::new(match variety {
        Variety::Simple => &["Species", ">Won", "Against", ">Won", ">Fights"],
        Variety::Complex => &[
            "Species",
            ">Earned",
            "From",
            ">Who earned",
            ">Meetings",
            ">Rounds",
        ][..],
    });
    for meeting in &game.meetings {
        let (gains, rounds) = match variety {
            Variety::Simple => (meeting.survived, None),
            Variety::Complex => (meeting.money, Some(meeting.rounds.to_string())),
        };
        let ([a, b], [a_got, b_got]) =
            (names(game, meeting), gains.map(|gain| variety.spell(gain)));
        let cells = [a, a_got, b, b_got, meeting.count.to_string()];
        table.row(cells.into_iter().chain(rounds));
    }
    table.render()
}

fn names(game: &Game, meeting: &Meeting) -> [String; 2] {
    meeting.species.map(|at| game.setup.species[at].to_string())
}

pub fn json(game: &Game) -> Value {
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
    let meeting = |meeting: &Meeting| {
        let [a, b] = names(game, meeting);
        json!({
            "a": a, "b": b, "count": meeting.count, "rounds": meeting.rounds,
            "money": meeting.money, "survived": meeting.survived,
        })
    };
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
