//! `house-medium`. Students are not handed this file; `host build house-medium` makes a library that they
//! can be. Delete it and `crates/player/`, and the built-in search plays instead, as it does for `house-hard`.

use plugin_api::game::*;
use the_game::*;

/// Makes the move that leaves it furthest ahead at once. That works in any game.
#[derive(Default)]
struct Greedy;

/// Its lead after the move at this place in the list, in a game that the view could have come from.
fn lead_after(place: usize, view: &ViewOf<TheGame>, rng: &mut GameRng) -> Option<i64> {
    let mut game = TheGame::imagine(view, rng)?;
    let me = game.turn()?;
    game.play(TheGame::moves(view).swap_remove(place), rng);
    Some(game.score()[me].saturating_sub(game.score()[me.other()]))
}

impl Player<TheGame> for Greedy {
    fn next_move(&mut self, view: &ViewOf<TheGame>, rng: &mut GameRng) -> MoveOf<TheGame> {
        let mut moves = Vec::from_iter(TheGame::moves(view).into_iter().enumerate());
        moves.shuffle(rng);
        let best = moves
            .into_iter()
            .max_by_key(|(place, _)| lead_after(*place, view, rng));
        best.expect("there is always a move").1
    }
}

export! { player: Greedy }
