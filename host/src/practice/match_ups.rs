//! Match-ups between two players.

use super::{CutOutput, Named, OUTPUT_CAP, Series, Timing, Worst, contestants, live, players};
use crate::base::console::Console;
use crate::base::error::{Error, Result};
use crate::game::record::Record;
use crate::game::{Contestant, Game, Played, bout};
use crate::seats::isolation::{self, Echo, Isolation, RunOptions, Seating};
use crate::settings::Context;
use crate::submissions::names::{self, PERSON};
use crate::terminal;
use std::collections::BTreeSet;
use std::ops::Range;

pub struct MatchUps<'a> {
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
    /// Whether what the plugins mark will be seen.
    pub is_watched: bool,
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
    /// The highest number of a round that was played.
    pub last: u32,
}

/// Who plays, and which of a match-up's games they have the roles for.
pub(super) struct Pair {
    /// `None` is the person at the keyboard.
    pub players: [Option<Contestant>; 2],
    pub games: Vec<usize>,
}

pub(super) type Round = Vec<Box<dyn Played>>;

impl MatchUps<'_> {
    pub fn play(&self, console: &'static dyn Console) -> Result<Rounds> {
        let settings = &self.context.settings;
        let [a, b] = self.players.map(|name| find(self.context, name, console));
        let mut named = [a?, b?];
        players::tell_apart(named.iter_mut().flatten().collect());
        let named = named.each_ref().map(Option::as_ref);
        let pair = Pair::new(&*settings.game, named, console)?;

        let info = settings.game.info();
        let names = named.map(|one| one.map_or(PERSON, Named::name));
        let mut rounds = Rounds {
            series: Series::new(info, names),
            words: named.map(|one| one.map_or(PERSON.into(), Named::word)),
            worst: Worst::new(self.worst),
            timing: Timing::new(settings.limits),
            record: Record {
                info,
                games: Vec::new(),
            },
            left: false,
            last: 0,
        };
        let mut options = RunOptions::new(settings.limits, OUTPUT_CAP)?;
        options.is_watched = self.is_watched;
        // A plugin inside the host prints straight to the terminal, and a long run has its progress bar.
        let is_live =
            self.watch && self.rounds.len() == 1 && settings.limits.isolation == Isolation::Process;
        if is_live || pair.players.iter().any(Option::is_none) {
            self.play_live(&pair, options, &mut rounds, console)?;
        } else {
            self.play_unseen(pair, options, &mut rounds, console)?;
        }
        rounds.record.games.sort_by_key(|game| game.deal().1);
        Ok(rounds)
    }

    fn play_unseen(
        &self,
        pair: Pair,
        mut options: RunOptions,
        rounds: &mut Rounds,
        console: &dyn Console,
    ) -> Result<()> {
        options.echo = Some(self.echo.clone());
        options.is_interruptible = true;
        let (game, seed) = (self.context.settings.game.clone(), self.seed);
        let (first, count) = (self.rounds.start, self.rounds.len());
        let work = move |seating: &Seating, index: usize| -> Result<Round> {
            let players = Vec::from_iter(pair.players.iter().flatten());
            let play =
                |&number| game.play_game(seating, &players, number, seed, first + index as u32);
            pair.games.iter().map(play).collect()
        };
        let (mut show, mut cut) = (
            console.running_score(Some(count), "round"),
            CutOutput::default(),
        );
        isolation::run(&options, self.jobs, count, work, |finished| {
            let done = finished.len();
            for (_, round) in finished {
                round.iter().for_each(|played| cut.note(&**played, console));
                rounds.add(round, self.keep);
            }
            show(done, &rounds.series.so_far());
            Ok(())
        })
    }

    fn play_live(
        &self,
        pair: &Pair,
        options: RunOptions,
        rounds: &mut Rounds,
        console: &dyn Console,
    ) -> Result<()> {
        let game = &self.context.settings.game;
        let (played, left) = live::play(game, options, self.seed, self.rounds.clone(), pair)?;
        // Held back until now, since it would have been written across the board.
        for player in played.iter().flatten().flat_map(|game| game.players()) {
            for printed in &player.conduct.printed {
                (self.echo)(player.name, player.role, printed);
            }
        }
        for round in played {
            rounds.add(round, self.keep);
        }
        if left {
            console.note("You left before the end, so only finished games count.");
        }
        rounds.left = left;
        Ok(())
    }
}

impl Rounds {
    fn add(&mut self, mut round: Round, keep: bool) {
        let (margin, number) = Worst::key(&self.series.players[0], &round);
        self.series.add(&round);
        self.last = self.last.max(number);
        for played in &round {
            self.timing.add(&**played, number);
        }
        if keep {
            self.record.games.append(&mut round);
        }
        self.worst.add((margin, number), round);
    }
}

/// `None` is the person at the keyboard.
fn find(context: &Context, name: &str, console: &dyn Console) -> Result<Option<Named>> {
    if names::normalise(name) != PERSON {
        Named::find(&context.dir, name, console).map(Some)
    } else if terminal::is_available() {
        Ok(None)
    } else {
        Err(Error::Usage(
            "me plays by keyboard, which needs a terminal, and this is not one. Run it in a terminal, or name another player.".into(),
        ))
    }
}

impl Pair {
    fn new(
        game: &dyn Game,
        named: [Option<&Named>; 2],
        console: &'static dyn Console,
    ) -> Result<Self> {
        let (mut games, mut missing) = (Vec::new(), BTreeSet::new());
        for number in 0..2 {
            let seats = bout::in_seat_order(&named, number).zip(game.info().seats);
            let lack = |(one, &role): (&Option<&Named>, _)| {
                one.filter(|one| !one.plays(game, role))
                    .map(|one| one.lack(role))
            };
            let lacks = Vec::from_iter(seats.filter_map(lack));
            if lacks.is_empty() {
                games.push(number);
            }
            missing.extend(lacks);
        }
        let missing = Vec::from_iter(missing).join("\n");
        if games.is_empty() {
            return Err(Error::Failed(format!(
                "neither game can be played.\n{missing}"
            )));
        }
        if !missing.is_empty() {
            console.note(&format!("{missing} Only one game is played."));
        }
        let programs = Vec::from_iter(named.into_iter().flatten());
        let mut programs = contestants(game, &programs, console)?.into_iter();
        let players = named.map(|one| one.and_then(|_| programs.next()));
        Ok(Self { players, games })
    }
}
