//! The positions that every strategy is shown: the questions put to a house player in real games.
//! No student has a hand in them.

use super::OUTPUT_CAP;
use crate::base::error::Result;
use crate::base::seeds;
use crate::competition::Contest;
use crate::seats::House;
use crate::seats::isolation::{self, Entrant, RunOptions};
use plugin_api::abi::Ask;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// No username has a space.
const RECORDED: &str = "the recorded seat";

/// How many questions are wanted in all, and the most in one script. Scripts are short because a copy
/// that once draws an extra random number is out of step until its next generator.
const IN_MATCH_UPS: [usize; 2] = [800, 50];
/// A move in a heat is a smaller choice, and quicker.
const IN_HEATS: [usize; 2] = [3000, 120];

const MAX_GAMES: usize = 60;
/// Enough to meet rivals in a heat.
const MAX_PLAYERS: usize = 4;

/// The first questions that one instance of a strategy was asked, in order.
pub struct Script {
    pub generator: [u8; 32],
    pub questions: Vec<Ask>,
}

/// Scripts for one of the roles that compete, under the run's rules.
pub fn record(contest: &Contest, seat: usize, seed: u64) -> Result<Vec<Script>> {
    let [wanted, longest] = contest.game.match_ups().map_or(IN_HEATS, |_| IN_MATCH_UPS);
    let heard = Arc::new(Mutex::new(BTreeMap::<u32, Vec<Ask>>::new()));
    let mut options = RunOptions::new(Default::default(), OUTPUT_CAP)?;
    let shared = heard.clone();
    options.on_question = Some(Arc::new(move |name, _, instance, ask| {
        if name == RECORDED {
            let mut heard = shared.lock().unwrap_or_else(PoisonError::into_inner);
            let questions = heard.entry(instance).or_default();
            if questions.len() < longest {
                questions.push(ask.clone());
            }
        }
    }));
    let (mut scripts, mut total) = (Vec::new(), 0);
    for number in 0..MAX_GAMES {
        let Some(entrants) = players(contest, seat, number).filter(|_| total < wanted) else {
            break;
        };
        let which = [seat as u8, number as u8];
        let (game, deal) = (
            contest.settings.game.clone(),
            seeds::derive(seed, "audit game", &[&which]),
        );
        isolation::run_one(&options, move |seating| {
            game.play(seating, &entrants, deal, 1)
        })?;
        let heard = std::mem::take(&mut *heard.lock().unwrap_or_else(PoisonError::into_inner));
        for (instance, questions) in heard {
            if total < wanted {
                total += questions.len();
                let generator = seeds::key(deal, "audit generator", &[&instance.to_le_bytes()]);
                scripts.push(Script {
                    generator,
                    questions,
                });
            }
        }
    }
    Ok(scripts)
}

/// The players of the game of this number. The quick house players take turns in every seat, so that
/// there are both sensible positions and odd ones.
fn players(contest: &Contest, seat: usize, number: usize) -> Option<Vec<Entrant>> {
    let (game, roles) = (&contest.settings.game, contest.game.seats);
    let mut houses = vec![House::Medium, House::Plain];
    houses.retain(|&house| game.has(house));
    let bout = contest.bouts.first()?;
    let player = |place: usize| {
        let turn = if place == seat { number } else { number / 2 };
        let house = houses[turn.checked_rem(houses.len())?];
        let mut entrant = game.house(house, roles[place % roles.len()])?;
        if place == seat {
            entrant.name = RECORDED.into();
        }
        Some(entrant)
    };
    (0..MAX_PLAYERS.min(bout.players.len() + bout.fillers))
        .map(player)
        .collect()
}
