//! The strategies that anyone could have copied: the house players, the examples and the starter.

use super::likeness::Origin;
use crate::base::console::Console;
use crate::base::error::Error;
use crate::game::Game;
use crate::languages::{Builder, Language, Own, Source, USUAL};
use crate::seats::isolation::Entrant;
use crate::seats::{House, Role};
use crate::submissions::{self, names};
use std::collections::BTreeMap;

/// Those of one role, in the `languages` that the class writes. A source that cannot be built on this machine is left out, with a line in `gaps`.
pub fn strategies(
    game: &dyn Game,
    role: Role,
    languages: &[&'static dyn Language],
    console: &'static dyn Console,
    gaps: &mut Vec<String>,
) -> Vec<(Entrant, Origin)> {
    let houses = House::ALL
        .into_iter()
        .filter_map(|house| game.house(house, role));
    let mut all = Vec::from_iter(houses.map(|house| (house, Origin::Public)));
    let builder = Builder::new(console, game.info().file());
    let mut unbuilt = BTreeMap::<String, Vec<String>>::new();
    for (name, source, origin) in languages
        .iter()
        .flat_map(|&language| sources(language, role, game.info().own))
    {
        let built = submissions::build(&source, role, &builder, None);
        match built.and_then(|built| built.map_err(|fault| Error::Failed(fault.message))) {
            Ok(program) => all.push((Entrant::plugin(&name, role, Ok(program)), origin)),
            Err(error) => unbuilt.entry(error.to_string()).or_default().push(name),
        }
    }
    for (cause, names) in unbuilt {
        let names = names.join(", ");
        gaps.push(format!("No {role} was compared with {names}: {cause}"));
    }
    all
}

/// Each with what a report calls it.
fn sources(
    language: &'static dyn Language,
    role: Role,
    own: Option<&Own>,
) -> Vec<(String, Source, Origin)> {
    let starter = language.starter("student", role, own);
    let starter = starter.map(|text| Source::new(&language.file("starter", role), text));
    let title = match language.name() {
        name if name == USUAL.name() => "the starter".into(),
        name => format!("the starter in {name}"),
    };
    let mut all = Vec::from_iter(starter.map(|starter| (title, starter, Origin::HandedOut)));
    for example in language.examples() {
        let name = names::parse(example.source.main(), None);
        let Some(name) = name.filter(|name| name.role == Some(role)) else {
            continue;
        };
        all.push(if example.is_handed_out {
            (
                format!("the {}", name.user),
                example.source,
                Origin::HandedOut,
            )
        } else {
            (
                format!("the example {}", name.user),
                example.source,
                Origin::Public,
            )
        });
    }
    all
}
