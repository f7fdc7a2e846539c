//! One Critters world in a record.

use super::{
    RecordError, clean_conduct, clean_forfeit, decode_base64, decode_checks, encode_checks,
};
use crate::games::critters::{self, Game, Played, Rules, Setup, Species, Standing, Tape, Variety};
use crate::games::{Conduct, Forfeit, Role};
use crate::text;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    seed: u64,
    variety: Variety,
    width: u32,
    height: u32,
    steps: u32,
    counts: [u32; 5],
    dilemma_rounds: [u32; 2],
    pack_plays: bool,
    species: Vec<SpeciesEntry>,
    symbols: String,
    answers: usize,
    moves: String,
    checks: String,
}

#[derive(Serialize, Deserialize)]
struct SpeciesEntry {
    owner: String,
    kind: String,
    alive: u32,
    money: u64,
    forfeit: Option<Forfeit>,
    conduct: Conduct,
}

impl Entry {
    pub(super) fn new(Played { game, conduct }: &Played) -> Self {
        let Rules {
            variety,
            width,
            height,
            steps,
            counts,
            dilemma_rounds,
            pack_plays,
        } = game.setup.rules;
        let species = game.setup.species.iter().zip(&game.standings).zip(conduct);
        let species = species.map(|((species, standing), conduct)| SpeciesEntry {
            owner: species.owner.clone(),
            kind: species.kind.to_string(),
            alive: standing.alive,
            money: standing.money,
            forfeit: standing.forfeit.clone(),
            conduct: conduct.clone(),
        });
        Self {
            seed: game.setup.seed,
            variety,
            width,
            height,
            steps,
            counts,
            dilemma_rounds,
            pack_plays,
            species: species.collect(),
            symbols: game.symbols.iter().collect(),
            answers: game.tape.answers(),
            moves: BASE64_STANDARD.encode(game.tape.bytes()),
            checks: encode_checks(&game.checks),
        }
    }

    pub(super) fn verify(self) -> Result<Played, RecordError> {
        let Self {
            seed,
            variety,
            width,
            height,
            steps,
            counts,
            dilemma_rounds,
            pack_plays,
            ..
        } = self;
        let rules = Rules {
            variety,
            width,
            height,
            steps,
            counts,
            dilemma_rounds,
            pack_plays,
        };
        let (mut species, mut standings, mut conduct) = (Vec::new(), Vec::new(), Vec::new());
        for entry in self.species {
            let kind = Role::named(&entry.kind).and_then(Role::kind);
            let kind = kind.ok_or_else(|| {
                RecordError::Damaged(format!("{:?} is not an animal", entry.kind))
            })?;
            species.push(Species {
                owner: text::one_line(&entry.owner),
                kind,
            });
            standings.push(Standing {
                alive: entry.alive,
                money: entry.money,
                forfeit: entry.forfeit.map(clean_forfeit),
            });
            conduct.push(clean_conduct(entry.conduct));
        }
        let tape = Tape::from_bytes(decode_base64(&self.moves, "moves")?, self.answers)
            .ok_or_else(|| RecordError::Damaged("it miscounts its moves".into()))?;
        let claimed = Game {
            setup: Setup {
                rules,
                seed,
                species,
            },
            standings,
            meetings: Vec::new(),
            symbols: self.symbols.chars().collect(),
            tape,
            checks: decode_checks(&self.checks)?,
        };
        let game = critters::replay(&claimed, &mut |_, _| {})
            .map_err(|flaw| RecordError::Flawed { game: 1, flaw })?;
        Ok(Played { game, conduct })
    }
}
