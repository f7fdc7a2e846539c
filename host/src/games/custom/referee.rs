//! Runs one game between two seats, by the rules in the game's file.

use super::Custom;
use super::frames::{Frame, Recorder};
use super::played::{Entry, PlayedCustom};
use super::rules::Rules;
use crate::base::error::Result;
use crate::base::seeds;
use crate::game::record::{Flaw, RecordError};
use crate::seats::isolation::{self, Entrant, Limits, RunOptions, Seating};
use crate::seats::{Fault, Forfeit, ForfeitKind, Role, Seat, Stop};
use plugin_api::abi::{Answer, Ask, Position};
use plugin_api::game::Side;
use std::sync::Arc;

pub fn play(
    game: &Custom,
    seating: &Seating,
    entrants: [&Entrant; 2],
    seed: u64,
    round: u32,
) -> Result<PlayedCustom> {
    let mut rules = Rules::start(game, seating, seed, round)?;
    let mut seats = [
        seating.seat(entrants[0], None)?,
        seating.seat(entrants[1], None)?,
    ];
    let (mut recorder, mut forfeits) = (Recorder::start(&mut rules)?, [None, None]);
    let forfeit = |stop: Stop, side: Side, rules: &Rules| -> Result<Option<Forfeit>> {
        let (fault, entrant) = (stop.into_fault()?, entrants[side]);
        match entrant.is_own_house() {
            true => Err(rules.blame(&format!("has a {} that {}", entrant.name, fault.message))),
            false => Ok(Some(fault.at(None, rules.step()))),
        }
    };
    // Both are tried, so that one broken player does not hide another.
    for side in Side::BOTH {
        let key = seeds::key(seed, ["first", "second"][side], &[&round.to_le_bytes()]);
        if let Err(stop) = seats[side].create(Role::Player, key) {
            forfeits[side] = forfeit(stop, side, &rules)?;
        }
    }
    while forfeits == [None, None]
        && let Some(turn) = rules.turn()?
    {
        let (side, mut shown) = (turn.side, None);
        if seating.reports_questions() {
            // A person is shown only their own side's picture, and only their own moves.
            let viewer = [side, side.other()]
                .into_iter()
                .find(|&one| entrants[one].is_person());
            let texts = if viewer == Some(side) {
                rules.texts()?
            } else {
                Vec::new()
            };
            shown = Some((rules.draw(viewer)?, texts));
        }
        let ask = Ask::Turn(Arc::new(Position {
            view: turn.view,
            shown,
        }));
        let stop = match seats[side].ask(rules.step(), 0, &ask) {
            Ok(answer) if recorder.play(&mut rules, side, answer)? => continue,
            Ok(_) => Stop::from(Fault::new(
                ForfeitKind::IllegalMove,
                "answered with a move that the game does not list.\nChoose one of those that moves gives for the view.",
            )),
            Err(stop) => stop,
        };
        forfeits[side] = forfeit(stop, side, &rules)?;
    }
    let [first, second] = seats;
    let entry = Entry {
        players: entrants.map(|one| one.name.clone()),
        seed,
        round,
        settings: game.settings.clone(),
        frames: recorder.frames,
        conduct: [
            first.finish(forfeits[0].as_mut()),
            second.finish(forfeits[1].as_mut()),
        ],
        forfeits,
    };
    Ok(PlayedCustom {
        info: game.info,
        entry,
    })
}

/// Plays a record's moves again, and fails unless they give its pictures and its end.
pub fn verify(game: &Custom, played: &PlayedCustom) -> Result<(), RecordError> {
    let (mut game, entry) = (game.clone(), played.entry.clone());
    for (key, value) in &entry.settings {
        game.set(key, &value.to_string())
            .map_err(RecordError::Damaged)?;
    }
    let work = move |seating: &Seating| {
        let mut rules = Rules::start(&game, seating, entry.seed, entry.round)?;
        let mut recorder = Recorder::start(&mut rules)?;
        for Frame { chosen, .. } in &entry.frames[1..] {
            let answer = Answer::chosen(0, format_args!("{chosen}"));
            match rules.turn()? {
                Some(turn) if recorder.play(&mut rules, turn.side, answer)? => {}
                _ => break,
            }
        }
        let same = recorder
            .frames
            .iter()
            .zip(&entry.frames)
            .take_while(|(a, b)| a == b)
            .count();
        if same < entry.frames.len() {
            return Ok(Some((
                same,
                "its move or its picture is not one that the game gives",
            )));
        }
        let is_over = rules.turn()?.is_none();
        let is_cut = entry.forfeits.iter().any(Option::is_some);
        Ok((!is_over && !is_cut).then_some((same, "it ends before the game does")))
    };
    let flaw = RunOptions::new(Limits::default(), 0)
        .and_then(|options| isolation::run_one(&options, work));
    match flaw.map_err(RecordError::Unrefereed)? {
        Some((step, problem)) => Err(Flaw {
            step: step as u32,
            problem: problem.into(),
        }
        .into()),
        None => Ok(()),
    }
}
