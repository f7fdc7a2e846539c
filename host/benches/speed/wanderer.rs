//! Wanders for the whole game: it never ignites, douses or captures, so every game has 300 moves.

use plugin_api::prelude::*;

#[derive(Default)]
struct Wanderer;

fn any(cells: CellSet, rng: &mut GameRng) -> Option<Cell> {
    cells.iter().nth(rng.below(cells.len().max(1) as u32) as usize)
}

impl Offense for Wanderer {
    fn next_move(&mut self, board: &Board, rng: &mut GameRng) -> Option<PyroMove> {
        any(board.steps(Piece::Pyro), rng).map(PyroMove::to)
    }
}

impl Defense for Wanderer {
    fn next_move(&mut self, me: Fighter, board: &Board, rng: &mut GameRng) -> Option<FighterMove> {
        any(board.steps(Piece::Fighter(me)) - board.pyro()?, rng).map(FighterMove::to)
    }
}

impl Critter for Wanderer {
    fn symbol(&self) -> char {
        'W'
    }

    fn next_move(&mut self, _: &View, rng: &mut GameRng) -> Direction {
        Direction::ALL[rng.below(4) as usize]
    }

    fn decide(&mut self, last: Option<Choice>, _: Animal, _: &View, _: &mut GameRng) -> Choice {
        last.unwrap_or(Choice::Cooperate)
    }
}

export! { offense: Wanderer, defense: Wanderer, wolf: Wanderer }
