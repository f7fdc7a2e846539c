//! A Critters world as text and as JSON.

use super::table::Table;
use crate::games::Forfeit;
use crate::games::critters::{Game, Variety};
use crate::text;
use serde::Serialize;

pub fn text(game: &Game) -> String {
    let (rules, species) = (&game.setup.rules, &game.setup.species);
    let simple = rules.variety == Variety::Simple;
    let mut parts = vec![format!(
        "A {} world of {}×{} after {}",
        rules.variety,
        rules.width,
        rules.height,
        text::count(rules.steps, "step")
    )];
    parts.extend(
        game.explanations().map(|explanation| {
            explanation + "\nIt scores 0, and the house played its critters on."
        }),
    );

    let mut order: Vec<usize> = (0..species.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(game.score(index)));
    let mut scores = Table::new(&[
        "Species",
        ">Critters",
        if simple { ">Survivors" } else { ">Money" },
        "",
    ]);
    for index in order {
        let remark = game.standings[index]
            .forfeit
            .as_ref()
            .map_or(String::new(), |forfeit| {
                format!("forfeit: {}", forfeit.kind)
            });
        let score = if simple {
            game.score(index).to_string()
        } else {
            format!("${}", game.score(index))
        };
        scores.row([
            species[index].to_string(),
            rules.count(species[index].kind).to_string(),
            score,
            remark,
        ]);
    }
    parts.push(scores.render());

    let mut meetings = Table::new(if simple {
        &["Species", ">Won", "Against", ">Won", ">Fights"]
    } else {
        &[
            "Species",
            ">Earned",
            "From",
            ">Who earned",
            ">Meetings",
            ">Rounds",
        ]
    });
    for meeting in &game.meetings {
        let [a, b] = meeting.species.map(|index| species[index].to_string());
        let [a_got, b_got] = if simple {
            meeting.survived.map(|won| won.to_string())
        } else {
            meeting.money.map(|money| format!("${money}"))
        };
        meetings.row(
            [a, a_got, b, b_got, meeting.count.to_string()]
                .into_iter()
                .chain((!simple).then(|| meeting.rounds.to_string())),
        );
    }
    parts.push(if game.meetings.is_empty() {
        "No two critters met.".into()
    } else {
        meetings.render()
    });
    parts.join("\n\n")
}

#[derive(Serialize)]
pub struct WorldJson<'a> {
    seed: u64,
    variety: Variety,
    steps: u32,
    width: u32,
    height: u32,
    species: Vec<SpeciesJson<'a>>,
    meetings: Vec<MeetingJson>,
}

#[derive(Serialize)]
struct SpeciesJson<'a> {
    owner: &'a str,
    kind: String,
    alive: u64,
    money: u64,
    score: u64,
    forfeits: &'a [Forfeit],
}

#[derive(Serialize)]
struct MeetingJson {
    a: String,
    b: String,
    count: u64,
    rounds: u64,
    money: [u64; 2],
    survived: [u64; 2],
}

pub fn json(game: &Game) -> WorldJson<'_> {
    let (rules, species) = (&game.setup.rules, &game.setup.species);
    let one = |index: usize| {
        let (standing, score) = (&game.standings[index], game.score(index));
        // Whichever of the two is the score is 0 after a forfeit.
        let (alive, money) = if rules.variety == Variety::Simple {
            (score, 0)
        } else {
            (standing.alive.into(), score)
        };
        SpeciesJson {
            owner: &species[index].owner,
            kind: species[index].kind.to_string(),
            alive,
            money,
            score,
            forfeits: standing.forfeit.as_slice(),
        }
    };
    let meetings = game.meetings.iter().map(|meeting| {
        let [a, b] = meeting.species.map(|index| species[index].to_string());
        MeetingJson {
            a,
            b,
            count: meeting.count,
            rounds: meeting.rounds,
            money: meeting.money,
            survived: meeting.survived,
        }
    });
    WorldJson {
        seed: game.setup.seed,
        variety: rules.variety,
        steps: rules.steps,
        width: rules.width,
        height: rules.height,
        species: (0..species.len()).map(one).collect(),
        meetings: meetings.collect(),
    }
}
