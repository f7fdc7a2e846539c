//! Sentences about forest-fire games that the terminal and the pages share.

use crate::games::fire::{self, Game, Outcome, Played};
use crate::text;

/// The games of each match-up: two, or one where a role was missing.
pub fn rounds(games: &[Played]) -> impl Iterator<Item = &[Played]> {
    games.chunk_by(are_halves).flat_map(|run| run.chunks(2))
}

fn are_halves(a: &Played, b: &Played) -> bool {
    let deal = |played: &Played| (played.seed, played.round, played.game.forest);
    deal(a) == deal(b) && a.players.iter().eq(b.players.iter().rev())
}

/// Who won the match-up, if these games are the two halves of one.
pub fn verdict(round: &[Played]) -> Option<String> {
    let [first, second] = round else { return None };
    let [a, b] = &first.players;
    are_halves(first, second).then(|| verdict_of([a, b], [&first.game, &second.game]))
}

/// The first player is the Offense of the first game.
fn verdict_of(players: [&str; 2], games: [&Game; 2]) -> String {
    let forfeited = games.iter().any(|game| !game.forfeits.is_empty());
    let burned = games.map(|game| game.board.burned());
    match fire::judge(games.map(Game::tally)).outcome {
        Outcome::Win(winner) if forfeited => format!(
            "{} wins the match-up, because {} forfeited.",
            players[winner],
            players[1 - winner]
        ),
        Outcome::Win(winner) => format!(
            "{} wins the match-up, {} burned to {}.",
            players[winner],
            text::count(burned[winner], "tree"),
            burned[1 - winner]
        ),
        Outcome::Draw => format!(
            "The match-up is a draw, {} each.",
            text::count(burned[0], "tree")
        ),
        Outcome::DoubleForfeit => "Both forfeited, so both lose the match-up.".into(),
    }
}

/// Why a game stopped when it did.
pub fn ending(game: &Game) -> &'static str {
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
