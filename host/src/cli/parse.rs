//! Parses a command line over what is remembered, and that over `matchbox.toml`. Both become the
//! defaults of its flags.

use super::course;
use super::recall::{self, Recalled};
use crate::base::error::{Error, Result};
use crate::competition::Assignment;
use crate::import::Remembered;
use crate::settings::choices::{self, Choice, Flags};
use crate::text;
use clap::builder::Resettable;
use clap::error::{ContextKind, ErrorKind};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint};
use std::ffi::OsString;
use std::path::PathBuf;

/// The commands that remember.
const COMMANDS: [&str; 4] = ["import", "compete", "merge", "grade"];

/// Flags that belong to one call. They are not remembered, and `matchbox.toml` cannot give them.
pub const FOR_ONE_CALL: [&str; 12] = [
    "allow-many-late",
    "allow-unconfined",
    "allow-unlisted",
    "draft",
    "forget",
    "gradescope",
    "help",
    "json",
    "new-seed",
    "run",
    "shard",
    "slurm-job",
];

/// Flags that are not remembered either, though `matchbox.toml` can give them.
const NOT_REMEMBERED: [&str; 9] = [
    "allow-load-failures",
    "drop-old-runs",
    "game",
    "isolation",
    "jobs",
    "no-site",
    "out",
    "retry-forfeits",
    "slurm",
];

/// What `merge` shares with `compete`.
const OF_THE_SITE: [&str; 2] = ["anonymous", "publish-output"];

/// What a command is to keep, once it has found the call to be sound.
pub enum Memory {
    Nothing,
    /// With the call's choices among its own.
    Assignment(Box<Recalled>),
    Import(Remembered),
}

impl Memory {
    /// `None` for a call that stands alone.
    pub fn assignment(self) -> Option<Assignment> {
        match self {
            Self::Assignment(recalled) => recalled.assignment,
            _ => None,
        }
    }

    /// The values that are in force for the flags of this command.
    pub fn in_force(&self, command: &str) -> Flags {
        match self {
            Self::Assignment(recalled) => recalled.choices(command).over(&recalled.file(command)),
            _ => Flags::new(),
        }
    }
}

/// A call, as it was typed.
struct Typed<'a> {
    command: &'a Command,
    matches: &'a ArgMatches,
    /// Those that are to be remembered.
    choices: Vec<Choice>,
    /// The switches that were given `=false`.
    switched_off: Vec<String>,
}

/// A wrong call ends the program, as `--help` does.
pub fn parse(cli: Command, words: impl Iterator<Item = OsString>) -> Result<(ArgMatches, Memory)> {
    let (words, switched_off) = plain_switches(&cli, words.collect());
    // A flag may need another that is yet to be supplied.
    let lenient = |command: Command| command.mut_args(|arg| arg.requires(Resettable::Reset));
    let first = COMMANDS
        .iter()
        .fold(cli.clone(), |cli, name| cli.mut_subcommand(name, lenient));
    let all = first.get_matches_from(&words);
    let Some((name, matches)) = all.subcommand().filter(|(name, _)| COMMANDS.contains(name)) else {
        return Ok((all, Memory::Nothing));
    };
    let mut built = cli.clone();
    built.build();
    let command = built
        .find_subcommand(name)
        .expect("it has just been parsed");
    let call = Typed::new(command, matches, switched_off);
    let (supplied, memory) = match name {
        "import" => call.for_import()?,
        _ => call.for_assignment()?,
    };
    Ok((call.parse_over(supplied, cli, words), memory))
}

impl<'a> Typed<'a> {
    fn new(command: &'a Command, matches: &'a ArgMatches, switched_off: Vec<String>) -> Self {
        let mut call = Self {
            command,
            matches,
            choices: Vec::new(),
            switched_off,
        };
        for arg in command.get_arguments() {
            let Some(flag) = arg.get_long().filter(|flag| is_kept(command, flag)) else {
                continue;
            };
            if call.switched_off.iter().any(|off| off == flag) {
                call.choices.push(Choice::new(flag, false));
            } else if call.has(arg) {
                for value in matches.get_raw(arg.get_id().as_str()).into_iter().flatten() {
                    let mut choice = Choice::new(flag, value.display());
                    choice.is_path = arg.get_value_hint() == ValueHint::AnyPath;
                    call.choices.push(choice);
                }
            }
        }
        call
    }

    fn has(&self, arg: &Arg) -> bool {
        let id = arg.get_id().as_str();
        self.matches.try_contains_id(id).is_ok()
            && self.matches.value_source(id) == Some(ValueSource::CommandLine)
    }

    fn arg(&self, flag: &str) -> Option<&Arg> {
        self.command
            .get_arguments()
            .find(|arg| arg.get_long() == Some(flag))
    }

    /// The flags that it leaves to others, and what it is to keep.
    fn for_import(&self) -> Result<(Flags, Memory)> {
        let dir: &PathBuf = self.matches.get_one("dir").expect("it has a default");
        let remembered =
            Remembered::read(dir, self.choices.clone(), self.forgotten(&Flags::new())?)?;
        Ok((remembered.earlier().flags(), Memory::Import(remembered)))
    }

    /// As [`Typed::for_import`], for the commands of an assignment.
    fn for_assignment(&self) -> Result<(Flags, Memory)> {
        let name = self.command.get_name();
        let table = if name == "merge" { "compete" } else { name };
        let mut recalled = Recalled::find(name, self.matches)?;
        let mut written = recalled
            .course
            .flags(table, crate::games::all(), &recalled.game);
        let is_ours = |flag: &String, _: &mut _| name != "merge" || OF_THE_SITE.contains(&&**flag);
        written.retain(is_ours);
        for (key, values) in &written {
            course::check(self.command, key, values).map_err(|problem| {
                recalled
                    .course
                    .refuse(format!("under [{table}], {problem}."))
            })?;
        }
        // Slurm's merge is told what its compete chose.
        if self.arg("slurm-job").is_some_and(|arg| self.has(arg)) {
            return Ok((Flags::new(), Memory::Assignment(recalled.into())));
        }
        let (file, mut earlier) = (recalled.file(table), recalled.choices(table));
        self.forgotten(&file)?
            .iter()
            .for_each(|flag| earlier.forget(flag));
        earlier.make_way_for(&self.choices);
        let mut used = earlier.flags();
        used.retain(is_ours);
        used.retain(|flag, _| self.admits(flag));
        recall::say_used(&used);

        let mut all = earlier;
        all.add(&self.choices, &file);
        let mut supplied = all.over(&written);
        supplied.retain(is_ours);
        if let Some(assignment) = &mut recalled.assignment {
            assignment.choose(table, all);
        }
        Ok((supplied, Memory::Assignment(recalled.into())))
    }

    /// The flags that `--forget` names. `file` has those of `matchbox.toml`.
    fn forgotten(&self, file: &Flags) -> Result<Vec<String>> {
        let named = self.matches.try_get_many::<String>("forget").ok().flatten();
        let flags = named
            .into_iter()
            .flatten()
            .map(|flag| flag.trim_start_matches('-'));
        let longs = self.command.get_arguments().filter_map(Arg::get_long);
        let kept = Vec::from_iter(longs.filter(|flag| is_kept(self.command, flag)));
        let mut all = Vec::new();
        for flag in flags {
            if !kept.contains(&flag) {
                return Err(Error::Usage(format!(
                    "--forget {flag}: host {} remembers no such flag.{} host show lists what is remembered.",
                    self.command.get_name(),
                    text::suggestion(flag, kept)
                )));
            }
            if let Some(values) = file.get(flag) {
                let still = Flags::from([(flag.into(), values.clone())]);
                super::output::note(format!(
                    "matchbox.toml still gives {}.",
                    recall::spell(&still)
                ));
            }
            all.push(flag.into());
        }
        Ok(all)
    }

    /// Whether this flag can be supplied, beside those that were typed.
    fn admits(&self, flag: &str) -> bool {
        let Some(arg) = self.arg(flag) else {
            return false;
        };
        let clashes = |a: &Arg, b: &Arg| self.command.get_arg_conflicts_with(a).contains(&b);
        let mut typed = self.command.get_arguments().filter(|typed| self.has(typed));
        !self.switched_off.iter().any(|off| off == flag)
            && !typed.any(|typed| clashes(typed, arg) || clashes(arg, typed))
    }

    fn parse_over(
        &self,
        mut supplied: Flags,
        cli: Command,
        mut words: Vec<OsString>,
    ) -> ArgMatches {
        supplied.retain(|flag, _| self.admits(flag));
        // A default would give way to what was typed, and these are to add to it.
        for (flag, values) in supplied.extract_if(.., |flag, _| choices::adds_up(flag)) {
            let is_typed = |value: &&String| {
                self.choices
                    .iter()
                    .any(|one| one.flag == flag && one.value == **value)
            };
            let earlier = values.iter().filter(|value| !is_typed(value));
            words.splice(
                2..2,
                earlier.map(|value| format!("--{flag}={value}").into()),
            );
        }
        let with_default = |arg: Arg| match arg.get_long().and_then(|flag| supplied.get(flag)) {
            Some(values) => arg.default_values(values.clone()),
            None => arg,
        };
        let cli = cli.mut_subcommand(self.command.get_name(), |command| {
            command.mut_args(with_default)
        });
        loop {
            let error = match cli.clone().try_get_matches_from(&words) {
                Ok(matches) => return matches,
                Err(error) => error,
            };
            // A default does not meet another flag's need, so it is given as if it had been typed.
            let named = error.get(ContextKind::InvalidArg).map(ToString::to_string);
            let missing = named.filter(|_| error.kind() == ErrorKind::MissingRequiredArgument);
            let is_missing = |flag: &String, _: &mut _| {
                missing
                    .iter()
                    .any(|all| all.contains(&format!("--{flag} ")))
            };
            match supplied.extract_if(.., is_missing).next() {
                Some((flag, values)) => {
                    words.insert(2, format!("--{flag}={}", values.join(",")).into())
                }
                None => error.exit(),
            }
        }
    }
}

fn is_kept(command: &Command, flag: &str) -> bool {
    // A run keeps its own seed, and what an import remembers lies in its --dir.
    let is_elsewhere = matches!(
        (command.get_name(), flag),
        ("compete", "seed") | ("import" | "grade", "dir")
    );
    !FOR_ONE_CALL.contains(&flag) && !NOT_REMEMBERED.contains(&flag) && !is_elsewhere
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
