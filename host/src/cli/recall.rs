//! Which assignment a call is about, and what that and `matchbox.toml` have to say on its flags.

use super::output::{self, Terminal};
use crate::base::error::Result;
use crate::base::lock::Lock;
use crate::competition::{self, Assignment, Manifest, Out, Store};
use crate::game::SET;
use crate::settings::choices::{Choices, Flags, LENGTHS};
use crate::settings::course::Course;
use crate::submissions::Folder;
use crate::{games, grade};
use clap::ArgMatches;
use clap::parser::ValueSource;
use std::path::{Path, PathBuf};

pub struct Recalled {
    pub course: Course,
    /// Empty if there are no results to tell it by.
    pub game: String,
    /// `None` for a call that stands alone. It is locked if it has been begun and is to be changed.
    pub assignment: Option<Assignment>,
}

impl Recalled {
    /// For `compete`, `merge` or `grade`.
    pub fn find(command: &str, matches: &ArgMatches) -> Result<Self> {
        let typed = |id: &str| typed_value(matches, id);
        let alone = |course, game| Self {
            course,
            game,
            assignment: None,
        };
        // A Slurm task is told all that it needs.
        if typed("run").is_some() {
            return Ok(alone(Course::default(), String::new()));
        }
        // An autograder's --dir is a student's.
        let dir = typed("gradescope")
            .map(|_| ".".into())
            .or(typed("dir"))
            .map(PathBuf::from);
        let course = match typed("slurm_job") {
            Some(_) => Course::default(),
            None => Course::read(&dir.clone().unwrap_or_else(Folder::default_path))?,
        };
        let said = |id: &str| typed(id).or_else(|| course.shared_flag(command, id));
        let game = said("game").map(|game| game.to_lowercase());
        if typed("gradescope").is_some() {
            let game = games::name_in(game.as_deref(), Path::new("."))?;
            return Ok(alone(course, game));
        }
        let out = Out::new(said("out").as_deref().unwrap_or(Out::USUAL).as_ref());
        let game = match (command, game) {
            ("compete", game) => game_to_play(game.as_deref(), dir.as_deref(), &out)?,
            (_, Some(game)) => game,
            (_, None) => {
                let source = typed("folders").map(|first| Out::new(first.as_ref()));
                game_played_last(source.as_ref().unwrap_or(&out))?
            }
        };
        let mut assignment = Assignment::open(&out, &game)?;
        if out.store().exists() && typed("draft").is_none() {
            assignment.lock(&Terminal)?;
        }
        let dir = match command {
            "compete" => dir.or(remembered_dir(&assignment)),
            _ => dir.or(assignment.plugins()),
        };
        let dir = dir.unwrap_or_else(Folder::default_path);
        let course = if typed("slurm_job").is_some() {
            course
        } else {
            Course::read(&dir)?
        };
        if command == "compete" {
            catch_up(&mut assignment, &course, &dir)?;
        }
        Ok(Self {
            course,
            game,
            assignment: Some(assignment),
        })
    }

    /// What `matchbox.toml` says on a command's flags.
    pub fn file(&self, command: &str) -> Flags {
        file_flags(&self.course, command, &self.game)
    }

    /// What was typed for a command before, and still holds.
    pub fn choices(&self, command: &str) -> Choices {
        let Some(assignment) = &self.assignment else {
            return Choices::default();
        };
        let (mut choices, file) = (assignment.choices(command), self.file(command));
        choices.yield_to(&file);
        choices
    }
}

/// The command's table, and for `compete` the rules too.
fn file_flags(course: &Course, command: &str, game: &str) -> Flags {
    let mut all = Flags::new();
    if command == "compete" {
        all = course.rules(games::all(), game);
        if games::all().named(game).is_none() {
            let pairs = all
                .iter()
                .map(|(key, values)| format!("{key}={}", values.join(",")));
            all.insert(SET.into(), pairs.collect());
        }
    }
    all.extend(course.flags(command, games::all(), game));
    all
}

fn typed_value(matches: &ArgMatches, id: &str) -> Option<String> {
    let mut values = matches.try_get_raw(id).ok()??;
    if matches.value_source(id) != Some(ValueSource::CommandLine) {
        return None;
    }
    Some(values.next()?.to_string_lossy().into_owned())
}

fn current_run(out: &Out, game: Option<&str>) -> Result<Option<Manifest>> {
    Store::open(&out.store())?.map_or(Ok(None), |store| store.current_run(game))
}

/// Empty if none has been.
pub fn game_played_last(out: &Out) -> Result<String> {
    Ok(current_run(out, None)?
        .map(|run| run.conditions.game)
        .unwrap_or_default())
}

/// Unless one is wanted, the usual game of the folder that is named, or that was named last time.
fn game_to_play(wanted: Option<&str>, dir: Option<&Path>, out: &Out) -> Result<String> {
    let last = wanted.map_or_else(|| game_played_last(out), |game| Ok(game.into()))?;
    let before = remembered_dir(&Assignment::open(out, &last)?);
    let dir = dir.map(Path::to_owned).or(before);
    games::name_in(wanted, &dir.unwrap_or_else(Folder::default_path))
}

fn remembered_dir(assignment: &Assignment) -> Option<PathBuf> {
    let mut flags = assignment.choices("compete").flags();
    flags.remove("dir")?.pop().map(PathBuf::from)
}

/// Before more is played: freezes a run that an earlier release graded, and drops a length that was typed
/// for other entries, so that a trial's does not become the final's.
fn catch_up(assignment: &mut Assignment, course: &Course, dir: &Path) -> Result<()> {
    let (out, game) = (assignment.out.clone(), assignment.memory().game.clone());
    let is_released = current_run(&out, Some(&game))?.is_some_and(|run| run.is_released());
    let graded_from = course
        .shared_flag("grade", "out")
        .unwrap_or(Out::USUAL.into());
    if is_released
        && assignment.memory().graded_runs.is_empty()
        && out.path() == Path::new(&graded_from)
    {
        let grades = file_flags(course, "grade", &game)
            .remove("grades")
            .and_then(|mut one| one.pop());
        let grades = grades.unwrap_or(grade::USUAL_FOLDER.into());
        grade::keep_posted_grades(assignment, grades.as_ref(), games::all(), &Terminal)?;
    }

    let mut choices = assignment.choices("compete");
    let has_length = LENGTHS.iter().any(|flag| choices.has(flag));
    let Some(run) = current_run(&out, Some(&game))?.filter(|run| has_length && !run.frozen) else {
        return Ok(());
    };
    let Some(game) = games::all().stored(&game, run.conditions.own.as_ref()) else {
        return Ok(());
    };
    let _no_import = Lock::to_read(dir, &Terminal)?;
    if competition::has_newcomers(&Folder::open(dir)?, &run, game.info())? {
        LENGTHS.iter().for_each(|flag| choices.forget(flag));
        assignment.choose("compete", choices);
    }
    Ok(())
}

/// Says which remembered choices a command is using.
pub fn say_used(flags: &Flags) {
    if !flags.is_empty() {
        output::note(format!(
            "Remembered: {} (--forget FLAG drops one)",
            spell(flags)
        ));
    }
}

/// As they would be typed.
pub fn spell(flags: &Flags) -> String {
    let mut words = Vec::new();
    for (flag, values) in flags {
        match &values[..] {
            [value] if value == "true" => words.push(format!("--{flag}")),
            [value] if value == "false" => words.push(format!("--{flag}=false")),
            values => words.extend([format!("--{flag}"), values.join(",")]),
        }
    }
    crate::text::one_line(&crate::text::shell_command(words))
}
