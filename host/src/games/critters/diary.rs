//! Each critter's meetings, round by round, for the page. `assets/history.js` unpacks them.

use super::packer::Packer;
use super::{Encounter, World, WorldLog};
use serde::Serialize;

/// After this many meetings, a world's later steps are in no diary. It bounds the host's memory.
const MAX_MEETINGS: usize = 2_000_000;

// What a number is, as the first part of its context.
const GAP: usize = 0;
const OTHER: usize = 1;
const SIDE: usize = 2;
const ROUNDS: usize = 3;
const CHOICES: usize = 4;

/// The meetings of a world.
#[derive(Default)]
pub struct Diaries {
    /// Each with its step.
    all: Vec<(u32, Encounter)>,
    /// For each critter, its places in `all`.
    by_critter: Vec<Vec<u32>>,
    /// The last step that is held.
    until: u32,
}

/// The diaries of one species' critters, in order, as far as there was room.
#[derive(Serialize)]
pub struct Packed {
    code: String,
    /// For each critter that has one, the last step that it covers.
    until: Vec<u32>,
}

/// What a page calls a critter and its species.
#[derive(Clone, Copy, Default)]
pub struct Label {
    pub critter: usize,
    pub species: usize,
}

impl Diaries {
    pub fn add(&mut self, step: u32, world: &World) {
        if self.all.len() >= MAX_MEETINGS {
            return;
        }
        self.by_critter.resize(world.critters().len(), Vec::new());
        for encounter in &world.encounters {
            for critter in encounter.pair {
                self.by_critter[critter as usize].push(self.all.len() as u32);
            }
            self.all.push((step, encounter.clone()));
        }
        self.until = step;
    }

    /// Stops at the end of the step in which it passes `room` digits. `labels` has one for each critter.
    pub fn pack(&self, game: &WorldLog, labels: &[Label], species: usize, room: usize) -> Packed {
        let (mut packer, mut until) = (Packer::new(), Vec::new());
        for id in (0..labels.len()).filter(|&id| labels[id].species == species) {
            let (mut last_step, mut last_other, mut covered) = (0, usize::MAX, self.until);
            for &place in &self.by_critter[id] {
                let (step, Encounter { pair, choices }) = &self.all[place as usize];
                if *step > last_step && packer.size() >= room {
                    covered = step - 1;
                    break;
                }
                let side = usize::from(pair[1] as usize == id);
                let other = labels[pair[1 - side] as usize];
                packer.put(&[GAP], (step - last_step + 1) as usize);
                let is_new = other.critter != last_other;
                packer.put(&[OTHER], usize::from(is_new) * (other.critter + 1));
                packer.put(&[SIDE], side);
                packer.put(&[ROUNDS], choices.len() / 2);
                let mut before = 4;
                for at in choices.clone().step_by(2) {
                    let choice = |side| usize::from(game.tape.get(at + side).unwrap_or(0));
                    let both = 2 * choice(side) + choice(1 - side);
                    packer.put(&[CHOICES, other.species, before], both);
                    before = both;
                }
                (last_step, last_other) = (*step, other.critter);
            }
            packer.put(&[GAP], 0);
            until.push(covered);
            if packer.size() >= room {
                break;
            }
        }
        let code = packer.finish();
        Packed { code, until }
    }
}
