//! `host play`: match-ups between two players.

use super::cast::{self, Named};
use super::flags::{self, Common, Context, FireFlags, Jobs, OUTPUT_CAP};
use super::live::{self, Pairing};
use super::progress::Progress;
use super::series::Series;
use super::viewing::ViewFlags;
use super::{fire_report, output};
use crate::error::{Error, Result};
use crate::games::fire::Played;
use crate::games::record::Record;
use crate::games::{Role, Side};
use crate::isolation::{self, Entrant, Isolation};
use crate::plugins::names;
use crate::settings::{GameKind, values};
use crate::text;
use crate::views::{page, terminal};
use serde::Serialize;
use std::collections::BTreeSet;

const MAX_ROUNDS: u32 = 100_000_000;
/// With `--json` or a record, every game stays in memory until the end.
const MAX_KEPT_ROUNDS: u32 = 100_000;

#[derive(clap::Args)]
pub struct Args {
    /// A username, house, house-medium, house-hard, or me to play by keyboard. A is the Offense of the first game
    a: String,
    /// The other player
    b: String,
    /// Play this many match-ups, each on its own forest, and sum them up
    #[arg(long, value_name = "N", default_value = "1", value_parser = |value: &str| values::whole(value, 1..=MAX_ROUNDS))]
    rounds: u32,
    /// Play only this round of a longer run
    #[arg(long, value_name = "N", default_value = "1", conflicts_with = "rounds", value_parser = |value: &str| values::whole(value, 1..=MAX_ROUNDS))]
    round: u32,
    #[command(flatten)]
    view: ViewFlags,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    fire: FireFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let context = args.common.context(GameKind::Fire, args.fire.pairs())?;
    let keep_all = args.common.json || args.view.any() || args.rounds == 1;
    if keep_all && args.rounds > MAX_KEPT_ROUNDS {
        return Err(Error::Usage(format!(
            "at most {MAX_KEPT_ROUNDS} rounds can be listed or saved. Lower --rounds, or ask for the summary alone."
        )));
    }
    args.view.check()?;
    if args.view.show.html.is_some() && args.rounds as usize > page::MAX_GAMES / 2 {
        return Err(Error::Usage(format!(
            "a page holds at most {} rounds. Lower --rounds, or choose one with --round.",
            page::MAX_GAMES / 2
        )));
    }
    let named = [find(&context, &args.a)?, find(&context, &args.b)?];
    let players = named
        .each_ref()
        .map(|named| named.as_ref().map_or(names::PERSON, Named::name));
    let games = pairings(&named)?;
    let seed = args.common.seed_or_drawn();

    let mut series = Series::default();
    let mut rounds = Vec::new();
    let finished = |round: Vec<Played>| {
        series.add(players, &round);
        rounds.extend(keep_all.then_some(round));
    };
    let programs = games
        .iter()
        .cloned()
        .map(|[offense, defense]| Some([offense?, defense?]));
    // A plugin inside the host prints straight to the terminal, and a long run has its progress bar.
    let shown_live = args.view.show.watch
        && args.rounds == 1
        && context.settings.isolation == Isolation::Process;
    let mut view = args.view.clone();
    if let Some(games) = programs.collect::<Option<_>>().filter(|_| !shown_live) {
        play_rounds(args, &context, seed, games, finished)?;
    } else {
        let (played, left) =
            live::play_rounds(&context, seed, args.round..args.round + args.rounds, &games)?;
        view.show.watch &= !left;
        if played.is_empty() && !args.common.json {
            return Ok(());
        }
        played.into_iter().for_each(finished);
    }
    rounds.sort_by_key(|round| round[0].round);

    if args.common.json {
        #[derive(Serialize)]
        struct Json<'a, S> {
            seed: u64,
            players: [&'a str; 2],
            rounds: Vec<fire_report::RoundJson<'a>>,
            summary: S,
        }
        output::json(&Json {
            seed,
            players,
            rounds: rounds
                .iter()
                .map(|round| fire_report::round_json(round))
                .collect(),
            summary: series.json(),
        });
    } else if let ([round], 1) = (rounds.as_slice(), args.rounds) {
        print_round(players, round);
        output::result(format!(
            "Seed {seed}. To play it again: {}",
            context.commands.play(players, seed, args.round)
        ));
    } else {
        output::result(series.text(players, &context.commands));
        output::result(format!(
            "Seed {seed}. To play it again: {}",
            context.commands.play_rounds(players, seed, args.rounds)
        ));
    }
    if rounds.is_empty() {
        return Ok(());
    }
    view.deliver(&Record::Fire(rounds.into_iter().flatten().collect()))
}

/// `None` is the person at the keyboard.
fn find(context: &Context, name: &str) -> Result<Option<Named>> {
    if names::normalise(name) != names::PERSON {
        Named::find(&context.dir, name).map(Some)
    } else if terminal::is_available() {
        Ok(None)
    } else {
        Err(Error::Usage(
            "me plays by keyboard, which needs a terminal, and this is not one. Run it in a terminal, or name another player.".into(),
        ))
    }
}

/// The Offense and Defense of each game that both players have the roles for.
fn pairings(named: &[Option<Named>; 2]) -> Result<Vec<Pairing>> {
    let mut wanted = Vec::new();
    let mut missing = BTreeSet::new();
    for offense in 0..2 {
        let game = [(offense, Role::Offense), (1 - offense, Role::Defense)]
            .map(|(player, role)| Some((named[player].as_ref()?, role)));
        let absent: Vec<_> = game
            .iter()
            .flatten()
            .filter(|(named, role)| !named.plays(*role))
            .collect();
        if absent.is_empty() {
            wanted.push(game);
        }
        missing.extend(absent.iter().map(|(named, role)| {
            format!(
                "{0}'s {role} is missing: add {0}{role}.rs or {0}{role}.so.",
                named.name()
            )
        }));
    }
    let missing = Vec::from_iter(missing).join("\n");
    if wanted.is_empty() {
        return Err(Error::Failed(format!(
            "neither game can be played.\n{missing}"
        )));
    }
    if !missing.is_empty() {
        output::note(format!("{missing} Only one game is played."));
    }
    let programs: Vec<_> = wanted.iter().flatten().flatten().copied().collect();
    let mut entrants = cast::entrants(&programs)?.into_iter();
    Ok(wanted
        .into_iter()
        .map(|game| game.map(|seat| seat.and_then(|_| entrants.next())))
        .collect())
}

/// Gives `finished` each round's games, in no fixed order of rounds.
fn play_rounds(
    args: &Args,
    context: &Context,
    seed: u64,
    games: Vec<[Entrant; 2]>,
    mut finished: impl FnMut(Vec<Played>),
) -> Result<()> {
    let mut arena = flags::arena(&context.settings, OUTPUT_CAP)?;
    arena.echo = Some(output::echo());
    let (rules, first) = (context.settings.fire, args.round);
    let work = move |table: &isolation::Table, index: usize| -> Result<Vec<Played>> {
        games
            .iter()
            .map(|game| table.fire(&rules, seed, first + index as u32, game.each_ref()))
            .collect()
    };
    let mut progress = Progress::new(args.rounds as usize, "round");
    let mut truncated = BTreeSet::new();
    isolation::run(
        &arena,
        args.jobs.count(),
        args.rounds as usize,
        work,
        |rounds| {
            progress.advance(rounds.len());
            for (_, round) in rounds {
                for played in &round {
                    let cut = Side::BOTH
                        .into_iter()
                        .filter(|&side| played.conduct[side as usize].truncated);
                    truncated.extend(cut.map(|side| {
                        format!("{} ({})", played.players[side as usize], side.role())
                    }));
                }
                finished(round);
            }
            Ok(())
        },
    )?;
    for who in truncated {
        output::note(format!(
            "{who} printed more than {} in a game; the rest was dropped.",
            text::bytes(OUTPUT_CAP as u64)
        ));
    }
    Ok(())
}

pub fn print_round(players: [&str; 2], games: &[Played]) {
    for (number, played) in (1..).zip(games) {
        output::result(format!(
            "Game {number}: {}\n",
            fire_report::game_text(played)
        ));
    }
    if games.iter().any(|played| played.game.steps > 0) {
        output::result(format!("{}\n", fire_report::LEGEND));
    }
    output::result(
        fire_report::verdict_text(players, games).unwrap_or_else(|| {
            "The match-up is incomplete, since only one game was played, so it has no winner."
                .into()
        }),
    );
}
