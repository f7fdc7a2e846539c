//! The rules of forest fire as flags and as keys of `matchbox.toml`.

use super::{Forest, MAX_STEPS, Rules, Start};
use crate::base::files;
use crate::game::{Given, Refusal, Setting, values};
use crate::text;
use plugin_api::Board;
use std::path::Path;

const MAX_FOREST_BYTES: u64 = 64 << 10;

pub const ALL: [Setting<Rules>; 4] = [STEPS, FOREST, DENSITY, FROM];

const STEPS: Setting<Rules> = Setting {
    key: "steps",
    shape: "N",
    help: "The step limit",
    get: |rules| Some(rules.steps.to_string()),
    set: |rules, value, _| values::whole(value, 1..=MAX_STEPS).map(|steps| rules.steps = steps),
};

const FOREST: Setting<Rules> = Setting {
    key: "forest",
    shape: "NAME|FILE",
    help: "random, garden, checkerboard, jungle, or a file of 8 rows of T and .",
    get: |rules| spell_forest(rules.forest),
    set: |rules, value, folder| {
        match (forest(value, folder)?, rules.forest) {
            // A density that was set before still holds.
            (Forest::Random(_), Forest::Random(_)) => {}
            (forest, _) => rules.forest = forest,
        }
        Ok(())
    },
};

const DENSITY: Setting<Rules> = Setting {
    key: "density",
    shape: "P",
    help: "The chance of a tree on each cell of a random forest",
    get: |rules| match rules.forest {
        Forest::Random(density) => Some(density.to_string()),
        _ => None,
    },
    set: |rules, value, _| values::probability(value).map(|p| rules.forest = Forest::Random(p)),
};

const FROM: Setting<Rules> = Setting {
    key: "from",
    shape: "FILE",
    help: "Start every game from a board, as a replay's \"Copy board for a test\" gives it",
    get: |rules| rules.forest.start().as_ref().map(Start::spell),
    set: |rules, value, folder| {
        let in_file = |_| Start::read(&read_picture(&folder.join(value))?);
        rules.forest = Forest::Midway(Start::read(value).or_else(in_file)?);
        Ok(())
    },
};

pub fn refuse_conflict(given: &Given) -> Result<(), Refusal> {
    let find = |wanted: &str| given.iter().find(|(key, _)| key == wanted);
    if let (Some(_), Some((key, value))) = (find(FROM.key), find(FOREST.key).or(find(DENSITY.key)))
    {
        return Err(Refusal {
            key: key.clone(),
            value: value.clone(),
            problem: "the board of --from has a forest of its own. Leave out one of the two".into(),
        });
    }
    match (find(DENSITY.key).cloned(), find(FOREST.key)) {
        (Some((key, value)), Some((_, name)))
            if Forest::preset(name.trim()) != Some(Forest::RANDOM) =>
        {
            let problem =
                "it applies only to the random forest. Leave out the density or the forest".into();
            Err(Refusal {
                key,
                value,
                problem,
            })
        }
        _ => Ok(()),
    }
}

/// A setting for each kind of forest, besides the course's own, that a check should try.
pub fn other_forests(course: &Rules) -> Vec<(String, String)> {
    let presets = Forest::PRESETS.map(|preset| preset.1).into_iter();
    let all = presets.chain([0.15, 0.85, 0.0].map(Forest::Random));
    let setting = |forest| match forest {
        Forest::Random(density) => Some((DENSITY.key.into(), density.to_string())),
        _ => Some((FOREST.key.into(), spell_forest(forest)?)),
    };
    all.filter(|&forest| forest != course.forest)
        .filter_map(setting)
        .collect()
}

/// A preset's name, a file's, or the eight rows themselves with `/` between them.
fn forest(value: &str, folder: &Path) -> Result<Forest, String> {
    if let Some(preset) = Forest::preset(value) {
        return Ok(preset);
    }
    if let Ok(trees) = Board::parse_forest(&value.replace('/', "\n")) {
        return Ok(Forest::Fixed(trees));
    }
    let path = folder.join(value);
    if value.is_empty() || !path.exists() {
        let presets = Forest::PRESETS.map(|preset| preset.0);
        return Err(format!(
            "there is no such file or forest.{} The built-in forests are {}",
            text::suggestion(value, presets),
            text::list(presets)
        ));
    }
    Board::parse_forest(&read_picture(&path)?)
        .map(Forest::Fixed)
        .map_err(|error| error.to_string())
}

fn read_picture(path: &Path) -> Result<String, String> {
    files::read_text(path, MAX_FOREST_BYTES)
        .map_err(|error| error.to_string().trim_end_matches('.').to_owned())
}

/// A forest from a file is spelled out, so that a printed command still works without the file.
fn spell_forest(forest: Forest) -> Option<String> {
    Some(
        match (
            forest,
            Forest::PRESETS.iter().find(|preset| preset.1 == forest),
        ) {
            (_, Some((name, _))) => (*name).into(),
            (Forest::Random(_), None) => "random".into(),
            (Forest::Fixed(trees), None) => Board::new(trees).rows().join("/"),
            (Forest::Midway(_), None) => return None,
        },
    )
}
