//! A world as the data that its page draws; `assets/types.d.ts` is the other side of it.

use super::diary::{Diaries, Label};
use super::history::{History, Spot};
use super::packer::Packer;
use super::{PlayedWorld, Variety, WorldLog, payoff, report};
use crate::base::error::{Error, Result};
use crate::game::page::Notes;
use crate::game::{Played as _, record};
use crate::text;
use plugin_api::{Choice, Kind};
use serde_json::{json, value::RawValue};

/// The most critters times steps that a page holds. A browser needs a byte for each.
const MAX_CRITTER_STEPS: u64 = 20_000_000;
/// A pack of wolves gets this many times another species' room for diaries.
const WOLF_SHARES: usize = 8;

// What a number is, as the first part of its context.
const SHIFT: usize = 0;
const FATE: usize = 1;
const GAIN: usize = 2;
const FALLS: usize = 3;

/// Whether a page can hold a world of this size.
pub fn fits(critters: u64, steps: u32) -> bool {
    critters * u64::from(steps) <= MAX_CRITTER_STEPS
}

/// The diaries get what the rest leaves of `room`, and at least a fifth of it.
pub fn data(played: &PlayedWorld, room: usize) -> Result<Box<RawValue>> {
    let (game, players) = (&played.game, played.players());
    let (rules, population) = (&game.setup.rules, game.setup.population());
    if !fits(population, rules.steps) {
        return Err(Error::Failed(format!(
            "{population} critters times {} steps is more than the {MAX_CRITTER_STEPS} that a page can hold. Lower --count or --steps, or use --watch.",
            rules.steps
        )));
    }
    // The referee's order is that of the usernames, which an anonymous site must not show.
    let mut order: Vec<usize> = (0..players.len()).collect();
    order.sort_by_key(|&index| (players[index].role, players[index].name));
    let place = |index: usize| order.iter().take_while(|&&other| other != index).count();

    let mut diaries = Diaries::default();
    let mut history = History::of(game, &mut |step, world| diaries.add(step, world))?;
    let start = history.wind(0).to_vec();
    let mut ids: Vec<usize> = (0..start.len()).collect();
    ids.sort_by_cached_key(|&id| place(start[id].species));
    let mut labels = vec![Label::default(); ids.len()];
    for (critter, &id) in ids.iter().enumerate() {
        let species = place(start[id].species);
        labels[id] = Label { critter, species };
    }
    let critter = |&id: &usize| {
        let Spot { x, y, .. } = start[id];
        (labels[id].species, x, y, text::narrow(game.symbols[id]))
    };

    let shares = |&index: &usize| match game.setup.species[index].kind {
        Kind::Wolf => WOLF_SHARES,
        _ => 1,
    };
    let (changes, scores) = (changes(&history, &ids, &labels), scores(&history, &order));
    let left = room.saturating_sub(changes.len() + scores.len());
    let share = left.max(room / 5) / order.iter().map(shares).sum::<usize>();
    let species = |&index: &usize| {
        let meetings = order.iter().map(|&other| totals(game, index, other));
        json!({
            "owner": players[index].name,
            "kind": players[index].role.name(),
            "meetings": Vec::from_iter(meetings),
            "diaries": diaries.pack(game, &labels, place(index), share * shares(&index)),
        })
    };
    let mut notes = Notes::new(order.iter().map(|&index| players[index]));
    for fault in &mut notes.forfeits {
        fault.text += report::AFTER_A_FORFEIT;
    }
    let choices = [Choice::Cooperate, Choice::Defect];
    Ok(record::raw(&json!({
        "variety": rules.variety,
        "width": rules.width,
        "height": rules.height,
        "steps": rules.steps,
        "payoffs": choices.map(|mine| choices.map(|theirs| payoff(mine, theirs))),
        "species": Vec::from_iter(order.iter().map(species)),
        "critters": Vec::from_iter(ids.iter().map(critter)),
        "changes": changes,
        "scores": scores,
        "forfeits": notes.forfeits,
        "printed": notes.printed,
        "marks": notes.marks,
        "dropped": notes.dropped,
    })))
}

/// What each step did to each critter, critter by critter.
fn changes(history: &History, ids: &[usize], labels: &[Label]) -> String {
    let mut packer = Packer::new();
    for &id in ids {
        let (species, mut shift, mut run, mut fate) = (labels[id].species, 0, 0, 0);
        for change in history.changes[id..].iter().step_by(ids.len()) {
            let (next_shift, next_fate) = (change.shift().into(), change.fate() as usize);
            packer.put(&[SHIFT, species, shift, run, fate], next_shift);
            packer.put(&[FATE, species, next_shift, fate], next_fate);
            run = if next_shift == shift {
                run.min(4) + 1
            } else {
                0
            };
            (shift, fate) = (next_shift, next_fate);
        }
    }
    packer.finish()
}

/// How each step changed each species' score, from the start.
fn scores(history: &History, order: &[usize]) -> String {
    let mut packer = Packer::new();
    for (species, &index) in order.iter().enumerate() {
        let scores = &history.scores[index];
        for (&now, &before) in scores.iter().zip([0].iter().chain(scores)) {
            packer.put(&[GAIN, species], now.abs_diff(before) as usize);
            packer.put(&[FALLS], usize::from(now < before));
        }
    }
    packer.finish()
}

/// All the meetings of one species with another: how many, the dollars or fights that it won, how
/// often it chose, and how often that was to cooperate. In a meeting within a species, both count.
fn totals(game: &WorldLog, own: usize, other: usize) -> [u64; 4] {
    let pair = [own.min(other), own.max(other)];
    let Some(meeting) = game.meetings.iter().find(|one| one.species == pair) else {
        return [0; 4];
    };
    let sum = |each: [u64; 2]| {
        (0..2)
            .filter(|&side| pair[side] == own)
            .map(|side| each[side])
            .sum()
    };
    let won = match game.setup.rules.variety {
        Variety::Simple => meeting.survived,
        Variety::Complex => meeting.money,
    };
    [
        meeting.count,
        sum(won),
        sum([meeting.rounds; 2]),
        sum(meeting.cooperated),
    ]
}
