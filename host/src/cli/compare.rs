//! `host compare`: is one player better than another?

use super::flags::{self, Common, Jobs, RuleFlags};
use super::output::{self, Terminal};
use crate::base::error::Result;
use crate::base::stats::Estimate;
use crate::game::{Commands, values};
use crate::practice::{self, Comparing, Comparison, Verdict};
use crate::system;
use crate::text::{self, Call};
use serde_json::{Value, json};
use std::collections::BTreeSet;

const MAX_ROUNDS: u32 = 1_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// A username, a house player, or the path of a plugin's file or folder, such as old/
    a: String,
    /// The player to measure it against
    b: String,
    /// The opponents that both meet [default: house-medium; in a game of heats, house]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    against: Vec<String>,
    /// The game to compare them in [default: the first, or the folder's own]
    #[arg(long, value_parser = flags::GameName)]
    game: Option<String>,
    /// The most rounds to play; it stops as soon as it knows [default: 10000; in a game of heats, 100]
    #[arg(long, value_name = "N", value_parser = |value: &str| values::whole(value, 1..=MAX_ROUNDS))]
    rounds: Option<u32>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    rules: RuleFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let context = args.rules.context(args.game.as_deref(), &args.common)?;
    let request = Comparing {
        context: &context,
        players: [&args.a, &args.b],
        against: &args.against,
        seed: args.common.seed_or_drawn(),
        most_rounds: args.rounds,
        jobs: args.jobs.count(),
    };
    let found = practice::compare(&request, &Terminal)?;
    output::note_any_interruption(found.rounds.into(), "round");
    if found.rounds == 0 {
        return Ok(());
    }
    let rounds = system::was_interrupted().then_some(found.rounds);
    let words = || {
        let again = Call::new("compare", &request.players)
            .flag("seed", request.seed)
            .flag_if("game", args.game.as_ref())
            .list("against", &args.against)
            .flag_if("rounds", rounds.or(args.rounds));
        let report = text(&found, &context.commands);
        let again = context.commands.complete(again);
        format!(
            "{report}\n\nSeed {}. To compare them again: {again}",
            request.seed
        )
    };
    output::print(args.common.json, || json(&found, &context.commands), words);
    Ok(())
}

fn text(found: &Comparison, commands: &Commands) -> String {
    let (trial, game) = (&found.trial, found.trial.game.info());
    let [a, b] = [0, 1].map(|player| trial.named[player].name());
    let unit = game.match_ups().map_or("point", |words| words.unit);
    // Small scores need their decimals, and large ones do not.
    let decimals = if found.negligible() < 10.0 { 2 } else { 0 };
    let spell = |gain: Estimate| match (gain.interval, gain.decimals_for_signs(decimals)) {
        (Some([low, high]), decimals) => format!(
            "{:+.decimals$} {unit}s ({low:+.decimals$} to {high:+.decimals$})",
            gain.value
        ),
        (None, decimals) => format!(
            "{:+.decimals$} {unit}s (too few rounds for an interval)",
            gain.value
        ),
    };
    let mut parts = found
        .forfeits
        .text(|round, which| trial.command(commands, round, which));
    parts.push(match found.verdict() {
        Verdict::Better => format!("{a} is better than {b}."),
        Verdict::Worse => format!("{a} is worse than {b}."),
        Verdict::Same => format!(
            "There is no difference that matters between {a} and {b}: it is less than {:.decimals$} {unit}s.",
            found.negligible()
        ),
        Verdict::Undecided => format!("It is undecided whether {a} is better than {b}. More --rounds may tell."),
    });
    let opponents = BTreeSet::from_iter(trial.named[2..].iter().map(|one| one.name()));
    let mut lines = vec![format!(
        "In {} against {}, with 95% intervals, {a} gains in a {}:\n  {:<8} {}",
        text::count(found.rounds, "round"),
        text::list(opponents),
        game.bout(),
        "In all",
        spell(found.difference())
    )];
    let by_side = (0..game.seats.len()).filter(|_| game.seats.len() > 1);
    lines.extend(by_side.filter_map(|seat| {
        let side = text::capitalised(&game.side_key(seat));
        Some(format!("  {side:<8} {}", spell(found.gain(seat)?)))
    }));
    lines.extend(found.win_rate().map(|gain| {
        let Estimate { value, interval } = gain.mapped(|share| 100.0 * share);
        let range = interval.map(|[low, high]| format!(" ({low:+.1} to {high:+.1})"));
        format!(
            "  {:<8} {value:+.1} in 100 match-ups{}",
            "Wins",
            range.unwrap_or_default()
        )
    }));
    parts.push(lines.join("\n"));
    if !found.losses.is_empty() {
        let loss = |&(gain, round, field): &(i64, u32, usize)| {
            let [own, other] = [0, 1].map(|player| trial.command(commands, round, [player, field]));
            format!(
                "\n  Round {round}, {} behind:\n    {own}\n    {other}",
                text::count(-gain, unit)
            )
        };
        let losses = String::from_iter(found.losses.iter().map(loss));
        parts.push(format!(
            "The {}s where {a} lost most ground:{losses}",
            game.place
        ));
    }
    parts.extend(found.timing.slowest());
    parts.join("\n\n")
}

fn json(found: &Comparison, commands: &Commands) -> Value {
    let (trial, game) = (&found.trial, found.trial.game.info());
    let names = Vec::from_iter(trial.named.iter().map(|one| one.name()));
    let losses = found.losses.iter().map(|&(gain, round, field)| {
        let commands = [0, 1].map(|player| trial.command(commands, round, [player, field]));
        json!({"round": round, "difference": gain, "commands": commands})
    });
    let mut document = json!({
        "verdict": found.verdict(),
        "rounds": found.rounds,
        "difference": found.difference(),
        "win_rate": found.win_rate(),
        "negligible": found.negligible(),
        "seed": trial.seed,
        "players": names[..2],
        "against": names[2..],
        "forfeits": found.forfeits.json(|round, which| trial.command(commands, round, which)),
        "losses": Value::from_iter(losses),
    });
    for seat in 0..game.seats.len() {
        document[game.side_key(seat)] = json!(found.gain(seat));
    }
    document
}
