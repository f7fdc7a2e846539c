//! Forest-fire games as text and as JSON.

use crate::games::Forfeit;
use crate::games::fire::{self, Outcome, Played, Verdict};
use crate::text;
use plugin_api::Board;
use serde::Serialize;

pub const LEGEND: &str =
    "T unburnt  i ignited  B burning  # burnt  D doused  P Pyromaniac  1 2 fighters";

/// One game: who played, any forfeit, the board as it ended, and the count.
pub fn game_text(played: &Played) -> String {
    let Played {
        players: [offense, defense],
        game,
        ..
    } = played;
    let mut parts = vec![format!("{offense} (Offense) against {defense} (Defense)")];
    parts.extend(played.explanations());
    if game.steps > 0 {
        parts.push(game.board.to_string());
        let capture = if game.captured() {
            "was captured"
        } else {
            "was not captured"
        };
        parts.push(format!(
            "Burned {} of {} in {}. The Pyromaniac {capture}.",
            game.board.burned(),
            text::count(game.forest.len(), "tree"),
            text::count(game.steps, "step"),
        ));
    }
    parts.join("\n\n")
}

/// The verdict on a round, if both of its games were played.
pub fn verdict(games: &[Played]) -> Option<Verdict> {
    let [first, second] = games else { return None };
    Some(fire::judge([first.game.tally(), second.game.tally()]))
}

/// The tree-scores, who won, and why.
pub fn verdict_text(players: [&str; 2], games: &[Played]) -> Option<String> {
    let Verdict {
        tree_score,
        outcome,
    } = verdict(games)?;
    let forfeited = games.iter().any(|played| !played.game.forfeits.is_empty());
    let mut text = format!(
        "Tree-score: {} {:+}, {} {:+}.",
        players[0], tree_score[0], players[1], tree_score[1]
    );
    if forfeited {
        text +=
            " (A forfeit counts as the worst case: no trees for an Offense, all for a Defense.)";
    }
    Some(match outcome {
        Outcome::Win(winner) if forfeited => format!(
            "{text}\n{} wins, because {} forfeited.",
            players[winner],
            players[1 - winner]
        ),
        Outcome::Win(winner) => {
            let burned = |player: usize| games[player].game.board.burned();
            format!(
                "{text}\n{} wins, {} burned to {}.",
                players[winner],
                text::count(burned(winner), "tree"),
                burned(1 - winner)
            )
        }
        Outcome::Draw => format!("{text}\nIt is a draw."),
        Outcome::DoubleForfeit => format!("{text}\nBoth forfeited, so both lose."),
    })
}

#[derive(Serialize)]
pub struct RoundJson<'a> {
    round: u32,
    games: Vec<GameJson<'a>>,
    tree_score: Option<[i32; 2]>,
    outcome: &'static str,
    winner: Option<&'a str>,
}

#[derive(Serialize)]
pub struct GameJson<'a> {
    offense: &'a str,
    defense: &'a str,
    trees: usize,
    burned: usize,
    steps: u32,
    captured: bool,
    forest: [String; 8],
    #[serde(rename = "final")]
    last: [String; 8],
    forfeits: &'a [Forfeit],
}

/// One round, of one game or two.
pub fn round_json(games: &[Played]) -> RoundJson<'_> {
    let verdict = verdict(games);
    RoundJson {
        round: games.first().map_or(0, |played| played.round),
        games: games.iter().map(game_json).collect(),
        tree_score: verdict.map(|verdict| verdict.tree_score),
        outcome: verdict.map_or("incomplete", |verdict| verdict.outcome.name()),
        winner: verdict
            .and_then(|verdict| verdict.outcome.winner())
            .map(|winner| games[winner].players[0].as_str()),
    }
}

pub fn game_json(Played { players, game, .. }: &Played) -> GameJson<'_> {
    GameJson {
        offense: &players[0],
        defense: &players[1],
        trees: game.forest.len(),
        burned: game.board.burned(),
        steps: game.steps,
        captured: game.captured(),
        forest: Board::new(game.forest).rows(),
        last: game.board.rows(),
        forfeits: &game.forfeits,
    }
}
