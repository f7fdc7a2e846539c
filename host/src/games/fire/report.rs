//! A game as text and as JSON.

use super::{FireLog, PlayedFire};
use crate::game::{Played as _, Player};
use crate::text;
use serde_json::{Value, json};

/// Who played, any forfeit, the board as it ended, and the count.
pub fn text(played: &PlayedFire) -> String {
    let ([offense, defense], game) = (&played.players, &played.game);
    let mut parts = vec![format!("{offense} (Offense) against {defense} (Defense)")];
    parts.extend(played.players().iter().filter_map(Player::explanation));
    if let Some(picture) = played.picture() {
        parts.push(format!(
            "{picture}\n\nBurned {} of {} in {}. The Pyromaniac was {}captured.",
            game.board.burned(),
            text::count(game.forest.len(), "tree"),
            text::count(game.steps, "step"),
            if game.captured() { "" } else { "not " }
        ));
    }
    parts.join("\n\n")
}

/// Why a game stopped when it did.
pub fn ending(game: &FireLog) -> &'static str {
    if !game.forfeits.is_empty() {
        "A forfeit ends the game."
    } else if !game.board.is_over() {
        "The step limit ends the game."
    } else if game.captured() {
        "The Pyromaniac is captured and the fire is out."
    } else {
        "No tree is left to burn."
    }
}

pub fn json(PlayedFire { players, game, .. }: &PlayedFire) -> Value {
    json!({
        "offense": players[0],
        "defense": players[1],
        "trees": game.forest.len(),
        "burned": game.board.burned(),
        "steps": game.steps,
        "captured": game.captured(),
        "forest": game.first_board().rows(),
        "final": game.board.rows(),
        "forfeits": game.forfeits,
    })
}
