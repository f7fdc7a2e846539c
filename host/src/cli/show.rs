//! `host show`: one student's stored results, in enough detail to settle a dispute.

use super::choices_report::Listed;
use super::flags::{Json, StoredRun};
use super::output::{self, Terminal};
use super::recall::Recalled;
use super::show_report::Report;
use super::viewing::ViewFlags;
use super::{running, standings_report};
use crate::base::error::{Error, Result};
use crate::competition::{Assignment, Bout, Results};
use crate::game::record::Record;
use crate::game::{Played, report};
use crate::import::Ledger;
use crate::settings::course::Course;
use crate::site::{Key, Listing};
use crate::submissions::names;
use crate::text;
use serde_json::json;
use std::collections::BTreeMap;
use std::path::PathBuf;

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
    #[command(flatten)]
    run: StoredRun,
    #[command(flatten)]
    view: ViewFlags,
    #[command(flatten)]
    json: Json,
    /// The plugin folder, for its teams alone: all else comes from --out [default: the one that played]
    #[arg(long, hide_short_help = true)]
    dir: Option<PathBuf>,
}

/// What is known of the run that is shown.
struct Shown {
    results: Results,
    assignment: Assignment,
    plugins: Option<PathBuf>,
    /// The usernames in each team.
    teams: BTreeMap<String, Vec<String>>,
    pseudonyms: Key,
}

pub fn run(args: &Args) -> Result<()> {
    args.view.check()?;
    let (results, out) = (args.run.open()?, args.run.out());
    let game = results.contest.game;
    let assignment = Assignment::open(&out, game.name)?;
    let plugins = args.dir.clone().or(assignment.plugins());
    let teams = plugins
        .as_ref()
        .map(|dir| Ledger::teams_in(dir, game.roles, &Terminal));
    let shown = Shown {
        results,
        assignment,
        plugins,
        teams: teams.unwrap_or_default(),
        pseudonyms: Listing::of(&out, game)?.pseudonyms,
    };
    if args.dir.is_some() && shown.teams.is_empty() {
        output::note(
            "Note: --dir is not used, since it has no teams and all else was stored with the results. --out names their folder.",
        );
    }
    match &args.user {
        Some(user) => shown.student(user, args),
        None if args.is_narrowed() || args.view.any() => {
            let problem = "name the student whose games to show, as in host show beavis.";
            Err(Error::Usage(problem.into()))
        }
        None => shown.standings(args.json),
    }
}

impl Args {
    fn is_narrowed(&self) -> bool {
        self.against.is_some() || self.round.is_some() || self.playoff
    }
}

impl Shown {
    fn standings(self, form: Json) -> Result<()> {
        let results = &self.results;
        let out = self.assignment.out.clone();
        let plugins = self.plugins.as_deref();
        let recalled = Recalled {
            course: Course::read(plugins.unwrap_or(".".as_ref()))?,
            game: results.contest.game.name.into(),
            assignment: Some(self.assignment),
        };
        let choices = Listed::of(&recalled, plugins, &results.contest.settings)?;
        let document = || {
            let mut document = running::document(results, &out);
            document["choices"] = choices.json();
            document
        };
        let words = || {
            let mut parts = vec![standings_report::full(results, &self.pseudonyms)];
            parts.extend(choices.text());
            parts.push(format!(
                "To reproduce this run: {}",
                results.contest.command_line(&out)
            ));
            parts.join("\n\n")
        };
        output::print(form, document, words);
        Ok(())
    }

    fn student(&self, user: &str, args: &Args) -> Result<()> {
        let (results, contest) = (&self.results, &self.results.contest);
        let entry = self.entry(user)?;
        let bouts = self.bouts(entry, args)?;
        let in_full = args.is_narrowed() || args.view.any();
        let record = results.record(if in_full { &bouts } else { &[] })?;
        if args.view.any() {
            refuse_to_deliver(&record)?;
        }
        let report = Report {
            results,
            entry,
            bouts: &bouts,
        };
        let name = contest.name(entry);
        let command = contest.command_line(&self.assignment.out);
        let members = self.teams.get(name);
        let document = || {
            let mut document = report.json(&record);
            document["members"] = json!(members);
            document["pseudonym"] = json!(self.pseudonyms.get(name));
            document["command"] = json!(command);
            document
        };
        let words = || {
            let mut parts = Vec::from_iter(
                members.map(|members| format!("Team {name}: {}", text::list(members))),
            );
            parts.push(report.text(&self.pseudonyms));
            parts.push(format!("To reproduce the whole run: {command}"));
            if args.is_narrowed() {
                parts.extend(games_in_full(&record));
            }
            parts.join("\n\n")
        };
        output::print(args.json, document, words);
        // A page may be handed to the student, who has no use for the instructor's folder.
        let commands = contest.manifest.commands.without_dir();
        let again = |played: &dyn Played| {
            let bout = bouts.iter().find(|bout| bout.seed == played.deal().0);
            bout.map_or_else(|| played.command(), |bout| contest.command(bout, &commands))
        };
        args.view.deliver(&record, &again, name)
    }

    /// The entry of this name, or that of its team.
    fn entry(&self, name: &str) -> Result<usize> {
        let user = names::normalise(name);
        let team = self
            .teams
            .iter()
            .find(|(_, members)| members.contains(&user));
        match (self.results.entry(name), team) {
            (Err(_), Some((team, _))) => self.results.entry(team),
            (found, _) => found,
        }
    }

    /// Those of an entry's bouts that the flags ask for.
    fn bouts(&self, entry: usize, args: &Args) -> Result<Vec<&Bout>> {
        let (results, contest) = (&self.results, &self.results.contest);
        let against = args
            .against
            .as_deref()
            .map(|name| self.entry(name))
            .transpose()?;
        if results.unplayed > 0 {
            let lacking = text::count(results.unplayed, "game");
            output::note(format!("Note: this run is unfinished; it lacks {lacking}."));
        }
        let is_wanted = |bout: &&Bout| {
            // By name, since a late entry and a frozen one may share one.
            let meets = |other| {
                bout.players
                    .iter()
                    .any(|&at| at != entry && contest.name(at) == contest.name(other))
            };
            let is_its_round = |round| bout.round == round && bout.playoff == args.playoff;
            bout.players.contains(&entry)
                && contest.counts_for(bout, entry)
                && against.is_none_or(meets)
                && args.round.is_none_or(is_its_round)
                && (bout.playoff || !args.playoff)
        };
        let bouts = Vec::from_iter(results.bouts().filter(is_wanted));
        if args.is_narrowed() && bouts.is_empty() {
            let name = contest.name(entry);
            return Err(Error::Usage(format!(
                "{name} played no such game. `host show {name}` lists them all."
            )));
        }
        Ok(bouts)
    }
}

/// Each bout's boards, and what was printed in it.
fn games_in_full(record: &Record) -> impl Iterator<Item = String> {
    record.rounds().map(|round| {
        let mut lines = vec![report::text(record.info, round)];
        for player in round.iter().flat_map(|played| played.players()) {
            let (name, role) = (player.name, player.role);
            lines.extend(
                player
                    .conduct
                    .printed
                    .iter()
                    .map(|printed| output::labelled(name, role, printed)),
            );
            if player.conduct.truncated {
                lines.push(format!("{name} ({role}) printed more than was stored."));
            }
        }
        lines.join("\n")
    })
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
