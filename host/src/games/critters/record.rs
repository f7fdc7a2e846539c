//! One Critters world in a record.

use super::{PlayedWorld, Rules, Setup, Species, Standing, Tape, Variety, WorldLog, replay};
use crate::game::record::{self, RecordError, clean_conduct, clean_forfeit};
use crate::seats::{Conduct, Forfeit, Role};
use crate::text;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

#[derive(Serialize, Deserialize)]
struct RecordedWorld {
    seed: u64,
    variety: Variety,
    width: u32,
    height: u32,
    steps: u32,
    counts: [u32; 5],
    dilemma_rounds: [u32; 2],
    pack_plays: bool,
    species: Vec<RecordedSpecies>,
    symbols: String,
    answers: usize,
    moves: String,
    checks: String,
}

#[derive(Serialize, Deserialize)]
struct RecordedSpecies {
    owner: String,
    kind: String,
    alive: u32,
    money: u64,
    forfeit: Option<Forfeit>,
    conduct: Conduct,
}

pub fn write(PlayedWorld { game, conduct }: &PlayedWorld) -> Box<RawValue> {
    let rules = &game.setup.rules;
    let species = game.setup.species.iter().zip(&game.standings).zip(conduct);
    let species = species.map(|((species, standing), conduct)| RecordedSpecies {
        owner: species.owner.clone(),
        kind: species.kind.to_string(),
        alive: standing.alive,
        money: standing.money,
        forfeit: standing.forfeit.clone(),
        conduct: conduct.clone(),
    });
    record::raw(&RecordedWorld {
        seed: game.setup.seed,
        variety: rules.variety,
        width: rules.width,
        height: rules.height,
        steps: rules.steps,
        counts: rules.counts,
        dilemma_rounds: rules.dilemma_rounds,
        pack_plays: rules.pack_plays,
        species: species.collect(),
        symbols: game.symbols.iter().collect(),
        answers: game.tape.answers(),
        moves: BASE64_STANDARD.encode(game.tape.bytes()),
        checks: record::encode_checks(&game.checks),
    })
}

pub fn read(json: &str) -> Result<PlayedWorld, RecordError> {
    let claim: RecordedWorld = record::parse(json)?;
    let rules = Rules {
        variety: claim.variety,
        width: claim.width,
        height: claim.height,
        steps: claim.steps,
        counts: claim.counts,
        dilemma_rounds: claim.dilemma_rounds,
        pack_plays: claim.pack_plays,
    };
    let (mut species, mut standings, mut conduct) = (Vec::new(), Vec::new(), Vec::new());
    for one in claim.species {
        let unknown = || RecordError::Damaged(format!("{:?} is not an animal", one.kind));
        species.push(Species {
            owner: text::one_line(&one.owner),
            kind: Role::named(&one.kind)
                .and_then(Role::kind)
                .ok_or_else(unknown)?,
        });
        standings.push(Standing {
            alive: one.alive,
            money: one.money,
            forfeit: one.forfeit.map(clean_forfeit),
        });
        conduct.push(clean_conduct(one.conduct));
    }
    let tape = Tape::from_bytes(record::decode_base64(&claim.moves, "moves")?, claim.answers)
        .ok_or_else(|| RecordError::Damaged("it miscounts its moves".into()))?;
    let claimed = WorldLog {
        setup: Setup {
            rules,
            seed: claim.seed,
            species,
        },
        standings,
        meetings: Vec::new(),
        symbols: claim.symbols.chars().collect(),
        tape,
        checks: record::decode_checks(&claim.checks)?,
    };
    let game = replay(&claimed, &mut |_, _| {})?;
    Ok(PlayedWorld { game, conduct })
}
