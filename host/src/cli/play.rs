//! `host play`: match-ups between two players.

use super::flags::{self, Common, Jobs, RuleFlags};
use super::output::{self, Terminal};
use super::viewing::ViewFlags;
use crate::base::error::{Error, Result};
use crate::game::{page, record, report, values};
use crate::practice::{self, Request, Rounds};
use crate::submissions::names::PERSON;
use serde::Serialize;
use serde_json::{Value, value::RawValue};

const MAX_ROUNDS: u32 = 100_000_000;
/// With `--json` or a record, every game stays in memory until the end.
const MAX_KEPT_ROUNDS: u32 = 100_000;

#[derive(clap::Args)]
pub struct Args {
    /// A username, a path such as old/, house, house-medium, house-hard, or me to play by keyboard. A has the first side, such as the Offense, in game 1
    a: String,
    /// The other player
    b: String,
    /// Which game to play [default: the first, or the folder's own]
    #[arg(long, value_parser = flags::GameName)]
    game: Option<String>,
    /// Play this many match-ups, each dealt afresh, and sum them up
    #[arg(long, value_name = "N", default_value = "1", value_parser = |value: &str| values::whole(value, 1..=MAX_ROUNDS))]
    rounds: u32,
    /// Play only this round of a longer run
    #[arg(long, value_name = "N", default_value = "1", conflicts_with = "rounds", value_parser = |value: &str| values::whole(value, 1..=MAX_ROUNDS))]
    round: u32,
    /// List A's N worst match-ups; a record, a page and --watch then hold only those
    #[arg(long, value_name = "N", value_parser = |value: &str| values::whole(value, 1..=MAX_KEPT_ROUNDS))]
    worst: Option<u32>,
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
    let context = args.rules.context(args.game.as_deref(), &args.common)?;
    let info = context.settings.game.info();
    let Some(words) = info.match_ups() else {
        let problem = format!(
            "{} has no match-ups. Use host {}.",
            info.title, info.command
        );
        return Err(Error::Usage(problem));
    };
    let keep_all =
        args.common.json || (args.view.any() && args.worst.is_none()) || args.rounds == 1;
    if keep_all && args.rounds > MAX_KEPT_ROUNDS {
        return Err(Error::Usage(format!(
            "at most {MAX_KEPT_ROUNDS} rounds can be listed or saved. Lower --rounds, or ask for the summary alone."
        )));
    }
    args.view.check()?;
    let shown = args.rounds.min(args.worst.unwrap_or(u32::MAX));
    if args.view.show.html.is_some() && shown as usize > page::MAX_GAMES / 2 {
        return Err(Error::Usage(format!(
            "a page holds at most {} rounds. Lower --rounds, or choose some with --round or --worst.",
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
        worst: args.worst.unwrap_or(0) as usize,
        watch: args.view.show.watch,
        echo: output::echo(),
    };
    let Rounds {
        series,
        words: typed,
        worst,
        timing,
        mut record,
        left,
    } = practice::play(&request, &Terminal)?;
    let (game, players) = (record.info, series.players.each_ref().map(String::as_str));
    let typed = typed.each_ref().map(String::as_str);
    let advice = timing
        .advice(request.jobs)
        .filter(|_| args.rounds > 1 && !typed.contains(&PERSON));
    let again = |rounds| context.commands.rounds(game, typed, seed, rounds);
    let one_again = |round| again(round..round + 1);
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
            worst: args.worst.map(|_| worst.rounds()),
        });
    } else if !(left && series.is_empty()) {
        if args.rounds == 1 {
            output::result(report::text(game, &record.games));
        } else {
            let mut parts = vec![series.text(words, one_again)];
            parts.extend(args.worst.map(|_| worst.text(players[0], words, one_again)));
            parts.extend(timing.slowest());
            output::result(parts.join("\n\n"));
        }
        output::result(format!("Seed {seed}. To play it again: {}", again(rounds)));
    }
    advice.into_iter().for_each(output::note);
    if args.worst.is_some() {
        record.games = worst.games(record.games);
    }
    let mut view = args.view.clone();
    view.show.watch &= !left;
    if record.games.is_empty() {
        return Ok(());
    }
    view.deliver(&record, &|played| one_again(played.deal().1))
}

#[derive(Serialize)]
struct Json<'a> {
    seed: u64,
    players: [&'a str; 2],
    rounds: Vec<Box<RawValue>>,
    summary: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    worst: Option<Vec<u32>>,
}
