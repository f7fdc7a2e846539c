//! `host play`: match-ups between two players.

use super::flags::{self, Common, Jobs, RuleFlags};
use super::output::{self, Terminal};
use super::viewing::ViewFlags;
use crate::base::error::{Error, Result};
use crate::game::{Played, Words, page, record, report, values};
use crate::practice::{MatchUps, Rounds};
use crate::system;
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
    args.check_size()?;
    let seed = args.common.seed_or_drawn();
    let range = args.round..args.round + args.rounds;
    let match_ups = MatchUps {
        context: &context,
        players: [&args.a, &args.b],
        seed,
        rounds: range.clone(),
        jobs: args.jobs.count(),
        keep: args.keeps_every_game(),
        worst: args.worst.unwrap_or(0) as usize,
        watch: args.view.show.watch,
        is_watched: args.view.any(),
        echo: output::echo(),
    };
    let played = match_ups.play(&Terminal)?;
    output::note_any_interruption(played.series.rounds(), "round");
    let range = match system::was_interrupted() {
        true => range.start..played.last + 1,
        false => range,
    };
    let typed = played.words.each_ref().map(String::as_str);
    let again = |rounds| context.commands.rounds(info, typed, seed, rounds);
    let one_again = |round| again(round..round + 1);
    if args.common.json.is_wanted {
        output::json(&document(args, &played, words, seed));
    } else if played.series.rounds() > 0 {
        output::result(text(args, &played, words, one_again));
        output::result(format!("Seed {seed}. To play it again: {}", again(range)));
    }
    let mut record = played.record;
    if args.worst.is_some() {
        record.games = played.worst.games(record.games);
    }
    if record.games.is_empty() {
        return Ok(());
    }
    let mut view = args.view.clone();
    view.show.watch &= !played.left;
    let again = |game: &dyn Played| one_again(game.deal().1);
    view.deliver(&record, &again, record.first_student())
}

impl Args {
    fn keeps_every_game(&self) -> bool {
        self.common.json.is_wanted || (self.view.any() && self.worst.is_none()) || self.rounds == 1
    }

    /// Refuses more than can be kept or shown, before any game is played.
    fn check_size(&self) -> Result<()> {
        if self.keeps_every_game() && self.rounds > MAX_KEPT_ROUNDS {
            return Err(Error::Usage(format!(
                "at most {MAX_KEPT_ROUNDS} rounds can be listed or saved. Lower --rounds, or ask for the summary alone."
            )));
        }
        self.view.check()?;
        let shown = self.rounds.min(self.worst.unwrap_or(u32::MAX));
        if self.view.show.html.is_some() && shown as usize > page::MAX_GAMES / 2 {
            return Err(Error::Usage(format!(
                "a page holds at most {} rounds. Lower --rounds, or choose some with --round or --worst.",
                page::MAX_GAMES / 2
            )));
        }
        Ok(())
    }
}

/// `again` gives the command that plays one round.
fn text(args: &Args, played: &Rounds, words: &Words, again: impl Fn(u32) -> String) -> String {
    if args.rounds == 1 {
        return report::text(played.record.info, &played.record.games);
    }
    let mut parts = vec![played.series.text(words, &again)];
    if args.worst.is_some() {
        parts.push(played.worst.text(&played.series.players[0], words, &again));
    }
    parts.extend(played.timing.slowest());
    parts.join("\n\n")
}

#[derive(Serialize)]
struct Document<'a> {
    seed: u64,
    players: &'a [String; 2],
    /// Each is turned into text at once, since there may be very many.
    rounds: Vec<Box<RawValue>>,
    summary: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    worst: Option<Vec<u32>>,
}

fn document<'a>(args: &Args, played: &'a Rounds, words: &Words, seed: u64) -> Document<'a> {
    let round = |round| record::raw(&report::json(played.record.info, round));
    Document {
        seed,
        players: &played.series.players,
        rounds: played.record.rounds().map(round).collect(),
        summary: played.series.json(words),
        worst: args.worst.map(|_| played.worst.rounds()),
    }
}
