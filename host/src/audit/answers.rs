//! Puts the scripts to one strategy, and notes its moves.

use super::allowance::Allowance;
use super::likeness::Move;
use super::positions::Script;
use crate::base::error::Result;
use crate::game::{Game, OwnGame};
use crate::seats::isolation::{Entrant, Seating, protocol};
use crate::seats::{Fault, ForfeitKind, Seat, Stop};
use plugin_api::abi::{Answer, Ask};
use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};
use std::time::Duration;

/// A strategy that is far slower here than it was in the run is cut off at this many times its allowance.
const OVERRUN: u32 = 3;
const MAX_TIMEOUTS: usize = 2;

#[derive(Default)]
pub struct Answers {
    /// One for each question of the scripts that asks for a move. `None` where it gave no answer.
    pub moves: Vec<Option<Move>>,
    /// The first thing that went wrong.
    pub fault: Option<Fault>,
    /// Its latest answer to each kind of question.
    latest: HashMap<Discriminant<Ask>, Answer>,
}

/// Each script gets a fresh seat, so a fault costs only the rest of that script.
pub fn collect(
    seating: &Seating,
    game: &dyn Game,
    entrant: &Entrant,
    allowance: &Allowance,
    scripts: &[Script],
) -> Result<Answers> {
    let mut answers = Answers::default();
    let referee = game.as_own().map(OwnGame::referee);
    let (mut planned, mut left, mut timeouts) = (Duration::ZERO, OVERRUN * allowance.time(), 0);
    for script in scripts {
        let moves = script.questions.iter().filter(|ask| game.is_move(ask));
        let end = answers.moves.len() + moves.count();
        if planned < allowance.time() && !left.is_zero() && timeouts < MAX_TIMEOUTS {
            planned += allowance.cost(script.questions.len());
            let mut seat = seating.seat_at(entrant, referee, Some(left))?;
            let created = seat.create(entrant.role, script.generator);
            if let Err(stop) = created.and_then(|()| answers.follow(script, game, &mut seat)) {
                let fault = stop.into_fault()?;
                timeouts += usize::from(matches!(
                    fault.kind,
                    ForfeitKind::Timeout | ForfeitKind::Load
                ));
                answers.fault.get_or_insert(fault);
            }
            left = left.saturating_sub(seat.finish(None).thinking());
        }
        answers.moves.resize(end, None);
    }
    Ok(answers)
}

impl Answers {
    fn follow(
        &mut self,
        script: &Script,
        game: &dyn Game,
        seat: &mut impl Seat,
    ) -> Result<(), Stop> {
        let mut certain = None;
        for recorded in &script.questions {
            // A child answers a question that is certain to follow without waiting for it, so that one
            // takes the place of the recorded one, for every kind of seat.
            let ask = certain.unwrap_or_else(|| recorded.clone());
            let answer = seat.ask(0, 0, &ask)?;
            certain = protocol::follow_up(&ask, &answer);
            if game.is_move(recorded) {
                let is_repeat = self.latest.insert(discriminant(&ask), answer) == Some(answer);
                self.moves.push(Some(Move { answer, is_repeat }));
            }
        }
        Ok(())
    }
}
