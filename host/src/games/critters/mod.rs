//! Critters: animals on a torus, who fight or play the Prisoner's Dilemma when they meet.

mod check;
mod diary;
mod dilemma;
mod history;
pub mod house;
mod lanes;
pub mod lineup;
mod packer;
mod page;
mod played;
mod players;
pub mod record;
mod referee;
mod replay;
pub mod report;
mod rules;
mod scout;
mod settings;
mod tape;
mod terminal;
mod world;
mod worlds;

pub use played::{Meeting, PlayedWorld, Standing, WorldLog};
pub use referee::{payoff, play};
pub use replay::replay;
pub use rules::{Rules, Setup, Species, Variety};
pub use tape::Tape;
pub use world::{Encounter, World};
pub use worlds::Worlds;

use crate::base::error::Result;
use crate::game::record::{Record, RecordError};
use crate::game::{
    self, Check, Checking, Flag, Format, Given, Info, Negligible, Page, Player, Redact, Refusal,
    Setting, Summary,
};
use crate::seats::isolation::{Entrant, Seating};
use crate::seats::{House, Role};
use crate::terminal::Show;
use lineup::Lineup;
use plugin_api::Kind;
use plugin_api::abi::Ask;
use serde_json::{Value, value::RawValue};
use std::path::Path;
use std::sync::Arc;

pub static INFO: Info = Info {
    name: "critters",
    title: "Critters",
    about: "animals on a torus",
    competition: "Wolf tournament",
    place: "world",
    command: "critters",
    format: Format::Heats {
        seats_only: "wolves-only",
    },
    roles: &[
        Role::Bird,
        Role::Frog,
        Role::Mouse,
        Role::Turtle,
        Role::Wolf,
    ],
    seats: &[Role::Wolf],
    referee_version: 1,
    house_version: 1,
    homepage: false,
    page: Page {
        script: concat!(
            include_str!("assets/unpacker.js"),
            include_str!("assets/history.js"),
            include_str!("assets/map.js"),
            include_str!("assets/meetings.js"),
            include_str!("assets/critters.js")
        ),
        style: include_str!("assets/page.css"),
        markup: include_str!("assets/page.html"),
    },
    negligible: Negligible {
        least: 0.25,
        share: 0.02,
    },
    own: None,
};

impl game::Game for Rules {
    fn info(&self) -> &'static Info {
        &INFO
    }

    fn flags(&self) -> Vec<Flag> {
        Setting::flags(&settings::ALL, self)
    }

    fn with(&self, given: &Given, folder: &Path) -> Result<Arc<dyn game::Game>, Refusal> {
        Ok(Arc::new(Setting::apply(
            &settings::ALL,
            *self,
            given,
            folder,
        )?))
    }

    fn steps(&self) -> u32 {
        self.steps
    }

    fn house(&self, house: House, role: Role) -> Option<Entrant> {
        role.kind()
            .filter(|_| house == House::Plain)
            .map(lineup::house)
    }

    /// A world has no rounds: each has a seed of its own.
    fn play(
        &self,
        seating: &Seating,
        entrants: &[Entrant],
        seed: u64,
        _: u32,
    ) -> Result<Box<dyn game::Played>> {
        Ok(Box::new(
            Lineup::new(self, seed, entrants.to_vec())?.play(seating)?,
        ))
    }

    fn read(&self, record: &str) -> Result<Box<dyn game::Played>, RecordError> {
        Ok(Box::new(record::read(record)?))
    }

    /// A world is stored as its record.
    fn restore(
        &self,
        detail: &str,
        _: &Summary,
        _: &[&str],
        _: u64,
    ) -> Result<Box<dyn game::Played>, RecordError> {
        Ok(Record::of_game(detail, Arc::new(*self))?.games.remove(0))
    }

    fn check(&self, checking: &Checking, entrants: &[Entrant]) -> Result<Vec<Check>> {
        let each = entrants
            .iter()
            .map(|entrant| check::animal(self, checking, entrant));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }

    fn is_move(&self, ask: &Ask) -> bool {
        matches!(ask, Ask::Walk(_) | Ask::Decide { .. })
    }

    fn as_heats(&self) -> Option<&dyn game::HeatGame> {
        Some(self)
    }
}

impl game::HeatGame for Rules {
    fn admit(&self, packs: usize) -> Result<()> {
        Lineup::new(self, 0, vec![lineup::house(Kind::Wolf); packs]).map(drop)
    }

    fn fits_a_page(&self) -> bool {
        // Two players make one more pack of wolves than a plain world has.
        let critters = self.counts.iter().sum::<u32>() + self.count(Kind::Wolf);
        page::fits(critters.into(), self.steps)
    }

    fn describe(&self) -> String {
        let (variety, score) = (self.variety, self.variety.scored_by().to_lowercase());
        format!(" in the {variety} world, scored by {score}")
    }
}

impl game::Played for PlayedWorld {
    fn players(&self) -> Vec<Player<'_>> {
        let species = &self.game.setup.species;
        let player = |index: usize| Player {
            name: &species[index].owner,
            role: Role::of(species[index].kind),
            score: self.game.score(index),
            forfeit: self.game.standings[index].forfeit.as_ref(),
            conduct: &self.conduct[index],
        };
        (0..species.len()).map(player).collect()
    }

    fn deal(&self) -> (u64, u32) {
        (self.game.setup.seed, 1)
    }

    fn moves(&self) -> usize {
        self.game.tape.answers()
    }

    fn digest(&self) -> std::num::NonZeroU32 {
        game::digest(crate::game::record::encode_checks(&self.game.checks).as_bytes())
    }

    fn text(&self) -> String {
        report::text(self, true)
    }

    fn json(&self) -> Value {
        report::json(&self.game)
    }

    fn record(&self) -> Box<RawValue> {
        record::write(self)
    }

    fn detail(&self) -> String {
        game::record::file(&INFO, std::iter::once(self.record()))
    }

    fn verdict(&self) -> Option<String> {
        Some(self.game.verdict())
    }

    fn command(&self) -> String {
        self.game.command()
    }

    fn page(&self, room: usize) -> Result<Box<RawValue>> {
        page::data(self, room)
    }

    fn show(&self) -> Result<Box<dyn Show + '_>> {
        Ok(Box::new(terminal::WorldShow::new(self)?))
    }

    fn redact(&mut self, redact: &dyn Redact) {
        let (setup, standings) = (&mut self.game.setup, &mut self.game.standings);
        for (index, species) in setup.species.iter_mut().enumerate() {
            let forfeit = standings[index].forfeit.as_mut();
            redact.player(&mut species.owner, forfeit, &mut self.conduct[index]);
        }
        if redact.is_anonymous() {
            // A symbol may be its author's initial, and a pack's symbols may spell a name.
            let usual = |species: &Species| {
                let count = setup.rules.count(species.kind) as usize;
                std::iter::repeat_n(rules::usual_symbol(species.kind), count)
            };
            self.game.symbols = setup.species.iter().flat_map(usual).collect();
        }
    }
}
