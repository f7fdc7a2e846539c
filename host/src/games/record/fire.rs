//! One forest-fire game in a record.

use super::{RecordError, clean_conduct, clean_forfeit, decode_checks, encode_checks};
use crate::games::fire::{Act, Frame, Game, MAX_STEPS, Played};
use crate::games::{Conduct, Flaw, Forfeit};
use crate::text;
use plugin_api::{Board, Piece, Tree};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    offense: String,
    defense: String,
    seed: u64,
    round: u32,
    step_limit: u32,
    forest: [String; 8],
    moves: String,
    checks: String,
    steps: u32,
    burned: usize,
    captured: bool,
    #[serde(rename = "final")]
    last: [String; 8],
    forfeits: Vec<Forfeit>,
    conduct: [Conduct; 2],
}

impl Entry {
    pub(super) fn new(played: &Played) -> Self {
        let game = &played.game;
        let [offense, defense] = played.players.clone();
        Self {
            offense,
            defense,
            seed: played.seed,
            round: played.round,
            step_limit: game.step_limit,
            forest: Board::new(game.forest).rows(),
            moves: Act::spell(&game.moves),
            checks: encode_checks(&checks(&game.frames())),
            steps: game.steps,
            burned: game.board.burned(),
            captured: game.captured(),
            last: game.board.rows(),
            forfeits: game.forfeits.clone(),
            conduct: played.conduct.clone(),
        }
    }

    pub(super) fn verify(self, number: usize) -> Result<Played, RecordError> {
        let forest = Board::parse_forest(&self.forest.join("\n"))
            .map_err(|error| RecordError::Damaged(format!("its forest, {error}")))?;
        let moves = Act::read(&self.moves)
            .map_err(|c| RecordError::Damaged(format!("{c:?} is not a move")))?;
        if self.step_limit > MAX_STEPS {
            return Err(RecordError::Damaged(format!(
                "its step limit is above {MAX_STEPS}"
            )));
        }
        let forfeits = self.forfeits.into_iter().map(clean_forfeit).collect();
        let (game, frames, flaw) = Game::from_moves(forest, self.step_limit, moves, forfeits);

        let (claimed, seen) = (decode_checks(&self.checks)?, checks(&frames));
        let parted = claimed
            .iter()
            .zip(&seen)
            .position(|(claimed, seen)| claimed != seen);
        let parted = parted.map(|step| Flaw {
            step: step as u32,
            problem: "its board is not the one that was played".into(),
        });
        let result = (
            game.steps,
            game.board.burned(),
            game.captured(),
            game.board.rows(),
            seen.len(),
        );
        let misstated = (result
            != (
                self.steps,
                self.burned,
                self.captured,
                self.last,
                claimed.len(),
            ))
            .then(|| Flaw {
                step: game.steps,
                problem: "its result is not the one that its moves give".into(),
            });
        if let Some(flaw) = [flaw, parted, misstated]
            .into_iter()
            .flatten()
            .min_by_key(|flaw| flaw.step)
        {
            return Err(RecordError::Flawed { game: number, flaw });
        }
        Ok(Played {
            players: [&self.offense, &self.defense].map(|name| text::one_line(name)),
            seed: self.seed,
            round: self.round,
            game,
            conduct: self.conduct.map(clean_conduct),
        })
    }
}

/// A digest of the board at the end of each step, from step 0.
fn checks(frames: &[Frame]) -> Vec<u16> {
    let digest = |board: &Board| {
        let mut hasher = blake3::Hasher::new();
        for tree in Tree::ALL {
            hasher.update(&board.cells(tree).bits().to_le_bytes());
        }
        hasher.update(
            &Piece::ALL.map(|piece| board.position(piece).map_or(64, |cell| cell.index() as u8)),
        );
        u16::from_le_bytes(hasher.finalize().as_bytes().as_chunks().0[0])
    };
    frames
        .chunk_by(|a, b| a.step == b.step)
        .filter_map(|step| step.last())
        .map(|frame| digest(&frame.board))
        .collect()
}
