//! The site's files of games, and how many it has room for. The replay page loads the directory and
//! then one file, with script tags, as `file://` demands.

use super::index::{Extremes, Listed};
use super::links::Address;
use super::public::Public;
use super::{Site, bracket, save};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::competition::{Bout, Results};
use crate::game::match_up::MatchUp;
use crate::game::record::Record;
use crate::game::{HeatGame, page};
use crate::seats::is_zero;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::mpsc;
use std::thread;

/// A file holds this many match-ups, or about this many bytes of long ones.
const MATCH_UPS_IN_A_FILE: usize = 100;
pub const FILE_BYTES: usize = 500_000;
/// Heats that are nobody's best or worst get replays until there are this many, as each takes time.
const ENOUGH_HEATS: usize = 100;
/// A generous size for one row on a player's page, without the names in it.
const ROW_BYTES: usize = 300;
/// A longer list would make a player's page slow.
const MAX_LISTED_ROUNDS: usize = 1000;
const SAMPLE_SIZE: usize = 100;

/// `SiteBout` in `assets/pages/address.js`.
#[derive(Serialize, Deserialize)]
pub struct Replay<Rounds> {
    pub key: String,
    pub id: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stage: Option<String>,
    /// On whom it counts for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Whether it is a late entry's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub newer: bool,
    /// For how many editions no page has linked to it.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub age: u64,
    pub rounds: Rounds,
}

/// What stands around the list in a file of games.
pub const CALL: [&str; 2] = ["receiveGames(", ");\n"];

/// What the site has room for, judged by a sample.
pub struct Room {
    bytes: usize,
    /// The usual size of a match-up's replay.
    replay_bytes: usize,
    /// How many of the first rounds can be listed. It is at least one.
    pub rounds: u32,
}

impl Room {
    pub fn new(results: &Results, public: &Public, bytes: usize) -> Result<Self> {
        let contest = &results.contest;
        let round = &contest.bouts[..contest.bouts.partition_point(|bout| bout.round == 1)];
        let sample = Vec::from_iter(round.iter().step_by(round.len() / SAMPLE_SIZE + 1));
        let (mut rows, mut replays) = (0, 0);
        for &bout in &sample {
            rows += rows_bytes(public, bout);
            replays += match contest.game.match_ups() {
                Some(_) => {
                    page::script_json(&rounds(public, bout, results.record(&[bout])?)?).len()
                }
                // Seven eighths are kept for the replays that only some heats have.
                None => 7 * rows_bytes(public, bout),
            };
        }
        let count = sample.len().max(1);
        // Several rounds of match-ups are summed up in a row for each opponent.
        let is_summed = contest.game.match_ups().is_some() && contest.rounds() > 1;
        let bytes = bytes.saturating_sub(usize::from(is_summed) * 2 * round.len() * ROW_BYTES);
        let fit = bytes / ((rows + replays) * round.len() / count).max(1);
        Ok(Self {
            bytes,
            replay_bytes: (replays / count).max(1),
            rounds: fit
                .min(MAX_LISTED_ROUNDS)
                .clamp(1, contest.rounds() as usize) as u32,
        })
    }
}

/// That in which JavaScript compares keys.
pub fn order_of(key: &str) -> Vec<u16> {
    key.encode_utf16().collect()
}

/// What a bout adds to the site besides its games.
fn rows_bytes(public: &Public, bout: &Bout) -> usize {
    bout.players.len() * (ROW_BYTES + 3 * Address::of(bout, public).fragment().len())
}

fn rounds(public: &Public, bout: &Bout, mut record: Record) -> Result<Vec<page::Round>> {
    public.publish(&mut record);
    page::rounds(&record, public.command(bout))
}

/// Writes as many replays as fit beside the lists. Returns their places in the index, and the first key in each file.
pub fn write(site: &Site, room: &Room) -> Result<(Vec<usize>, Vec<String>)> {
    let (public, bouts) = (&site.public, &site.index.bouts);
    let key = |place: usize| Address::of(bouts[place].bout, public).key();
    let lists = bouts.iter().map(|one| rows_bytes(public, one.bout)).sum();
    let left = room.bytes.saturating_sub(lists);
    let (mut places, per_file) = match site.results.contest.game.match_ups() {
        Some(_) => {
            let mut places = wanted_match_ups(site, left / room.replay_bytes);
            places.sort_by_cached_key(|&place| order_of(&key(place)));
            let per_file = FILE_BYTES / room.replay_bytes;
            (places, per_file.clamp(1, MATCH_UPS_IN_A_FILE))
        }
        None => (wanted_heats(site), 1),
    };
    files::create_folder(&site.folder.join("games"))?;
    let written = write_files(site, &Vec::from_iter(places.chunks(per_file)), left)?;
    places.truncate(written * per_file);
    let firsts = Vec::from_iter(places.chunks(per_file).map(|file| key(file[0])));
    Ok((places, firsts))
}

/// All of them if so many `fit`. Otherwise the playoff, everyone's worst match-up, everyone's next worst,
/// and so on.
fn wanted_match_ups(site: &Site, fit: usize) -> Vec<usize> {
    let bouts = &site.index.bouts;
    let mut places = Vec::from_iter(0..bouts.len());
    if fit >= places.len() {
        return places;
    }
    let mut by_entry = vec![Vec::new(); site.public.names.len()];
    for (place, listed) in bouts.iter().enumerate() {
        let scores = listed.match_up.map_or([None; 2], MatchUp::scores);
        for (&entry, score) in listed.players.iter().zip(scores) {
            by_entry[entry].push((score, place));
        }
    }
    let mut turns = vec![usize::MAX; bouts.len()];
    for own in &mut by_entry {
        own.sort_unstable();
        for (turn, &(_, place)) in own.iter().enumerate() {
            turns[place] = turns[place].min(turn);
        }
    }
    places.sort_by_key(|&place| (!bouts[place].bout.playoff, turns[place]));
    // The sample may have been of shorter games than these.
    places.truncate(fit - fit / 10);
    places
}

/// The playoff, everyone's worst heat, everyone's best, and then some others.
fn wanted_heats(site: &Site) -> Vec<usize> {
    let index = &site.index;
    let heats = site.results.contest.settings.game.as_heats();
    if !heats.is_some_and(HeatGame::fits_a_page) {
        return Vec::new();
    }
    let seeds = |seed: fn(&Extremes) -> u64| -> HashSet<u64> {
        index.extremes.iter().flatten().map(seed).collect()
    };
    let (worst, best) = (seeds(|own| own.worst.seed), seeds(|own| own.best.seed));
    let claims = |Listed { bout, .. }: &Listed| {
        [
            bout.playoff,
            worst.contains(&bout.seed),
            best.contains(&bout.seed),
        ]
    };
    let mut places = Vec::from_iter(0..index.bouts.len());
    places.sort_by_key(|&at| {
        (
            Reverse(claims(&index.bouts[at])),
            index.bouts[at].bout.round,
        )
    });
    let claimed = places.partition_point(|&at| claims(&index.bouts[at]).contains(&true));
    places.truncate(claimed.max(ENOUGH_HEATS));
    places
}

/// Returns how many of the files it wrote: all, unless `room` runs out.
///
/// Reads on this thread, which has the store, while another encodes and writes. Only a few files'
/// games are in memory at once.
fn write_files(site: &Site, files: &[&[usize]], mut room: usize) -> Result<usize> {
    let (results, public, bouts) = (site.results, &site.public, &site.index.bouts);
    let late = &site.index.late;
    let (folder, stages) = (site.folder.join("games"), bracket::stage_of_each(results));
    let replay = |(&place, record): (&usize, Record)| {
        let Listed { bout, id, .. } = bouts[place];
        Ok(Replay {
            key: Address::of(bout, public).key(),
            id,
            stage: stages.get(&bout.seed).cloned(),
            note: public.standing_of(bout),
            newer: bout.players.iter().any(|entry| late.contains(entry)),
            age: 0,
            rounds: rounds(public, bout, record)?,
        })
    };
    let _snapshot = results.store.snapshot()?;
    let (send, receive) = mpsc::sync_channel::<Vec<Record>>(2);
    thread::scope(|scope| {
        let write = || {
            for (number, (places, records)) in files.iter().zip(receive).enumerate() {
                let replays: Result<Vec<_>> = places.iter().zip(records).map(replay).collect();
                let script = replays.map(|all| CALL.join(&page::script_json(&all)));
                // A heat that is too large for any page is refused, and so would the rest be.
                let Some(script) = script.ok().filter(|script| script.len() <= room) else {
                    return Ok(number);
                };
                room -= script.len();
                save(&folder.join(format!("{number}.js")), &script)?;
            }
            Ok(files.len())
        };
        let writer = thread::Builder::new().spawn_scoped(scope, write);
        let writer = writer.map_err(|cause| {
            Error::Failed(format!(
                "cannot start a thread to write the site: {cause}. Allow more processes (`ulimit -u`), or add --no-site."
            ))
        })?;
        let send = send;
        for places in files {
            let records = places.iter().map(|&at| results.record(&[bouts[at].bout]));
            if send.send(records.collect::<Result<_>>()?).is_err() {
                break;
            }
        }
        drop(send);
        let outcome = writer.join();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
