//! `house-medium`: a few rules of thumb, and no search.

use super::tactics::{doomed, guarded, nearest, pick, woods};
use plugin_api::{
    Board, Cell, CellSet, Defense, Fighter, FighterMove, GameRng, Offense, Piece, PyroMove, Tree,
};

/// Keeps out of the fighters' reach and lights the wood that pays best for the walk.
#[derive(Default)]
pub struct MediumOffense;

impl Offense for MediumOffense {
    fn next_move(&mut self, board: &Board, rng: &mut GameRng) -> Option<PyroMove> {
        let here = board.pyro()?;
        let unburnt = board.cells(Tree::Unburnt);
        let guarded = guarded(board);
        let safe = (board.steps(Piece::Pyro) | here) - guarded;
        if safe.is_empty() {
            // Capture is certain, so the last move may as well start a fire.
            return unburnt.contains(here).then_some(PyroMove::ignite(here));
        }

        // With every wood alight, more fires still leave the fighters less time to douse.
        let goal = best_wood(board, here, guarded).unwrap_or(unburnt);
        if (goal & safe).contains(here) {
            return Some(PyroMove::ignite(here));
        }
        let steps = nearest(safe, goal, guarded).map_or(safe, |(steps, _)| steps);
        pick(steps.iter(), rng).map(PyroMove::to)
    }
}

/// Of the woods that no fire will reach, the one with the most trees for the walk to it.
fn best_wood(board: &Board, here: Cell, guarded: CellSet) -> Option<CellSet> {
    woods(board.cells(Tree::Unburnt) - doomed(board))
        .filter_map(|wood| {
            let (_, walk) = nearest(here.into(), wood - guarded, guarded - here)?;
            // The walk counts double because the fighters close in meanwhile; igniting takes 1.
            Some((wood, 1000 * wood.len() / (2 * walk + 1)))
        })
        .max_by_key(|&(_, worth)| worth)
        .map(|(wood, _)| wood)
}

/// Captures if it can, douses if that saves a tree, and otherwise chases the Pyromaniac or the fire.
#[derive(Default)]
pub struct MediumDefense;

impl Defense for MediumDefense {
    fn next_move(&mut self, me: Fighter, board: &Board, rng: &mut GameRng) -> Option<FighterMove> {
        let here = board.fighter(me);
        let steps = match board.pyro() {
            Some(pyro) if here.distance(pyro) == 1 => pyro.into(),
            _ if doomed(board).contains(here) => return Some(FighterMove::douse(here)),
            Some(pyro) => steps_to_corner(board, me, pyro),
            None => steps_to_head_off_fire(board, me),
        };
        pick(steps.iter(), rng).map(FighterMove::to)
    }
}

/// The steps that close in on the Pyromaniac best. One fighter alone can be dodged for ever, so the
/// two keep apart and come at it from different sides.
fn steps_to_corner(board: &Board, me: Fighter, pyro: Cell) -> CellSet {
    let partner = board.fighter(me.other());
    let cost = |cell: Cell| {
        // Squaring closes the longer gap first, which keeps both ways of escape covered.
        let (dx, dy) = (cell.x() - pyro.x(), cell.y() - pyro.y());
        4 * (dx * dx + dy * dy) - 3 * cell.distance(partner)
    };
    let steps = board.steps(Piece::Fighter(me));
    let least = steps.iter().map(cost).min();
    steps.iter().filter(|&c| Some(cost(c)) == least).collect()
}

/// The steps towards the first tree that this fighter can reach before it is burnt.
fn steps_to_head_off_fire(board: &Board, me: Fighter) -> CellSet {
    let steps = board.steps(Piece::Fighter(me));
    let mut reach = steps;
    let mut front = board.cells(Tree::Ignited);
    let mut unburnt = board.cells(Tree::Unburnt);
    while !front.is_empty() {
        let in_time = (front & reach) - board.fighter(me.other());
        if let Some((best, _)) = nearest(steps, in_time, CellSet::EMPTY) {
            return best;
        }
        reach |= reach.neighbors();
        front = front.neighbors() & unburnt;
        unburnt -= front;
    }
    CellSet::EMPTY
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pyro_move(picture: &str) -> Option<PyroMove> {
        MediumOffense.next_move(&picture.parse().unwrap(), &mut GameRng::new(1))
    }

    fn fighter_move(me: Fighter, picture: &str) -> Option<FighterMove> {
        MediumDefense.next_move(me, &picture.parse().unwrap(), &mut GameRng::new(1))
    }

    #[test]
    fn passes_over_a_lone_tree_and_a_doomed_wood_for_a_fresh_one() {
        let picture = "
            T  .  .P .  T  T  .  .
            .  .  T  .  T  T  .  .
            .  T  T  .  .  .  .  .
            .  T  T  .  .  .  .  .
            .  T  i  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .1 .2";
        assert_eq!(pyro_move(picture), Some(PyroMove::new(3, 0, false)));
    }

    #[test]
    fn walks_round_fighters_that_stand_in_the_way() {
        let picture = "
            .  .P .  .1 .  .  T  .
            .  .  .  .2 .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .";
        assert_eq!(pyro_move(picture), Some(PyroMove::new(1, 1, false)));
    }

    #[test]
    fn when_cornered_it_ignites_and_is_captured() {
        let picture = "
            TP T1 .  .  .  .  .  .
            .  .2 .  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .";
        assert_eq!(pyro_move(picture), Some(PyroMove::new(0, 0, true)));
        let capture = FighterMove::new(0, 0, false);
        assert_eq!(fighter_move(Fighter::One, picture), Some(capture));
    }

    #[test]
    fn douses_only_a_tree_that_would_burn() {
        let picture = "
            .  .  .P .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  i  T  T2
            .  .  .  .  .  .  .  .
            .  .  T1 .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .";
        let (chase, douse) = (FighterMove::new(2, 4, false), FighterMove::new(7, 3, true));
        assert_eq!(fighter_move(Fighter::One, picture), Some(chase));
        assert_eq!(fighter_move(Fighter::Two, picture), Some(douse));
    }

    #[test]
    fn after_a_capture_it_heads_for_where_the_fire_will_be() {
        let picture = "
            i  T  T  T  T  .  .  .
            .  .  .  .  T  .  .  .
            .  .  .  .  T  .  .  .
            .  .  .  .  T  .  .  .
            .1 .  .  .  T  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .
            .  .  .  .  .  .  .  .2";
        let mut board: Board = picture.parse().unwrap();
        let mut rng = GameRng::new(1);
        while !board.is_over() {
            let choice = MediumDefense.next_move(Fighter::One, &board, &mut rng);
            board.try_fighter_move(Fighter::One, choice).unwrap();
            board.advance_fire();
        }
        assert!(
            board.burned() <= 7,
            "it saves at least two of nine\n{board}"
        );
    }
}
