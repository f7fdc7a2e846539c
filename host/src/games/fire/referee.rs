//! Runs one game between two seats.

use super::rules::{ROLES, Rules, side_of};
use super::{Act, FireLog, Start};
use crate::base::error::Result;
use crate::base::seeds;
use crate::seats::{Fault, Forfeit, ForfeitKind, Seat, Side, Stop};
use plugin_api::abi::Ask;
use plugin_api::{Board, CellSet, IllegalMove, Piece, Reason};

/// All that chance decides about a game. It depends on the seed and the round alone, never on who
/// plays, so both games of a match-up get the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deal {
    pub forest: CellSet,
    /// Unless it is the usual one.
    pub start: Option<Start>,
    pub step_limit: u32,
    /// The Offense's generator, then the Defense's.
    pub keys: [[u8; 32]; 2],
}

impl Deal {
    pub fn new(rules: &Rules, seed: u64, round: u32) -> Self {
        let round: &[&[u8]] = &[&round.to_le_bytes()];
        Self {
            forest: rules
                .forest
                .plant(&mut seeds::generator(seed, "forest", round)),
            start: rules.forest.start(),
            step_limit: rules.steps,
            keys: ["offense", "defense"].map(|side| seeds::key(seed, side, round)),
        }
    }
}

/// Plays a game to its end. The seats are the Offense's, then the Defense's.
pub fn play<S: Seat + ?Sized>(deal: &Deal, mut seats: [&mut S; 2]) -> Result<FireLog> {
    let mut game = FireLog {
        forest: deal.forest,
        start: deal.start,
        step_limit: deal.step_limit,
        moves: Vec::with_capacity(3 * deal.step_limit.min(200) as usize),
        board: Board::new(deal.forest),
        steps: 0,
        forfeits: Vec::new(),
    };
    game.board = game.first_board();
    // Both are tried, so that one broken player does not hide another.
    for side in Side::BOTH {
        if let Err(stop) = seats[side as usize].create(ROLES[side], deal.keys[side]) {
            game.forfeits.push(stop.into_fault()?.at(Some(side), 0));
        }
    }
    if game.forfeits.is_empty()
        && let Err((piece, halt)) = run(&mut game, &mut seats)
    {
        game.forfeits
            .push(halt.into_forfeit(side_of(piece), game.steps)?);
    }
    Ok(game)
}

fn run<S: Seat + ?Sized>(game: &mut FireLog, seats: &mut [&mut S; 2]) -> Result<(), (Piece, Halt)> {
    for piece in Piece::ALL {
        place(game, piece, seats[side_of(piece) as usize]).map_err(|halt| (piece, halt))?;
    }
    while game.steps < game.step_limit {
        game.steps += 1;
        let start = game.start.filter(|_| game.steps == 1);
        if start.is_none() {
            game.board.advance_fire();
        }
        if game.board.is_over() {
            break;
        }
        for &piece in &Piece::ALL[start.map_or(0, |start| start.piece.index())..] {
            turn(game, piece, seats[side_of(piece) as usize]).map_err(|halt| (piece, halt))?;
        }
    }
    Ok(())
}

fn place<S: Seat + ?Sized>(game: &FireLog, piece: Piece, seat: &mut S) -> Result<(), Halt> {
    let answer = seat
        .ask(0, 0, &Ask::Start(piece, game.board))
        .map_err(Halt::Stopped)?;
    let start = piece.start();
    match answer.as_move() {
        Some(chosen) if chosen == (start.x(), start.y(), false) => Ok(()),
        Some((x, y, flag)) => Err(Halt::Illegal(IllegalMove {
            piece,
            x,
            y,
            flag,
            reason: Reason::WrongStart,
        })),
        None => Err(Halt::Stopped(Fault::garbled().into())),
    }
}

#[inline]
fn turn<S: Seat + ?Sized>(game: &mut FireLog, piece: Piece, seat: &mut S) -> Result<(), Halt> {
    let Some(here) = game.board.position(piece) else {
        return Ok(());
    };
    let answer = seat
        .ask(game.steps, 0, &Ask::Move(piece, game.board))
        .map_err(Halt::Stopped)?;
    let chosen = answer.as_move().unwrap_or((here.x(), here.y(), false));
    game.board
        .try_move(piece, chosen.0, chosen.1, chosen.2)
        .map_err(Halt::Illegal)?;
    game.moves.push(Act::of(here, chosen));
    Ok(())
}

enum Halt {
    Stopped(Stop),
    Illegal(IllegalMove),
}

impl Halt {
    fn into_forfeit(self, side: Side, step: u32) -> Result<Forfeit> {
        Ok(match self {
            Self::Stopped(stop) => stop.into_fault()?.at(Some(side), step),
            Self::Illegal(illegal) => Forfeit {
                side: Some(side),
                kind: ForfeitKind::IllegalMove,
                step,
                message: illegal.to_string(),
                attempt: Some((illegal.x, illegal.y, illegal.flag)),
                by: None,
            },
        })
    }
}
