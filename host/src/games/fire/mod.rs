//! Forest fire: Offense against Defense.

mod board;
pub mod house;
mod page;
mod played;
pub mod record;
mod referee;
mod replay;
mod report;
mod rules;
mod settings;
mod start;
mod stored;
mod terminal;
mod turn;

pub use played::{Act, FireLog, PlayedFire};
pub use referee::{Deal, play};
pub use replay::Frame;
pub use rules::{Forest, MAX_STEPS, ROLES, Rules};
pub use start::Start;

use crate::base::error::Result;
use crate::game::check::match_ups;
use crate::game::record::RecordError;
use crate::game::{
    self, Check, Checking, Flag, Format, Given, Info, Negligible, Page, Player, Redact, Refusal,
    Setting, Summary, Words,
};
use crate::seats::isolation::{Entrant, Seating};
use crate::seats::{House, Role, Side};
use crate::terminal::{Prompt, Show};
use plugin_api::abi::Ask;
use serde_json::{Value, value::RawValue};
use std::num::NonZeroU32;
use std::path::Path;
use std::sync::Arc;

static INFO: Info = Info {
    name: "fire",
    title: "Forest fire",
    about: "Offense against Defense",
    competition: "Forest fire",
    place: "forest",
    command: "play",
    format: Format::MatchUps(Words {
        unit: "tree",
        scores: "burns",
        scored: "burned",
        margin: "tree-score",
        pot: None,
        draw: 0.0,
        legend: "T unburnt  i ignited  B burning  # burnt  D doused  P Pyromaniac  1 2 fighters",
    }),
    roles: &ROLES,
    seats: &ROLES,
    referee_version: 1,
    house_version: 1,
    homepage: true,
    page: Page {
        script: concat!(
            include_str!("assets/forest.js"),
            include_str!("assets/fire.js")
        ),
        style: include_str!("assets/page.css"),
        markup: include_str!("assets/page.html"),
    },
    negligible: Negligible {
        least: 0.25,
        share: 0.0,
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
        let rules = Setting::apply(&settings::ALL, *self, given, folder)?;
        settings::refuse_conflict(given)?;
        Ok(Arc::new(rules))
    }

    fn steps(&self) -> u32 {
        self.steps
    }

    fn house(&self, house: House, role: Role) -> Option<Entrant> {
        let mut makers = house::makers(house).into_iter();
        Some(Entrant::house(
            house,
            makers.find(|maker| maker.role == role)?,
        ))
    }

    fn play(
        &self,
        seating: &Seating,
        entrants: &[Entrant],
        seed: u64,
        round: u32,
    ) -> Result<Box<dyn game::Played>> {
        let seat = |side: usize| seating.seat(&entrants[side], None);
        let mut seats = [seat(0)?, seat(1)?];
        let mut game = play(&Deal::new(self, seed, round), seats.each_mut())?;
        let [offense, defense] = seats;
        let conduct = [
            offense.finish(game.forfeit_mut(Side::First)),
            defense.finish(game.forfeit_mut(Side::Second)),
        ];
        Ok(Box::new(PlayedFire {
            players: [0, 1].map(|side| entrants[side].name.clone()),
            seed,
            round,
            game,
            conduct,
        }))
    }

    fn read(&self, record: &str) -> Result<Box<dyn game::Played>, RecordError> {
        Ok(Box::new(record::read(record)?))
    }

    fn restore(
        &self,
        detail: &str,
        summary: &Summary,
        names: &[&str],
        seed: u64,
    ) -> Result<Box<dyn game::Played>, RecordError> {
        Ok(Box::new(stored::read(self, detail, summary, names, seed)?))
    }

    fn check(&self, checking: &Checking, entrants: &[Entrant]) -> Result<Vec<Check>> {
        let variants = settings::other_forests(self);
        match_ups::check(Arc::new(*self), &variants, &House::ALL, checking, entrants)
    }

    fn is_move(&self, ask: &Ask) -> bool {
        matches!(ask, Ask::Move(..))
    }

    fn prompt(&self, ask: &Ask) -> Prompt {
        turn::prompt(ask)
    }
}

impl game::Played for PlayedFire {
    fn players(&self) -> Vec<Player<'_>> {
        let player = |side: Side| Player {
            name: &self.players[side],
            role: ROLES[side],
            score: self.game.board.burned() as u64,
            forfeit: self.game.forfeit(side),
            conduct: &self.conduct[side],
        };
        Side::BOTH.map(player).into()
    }

    fn deal(&self) -> (u64, u32) {
        (self.seed, self.round)
    }

    fn out_of(&self) -> u64 {
        self.game.forest.len() as u64
    }

    fn moves(&self) -> usize {
        self.game.moves.len()
    }

    fn digest(&self) -> NonZeroU32 {
        game::digest(Act::spell(&self.game.moves).as_bytes())
    }

    fn text(&self) -> String {
        report::text(self)
    }

    fn picture(&self) -> Option<String> {
        (self.game.steps > 0).then(|| self.game.board.to_string())
    }

    fn json(&self) -> Value {
        report::json(self)
    }

    fn record(&self) -> Box<RawValue> {
        record::write(self)
    }

    fn detail(&self) -> String {
        stored::write(self)
    }

    fn command(&self) -> String {
        record::command(self)
    }

    fn page(&self, _: usize) -> Result<Box<RawValue>> {
        Ok(page::data(self))
    }

    fn show(&self) -> Result<Box<dyn Show + '_>> {
        Ok(Box::new(terminal::FireShow::new(self)))
    }

    fn redact(&mut self, redact: &dyn Redact) {
        let players = self.players.iter_mut().zip(&mut self.conduct);
        for (side, (name, conduct)) in Side::BOTH.into_iter().zip(players) {
            redact.player(name, self.game.forfeit_mut(side), conduct);
        }
    }
}
