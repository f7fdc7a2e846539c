//! Your Defense moves the two fighters. Save as many trees as you can.
//!
//! Play it with `host play {user} house`, and run the test below with `cargo test`.

use plugin_api::prelude::*;

// The host makes one new `MyDefense` for every game, and it moves both fighters. To remember
// something from one move to the next, give it fields.
#[derive(Default)]
struct MyDefense {}

impl Defense for MyDefense {
    // The host calls this twice a step: `me` is `Fighter::One`, then `Fighter::Two`. The choices:
    //
    //   Some(FighterMove::douse(here))   douse the unburnt, ignited or burning tree you stand on
    //   Some(FighterMove::to(cell))      step to one of `here.neighbors()`, but not onto your partner
    //   None                             stay where you are
    //
    // Anything else is illegal, and loses the game. Stepping onto the Pyromaniac captures it.
    fn next_move(&mut self, me: Fighter, board: &Board, rng: &mut GameRng) -> Option<FighterMove> {
        let here = board.fighter(me);
        if let Tree::Unburnt | Tree::Ignited | Tree::Burning = board.tree(here) {
            return Some(FighterMove::douse(here));
        }

        // This wanders at random, and you can do better. `board.pyro()` is where the Pyromaniac
        // stands (`None` once it is captured), `board.cells(Tree::Ignited)` holds the newest fires,
        // and `board.fighter(me.other())` is your partner.
        board.legal_fighter_moves(me).choose(rng)
    }
}

// This line hands your strategy to the host. Keep it.
export! { defense: MyDefense }

#[cfg(test)]
mod tests {
    use super::*;

    // To test a strategy, draw a board and ask for one move. A cell is `.` no tree, `T` unburnt,
    // `i` ignited, `B` burning, `#` burnt or `D` doused. `P`, `1` or `2` follows the cell on which
    // the Pyromaniac or a fighter stands.
    #[test]
    fn douses_the_fire_it_stands_in() {
        let picture = "
            .P .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  #  B  i1 T  .
            .  .  .  .  .  T  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .2";
        let board: Board = picture.parse().unwrap();
        let chosen = MyDefense::default().next_move(Fighter::One, &board, &mut GameRng::new(1));
        assert_eq!(chosen, Some(FighterMove::douse(Cell::new(5, 3).unwrap())));
    }
}
