//! The commands. Each file parses, calls and prints; this is the only code that prints.

mod audit;
mod autograde;
mod build;
mod check;
mod choices_report;
mod compare;
mod compete;
mod completions;
mod course;
mod critters;
mod flags;
mod freeze;
mod grade;
mod grade_report;
mod import;
mod merge;
mod new;
mod new_game;
mod output;
mod parse;
mod play;
mod progress;
mod recall;
mod replay;
mod running;
mod show;
mod show_report;
mod standings_report;
mod viewing;

use crate::base::error::{Error, Result};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use parse::Memory;
use std::process::ExitCode;

/// Matchbox: run a programming competition in a course
#[derive(Parser)]
#[command(
    name = "host",
    version,
    after_help = "Start with:  host new YOURNAME, then cd YOURNAME, then host play YOURNAME house"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write a folder of starter files that already play
    New(new::Args),
    /// Play match-ups between two players
    Play(play::Args),
    /// Run a Critters world
    Critters(critters::Args),
    /// Find out whether one player is better than another
    Compare(compare::Args),
    /// Write your libraries, to keep or to give to a friend
    Build(build::Args),
    /// Check your own submission before you hand it in
    Check(check::Args),
    /// Run the competition among everyone in the folder
    Compete(Box<compete::Args>),
    /// Fix the field, so that late work moves nobody else's grade
    Freeze(freeze::Args),
    /// Join the shards of a competition
    Merge(merge::Args),
    /// Show the stored standings, or one student's results
    Show(show::Args),
    /// Referee a record again, and show it
    Replay(replay::Args),
    /// Turn a course system's download of submissions into a plugin folder
    Import(import::Args),
    /// Work out grades from the competition, and fill in a gradebook
    Grade(Box<grade::Args>),
    /// Look for copied strategies and thrown games in the competition
    Audit(audit::Args),
    /// Write a small game to change into your course's own
    NewGame(new_game::Args),
    /// Print a script that completes these commands in your shell
    Completions(completions::Args),
}

pub fn main() -> ExitCode {
    match parse()
        .and_then(run)
        .and_then(|status| output::finish().map(|()| status))
    {
        // As a shell reports Ctrl-C.
        Ok(_) if crate::system::was_interrupted() => ExitCode::from(130),
        Ok(status) => status,
        Err(error) => {
            output::note(format!("error: {error}"));
            ExitCode::from(match error {
                Error::Usage(_) => 2,
                Error::Failed(_) => 1,
            })
        }
    }
}

fn parse() -> Result<(Command, Memory)> {
    let (matches, memory) = parse::parse(Cli::command(), std::env::args_os())?;
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    Ok((cli.command, memory))
}

fn run((command, memory): (Command, Memory)) -> Result<ExitCode> {
    match command {
        Command::New(args) => new::run(&args)?,
        Command::Play(args) => play::run(&args)?,
        Command::Critters(args) => critters::run(&args)?,
        Command::Compare(args) => compare::run(&args)?,
        Command::Build(args) => build::run(&args)?,
        Command::Check(args) => return check::run(&args),
        Command::Compete(args) => compete::run(&args, memory)?,
        Command::Freeze(args) => freeze::run(&args)?,
        Command::Merge(args) => merge::run(&args, memory)?,
        Command::Show(args) => show::run(&args)?,
        Command::Replay(args) => replay::run(&args)?,
        Command::Import(args) => import::run(&args, memory)?,
        Command::Grade(args) => grade::run(&args, memory)?,
        Command::Audit(args) => audit::run(&args)?,
        Command::NewGame(args) => new_game::run(&args)?,
        Command::Completions(args) => completions::run(&args),
    }
    Ok(ExitCode::SUCCESS)
}
