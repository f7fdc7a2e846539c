//! `host show`: one student's stored results, in enough detail to settle a dispute.

use super::show_report::{self, Dossier};
use super::viewing::ViewFlags;
use super::{critters_report, fire_report, output, play};
use crate::competition::{Bout, Out, Results};
use crate::error::{Error, Result};
use crate::games::record::Record;
use crate::games::{Conduct, Role, Side};
use crate::settings::GameKind;
use crate::text;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The student's username
    user: String,
    /// Only the games against this player, with their boards and what was printed
    #[arg(long, value_name = "NAME")]
    against: Option<String>,
    /// Only this round, with its boards and what was printed
    #[arg(long, value_name = "N")]
    round: Option<u32>,
    /// Only the playoff; --round then counts the tries at one tie
    #[arg(long)]
    playoff: bool,
    /// The folder of results
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// Which game, if the folder holds both [default: the one played last]
    #[arg(long, value_enum)]
    game: Option<GameKind>,
    #[command(flatten)]
    view: ViewFlags,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
    /// Accepted as for other commands; all that is shown comes from --out
    #[arg(long, hide = true)]
    dir: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    args.view.check()?;
    let results = Results::open(&Out::new(&args.out), args.game)?;
    let entry = results.entry(&args.user)?;
    let against = args
        .against
        .as_deref()
        .map(|name| results.entry(name))
        .transpose()?;
    if results.unplayed > 0 {
        output::note(format!(
            "Note: this run is unfinished; it lacks {}.",
            text::count(results.unplayed, "game")
        ));
    }
    let chosen = |bout: &&Bout| {
        bout.players.contains(&entry)
            && against.is_none_or(|other| other != entry && bout.players.contains(&other))
            && args
                .round
                .is_none_or(|round| bout.round == round && bout.playoff == args.playoff)
            && (bout.playoff || !args.playoff)
    };
    let bouts: Vec<&Bout> = results.bouts().filter(chosen).collect();
    let narrowed = against.is_some() || args.round.is_some() || args.playoff;
    if narrowed && bouts.is_empty() {
        return Err(Error::Usage(format!(
            "{0} played no such game. `host show {0}` lists them all.",
            results.contest.name(entry)
        )));
    }

    let mut records = Vec::new();
    if narrowed || args.view.any() {
        let _snapshot = results.store.snapshot()?;
        records = bouts
            .iter()
            .filter_map(|bout| results.record(bout).transpose())
            .collect::<Result<_>>()?;
    }
    let joined = args.view.any().then(|| join(&records)).transpose()?;
    let dossier = Dossier::new(&results, entry, &bouts);
    if args.json {
        output::json(&show_report::json(&dossier, &records));
    } else {
        output::result(show_report::text(&dossier));
        records.iter().filter(|_| narrowed).for_each(print_in_full);
    }
    joined.map_or(Ok(()), |record| args.view.deliver(&record))
}

/// One record of all the chosen games.
fn join(records: &[Record]) -> Result<Record> {
    let games = |record: &Record| match record {
        Record::Fire(games) => Some(games.clone()),
        Record::Critters(_) => None,
    };
    match records {
        [] => Err(Error::Failed(
            "none of these games has been played yet. Run host compete again.".into(),
        )),
        [only] => Ok(only.clone()),
        _ => records
            .iter()
            .map(games)
            .collect::<Option<Vec<_>>>()
            .map(|games| Record::Fire(games.concat()))
            .ok_or_else(|| {
                Error::Usage(format!(
                    "a record holds one world, and this is {}. Choose one with --round N.",
                    text::count(records.len(), "heat")
                ))
            }),
    }
}

fn print_in_full(record: &Record) {
    let printed = |name: &str, role: Role, conduct: &Conduct| {
        conduct
            .printed
            .iter()
            .for_each(|printed| output::result(output::labelled(name, role, printed)));
        if conduct.truncated {
            output::result(format!("{name} ({role}) printed more than was stored."));
        }
    };
    output::result("");
    match record {
        Record::Fire(games) => {
            match games.as_slice() {
                [first, _] => play::print_round([&first.players[0], &first.players[1]], games),
                _ => games
                    .iter()
                    .for_each(|played| output::result(fire_report::game_text(played))),
            }
            for (played, side) in games
                .iter()
                .flat_map(|played| Side::BOTH.map(|side| (played, side)))
            {
                printed(
                    &played.players[side as usize],
                    side.role(),
                    &played.conduct[side as usize],
                );
            }
        }
        Record::Critters(played) => {
            output::result(critters_report::text(&played.game));
            for (species, conduct) in played.game.setup.species.iter().zip(&played.conduct) {
                printed(&species.owner, Role::of(species.kind), conduct);
            }
        }
    }
}
