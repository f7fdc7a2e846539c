//! The forest-fire referee, against the course's original simulator and against its own rules.

use crate::support::{Class, root};
use matchbox::inside::fire::{self, Deal, FireLog};
use matchbox::inside::{ForfeitKind, Role, Seat, Stop};
use plugin_api::abi::{Answer, Ask};
use plugin_api::prelude::*;
use proptest::prelude::{Strategy, any, prop, prop_assert, prop_assert_eq, proptest};
use proptest::test_runner::{Config, RngSeed};
use serde::Deserialize;
use std::cell::RefCell;
use std::collections::{HashSet, VecDeque};

type Move = Option<(i32, i32, bool)>;

#[derive(Deserialize)]
struct Original {
    forest: Vec<String>,
    step_limit: u32,
    moves: VecDeque<Move>,
    expect: Expected,
}

#[derive(Debug, Deserialize, PartialEq)]
struct Expected {
    burned: usize,
    steps: u32,
    captured: bool,
    illegal: Option<String>,
    r#final: [String; 8],
}

struct Scripted<'a>(&'a RefCell<VecDeque<Move>>);

impl Seat for Scripted<'_> {
    fn create(&mut self, _: Role, _: [u8; 32]) -> Result<(), Stop> {
        Ok(())
    }

    fn ask(&mut self, _: u32, _: u32, ask: &Ask) -> Result<Answer, Stop> {
        let chosen = match ask {
            Ask::Start(piece, _) => Some((piece.start().x(), piece.start().y(), false)),
            _ => self
                .0
                .borrow_mut()
                .pop_front()
                .expect("the referee asked for a move too many"),
        };
        Ok(chosen.map_or(Answer::NONE, |(x, y, flag)| Answer::moved(x, y, flag)))
    }
}

#[test]
fn the_referee_agrees_with_the_original_simulator() {
    let lines = std::fs::read_to_string(root().join("tests/data/fire-games.jsonl")).unwrap();
    assert_eq!(lines.lines().count(), 220);
    for (number, line) in (1..).zip(lines.lines()) {
        let original: Original = serde_json::from_str(line).unwrap();
        let forest = Board::parse_forest(&original.forest.join("\n")).unwrap();
        let deal = Deal {
            start: None,
            forest,
            step_limit: original.step_limit,
            keys: [[0; 32]; 2],
        };
        let moves = RefCell::new(original.moves);
        let game = fire::play(&deal, [&mut Scripted(&moves), &mut Scripted(&moves)]).unwrap();

        assert!(
            game.forfeits
                .iter()
                .all(|forfeit| forfeit.kind == ForfeitKind::IllegalMove)
        );
        let seen = Expected {
            burned: game.board.burned(),
            steps: game.steps,
            captured: game.captured(),
            illegal: game
                .forfeits
                .first()
                .map(|forfeit| fire::ROLES[forfeit.side.unwrap()].name().to_lowercase()),
            r#final: game.board.rows(),
        };
        assert_eq!(seen, original.expect, "game {number}");
        assert!(moves.borrow().is_empty(), "game {number} ended early");

        let (again, frames, flaw) = FireLog::from_moves(
            forest,
            None,
            deal.step_limit,
            game.moves.clone(),
            game.forfeits.clone(),
        );
        assert_eq!(
            (&again, frames.last().unwrap().board, flaw),
            (&game, game.board, None),
            "game {number}"
        );
    }
}

#[test]
fn house_against_house_burns_what_it_did_in_the_original() {
    let summary = Class::new()
        .run("play house house --rounds 10000 --seed 1")
        .ok()
        .out;
    let row = summary
        .lines()
        .find(|line| line.starts_with("house "))
        .unwrap();
    let words: Vec<&str> = row.split_whitespace().collect();
    let burned: f64 = words[words.iter().position(|&word| word == "±").unwrap() - 1]
        .parse()
        .unwrap();
    assert!((16.5..=17.1).contains(&burned), "{summary}");
    assert_eq!(
        words[1..4],
        ["0", "10000", "0"],
        "identical strategies always draw"
    );
}

/// Any trees at all, with the pieces close together so that they get in each other's way.
fn boards() -> impl Strategy<Value = Board> {
    let places = prop::sample::subsequence((0..9).collect::<Vec<i32>>(), 3).prop_shuffle();
    (
        prop::collection::vec(0..6usize, 64),
        places,
        0..6i32,
        0..6i32,
        any::<u8>(),
    )
        .prop_map(|(trees, places, left, top, captured)| {
            let mut picture = String::new();
            for cell in Cell::all() {
                picture.push(Tree::ALL[trees[cell.index()]].symbol());
                let here = places
                    .iter()
                    .position(|place| (left + place % 3, top + place / 3) == (cell.x(), cell.y()));
                picture.extend(
                    here.filter(|&piece| piece > 0 || captured > 30)
                        .map(|piece| Piece::ALL[piece].symbol()),
                );
                picture.extend((cell.x() == 7).then_some('\n'));
            }
            picture.parse().unwrap()
        })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_lists_hold_exactly_the_moves_that_are_legal(board in boards()) {
        for piece in Piece::ALL {
            let (length, listed): (usize, Vec<_>) = match piece {
                Piece::Pyro => (board.legal_pyro_moves().len(), board.legal_pyro_moves().map(|m| (m.x(), m.y(), m.flag())).collect()),
                Piece::Fighter(f) => (board.legal_fighter_moves(f).len(), board.legal_fighter_moves(f).map(|m| (m.x(), m.y(), m.flag())).collect()),
            };
            let coordinates = || (-1..=8).chain([i32::MIN, i32::MAX]);
            let mut legal = HashSet::new();
            for (x, y, flag) in coordinates().flat_map(|x| coordinates().flat_map(move |y| [(x, y, false), (x, y, true)])) {
                let mut after = board;
                match after.try_move(piece, x, y, flag) {
                    Ok(()) => prop_assert!(legal.insert((x, y, flag))),
                    Err(_) => prop_assert_eq!(after, board),
                }
            }
            prop_assert_eq!((length, listed.len()), (legal.len(), legal.len()));
            prop_assert_eq!(HashSet::from_iter(listed), legal);
        }
    }

    #[test]
    fn the_fire_advances_cell_by_cell_as_the_rules_say(board in boards()) {
        let mut after = board;
        after.advance_fire();
        for cell in Cell::all() {
            let beside_fire = Cell::all().any(|other| other.distance(cell) == 1 && board.tree(other) == Tree::Ignited);
            let expected = match board.tree(cell) {
                Tree::Burning => Tree::Burnt,
                Tree::Ignited => Tree::Burning,
                Tree::Unburnt if beside_fire => Tree::Ignited,
                unchanged => unchanged,
            };
            prop_assert_eq!(after.tree(cell), expected);
        }
    }

    #[test]
    fn a_board_survives_a_picture_and_the_boundary(board in boards()) {
        prop_assert_eq!(board.to_string().parse(), Ok(board));
        let ask = Ask::Move(Piece::Fighter(Fighter::Two), board);
        prop_assert_eq!(Ask::decode(&ask.encode()), Some(ask));
    }
}
