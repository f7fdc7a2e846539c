//! One forest-fire game in a record.

use super::{
    Act, Deal, FireLog, Forest, Frame, INFO, MAX_STEPS, PlayedFire, Rules, Start, settings,
};
use crate::game::record::{self, Flaw, RecordError, clean_conduct, clean_forfeit};
use crate::game::{Commands, Setting};
use crate::seats::{Conduct, Forfeit};
use crate::text;
use plugin_api::{Board, Piece, Tree};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

#[derive(Serialize, Deserialize)]
struct RecordedGame {
    offense: String,
    defense: String,
    seed: u64,
    round: u32,
    step_limit: u32,
    forest: [String; 8],
    /// As `--from` takes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    from: Option<String>,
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

pub fn write(played: &PlayedFire) -> Box<RawValue> {
    let ([offense, defense], game) = (played.players.clone(), &played.game);
    record::raw(&RecordedGame {
        offense,
        defense,
        seed: played.seed,
        round: played.round,
        step_limit: game.step_limit,
        forest: Board::new(game.forest).rows(),
        from: game.start.as_ref().map(Start::spell),
        moves: Act::spell(&game.moves),
        checks: record::encode_checks(&checks(&game.frames())),
        steps: game.steps,
        burned: game.board.burned(),
        captured: game.captured(),
        last: game.board.rows(),
        forfeits: game.forfeits.clone(),
        conduct: played.conduct.clone(),
    })
}

pub fn read(json: &str) -> Result<PlayedFire, RecordError> {
    let claim: RecordedGame = record::parse(json)?;
    let forest = Board::parse_forest(&claim.forest.join("\n"))
        .map_err(|error| RecordError::Damaged(format!("its forest, {error}")))?;
    let start = claim.from.as_deref().map(Start::read).transpose();
    let start = start.map_err(|error| RecordError::Damaged(format!("its first board, {error}")))?;
    if start.is_some_and(|start| start.board.trees() != forest) {
        return Err(RecordError::Damaged(
            "its first board is of another forest".into(),
        ));
    }
    let moves = Act::read(&claim.moves)
        .map_err(|c| RecordError::Damaged(format!("{c:?} is not a move")))?;
    if claim.step_limit > MAX_STEPS {
        let problem = format!("its step limit is above {MAX_STEPS}");
        return Err(RecordError::Damaged(problem));
    }
    let forfeits = claim.forfeits.into_iter().map(clean_forfeit).collect();
    let (game, frames, flaw) =
        FireLog::from_moves(forest, start, claim.step_limit, moves, forfeits);

    let (claimed, seen) = (record::decode_checks(&claim.checks)?, checks(&frames));
    let parted = claimed.iter().zip(&seen).position(|(a, b)| a != b);
    let parted = parted.map(|step| Flaw {
        step: step as u32,
        problem: "its board is not the one that was played".into(),
    });
    let agrees = (claim.steps, claim.captured) == (game.steps, game.captured())
        && (claim.burned, claim.last) == (game.board.burned(), game.board.rows())
        && claimed.len() == seen.len();
    let misstated = (!agrees).then(|| Flaw {
        step: game.steps,
        problem: "its result is not the one that its moves give".into(),
    });
    let flaws = [flaw, parted, misstated].into_iter().flatten();
    if let Some(first) = flaws.min_by_key(|flaw| flaw.step) {
        return Err(first.into());
    }
    Ok(PlayedFire {
        players: [&claim.offense, &claim.defense].map(|name| text::one_line(name)),
        seed: claim.seed,
        round: claim.round,
        game,
        conduct: claim.conduct.map(clean_conduct),
    })
}

/// The command that plays its match-up again. A record holds the forest, but not how it was chosen.
pub fn command(played: &PlayedFire) -> String {
    let (usual, game, seed, round) = (Rules::default(), &played.game, played.seed, played.round);
    let forest = match game.start {
        Some(start) => Forest::Midway(start),
        None if Deal::new(&usual, seed, round).forest == game.forest => usual.forest,
        None => Forest::Fixed(game.forest),
    };
    let steps = game.step_limit;
    let flags = |rules| Setting::flags(&settings::ALL, &rules);
    let names = played.players.each_ref().map(String::as_str);
    Commands::changed(flags(usual), flags(Rules { forest, steps })).rounds(
        &INFO,
        names,
        seed,
        round..round.saturating_add(1),
    )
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
