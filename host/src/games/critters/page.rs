//! A world as the data that its page draws; `assets/types.d.ts` is the other side of it.

use super::Played;
use super::history::{History, Spot};
use crate::error::{Error, Result};
use crate::game::{Played as _, record};
use crate::text;
use crate::views::page::{Notes, SIGNS};
use serde_json::{json, value::RawValue};

/// The most critters times steps that a page holds, at a byte each.
const MAX_CRITTER_STEPS: u64 = 20_000_000;
/// Signs 0 to 24 are a shift.
const DEATH: usize = 25;

/// Whether a page can hold a world of this size.
pub fn fits(critters: u64, steps: u32) -> bool {
    critters * u64::from(steps) <= MAX_CRITTER_STEPS
}

pub fn data(played: &Played) -> Result<Box<RawValue>> {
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

    let mut history = History::of(game)?;
    let start = history.wind(0).to_vec();
    let mut ids: Vec<usize> = (0..start.len()).collect();
    ids.sort_by_cached_key(|&id| place(start[id].species));
    let critter = |&id: &usize| {
        let Spot { species, x, y, .. } = start[id];
        (place(species), x, y, text::narrow(game.symbols[id]))
    };
    let mut changes = String::with_capacity(history.changes.len());
    for step in history.changes.chunks(ids.len()) {
        for change in ids.iter().map(|&id| step[id]) {
            changes.extend(change.died().then_some(char::from(SIGNS[DEATH])));
            changes.push(SIGNS[usize::from(change.shift())].into());
        }
    }
    let species = |&index: &usize| {
        let (scores, player) = (&history.scores[index], players[index]);
        let steps = scores.iter().zip([0].iter().chain(scores));
        let gains = steps.map(|(&now, &before)| now as i64 - before as i64);
        json!({ "owner": player.name, "kind": player.role.name(), "gains": Vec::from_iter(gains) })
    };
    let notes = Notes::new(order.iter().map(|&index| players[index]));
    Ok(record::raw(&json!({
        "variety": rules.variety,
        "width": rules.width,
        "height": rules.height,
        "steps": rules.steps,
        "species": Vec::from_iter(order.iter().map(species)),
        "critters": Vec::from_iter(ids.iter().map(critter)),
        "changes": changes,
        "forfeits": notes.forfeits,
        "printed": notes.printed,
    })))
}
