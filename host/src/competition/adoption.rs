//! What an assignment remembers of a run that it did not see begin: one that a release before
//! `assignment.json` stored, or one whose shards are merged into it.

use super::assignment::Memory;
use super::{Manifest, Out};
use crate::base::files;
use crate::game::MAX_HEAT_SIZE;
use crate::game::SET;
use crate::settings::choices::{Choice, Choices, Flags};
use std::fs;
use std::path::{Path, PathBuf};

/// What a draw was worth in every game, in those releases.
pub const RELEASED_DRAW: f64 = 0.5;

/// What was in force for the latest run of a game in `out`.
pub(super) fn memory_of(run: &Manifest, out: &Out) -> Memory {
    let mut memory = Memory {
        game: run.conditions.game.clone(),
        ..Memory::default()
    };
    let (mut compete, mut grade) = (flags_of(run), Vec::new());
    if run.is_released() {
        memory.plugins = plugins_of(run, out).map(|found| files::way_from(out.path(), &found));
        grade.push(Choice::new("draw", RELEASED_DRAW));
        if !was_anonymous(out) {
            compete.push(Choice::new("anonymous", false));
            memory.named_seeds.insert(run.seed);
        }
        if run.commands.dir().is_some()
            && let Some(way) = &memory.plugins
        {
            let mut dir = Choice::new("dir", way.display());
            dir.is_path = true;
            compete.push(dir);
        }
    }
    for (command, typed) in [("compete", compete), ("grade", grade)] {
        let mut choices = Choices::default();
        choices.add(&typed, &Flags::new());
        memory.choices.insert(command.into(), choices);
    }
    memory
}

/// The flags that play this run again.
pub(super) fn flags_of(run: &Manifest) -> Vec<Choice> {
    let (conditions, selection) = (&run.conditions, &run.selection);
    let mut all = Vec::new();
    for (key, value) in run.commands.rules() {
        match key.as_str() {
            "game" | "isolation" => {}
            SET => all.extend(value.split(',').map(|pair| Choice::new(SET, pair))),
            key => all.push(Choice::new(key, value)),
        }
    }
    if !run.open_ended {
        all.push(Choice::new("rounds", conditions.rounds));
    }
    if conditions.heat_size != MAX_HEAT_SIZE {
        all.push(Choice::new("heat-size", conditions.heat_size));
    }
    all.extend(run.playoff.map(|size| Choice::new("playoff", size)));
    for (flag, names) in [
        ("exclude", &selection.exclude),
        ("with", &selection.with),
        ("against", &selection.against),
    ] {
        all.extend(names.iter().map(|name| Choice::new(flag, name)));
    }
    all
}

/// The stored path is absolute, and in a copied course leads to the original. So the course that holds
/// `out` is looked in first.
fn plugins_of(run: &Manifest, out: &Out) -> Option<PathBuf> {
    let stored = Path::new(&run.dir);
    let course = files::follow(out.path(), "..".as_ref());
    let typed = run.commands.dir().map(Path::new);
    let ways = [
        typed.filter(|typed| typed.is_relative()),
        stored.file_name().map(Path::new),
        Some(Path::new(".")),
        Some(stored),
    ];
    let played = |folder: &PathBuf| {
        let mut files = run.entries.iter().flat_map(|entry| entry.files.values());
        files.any(|file| folder.join(&file.name).is_file())
    };
    ways.into_iter()
        .flatten()
        .map(|way| course.join(way))
        .find(played)
}

/// The first release noted that only by leaving the key.
fn was_anonymous(out: &Out) -> bool {
    match fs::read_to_string(out.path().join("anonymous.txt")) {
        Ok(noted) => noted.trim() != "false",
        Err(_) => out.pseudonyms().exists(),
    }
}
