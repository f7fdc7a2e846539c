//! The site's files of games. The replay page loads one with a script tag, as `file://` demands.

use super::index::Listed;
use super::public::Public;
use super::{Site, save};
use crate::competition::{Bout, Results};
use crate::error::{Error, Result};
use crate::files;
use crate::game::record::{self, Record};
use crate::views::page;
use serde_json::value::RawValue;
use std::sync::mpsc;
use std::thread;

/// What the lists of bouts and their replays may take up. With the rest, a site stays under 100 MB.
const BUDGET_BYTES: usize = 80_000_000;
/// A generous size for one row on a player's page, and for each name in it.
const ROW_BYTES: [usize; 2] = [350, 30];
const SAMPLE_SIZE: usize = 100;

/// How many of the first rounds the site has room for, judged by a sample. It is at least one.
pub fn rounds_that_fit(results: &Results, public: &Public) -> Result<u32> {
    let (contest, mut bytes) = (&results.contest, 0);
    let round = &contest.bouts[..contest.bouts.partition_point(|bout| bout.round == 1)];
    let sample: Vec<&Bout> = round
        .iter()
        .step_by(round.len() / SAMPLE_SIZE + 1)
        .collect();
    for &bout in &sample {
        bytes += bout.players.len() * (ROW_BYTES[0] + ROW_BYTES[1] * bout.players.len());
        if contest.game.match_ups().is_some() {
            bytes += replay(public, bout, results.record(&[bout])?)?.get().len();
        }
    }
    let fit = BUDGET_BYTES / (bytes * round.len() / sample.len().max(1)).max(1);
    Ok(fit.clamp(1, contest.rounds() as usize) as u32)
}

fn replay(public: &Public, bout: &Bout, mut record: Record) -> Result<Box<RawValue>> {
    public.publish(&mut record);
    Ok(record::raw(&page::rounds(&record, public.command(bout))?))
}

/// Reads on this thread, which has the store, while another encodes and writes. Only a few files'
/// games are in memory at once.
pub fn write(site: &Site) -> Result<()> {
    let (results, public, index) = (site.results, &site.public, &site.index);
    let folder = site.folder.join("games");
    files::create_folder(&folder)?;
    let files = || index.bouts[index.first_replay..].chunks(index.per_file);
    let replay = |(listed, record): (&Listed, Record)| replay(public, listed.bout, record);
    let _snapshot = results.store.snapshot()?;
    let (send, receive) = mpsc::sync_channel::<Vec<Record>>(2);
    thread::scope(|scope| {
        let write = || {
            for (number, (bouts, records)) in files().zip(receive).enumerate() {
                let replays: Vec<_> = bouts
                    .iter()
                    .zip(records)
                    .map(replay)
                    .collect::<Result<_>>()?;
                let script = format!("receiveGames({number},{});\n", page::script_json(&replays));
                save(&folder.join(format!("{number}.js")), &script)?;
            }
            Ok(())
        };
        let writer = thread::Builder::new().spawn_scoped(scope, write);
        let writer = writer.map_err(|cause| {
            Error::Failed(format!(
                "cannot start a thread to write the site: {cause}. Allow more processes (`ulimit -u`), or add --no-site."
            ))
        })?;
        let send = send;
        for bouts in files() {
            let records = bouts.iter().map(|listed| results.record(&[listed.bout]));
            if send.send(records.collect::<Result<_>>()?).is_err() {
                break;
            }
        }
        drop(send);
        let outcome = writer.join();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
