//! The rules of Critters as flags and as keys of `matchbox.toml`.

use super::rules::{MAX_CRITTERS, MAX_DILEMMA_ROUNDS, MAX_STEPS, Rules, SIDES, Variety};
use crate::game::Setting;
use crate::game::values::{choice, range, whole};
use crate::seats::Role;
use crate::text;
use plugin_api::Kind;

pub const ALL: [Setting<Rules>; 7] = [
    Setting {
        key: "steps",
        shape: "N",
        help: "The step limit",
        get: |rules| Some(rules.steps.to_string()),
        set: |rules, value, _| whole(value, 1..=MAX_STEPS).map(|steps| rules.steps = steps),
    },
    Setting {
        key: "variety",
        shape: "simple|complex",
        help: "simple: a meeting kills one of the two. complex: it is a Prisoner's Dilemma",
        get: |rules| Some(rules.variety.to_string()),
        set: |rules, value, _| {
            let both = [("simple", Variety::Simple), ("complex", Variety::Complex)];
            choice(value, both).map(|variety| rules.variety = variety)
        },
    },
    Setting {
        key: "count",
        shape: "N|LIST",
        help: "Critters in each species: a number, or a list such as Bird=25,Frog=0",
        get: |rules| {
            let each = Kind::ALL.map(|kind| format!("{kind}={}", rules.count(kind)));
            Some(each.join(","))
        },
        set: |rules, value, _| counts(value, rules.counts).map(|counts| rules.counts = counts),
    },
    Setting {
        key: "width",
        shape: "N",
        help: "Columns in the world",
        get: |rules| Some(rules.width.to_string()),
        set: |rules, value, _| whole(value, SIDES).map(|width| rules.width = width),
    },
    Setting {
        key: "height",
        shape: "N",
        help: "Rows in the world",
        get: |rules| Some(rules.height.to_string()),
        set: |rules, value, _| whole(value, SIDES).map(|height| rules.height = height),
    },
    Setting {
        key: "dilemma-rounds",
        shape: "MIN-MAX",
        help: "The fewest and the most rounds of a Dilemma",
        get: |rules| Some(rules.dilemma_rounds.map(|end| end.to_string()).join("-")),
        set: |rules, value, _| {
            range(value, 1..=MAX_DILEMMA_ROUNDS).map(|ends| rules.dilemma_rounds = ends)
        },
    },
    Setting {
        key: "pack-plays",
        shape: "true|false",
        help: "Let wolves of one author play each other",
        get: |rules| Some(rules.pack_plays.to_string()),
        set: |rules, value, _| {
            choice(value, [("true", true), ("false", false)]).map(|on| rules.pack_plays = on)
        },
    },
];

/// `25` for every species, or `Bird=25,Frog=0` for some.
fn counts(value: &str, mut counts: [u32; 5]) -> Result<[u32; 5], String> {
    let count = |number| {
        whole(number, 0..=MAX_CRITTERS)
            .map_err(|problem| format!("{problem}, or a list such as Bird=25,Frog=0"))
    };
    if !value.contains('=') {
        return count(value).map(|count| [count; 5]);
    }
    for part in value.split(',').filter(|part| !part.trim().is_empty()) {
        let (name, number) = part.split_once('=').unwrap_or((part, ""));
        let name = name.trim();
        let kind = Role::named(name).and_then(Role::kind).ok_or_else(|| {
            let animals = Kind::ALL.map(|kind| Role::of(kind).name());
            format!(
                "{name} is not an animal.{} The animals are {}",
                text::suggestion(name, animals),
                text::list(animals)
            )
        })?;
        counts[kind as usize] = count(number)?;
    }
    Ok(counts)
}
