//! {user}'s player. The rules are in {game}.game.rs, and you may call them to look ahead.
//! `TheGame::imagine(view, rng)` gives a whole game to try moves in, if the game has that.

use plugin_api::game::*;
use the_game::*;

/// Add fields for what you want to remember during a game. Each game gets a new value.
#[derive(Default)]
struct MyPlayer {}

impl Player<TheGame> for MyPlayer {
    /// Returns one of the legal moves. This one chooses by chance: you can do better.
    fn next_move(&mut self, view: &ViewOf<TheGame>, rng: &mut GameRng) -> MoveOf<TheGame> {
        let moves = TheGame::moves(view);
        moves
            .into_iter()
            .choose(rng)
            .expect("there is always a move")
    }
}

export! { player: MyPlayer }

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn my_first_move_is_legal() {
        let mut rng = GameRng::new(1);
        let game = TheGame::start(&Settings::of::<TheGame>(), &mut rng);
        let view = game.view(game.turn().unwrap());
        let chosen = MyPlayer::default().next_move(&view, &mut rng);
        assert!(TheGame::moves(&view).contains(&chosen));
    }
}
