//! Match-ups between two players.

use super::live::{self, Pairing};
use super::{CutOutput, Named, OUTPUT_CAP, Series, Timing, Worst, entrants, players};
use crate::base::console::Console;
use crate::base::error::{Error, Result};
use crate::game::record::Record;
use crate::game::{Game, Played};
use crate::seats::isolation::{self, Echo, Entrant, Isolation, RunOptions, Seating};
use crate::settings::Context;
use crate::submissions::names;
use crate::terminal;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub struct Request<'a> {
    pub context: &'a Context,
    /// As they were typed. The first has the first side in the first game.
    pub players: [&'a str; 2],
    pub seed: u64,
    pub rounds: Range<u32>,
    pub jobs: usize,
    /// Whether the games are wanted, besides their sum.
    pub keep: bool,
    /// How many of the first player's worst match-ups are wanted.
    pub worst: usize,
    /// Show the games as they are played, where that can be done.
    pub watch: bool,
    pub echo: Echo,
}

pub struct Rounds {
    pub series: Series,
    /// What names each player in a command.
    pub words: [String; 2],
    pub worst: Worst,
    pub timing: Timing,
    /// In order; empty unless they were to be kept.
    pub record: Record,
    /// Whether the person at the keyboard left before the end.
    pub left: bool,
}

pub fn play(request: &Request, console: &'static dyn Console) -> Result<Rounds> {
    let (settings, seed) = (&request.context.settings, request.seed);
    let [a, b] = request
        .players
        .map(|name| find(request.context, name, console));
    let mut named = [a?, b?];
    players::tell_apart(named.iter_mut().flatten().collect());
    let names = named
        .each_ref()
        .map(|one| one.as_ref().map_or(names::PERSON, Named::name));
    let pairings = pairings(&*settings.game, &named, console)?;

    let (mut series, mut kept) = (Series::new(settings.game.info(), names), BTreeMap::new());
    let (mut worst, mut timing) = (
        Worst::new(request.worst),
        Timing::new(settings.limits, named.iter().flatten()),
    );
    let mut finished = |mut round: Vec<Box<dyn Played>>| {
        let (margin, number) = Worst::key(names[0], &round);
        series.add(&round);
        round
            .iter()
            .for_each(|played| timing.add(&**played, number));
        if request.keep {
            kept.insert(number, std::mem::take(&mut round));
        }
        worst.add((margin, number), round);
    };
    let mut options = RunOptions::new(settings.limits, OUTPUT_CAP)?;
    // A plugin inside the host prints straight to the terminal, and a long run has its progress bar.
    let is_live = request.watch
        && request.rounds.len() == 1
        && settings.limits.isolation == Isolation::Process;
    let programs = pairings.iter().cloned().map(|[a, b]| Some([a?, b?]));
    let mut left = false;
    if let Some(games) = programs.collect::<Option<Vec<_>>>().filter(|_| !is_live) {
        options.echo = Some(request.echo.clone());
        let (game, first, rounds) = (
            settings.game.clone(),
            request.rounds.start,
            request.rounds.len(),
        );
        let work = move |seating: &Seating, index: usize| {
            let play = |pair: &[Entrant; 2]| game.play(seating, pair, seed, first + index as u32);
            games.iter().map(play).collect::<Result<Vec<_>>>()
        };
        let (mut advance, mut cut) = (console.progress(rounds, "round"), CutOutput::default());
        isolation::run(&options, request.jobs, rounds, work, |rounds| {
            advance(rounds.len());
            for (_, round) in rounds {
                round.iter().for_each(|played| cut.note(&**played, console));
                finished(round);
            }
            Ok(())
        })?;
    } else {
        let (game, rounds) = (&settings.game, request.rounds.clone());
        let (played, gone) = live::play(game, options, seed, rounds, &pairings)?;
        // Held back until now, since it would have been written across the board.
        for player in played.iter().flatten().flat_map(|game| game.players()) {
            let printed = player.conduct.printed.iter();
            printed.for_each(|printed| (request.echo)(player.name, player.role, printed));
        }
        played.into_iter().for_each(finished);
        left = gone;
        if left {
            console.note("You left before the end, so only finished games count.");
        }
    }
    let (info, games) = (settings.game.info(), kept.into_values().flatten().collect());
    let record = Record { info, games };
    Ok(Rounds {
        series,
        words: named
            .each_ref()
            .map(|one| one.as_ref().map_or(names::PERSON, Named::word).into()),
        worst,
        timing,
        record,
        left,
    })
}

/// `None` is the person at the keyboard.
fn find(context: &Context, name: &str, console: &dyn Console) -> Result<Option<Named>> {
    if names::normalise(name) != names::PERSON {
        Named::find(&context.dir, name, console).map(Some)
    } else if terminal::is_available() {
        Ok(None)
    } else {
        Err(Error::Usage(
            "me plays by keyboard, which needs a terminal, and this is not one. Run it in a terminal, or name another player.".into(),
        ))
    }
}

/// The two sides of each game that both players have the roles for.
fn pairings(
    game: &dyn Game,
    named: &[Option<Named>; 2],
    console: &'static dyn Console,
) -> Result<Vec<Pairing>> {
    let (mut wanted, mut missing) = (Vec::new(), BTreeSet::new());
    for first in 0..2 {
        let sides =
            [0, 1].map(|side| Some((named[first ^ side].as_ref()?, game.info().seats[side])));
        let absent = sides
            .iter()
            .flatten()
            .filter(|(named, role)| !named.plays(game, *role));
        let absent = Vec::from_iter(absent.map(|(named, role)| named.lack(*role)));
        wanted.extend(absent.is_empty().then_some(sides));
        missing.extend(absent);
    }
    let missing = Vec::from_iter(missing).join("\n");
    if wanted.is_empty() {
        let problem = format!("neither game can be played.\n{missing}");
        return Err(Error::Failed(problem));
    }
    if !missing.is_empty() {
        console.note(&format!("{missing} Only one game is played."));
    }
    let programs: Vec<_> = wanted.iter().flatten().flatten().copied().collect();
    let mut entrants = entrants(game, &programs, console)?.into_iter();
    let mut seat = |side: Option<_>| side.and_then(|_| entrants.next());
    Ok(wanted.iter().map(|sides| sides.map(&mut seat)).collect())
}
