//! Uses every fixed name of plugin-api 1.0, and lets all that it is told steer its answers.

#![forbid(unsafe_code)]

use plugin_api::prelude::*;

#[derive(Default)]
struct Witness {
    memory: u64,
}

impl Witness {
    fn note(&mut self, fact: i64) -> usize {
        self.memory = (self.memory * 31 + fact.rem_euclid(1009) as u64) % 1_000_003;
        self.memory as usize
    }

    fn study(&mut self, board: &Board, rng: &mut GameRng) -> usize {
        let copy: Board = *board;
        for cell in (0..64).filter_map(|n| Cell::new(n % 8, n / 8)) {
            let trees = [Tree::Absent, Tree::Unburnt, Tree::Ignited, Tree::Burning, Tree::Burnt, Tree::Doused];
            self.note(trees.iter().position(|&tree| tree == copy.tree(cell)).unwrap() as i64);
            self.note(match copy.occupant(cell) {
                None => cell.neighbors().count() as i64,
                Some(Piece::Pyro) => cell.x().into(),
                Some(Piece::Fighter(Fighter::One)) => cell.y().into(),
                Some(Piece::Fighter(Fighter::Two)) => 9,
            });
        }
        self.note(move_time().map_or(0, |time| time.as_millis() as i64));
        self.note(rng.next_u32().into())
    }

    fn recognise(&mut self, animal: Animal) {
        let kinds = [Kind::Bird, Kind::Frog, Kind::Mouse, Kind::Turtle, Kind::Wolf];
        self.note(kinds.iter().position(|&kind| kind == animal.kind()).unwrap() as i64);
        self.note(animal.is_mine().into());
    }

    fn look(&mut self, view: &View) -> usize {
        for n in 0..9 {
            match view.neighbor(n % 3 - 1, n / 3 - 1) {
                Some(animal) => self.recognise(animal),
                None => drop(self.note(n.into())),
            }
        }
        self.note((view.x() + 3 * view.y() + 5 * view.width() + 7 * view.height()).into())
    }
}

impl Offense for Witness {
    fn initial_position(&mut self, _: &Board) -> PyroMove {
        PyroMove::new(0, 0, false)
    }

    fn next_move(&mut self, board: &Board, rng: &mut GameRng) -> Option<PyroMove> {
        let (here, number) = (board.pyro()?, self.study(board, rng));
        let mut moves = board.legal_pyro_moves();
        match number % 7 {
            0 => None,
            1 => Some(PyroMove::to(here)),
            2 if board.tree(here) == Tree::Unburnt => Some(PyroMove::ignite(here)),
            _ => moves.nth(number % moves.len()),
        }
    }
}

impl Defense for Witness {
    fn initial_position(&mut self, fighter: Fighter, _: &Board) -> FighterMove {
        FighterMove::new(if fighter == Fighter::One { 6 } else { 7 }, 7, false)
    }

    fn next_move(&mut self, fighter: Fighter, board: &Board, rng: &mut GameRng) -> Option<FighterMove> {
        let (here, number) = (board.fighter(fighter), self.study(board, rng));
        let mut moves = board.legal_fighter_moves(fighter);
        match number % 7 {
            0 => Some(FighterMove::to(here)),
            1 if board.tree(here) == Tree::Burning => Some(FighterMove::douse(here)),
            _ => moves.nth(number % moves.len()),
        }
    }
}

impl Critter for Witness {
    fn symbol(&self) -> char {
        'W'
    }

    fn next_move(&mut self, view: &View, _: &mut GameRng) -> Direction {
        [Direction::North, Direction::South, Direction::East, Direction::West][self.look(view) % 4]
    }

    fn decide(&mut self, last: Option<Choice>, opponent: Animal, view: &View, _: &mut GameRng) -> Choice {
        self.recognise(opponent);
        self.note(last.map_or(2, |last| (last == Choice::Defect).into()));
        [Choice::Cooperate, Choice::Defect][self.look(view) % 2]
    }

    fn dilemma_ended(&mut self, last: Choice) {
        self.note((last == Choice::Cooperate).into());
    }
}

/// Only has to compile: what `rand` draws may change with its version.
#[allow(dead_code)]
fn everyday_randomness(rng: &mut GameRng) -> Option<u8> {
    let mut numbers = [rng.random_range(0..9), rand::rng().random()];
    numbers.shuffle(rng);
    numbers.choose(rng).copied().or((0..3).choose(rng))
}

export! { offense: Witness, defense: Witness, bird: Witness, frog: Witness, mouse: Witness, turtle: Witness, wolf: Witness }
