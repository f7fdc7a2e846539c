//! A finished game. It holds its pictures, so it can be shown without the game's file.

use super::frames::{self, Frame};
use super::{Settings, terminal};
use crate::base::error::Result;
use crate::game::page::Notes;
use crate::game::record::{self, RecordError};
use crate::game::{self, Info, Player, Redact};
use crate::seats::{Conduct, Forfeit, Role};
use crate::terminal::Show;
use crate::text;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json, value::RawValue};
use std::cmp::Ordering;
use std::num::NonZeroU32;

pub struct PlayedCustom {
    pub info: &'static Info,
    pub entry: Entry,
}

/// As a record and the store hold it. Each pair is the first side's and then the second's.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub players: [String; 2],
    pub seed: u64,
    pub round: u32,
    /// See [`Deal`](super::rules::Deal).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_other_deal: bool,
    pub settings: Settings,
    /// The start, and then one for each move.
    pub frames: Vec<Frame>,
    pub forfeits: [Option<Forfeit>; 2],
    pub conduct: [Conduct; 2],
}

impl PlayedCustom {
    pub fn read(info: &'static Info, mut entry: Entry) -> Result<Self, RecordError> {
        if entry.frames.is_empty() || !entry.frames.iter().all(Frame::is_sound) {
            return Err(RecordError::Damaged("its pictures make no sense".into()));
        }
        entry.frames = entry.frames.into_iter().map(Frame::cleaned).collect();
        entry.players = entry.players.map(|name| text::one_line(&name));
        entry.forfeits = entry.forfeits.map(|one| one.map(record::clean_forfeit));
        entry.conduct = entry.conduct.map(record::clean_conduct);
        Ok(Self { info, entry })
    }

    /// As the game counts it, when it ended or was forfeited.
    fn score(&self) -> [i64; 2] {
        self.entry.frames.last().map_or([0; 2], |frame| frame.score)
    }

    /// `Greater` if the first side won. A forfeit loses.
    fn outcome(&self) -> Ordering {
        let [first, second] =
            [0, 1].map(|side| (self.entry.forfeits[side].is_none(), self.score()[side]));
        first.cmp(&second)
    }

    fn winner(&self) -> Option<&str> {
        let side = usize::from(self.outcome().is_lt());
        (self.outcome().is_ne() && self.entry.forfeits[side].is_none())
            .then(|| &*self.entry.players[side])
    }

    pub fn ending(&self) -> String {
        let [first, second] = self.score();
        let steps = text::count(self.entry.frames.len() - 1, "step");
        match self.winner() {
            _ if self.entry.forfeits.iter().any(Option::is_some) => {
                "A forfeit ends the game.".into()
            }
            Some(winner) => format!(
                "{winner} wins {} to {}, in {steps}.",
                first.max(second),
                first.min(second)
            ),
            None => format!("It is a draw at {first} each, in {steps}."),
        }
    }
}

impl game::Played for PlayedCustom {
    fn players(&self) -> Vec<Player<'_>> {
        let player = |side: usize| Player {
            name: &self.entry.players[side],
            role: Role::Player,
            score: (self.outcome() as i64 + 1) as u64,
            forfeit: self.entry.forfeits[side].as_ref(),
            conduct: &self.entry.conduct[side],
        };
        [0, 1].map(player).into()
    }

    fn deal(&self) -> (u64, u32) {
        (self.entry.seed, self.entry.round)
    }

    fn out_of(&self) -> u64 {
        2
    }

    fn moves(&self) -> usize {
        self.entry.frames.len() - 1
    }

    fn digest(&self) -> NonZeroU32 {
        let mut bytes = Vec::new();
        self.entry
            .frames
            .iter()
            .for_each(|frame| frame.spell_into(&mut bytes));
        bytes.extend(
            self.entry
                .forfeits
                .iter()
                .map(|one| u8::from(one.is_some())),
        );
        game::digest(&bytes)
    }

    fn text(&self) -> String {
        let [first, second] = &self.entry.players;
        let mut parts = vec![format!(
            "{first} (first side) against {second} (second side)"
        )];
        parts.extend(self.players().iter().filter_map(Player::explanation));
        parts.extend(
            self.picture()
                .into_iter()
                .flat_map(|picture| [picture, self.ending()]),
        );
        parts.join("\n\n")
    }

    fn picture(&self) -> Option<String> {
        let has_begun = self
            .entry
            .forfeits
            .iter()
            .flatten()
            .all(|forfeit| forfeit.step > 0);
        has_begun.then(|| frames::spell(&frames::picture_after(&self.entry.frames, None)))
    }

    fn json(&self) -> Value {
        let Entry {
            players,
            frames,
            forfeits,
            ..
        } = &self.entry;
        let forfeit = |side: usize| {
            let mut forfeit = json!(forfeits[side].as_ref()?);
            forfeit["side"] = self.info.side_key(side).into();
            Some(forfeit)
        };
        json!({
            "first": players[0],
            "second": players[1],
            "score": self.score(),
            "winner": self.winner(),
            "steps": self.moves(),
            "moves": Vec::from_iter(frames[1..].iter().map(|frame| &frame.chosen)),
            "final": Vec::from_iter(self.picture().unwrap_or_default().lines()),
            "forfeits": Vec::from_iter((0..2).filter_map(forfeit)),
        })
    }

    fn record(&self) -> Box<RawValue> {
        record::raw(&self.entry)
    }

    fn detail(&self) -> String {
        record::json(&self.entry)
    }

    fn command(&self) -> String {
        let Entry {
            players,
            seed,
            round,
            settings,
            ..
        } = &self.entry;
        super::commands(self.info, settings).rounds(
            self.info,
            players.each_ref().map(String::as_str),
            *seed,
            *round..round.saturating_add(1),
        )
    }

    fn page(&self, _: usize) -> Result<Box<RawValue>> {
        #[derive(Serialize)]
        struct CustomGame<'a> {
            players: &'a [String; 2],
            frames: &'a [Frame],
            ending: String,
            #[serde(flatten)]
            notes: Notes<'a>,
        }
        Ok(record::raw(&CustomGame {
            players: &self.entry.players,
            frames: &self.entry.frames,
            ending: self.ending(),
            notes: Notes::new(self.players()),
        }))
    }

    fn show(&self) -> Result<Box<dyn Show + '_>> {
        Ok(Box::new(terminal::Watched::new(self)))
    }

    fn redact(&mut self, redact: &dyn Redact) {
        let Entry {
            players,
            forfeits,
            conduct,
            ..
        } = &mut self.entry;
        for side in 0..2 {
            redact.player(
                &mut players[side],
                forfeits[side].as_mut(),
                &mut conduct[side],
            );
        }
    }
}
