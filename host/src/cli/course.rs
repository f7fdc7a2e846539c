//! The tables `[compete]` and `[grade]` of `matchbox.toml`, which become the defaults of those
//! commands' flags.

use crate::competition::{Out, Store};
use crate::error::Result;
use crate::games;
use crate::plugins::Folder;
use crate::settings::course::{self, Course};
use crate::text;
use clap::builder::Resettable;
use clap::error::{ContextKind, ErrorKind};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command};
use std::ffi::OsString;
use std::path::PathBuf;

/// Flags that belong to one call or to one machine, and not to a course.
const NOT_KEYS: [&str; 8] = [
    "allow-unconfined",
    "dir",
    "gradescope",
    "help",
    "json",
    "new-seed",
    "run",
    "shard",
];

/// The ways of saying how long to play. A flag for the first two replaces all that the file says of it.
const LENGTHS: [&str; 3] = ["rounds", "precision", "time-budget"];

/// Parses the command line over the course's defaults. A wrong call ends the program, as `--help` does.
pub fn parse(cli: Command, words: impl Iterator<Item = OsString>) -> Result<ArgMatches> {
    let (mut words, switched_off) = plain_switches(&cli, words.collect());
    // A flag may need another that the file is yet to supply.
    let lenient = |command: Command| command.mut_args(|arg| arg.requires(Resettable::Reset));
    let first = course::COMMANDS
        .iter()
        .fold(cli.clone(), |cli, name| cli.mut_subcommand(name, lenient));
    let matches = first.get_matches_from(&words);
    let Some((name, typed)) = matches
        .subcommand()
        .filter(|(name, _)| course::COMMANDS.contains(name))
    else {
        return Ok(matches);
    };
    let mut command = cli
        .find_subcommand(name)
        .expect("it has just been parsed")
        .clone();
    let is_typed =
        |arg: &&Arg| typed.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
    let typed_args: Vec<Arg> = command.get_arguments().filter(is_typed).cloned().collect();
    let (course, game) = course_of(name, typed)?;
    let mut supplied = Vec::new();
    for (key, values) in course.flags(name, games::all(), &game.unwrap_or_default()) {
        let arg = check(&command, &key, &values)
            .map_err(|problem| course.refuse(format!("under [{name}], {problem}.")))?;
        let clashes = |a: &Arg, b: &Arg| command.get_arg_conflicts_with(a).contains(&b);
        let replaces = |typed: &Arg| {
            let length = typed
                .get_long()
                .is_some_and(|long| LENGTHS[..2].contains(&long));
            clashes(typed, &arg) || clashes(&arg, typed) || length && LENGTHS.contains(&&*key)
        };
        if !typed_args.iter().any(replaces) && !switched_off.contains(&key) {
            supplied.push((key.clone(), format!("--{key}={}", values.join(","))));
            command = command.mut_arg(arg.get_id(), |arg| arg.default_values(values));
        }
    }
    let cli = cli.mut_subcommand(name, |_| command);
    loop {
        let error = match cli.clone().try_get_matches_from(&words) {
            Ok(matches) => return Ok(matches),
            Err(error) => error,
        };
        // A default does not meet that need, so it is given as if it had been typed.
        let named = error.get(ContextKind::InvalidArg).map(ToString::to_string);
        let missing = named.filter(|_| error.kind() == ErrorKind::MissingRequiredArgument);
        let is_missing = |key: &str| missing.iter().any(|all| all.contains(&format!("--{key} ")));
        match supplied.iter().position(|(key, _)| is_missing(key)) {
            Some(at) => words.insert(2, supplied.remove(at).1.into()),
            None => error.exit(),
        }
    }
}

/// The course whose file counts for this call, and the game whose table in it does.
fn course_of(name: &str, typed: &ArgMatches) -> Result<(Course, Option<String>)> {
    let has = |id| typed.try_contains_id(id).unwrap_or(false);
    // A Slurm task plays a stored run, and an autograder's --dir is a student's.
    let dir = match typed.get_one::<PathBuf>("dir") {
        _ if has("run") => return Ok((Course::default(), None)),
        _ if has("gradescope") => Some(".".into()),
        dir => dir.cloned(),
    };
    let folder = dir.clone().unwrap_or_else(Folder::default_path);
    let course = Course::read(&folder)?;
    let said = |id: &str| {
        let is_typed = typed.value_source(id) == Some(ValueSource::CommandLine);
        let flag = typed
            .get_raw(id)
            .filter(|_| is_typed)
            .and_then(|mut raw| raw.next());
        flag.map(OsString::from)
            .or_else(|| course.shared_flag(name, id).map(OsString::from))
    };
    let game = said("game").map(|game| game.to_string_lossy().to_lowercase());
    if name != "grade" || has("gradescope") {
        return Ok((course, Some(games::name_in(game.as_deref(), &folder)?)));
    }
    // Grades are for the run that was played last, and its folder is the course's.
    let out = Out::new(&PathBuf::from(said("out").unwrap_or(Out::USUAL.into())));
    let run =
        Store::open(&out.store())?.map_or(Ok(None), |store| store.current_run(game.as_deref()))?;
    Ok(match run {
        Some(run) if dir.is_none() && course.is_empty() => {
            (Course::read(run.dir.as_ref())?, Some(run.conditions.game))
        }
        run => (course, run.map(|run| run.conditions.game)),
    })
}

/// The flag that a key stands for, if it can have these values.
fn check(command: &Command, key: &str, values: &[String]) -> Result<Arg, String> {
    let keys = || {
        command
            .get_arguments()
            .filter_map(Arg::get_long)
            .filter(|long| !NOT_KEYS.contains(long))
    };
    let Some(arg) = command
        .get_arguments()
        .find(|arg| arg.get_long() == Some(key))
    else {
        let (near, name) = (text::suggestion(key, keys()), command.get_name());
        return Err(format!(
            "{key} is not a flag.{near} The keys are the flags that host {name} --help lists"
        ));
    };
    if NOT_KEYS.contains(&key) {
        return Err(format!(
            "{key} is for one call only. Remove it, and give --{key} when you mean it"
        ));
    }
    if values.len() != 1 && !matches!(arg.get_action(), ArgAction::Append) {
        return Err(format!("{key} takes one value, and not a list"));
    }
    let alone = Arg::new("value")
        .long(key.to_owned())
        .value_parser(arg.get_value_parser().clone());
    let alone = Command::new("host").arg(alone.ignore_case(true));
    for value in values {
        if let Err(error) = alone
            .clone()
            .try_get_matches_from(["host", &format!("--{key}={value}")])
        {
            let why = match (std::error::Error::source(&error), error.kind()) {
                (Some(cause), _) => cause.to_string(),
                (_, ErrorKind::InvalidValue) if value.is_empty() => "give it a value".into(),
                _ => {
                    let choices = arg
                        .get_value_parser()
                        .possible_values()
                        .into_iter()
                        .flatten();
                    let choices =
                        Vec::from_iter(choices.map(|choice| choice.get_name().to_owned()));
                    format!("choose {}", choices.join(" or "))
                }
            };
            return Err(format!("{key} = {value}: {why}"));
        }
    }
    Ok(arg.clone())
}

/// Takes `--switch=false` out of a command line, to override a file, and shortens `--switch=true`.
/// Also returns the switches that were taken out.
fn plain_switches(cli: &Command, mut words: Vec<OsString>) -> (Vec<OsString>, Vec<String>) {
    let command = words.get(1).and_then(|name| cli.find_subcommand(name));
    let args = command.into_iter().flat_map(Command::get_arguments);
    let switches = args.filter(|arg| matches!(arg.get_action(), ArgAction::SetTrue));
    let mut off = Vec::new();
    for long in switches.filter_map(Arg::get_long) {
        let [yes, no] = [true, false].map(|on| OsString::from(format!("--{long}={on}")));
        off.extend(words.contains(&no).then(|| long.to_owned()));
        words.retain(|word| *word != no);
        words
            .iter_mut()
            .filter(|word| **word == yes)
            .for_each(|word| *word = format!("--{long}").into());
    }
    (words, off)
}
