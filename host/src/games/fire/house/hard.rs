//! `house-hard`: a Monte Carlo search that tries each move in many imagined games.

use super::medium::{MediumDefense, MediumOffense};
use super::playout::{Style, Styles, play_out};
use super::tactics::doomed;
use plugin_api::rand::Rng;
use plugin_api::{Board, Defense, Fighter, FighterMove, GameRng, Offense, Piece, PyroMove};
use std::cmp::Reverse;

/// The playouts shared among the moves still in the running, before the worst is dropped. A piece
/// has at most six moves, so a decision costs at most five times this many.
const PLAYOUTS_PER_ROUND: usize = 120;

/// What a tree is worth in a playout's score. The other terms are small beside it, and mostly choose
/// between moves that burn the same.
const TREE: i32 = 256;

/// The percentage of the opponent's moves that a playout makes at random.
const OPPONENT_SLIPS: u32 = 15;

/// Searches for the move that burns the most against fighters like those it has seen so far.
#[derive(Default)]
pub struct HardOffense {
    previous: Option<Board>,
    moves_seen: u32,
    aimless_moves: u32,
}

impl Offense for HardOffense {
    fn next_move(&mut self, board: &Board, rng: &mut GameRng) -> Option<PyroMove> {
        self.watch_fighters(board);
        let aimless = self.aimless_percent();
        let hunch = MediumOffense.next_move(board, rng);
        best_move(board.legal_pyro_moves(), hunch, rng, |choice, rng| {
            let mut board = *board;
            board.try_pyro_move(choice).expect("a listed move");
            let styles = Styles {
                offense: Style::Purposeful { slips: 5 },
                defense: opponent(aimless, rng),
            };
            let end = play_out(board, Piece::Pyro, styles, rng);
            // Without haste, lighting a tree later ties with lighting it now. Without freedom,
            // it gives itself up as soon as it expects a capture that may never come.
            TREE * end.burned + 3 * end.haste + 12 * end.freedom
        })
    }
}

impl HardOffense {
    /// Counts the fighters' moves that neither came closer nor stayed to fight a fire. Against
    /// hunters it pays to grab the largest woods at once, and against wanderers to take them all.
    fn watch_fighters(&mut self, board: &Board) {
        let (Some(before), Some(pyro)) = (self.previous.replace(*board), board.pyro()) else {
            return;
        };
        for fighter in Fighter::BOTH {
            let (from, to) = (before.fighter(fighter), board.fighter(fighter));
            let chased = to.distance(pyro) < from.distance(pyro);
            let fought = from == to && doomed(&before).contains(to);
            self.moves_seen += 1;
            self.aimless_moves += u32::from(!chased && !fought);
        }
    }

    /// The share of playouts in which the fighters wander. It starts at a half. A wanderer comes
    /// closer by luck on up to half its moves, so each aimless move counts twice.
    fn aimless_percent(&self) -> u32 {
        (100 * (2 * self.aimless_moves + 1) / (self.moves_seen + 2)).clamp(10, 100)
    }
}

/// Searches for the move that loses the fewest trees, to a careful Pyromaniac or a careless one.
#[derive(Default)]
pub struct HardDefense;

impl Defense for HardDefense {
    fn next_move(&mut self, me: Fighter, board: &Board, rng: &mut GameRng) -> Option<FighterMove> {
        let hunch = MediumDefense.next_move(me, board, rng);
        best_move(board.legal_fighter_moves(me), hunch, rng, |choice, rng| {
            let mut board = *board;
            board.try_fighter_move(me, choice).expect("a listed move");
            let styles = Styles {
                offense: opponent(40, rng),
                defense: Style::Purposeful { slips: 0 },
            };
            let end = play_out(board, Piece::Fighter(me), styles, rng);
            -TREE * end.burned - 16 * end.freedom
        })
    }
}

/// Draws the opponent's style for one playout.
fn opponent(aimless_percent: u32, rng: &mut GameRng) -> Style {
    if rng.below(100) < aimless_percent {
        Style::Aimless
    } else {
        Style::Purposeful {
            slips: OPPONENT_SLIPS,
        }
    }
}

/// The move with the best total `score`; `hunch` wins a tie. Dropping the worst move after each
/// round spends most playouts on the close calls.
fn best_move<M: Copy + PartialEq>(
    moves: impl Iterator<Item = M>,
    hunch: Option<M>,
    rng: &mut GameRng,
    score: impl Fn(M, &mut GameRng) -> i32,
) -> Option<M> {
    let mut running: Vec<(M, i32)> = moves.map(|choice| (choice, 0)).collect();
    while running.len() > 1 {
        for _ in 0..PLAYOUTS_PER_ROUND / running.len() {
            // Every move meets the same luck, so that totals differ by merit more than by chance.
            let luck = rng.next_u64();
            for (choice, total) in &mut running {
                *total += score(*choice, &mut GameRng::new(luck));
            }
        }
        running.sort_by_key(|&(choice, total)| (Reverse(total), Some(choice) != hunch));
        running.pop();
    }
    running.first().map(|&(choice, _)| choice)
}

#[cfg(test)]
mod tests {
    use super::*;
    use plugin_api::CellSet;

    #[test]
    fn sees_that_a_firebreak_is_worth_more_than_a_capture() {
        // Fighter 2 can make the capture, but only fighter 1 can save the wood.
        let board: Board = "
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  T  T  T  .
            .  #  B  i1 T  T  T  .
            .  .  .2 .P .  T  T  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  ."
            .parse()
            .unwrap();
        let mut rng = GameRng::new(1);
        let hunch = MediumDefense.next_move(Fighter::One, &board, &mut rng);
        assert_eq!(hunch, Some(FighterMove::new(3, 4, false)));
        let choice = HardDefense.next_move(Fighter::One, &board, &mut rng);
        assert_eq!(choice, Some(FighterMove::new(3, 3, true)));
    }

    #[test]
    fn lights_a_wood_while_the_fighters_are_too_far_to_save_it() {
        let board: Board = "
            .  .  .  .  .  .  .  .
            .  T  T  T  .  .  .  .
            .  T  TP T  .  .  .  .
            .  T  T  T  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .1 .  .  .
            .  .  .  .  .  .2 .  .
            .  .  .  .  .  .  .  ."
            .parse()
            .unwrap();
        let choice = HardOffense::default().next_move(&board, &mut GameRng::new(1));
        assert_eq!(choice, Some(PyroMove::new(2, 2, true)));
    }

    #[test]
    fn tells_hunters_from_idlers() {
        let aimless_percent_after = |hunting: bool| {
            let (mut board, mut rng) = (Board::new(CellSet::ALL), GameRng::new(1));
            let mut offense = HardOffense::default();
            for _ in 0..6 {
                offense.watch_fighters(&board);
                for fighter in Fighter::BOTH {
                    let chase = MediumDefense.next_move(fighter, &board, &mut rng);
                    let choice = chase.filter(|_| hunting);
                    board.try_fighter_move(fighter, choice).unwrap();
                }
            }
            offense.aimless_percent()
        };
        assert_eq!(aimless_percent_after(true), 10);
        assert_eq!(aimless_percent_after(false), 100);
    }
}
