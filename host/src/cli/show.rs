//! `host show`: one student's stored results, in enough detail to settle a dispute.

use super::choices_report::Listed;
use super::output::{self, Terminal};
use super::recall::Recalled;
use super::show_report::Report;
use super::viewing::ViewFlags;
use super::{flags, running, standings_report};
use crate::base::error::{Error, Result};
use crate::competition::{Assignment, Bout, Out, Results};
use crate::game::record::Record;
use crate::game::report;
use crate::import::Ledger;
use crate::settings::course::Course;
use crate::site::Listing;
use crate::submissions::names;
use crate::{games, text};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// The student's username, or their team's name [default: the standings, and the choices in force]
    user: Option<String>,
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
    #[arg(long, value_name = "DIR", default_value = Out::USUAL)]
    out: PathBuf,
    /// Which game, if the folder holds several [default: the one played last]
    #[arg(long, value_parser = flags::GameName)]
    game: Option<String>,
    #[command(flatten)]
    view: ViewFlags,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
    /// The plugin folder, for its teams alone: all else comes from --out [default: the one that played]
    #[arg(long, hide_short_help = true)]
    dir: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    args.view.check()?;
    let out = Out::new(&args.out);
    let results = Results::open(&out, args.game.as_deref(), games::all())?;
    let game = results.contest.game;
    let assignment = Assignment::open(&out, game.name)?;
    let plugins = args.dir.clone().or(assignment.plugins());
    let teams = plugins
        .as_ref()
        .map(|dir| Ledger::teams_in(dir, game.roles, &Terminal));
    let teams = teams.unwrap_or_default();
    let pseudonyms = Listing::of(&out, game)?.pseudonyms;
    if args.dir.is_some() && teams.is_empty() {
        output::note(
            "Note: --dir is not used, since it has no teams and all else was stored with the results. --out names their folder.",
        );
    }
    let find = |name: &str| {
        let team = teams
            .iter()
            .find(|(_, members)| members.contains(&names::normalise(name)));
        results
            .entry(name)
            .or_else(|error| team.map_or(Err(error), |(team, _)| results.entry(team)))
    };
    let narrowed = args.against.is_some() || args.round.is_some() || args.playoff;
    let command = results.contest.command_line(&out);
    let entry = match &args.user {
        Some(user) => find(user)?,
        None if narrowed || args.view.any() => {
            let problem = "name the student whose games to show, as in host show beavis.";
            return Err(Error::Usage(problem.into()));
        }
        None => {
            let choices = choices(assignment, plugins.as_deref(), &results)?;
            if args.json {
                let mut document = running::document(&results, &out);
                document["choices"] = choices.json();
                output::json(&document);
            } else {
                output::result(standings_report::full(&results, &pseudonyms));
                choices
                    .text()
                    .iter()
                    .for_each(|text| output::result(format!("\n{text}")));
                output::result(format!("\nTo reproduce this run: {command}"));
            }
            return Ok(());
        }
    };
    let against = args.against.as_deref().map(find);
    let against = against.transpose()?;
    if results.unplayed > 0 {
        output::note(format!(
            "Note: this run is unfinished; it lacks {}.",
            text::count(results.unplayed, "game")
        ));
    }
    let chosen = |bout: &&Bout| {
        // By name, since a late entry and a frozen one may share one.
        let meets = |other| {
            bout.players
                .iter()
                .any(|&at| at != entry && results.contest.name(at) == results.contest.name(other))
        };
        bout.players.contains(&entry)
            && results.contest.counts_for(bout, entry)
            && against.is_none_or(meets)
            && args
                .round
                .is_none_or(|round| bout.round == round && bout.playoff == args.playoff)
            && (bout.playoff || !args.playoff)
    };
    let bouts: Vec<&Bout> = results.bouts().filter(chosen).collect();
    if narrowed && bouts.is_empty() {
        return Err(Error::Usage(format!(
            "{0} played no such game. `host show {0}` lists them all.",
            results.contest.name(entry)
        )));
    }

    let wanted = if narrowed || args.view.any() {
        &bouts[..]
    } else {
        &[]
    };
    let record = results.record(wanted)?;
    if args.view.any() {
        refuse_to_deliver(&record)?;
    }
    let student = Report::new(&results, entry, &bouts);
    let name = results.contest.name(entry);
    if args.json {
        let mut document = student.json(&record);
        document["members"] = serde_json::json!(teams.get(name));
        document["pseudonym"] = serde_json::json!(pseudonyms.get(name));
        document["command"] = command.into();
        output::json(&document);
    } else {
        if let Some(members) = teams.get(name) {
            output::result(format!("Team {name}: {}\n", text::list(members)));
        }
        output::result(student.text(&pseudonyms));
        output::result(format!("\nTo reproduce the whole run: {command}"));
        for round in record.rounds().filter(|_| narrowed) {
            output::result(format!("\n{}", report::text(record.info, round)));
            for player in round.iter().flat_map(|played| played.players()) {
                let (name, role) = (player.name, player.role);
                for printed in &player.conduct.printed {
                    output::result(output::labelled(name, role, printed));
                }
                if player.conduct.truncated {
                    output::result(format!("{name} ({role}) printed more than was stored."));
                }
            }
        }
    }
    // A page may be handed to the student, who has no use for the instructor's folder.
    let commands = results.contest.manifest.commands.without_dir();
    args.view.deliver(&record, &|played| {
        let bout = bouts.iter().find(|bout| bout.seed == played.deal().0);
        bout.map_or_else(
            || played.command(),
            |bout| results.contest.command(bout, &commands),
        )
    })
}

fn choices(assignment: Assignment, plugins: Option<&Path>, results: &Results) -> Result<Listed> {
    let recalled = Recalled {
        course: Course::read(plugins.unwrap_or(".".as_ref()))?,
        game: results.contest.game.name.into(),
        assignment: Some(assignment),
    };
    Listed::of(&recalled, plugins, &results.contest.settings)
}

/// Refuses games that cannot be saved or watched together.
fn refuse_to_deliver(Record { info, games }: &Record) -> Result<()> {
    match games.len() {
        0 => Err(Error::Failed(
            "none of these games has been played yet. Run host compete again.".into(),
        )),
        heats @ 2.. if info.match_ups().is_none() => Err(Error::Usage(format!(
            "a record holds one {}, and this is {heats} heats. Choose one with --round N.",
            info.place
        ))),
        _ => Ok(()),
    }
}
