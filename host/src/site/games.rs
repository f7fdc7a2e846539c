//! The site's files of games, and how many it has room for. The replay page loads the directory and
//! then one file, with script tags, as `file://` demands.

use super::index::{Extremes, Listed};
use super::links::Address;
use super::public::Public;
use super::{Site, bracket, save};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::competition::{Bout, Results};
use crate::game::record::Record;
use crate::game::{HeatGame, page};
use serde::Serialize;
use serde_json::json;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::mpsc;
use std::thread;

const MATCH_UPS_IN_A_FILE: usize = 100;
/// Heats that are nobody's best or worst get replays until there are this many, as each takes time.
const ENOUGH_HEATS: usize = 100;
/// A generous size for one row on a player's page, without the names in it.
const ROW_BYTES: usize = 300;
const SAMPLE_SIZE: usize = 100;

/// `SiteBout` in `assets/pages/address.js`.
#[derive(Serialize)]
struct Replay<'a> {
    key: String,
    id: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    stage: Option<&'a String>,
    rounds: Vec<page::Round>,
}

/// How many of the first rounds can be listed in `room` bytes, judged by a sample. It is at least one.
pub fn rounds_that_fit(results: &Results, public: &Public, room: usize) -> Result<u32> {
    let (contest, mut bytes) = (&results.contest, 0);
    let round = &contest.bouts[..contest.bouts.partition_point(|bout| bout.round == 1)];
    let sample: Vec<&Bout> = round
        .iter()
        .step_by(round.len() / SAMPLE_SIZE + 1)
        .collect();
    for &bout in &sample {
        bytes += match contest.game.match_ups() {
            Some(_) => {
                let rounds = rounds(public, bout, results.record(&[bout])?)?;
                rows_bytes(public, bout) + page::script_json(&rounds).len()
            }
            // Seven eighths are kept for the replays that only some heats have.
            None => 8 * rows_bytes(public, bout),
        };
    }
    let fit = room / (bytes * round.len() / sample.len().max(1)).max(1);
    Ok(fit.clamp(1, contest.rounds() as usize) as u32)
}

/// What a bout adds to the site besides its games.
fn rows_bytes(public: &Public, bout: &Bout) -> usize {
    bout.players.len() * (ROW_BYTES + 3 * Address::of(bout, public).fragment().len())
}

fn rounds(public: &Public, bout: &Bout, mut record: Record) -> Result<Vec<page::Round>> {
    public.publish(&mut record);
    page::rounds(&record, public.command(bout))
}

/// Writes every listed match-up, or as many heats as fit in `room` beside the lists. Returns their
/// places in the index.
pub fn write(site: &Site, room: usize) -> Result<Vec<usize>> {
    let (public, bouts) = (&site.public, &site.index.bouts);
    let key = |place: usize| Address::of(bouts[place].bout, public).key();
    let (mut places, per_file, room) = match site.results.contest.game.match_ups() {
        Some(_) => {
            let mut places = Vec::from_iter(0..bouts.len());
            // In the order in which JavaScript compares them.
            places.sort_by_cached_key(|&place| Vec::from_iter(key(place).encode_utf16()));
            (places, MATCH_UPS_IN_A_FILE, None)
        }
        None => {
            let lists = bouts.iter().map(|one| rows_bytes(public, one.bout)).sum();
            (wanted_heats(site), 1, Some(room.saturating_sub(lists)))
        }
    };
    files::create_folder(&site.folder.join("games"))?;
    let written = write_files(site, &Vec::from_iter(places.chunks(per_file)), room)?;
    places.truncate(written * per_file);
    let firsts = Vec::from_iter(places.chunks(per_file).map(|file| key(file[0])));
    let directory = page::script_json(&json!({ "edition": site.edition, "firsts": firsts }));
    let script = format!("receiveDirectory({directory});\n");
    save(&site.folder.join("games/directory.js"), &script)?;
    Ok(places)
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

/// Returns how many of the files it wrote: all, unless `room` is given and runs out.
///
/// Reads on this thread, which has the store, while another encodes and writes. Only a few files'
/// games are in memory at once.
fn write_files(site: &Site, files: &[&[usize]], mut room: Option<usize>) -> Result<usize> {
    let (results, public, bouts) = (site.results, &site.public, &site.index.bouts);
    let (folder, stages) = (site.folder.join("games"), bracket::stage_of_each(results));
    let replay = |(&place, record): (&usize, Record)| {
        let Listed { bout, id, .. } = bouts[place];
        Ok(Replay {
            key: Address::of(bout, public).key(),
            id,
            stage: stages.get(&bout.seed),
            rounds: rounds(public, bout, record)?,
        })
    };
    let _snapshot = results.store.snapshot()?;
    let (send, receive) = mpsc::sync_channel::<Vec<Record>>(2);
    thread::scope(|scope| {
        let write = || {
            for (number, (places, records)) in files.iter().zip(receive).enumerate() {
                let replays: Result<Vec<_>> = places.iter().zip(records).map(replay).collect();
                let script =
                    replays.map(|all| format!("receiveGames({});\n", page::script_json(&all)));
                match (&mut room, &script) {
                    (Some(room), Ok(script)) if script.len() <= *room => *room -= script.len(),
                    // A heat that is too large for any page is refused, and so would the rest be.
                    (Some(_), _) => return Ok(number),
                    (None, _) => {}
                }
                save(&folder.join(format!("{number}.js")), &script?)?;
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
