//! Referees a finished world again from its tape.

use super::{World, WorldLog, play};
use crate::base::error::Error;
use crate::game::record::Flaw;
use crate::seats::{Role, Seat, Stop};
use plugin_api::abi::{Answer, Ask};
use std::cell::Cell;

/// Shows `watch` the world at the start and after every step, and checks that the record is true.
/// It returns the game as the referee saw it this time, with the record's symbols and forfeits.
pub fn replay(game: &WorldLog, watch: &mut dyn FnMut(u32, &World)) -> Result<WorldLog, Flaw> {
    let cursor = Cursor::default();
    let mut seats: Vec<Reader> = game
        .setup
        .species
        .iter()
        .map(|_| Reader {
            game,
            cursor: &cursor,
        })
        .collect();
    let flaw = |step: usize, problem: &str| Flaw {
        step: step as u32,
        problem: problem.into(),
    };
    let mut seen =
        play(&game.setup, &mut seats, watch).map_err(|error| flaw(0, &error.to_string()))?;
    let steps = seen.checks.len();
    let parted = (0..steps).find(|&index| game.checks.get(index) != seen.checks.get(index));
    if let Some(index) = parted {
        return Err(flaw(
            index + 1,
            "its moves are not the ones that were played",
        ));
    }
    if seen.tape != game.tape {
        return Err(flaw(
            steps,
            "it holds more or fewer moves than the world needs",
        ));
    }
    for (seen, claimed) in seen.standings.iter_mut().zip(&game.standings) {
        seen.forfeit.clone_from(&claimed.forfeit);
    }
    if seen.standings != game.standings || game.symbols.len() != seen.symbols.len() {
        return Err(flaw(steps, "its result is not the one that its moves give"));
    }
    seen.symbols.clone_from(&game.symbols);
    Ok(seen)
}

/// How many answers have been read.
type Cursor = Cell<usize>;

struct Reader<'a> {
    game: &'a WorldLog,
    cursor: &'a Cursor,
}

impl Seat for Reader<'_> {
    fn create(&mut self, _: Role, _: [u8; 32]) -> Result<(), Stop> {
        Ok(())
    }

    fn ask(&mut self, _: u32, _: u32, ask: &Ask) -> Result<Answer, Stop> {
        if !matches!(ask, Ask::Walk(_) | Ask::Decide { .. }) {
            return Ok(Answer::NONE);
        }
        let index = self.cursor.replace(self.cursor.get() + 1);
        // An altered tape may run short. Playing on finds the step at which it went wrong; the
        // bound keeps a tiny file from asking for hours of that.
        if index > 2 * self.game.tape.answers() + 1_000_000 {
            return Err(
                Error::Failed("it holds far fewer moves than the world needs".into()).into(),
            );
        }
        Ok(Answer::number(
            self.game.tape.get(index).unwrap_or(0).into(),
        ))
    }
}
