//! Referees a finished game again from its moves, and gives every state along the way.

use super::rules::side_of;
use super::{Act, Deal, FireLog, Start, play};
use crate::game::record::Flaw;
use crate::seats::{Fault, Forfeit, ForfeitKind, Role, Seat, Side, Stop};
use plugin_api::abi::{Answer, Ask};
use plugin_api::{Board, CellSet, Piece};
use std::cell::RefCell;

/// The board after one thing happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    pub step: u32,
    /// The move just made. `None` at the start (step 0) and after the fire has advanced.
    pub moved: Option<(Piece, Act)>,
    pub board: Board,
}

impl FireLog {
    /// The game that these moves and forfeits make, with its every state. If they make none, it is
    /// the game as far as the first flaw.
    pub fn from_moves(
        forest: CellSet,
        start: Option<Start>,
        step_limit: u32,
        moves: Vec<Act>,
        forfeits: Vec<Forfeit>,
    ) -> (Self, Vec<Frame>, Option<Flaw>) {
        let board = start.map_or(Board::new(forest), |start| start.board);
        let mut claimed = Self {
            forest,
            start,
            step_limit,
            moves,
            board,
            steps: 0,
            forfeits,
        };
        let first = Frame {
            step: 0,
            moved: None,
            board,
        };
        let mut frames = Vec::with_capacity(claimed.moves.len() * 3 / 2 + 2);
        frames.push(first);
        let script = RefCell::new(Script {
            game: &claimed,
            next: 0,
            frames,
            ran_out: false,
        });
        let deal = Deal {
            forest,
            start,
            step_limit,
            keys: [[0; 32]; 2],
        };
        let seen = play(&deal, [&mut Reader(&script), &mut Reader(&script)])
            .expect("a script never fails as a host can");
        let mut script = script.into_inner();
        script.begin(seen.steps, seen.board);
        let flaw = compare(&claimed, &seen, script.ran_out).map(|problem| Flaw {
            step: seen.steps,
            problem,
        });
        let frames = script.frames;
        (claimed.board, claimed.steps) = (seen.board, seen.steps);
        (claimed, frames, flaw)
    }

    /// Every state of the game, from the start to the end.
    pub fn frames(&self) -> Vec<Frame> {
        let (moves, forfeits) = (self.moves.clone(), self.forfeits.clone());
        Self::from_moves(self.forest, self.start, self.step_limit, moves, forfeits).1
    }
}

fn compare(claimed: &FireLog, seen: &FireLog, ran_out: bool) -> Option<String> {
    // Wording may improve between versions, so messages are not compared.
    let facts = |game: &FireLog| -> Vec<_> {
        game.forfeits
            .iter()
            .map(|f| (f.side, f.kind, f.step, f.attempt))
            .collect()
    };
    if ran_out {
        Some("its moves stop before the game is over".into())
    } else if facts(claimed) != facts(seen) {
        let mut forfeits = seen.forfeits.iter();
        Some(
            match forfeits.find(|f| f.kind == ForfeitKind::IllegalMove) {
                Some(illegal) => {
                    let what = illegal.message.lines().next().unwrap_or("");
                    format!("it holds an illegal move: {}", what.trim_end_matches('.'))
                }
                None => "it claims a forfeit that the moves do not bear out".into(),
            },
        )
    } else if claimed.moves != seen.moves {
        Some("it holds moves after the end of the game".into())
    } else {
        None
    }
}

struct Script<'a> {
    game: &'a FireLog,
    next: usize,
    frames: Vec<Frame>,
    ran_out: bool,
}

impl Script<'_> {
    /// Notes the board after the fire has advanced, the first time that a step is seen.
    fn begin(&mut self, step: u32, board: Board) {
        if self.frames.last().is_some_and(|frame| frame.step < step) {
            self.frames.push(Frame {
                step,
                moved: None,
                board,
            });
        }
    }

    fn next_move(&mut self, step: u32, piece: Piece, mut board: Board) -> Result<Answer, Stop> {
        self.begin(step, board);
        let (Some(&act), Some(here)) = (self.game.moves.get(self.next), board.position(piece))
        else {
            let forfeit = self.game.forfeit(side_of(piece));
            self.ran_out = forfeit.is_none();
            return forfeit.map_or_else(|| Err(Fault::garbled().into()), repeat);
        };
        self.next += 1;
        let (x, y, flag) = act.from_cell(here);
        if board.try_move(piece, x, y, flag).is_ok() {
            self.frames.push(Frame {
                step,
                moved: Some((piece, act)),
                board,
            });
        }
        Ok(Answer::moved(x, y, flag))
    }

    fn forfeit_at_start(&self, side: Side) -> Option<&Forfeit> {
        self.game.forfeit(side).filter(|forfeit| forfeit.step == 0)
    }
}

/// Does again what the forfeiting player did, so that the referee judges it again.
fn repeat(forfeit: &Forfeit) -> Result<Answer, Stop> {
    match forfeit.attempt {
        Some((x, y, flag)) => Ok(Answer::moved(x, y, flag)),
        None => Err(Fault::new(forfeit.kind, forfeit.message.clone()).into()),
    }
}

struct Reader<'a, 'b>(&'a RefCell<Script<'b>>);

impl Seat for Reader<'_, '_> {
    fn create(&mut self, role: Role, _: [u8; 32]) -> Result<(), Stop> {
        let script = self.0.borrow();
        let side = Side::BOTH[usize::from(role == Role::Defense)];
        script
            .forfeit_at_start(side)
            .map_or(Ok(()), |forfeit| repeat(forfeit).map(drop))
    }

    fn ask(&mut self, step: u32, _: u32, ask: &Ask) -> Result<Answer, Stop> {
        let mut script = self.0.borrow_mut();
        match *ask {
            Ask::Move(piece, board) => script.next_move(step, piece, board),
            Ask::Start(piece, _) => {
                let required = Answer::moved(piece.start().x(), piece.start().y(), false);
                script
                    .forfeit_at_start(side_of(piece))
                    .map_or(Ok(required), repeat)
            }
            _ => Err(Fault::garbled().into()),
        }
    }
}
