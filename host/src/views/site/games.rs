//! The site's files of games. The replay page loads one with a script tag, as `file://` demands.

use super::index::Listed;
use super::{Site, save};
use crate::error::Result;
use crate::files;
use crate::game::record::Record;
use crate::views::page;
use std::sync::mpsc;
use std::thread;

/// Reads on this thread, which has the store, while another encodes and writes. Only a few files'
/// games are in memory at once.
pub fn write(site: &Site) -> Result<()> {
    let (results, public, index) = (site.results, &site.public, &site.index);
    let folder = site.folder.join("games");
    files::create_folder(&folder)?;
    let files = || index.bouts[index.first_replay..].chunks(index.per_file);
    let replay = |(listed, mut record): (&Listed, Record)| {
        public.publish(&mut record);
        page::rounds(&record, public.command(listed.bout))
    };
    let _snapshot = results.store.snapshot()?;
    let (send, receive) = mpsc::sync_channel::<Vec<Record>>(2);
    thread::scope(|scope| {
        let writer = scope.spawn(|| {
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
        });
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
