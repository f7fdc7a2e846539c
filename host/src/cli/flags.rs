//! The flags that several commands share.

pub use crate::settings::flags::{Common, Jobs, Json};

use super::output::{self, Terminal};
use crate::base::error::{Error, Result};
use crate::competition::{Out, Results};
use crate::game::{Flag, Game, Info, SET, Setting};
use crate::languages::game_file;
use crate::settings::{Context, LANGUAGES, LIMITS, Settings};
use crate::submissions::Folder;
use crate::{games, text};
use clap::builder::{NonEmptyStringValueParser, PossibleValue, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Which stored run a command reads.
#[derive(clap::Args)]
pub struct StoredRun {
    /// The folder of results
    #[arg(long, value_name = "DIR", default_value = Out::USUAL)]
    out: PathBuf,
    /// Which game, if the folder holds several [default: the one played last]
    #[arg(long, value_parser = GameName)]
    pub game: Option<String>,
}

impl StoredRun {
    pub fn out(&self) -> Out {
        Out::new(&self.out)
    }

    pub fn open(&self) -> Result<Results> {
        let results = Results::open(&self.out(), self.game.as_deref(), games::all())?;
        if let (None, Some(note)) = (&self.game, results.other_games()) {
            output::note(note);
        }
        Ok(results)
    }
}

/// Acted on as the command line is parsed.
#[derive(clap::Args)]
pub struct Forget {
    /// Drop a flag that was typed earlier. Otherwise each holds until it is typed again
    #[arg(
        long,
        value_name = "FLAG",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    forget: Vec<String>,
}

/// The value of `--game`. Help lists the built-in games, and a folder may hold others.
#[derive(Clone)]
pub struct GameName;

impl TypedValueParser for GameName {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        let name = NonEmptyStringValueParser::new().parse_ref(command, arg, value)?;
        // `host new` takes a path.
        Ok(if name.ends_with(game_file::ENDING) {
            name
        } else {
            name.to_lowercase()
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let about = |game: &Info| {
            PossibleValue::new(game.name).help(format!("{}: {}", game.title, game.about))
        };
        let own = PossibleValue::new("NAME")
            .help("A course's own game, in NAME.game.rs beside the plugins");
        Some(Box::new(
            games::all()
                .iter()
                .map(move |game| about(game.info()))
                .chain([own]),
        ))
    }
}

/// The game that `--game` named, or the folder's usual one.
pub fn game(name: Option<&str>, dir: Option<&Path>) -> Result<Arc<dyn Game>> {
    let folder = dir.map_or_else(Folder::default_path, Path::to_owned);
    games::open(name, &folder, &Terminal)
}

/// A flag for each limit, and for each setting of the games of these formats. Only `--help` lists them.
#[derive(Clone)]
pub struct RuleFlags<const MATCH_UPS: bool = true, const HEATS: bool = true> {
    /// Keys and values.
    pub given: Vec<(String, String)>,
}

impl<const MATCH_UPS: bool, const HEATS: bool> RuleFlags<MATCH_UPS, HEATS> {
    /// What a command plays the game of this name with. Another game's flag is refused.
    pub fn context(&self, name: Option<&str>, common: &Common) -> Result<Context> {
        let game = &game(name, common.dir.as_deref())?;
        for (key, _) in &self.given {
            if key == SET && game.info().own.is_none() {
                let problem = "--set is for a course's own game. A built-in game's settings have flags, which --help lists.";
                return Err(Error::Usage(problem.into()));
            }
            let has = |game: &&Arc<dyn Game>| Settings::new(game).has(key);
            if let Some(other) = games::all().iter().find(has).filter(|_| !has(&game)) {
                let name = other.info().name;
                let problem =
                    format!("--{key} belongs to another game. Add --game {name}, or leave it out.");
                return Err(Error::Usage(problem));
            }
        }
        Context::new(games::all(), game, common.dir.as_deref(), &self.given)
    }

    fn args() -> Vec<Arg> {
        let wanted = |game: &&Arc<dyn Game>| game.info().match_ups().map_or(HEATS, |_| MATCH_UPS);
        let mut flags: Vec<(&str, Flag)> = Vec::new();
        for game in games::all().iter().filter(wanted) {
            flags.extend(
                game.flags()
                    .into_iter()
                    .map(|flag| (game.info().title, flag)),
            );
        }
        let limits = Setting::flags(&LIMITS, &Default::default());
        flags.extend(
            limits
                .into_iter()
                .chain(Setting::flags(&LANGUAGES, &Default::default()))
                .map(|flag| ("Limits", flag)),
        );
        let mut args: Vec<Arg> = Vec::new();
        for (title, flag) in &flags {
            if args.iter().any(|arg| arg.get_id() == flag.key) {
                continue;
            }
            let alike = Vec::from_iter(flags.iter().filter(|other| other.1.key == flag.key));
            let each = alike
                .iter()
                .filter_map(|(title, flag)| Some(format!("{} in {title}", flag.value.as_ref()?)));
            let (heading, default) = match alike.len() {
                1 => (*title, flag.value.clone().unwrap_or_default()),
                _ => ("Rules", text::list(each)),
            };
            let mut arg = Arg::new(flag.key).long(flag.key).value_name(flag.shape);
            if default.parse::<bool>().is_ok() {
                arg = arg
                    .num_args(0..=1)
                    .require_equals(true)
                    .default_missing_value("true");
            }
            let help = format!("{} [default: {default}]", flag.help)
                .replace(" [default: default]", "")
                .replace(" [default: ]", "");
            args.push(arg.help(help).help_heading(heading).hide_short_help(true));
        }
        let set = Arg::new(SET)
            .long(SET)
            .value_name("KEY=N,…")
            .action(ArgAction::Append)
            .value_delimiter(',')
            .hide_short_help(true);
        args.extend(MATCH_UPS.then(|| {
            set.help("Its settings, over those in matchbox.toml")
                .help_heading("A course's own game")
        }));
        args
    }
}

impl<const MATCH_UPS: bool, const HEATS: bool> clap::Args for RuleFlags<MATCH_UPS, HEATS> {
    fn augment_args(command: Command) -> Command {
        let command = command.args(Self::args()).after_long_help("");
        command.after_help("--help also lists the rules and limits.")
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const MATCH_UPS: bool, const HEATS: bool> clap::FromArgMatches
    for RuleFlags<MATCH_UPS, HEATS>
{
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let keys = Self::args().into_iter().map(|arg| arg.get_id().to_string());
        let pair = |key: String| {
            let values = Vec::from_iter(matches.get_many::<String>(&key)?.map(String::as_str));
            Some((key, values.join(",")))
        };
        let given = keys.filter_map(pair).collect();
        Ok(Self { given })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
