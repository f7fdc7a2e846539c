//! `host play`: match-ups between two players.

use super::flags::{self, Common, Jobs, RuleFlags};
use super::output::{self, Terminal};
use super::viewing::ViewFlags;
use crate::error::{Error, Result};
use crate::game::{record, values};
use crate::practice::{self, Request, Rounds};
use crate::views::{page, report};
use serde::Serialize;
use serde_json::{Value, value::RawValue};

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
    rules: RuleFlags<true, false>,
}

pub fn run(args: &Args) -> Result<()> {
    let context = args.rules.context(&flags::game(None), &args.common)?;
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
    let (seed, rounds) = (
        args.common.seed_or_drawn(),
        args.round..args.round + args.rounds,
    );
    let request = Request {
        context: &context,
        players: [&args.a, &args.b],
        seed,
        rounds: rounds.clone(),
        jobs: args.jobs.count(),
        keep: keep_all,
        watch: args.view.show.watch,
        echo: output::echo(),
    };
    let Rounds {
        series,
        record,
        left,
    } = practice::play(&request, &Terminal)?;
    let (game, players) = (record.info, series.players.each_ref().map(String::as_str));
    let words = game.match_ups().expect("play is for games of match-ups");
    if args.common.json {
        // Each round is turned into text at once, since there may be very many.
        let rounds = record
            .rounds()
            .map(|round| record::raw(&report::json(game, round)));
        output::json(&Json {
            seed,
            players,
            rounds: rounds.collect(),
            summary: series.json(words),
        });
    } else if !(left && series.is_empty()) {
        output::result(match args.rounds {
            1 => report::text(game, &record.games),
            _ => series.text(words, &context.commands, seed),
        });
        let again = context.commands.rounds(game, players, seed, rounds);
        output::result(format!("Seed {seed}. To play it again: {again}"));
    }
    let mut view = args.view.clone();
    view.show.watch &= !left;
    if record.games.is_empty() {
        return Ok(());
    }
    view.deliver(&record)
}

#[derive(Serialize)]
struct Json<'a> {
    seed: u64,
    players: [&'a str; 2],
    rounds: Vec<Box<RawValue>>,
    summary: Value,
}
