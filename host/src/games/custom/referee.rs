//! Runs one game between two seats, by the rules in the game's file.

use super::frames::{Frame, Recorder};
use super::played::{Entry, PlayedCustom};
use super::rules::{Deal, Rules, Turn};
use super::{Custom, proof};
use crate::base::error::{Error, Result};
use crate::base::seeds;
use crate::game::record::{Flaw, RecordError};
use crate::seats::isolation::{self, AnySeat, Entrant, Limits, RunOptions, Seating};
use crate::seats::{Fault, Forfeit, ForfeitKind, Role, Seat, Stop};
use plugin_api::abi::{Answer, Ask, Position};
use plugin_api::game::{Picture, Side};
use std::sync::Arc;

pub fn play(
    game: &Custom,
    seating: &Seating,
    entrants: [&Entrant; 2],
    seed: u64,
    round: u32,
) -> Result<PlayedCustom> {
    let deal = Deal {
        is_other: entrants.iter().any(|one| one.has_seen_the_deal()),
        ..Deal::new(seed, round)
    };
    let mut rules = Rules::start(game, seating, deal)?;
    let mut table = Table {
        seats: [
            seating.seat_at(entrants[0], Some(&game.referee), None)?,
            seating.seat_at(entrants[1], Some(&game.referee), None)?,
        ],
        entrants,
        forfeits: [None, None],
        recorder: Recorder::start(&mut rules)?,
        rules,
    };
    // Both are tried, so that one broken player does not hide another.
    for side in Side::BOTH {
        let key = seeds::key(seed, ["first", "second"][side], &[&round.to_le_bytes()]);
        if let Err(stop) = table.call(side, "Default", |seat| seat.create(Role::Player, key)) {
            table.charge(side, stop)?;
        }
    }
    let mut last_turn = None;
    while table.forfeits == [None, None]
        && let Some(turn) = table.rules.turn()?
    {
        table.take(last_turn.insert(turn))?;
    }
    let (mut rules, mut forfeits, [first, second]) = (table.rules, table.forfeits, table.seats);
    let conduct = [
        first.finish(forfeits[0].as_mut()),
        second.finish(forfeits[1].as_mut()),
    ];
    if let Some((turn, forfeit)) = last_turn.zip(forfeits.iter().flatten().next()) {
        proof::acquit(&mut rules, &turn, forfeit.kind)?;
    }
    let entry = Entry {
        players: entrants.map(|one| one.name.clone()),
        seed,
        round,
        is_other_deal: deal.is_other,
        settings: game.settings.clone(),
        frames: table.recorder.frames,
        conduct,
        forfeits,
    };
    Ok(PlayedCustom {
        info: game.info,
        entry,
    })
}

/// One game in progress.
struct Table<'a> {
    rules: Rules<'a>,
    recorder: Recorder,
    entrants: [&'a Entrant; 2],
    seats: [AnySeat<'a>; 2],
    forfeits: [Option<Forfeit>; 2],
}

impl Table<'_> {
    fn take(&mut self, turn: &Turn) -> Result<()> {
        let (side, step) = (turn.side, self.rules.step());
        let ask = Ask::Turn(Arc::new(Position {
            view: turn.view.clone(),
            shown: self.shown(side)?,
        }));
        match self.call(side, "next_move", |seat| seat.ask(step, 0, &ask)) {
            Ok(answer) if self.recorder.play(&mut self.rules, side, answer)? => Ok(()),
            Ok(_) => self.charge(side, unlisted().into()),
            Err(stop) => self.charge(side, stop),
        }
    }

    /// For the screen. A person is shown only their own side's picture, and only their own moves.
    fn shown(&mut self, side: Side) -> Result<Option<(Picture, Vec<String>)>> {
        if !self.rules.seating.reports_questions() {
            return Ok(None);
        }
        let is_person = |&one: &Side| self.entrants[one].is_person();
        let viewer = [side, side.other()].into_iter().find(is_person);
        let mut texts = Vec::new();
        if viewer == Some(side) {
            texts = self.rules.texts()?;
        }
        Ok(Some((self.rules.draw(viewer)?, texts)))
    }

    fn call<T>(&mut self, side: Side, method: &str, call: impl FnOnce(&mut AnySeat) -> T) -> T {
        let (entrant, seat) = (self.entrants[side], &mut self.seats[side]);
        if !entrant.is_house() {
            return call(seat);
        }
        let method = format!("{method} of {}", entrant.name);
        self.rules.place.run(&method, || call(seat))
    }

    /// Notes a forfeit. A house player's stops the run.
    fn charge(&mut self, side: Side, stop: Stop) -> Result<()> {
        let (fault, entrant) = (stop.into_fault()?, self.entrants[side]);
        if !entrant.is_house() {
            self.forfeits[side] = Some(fault.at(None, self.rules.step()));
            return Ok(());
        }
        let (name, message) = (&entrant.name, &fault.message);
        Err(match fault.kind {
            ForfeitKind::Load => Error::Failed(format!(
                "{message}\nThat is the course's {name}, so nobody forfeits for this."
            )),
            _ => {
                let what = message.lines().next().unwrap_or_default();
                self.rules.blame(&format!("has a {name} that {what}"))
            }
        })
    }
}

fn unlisted() -> Fault {
    Fault::new(
        ForfeitKind::IllegalMove,
        "answered with a move that the game does not list.\nChoose one of those that moves gives for the view.",
    )
}

/// Plays a record's moves again, and fails unless they give its pictures and its end.
pub fn verify(game: &Custom, played: &PlayedCustom) -> Result<(), RecordError> {
    let (mut game, entry) = (game.clone(), played.entry.clone());
    for (key, value) in &entry.settings {
        game.set(key, &value.to_string())
            .map_err(RecordError::Damaged)?;
    }
    let work = move |seating: &Seating| {
        let deal = Deal {
            is_other: entry.is_other_deal,
            ..Deal::new(entry.seed, entry.round)
        };
        let mut rules = Rules::start(&game, seating, deal)?;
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
            .take_while(|(played, recorded)| played.bears_out(recorded))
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
