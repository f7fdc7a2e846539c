//! Your Offense moves the Pyromaniac. Burn as many trees as you can, and do not get caught.
//!
//! Play it with `host play {user} house`, and run the test below with `cargo test`.

use plugin_api::prelude::*;

// The host makes a new `MyOffense` for every game. To remember something from one move to the next,
// give it fields.
#[derive(Default)]
struct MyOffense {}

impl Offense for MyOffense {
    // The host calls this once a step. You have three choices:
    //
    //   Some(PyroMove::ignite(here))   set fire to the unburnt tree you stand on
    //   Some(PyroMove::to(cell))       step to one of `here.neighbors()`, but not onto a fighter
    //   None                           stay where you are
    //
    // Anything else is illegal, and loses the game.
    fn next_move(&mut self, board: &Board, rng: &mut GameRng) -> Option<PyroMove> {
        let here = board.pyro()?;
        if board.tree(here) == Tree::Unburnt {
            return Some(PyroMove::ignite(here));
        }

        // This wanders at random, and you can do better. `board.cells(Tree::Unburnt)` holds the
        // trees that are left, `board.fighter(Fighter::One)` is where a fighter stands, and
        // `here.distance(cell)` counts the steps to a cell.
        board.legal_pyro_moves().choose(rng)
    }
}

// This line hands your strategy to the host. Keep it.
export! { offense: MyOffense }

#[cfg(test)]
mod tests {
    use super::*;

    // To test a strategy, draw a board and ask for one move. A cell is `.` no tree, `T` unburnt,
    // `i` ignited, `B` burning, `#` burnt or `D` doused. `P`, `1` or `2` follows the cell on which
    // the Pyromaniac or a fighter stands.
    #[test]
    fn ignites_the_tree_it_stands_on() {
        let picture = "
            .  .  .  .  .  .  .  .
            .  .  TP T  .  .  .  .
            .  .  .  T  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .1 .2";
        let board: Board = picture.parse().unwrap();
        let chosen = MyOffense::default().next_move(&board, &mut GameRng::new(1));
        assert_eq!(chosen, Some(PyroMove::ignite(Cell::new(2, 1).unwrap())));
    }
}
