//! The site's files of games. The replay page loads one with a script tag, as `file://` demands.

use super::atlas::Listed;
use super::cast::Cast;
use super::{Site, save};
use crate::error::Result;
use crate::files;
use crate::games::record::Record;
use crate::views::reel::{self, Reel, Round, World};
use std::sync::mpsc;
use std::thread;

/// Reads on this thread, which has the store, while another encodes and writes. Only a few files'
/// games are in memory at once.
pub fn write(site: &Site) -> Result<()> {
    let Site {
        results,
        cast,
        atlas,
        ..
    } = site;
    let folder = site.folder.join("games");
    files::create_folder(&folder)?;
    let files = || atlas.bouts[atlas.first_replay..].chunks(atlas.per_file);
    let _snapshot = results.store.snapshot()?;
    let (send, receive) = mpsc::sync_channel::<Vec<Option<Record>>>(2);
    thread::scope(|scope| {
        let writer = scope.spawn(|| {
            for (number, (bouts, mut records)) in files().zip(receive).enumerate() {
                let reel = |(listed, record)| {
                    Option::as_mut(record)
                        .map(|record| reel(cast, listed, record))
                        .transpose()
                };
                let reels: Vec<_> = bouts
                    .iter()
                    .zip(&mut records)
                    .map(reel)
                    .collect::<Result<_>>()?;
                let script = format!("receiveReels({number},{});\n", reel::script_json(&reels));
                save(&folder.join(format!("{number}.js")), &script)?;
            }
            Ok(())
        });
        let send = send;
        for bouts in files() {
            let records = bouts.iter().map(|listed| results.record(listed.bout));
            if send.send(records.collect::<Result<_>>()?).is_err() {
                break;
            }
        }
        drop(send);
        writer
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn reel<'a>(cast: &Cast, listed: &Listed, record: &'a mut Record) -> Result<Reel<'a>> {
    let command = cast.command(listed.bout);
    Ok(match record {
        Record::Fire(games) => {
            cast.publish_games(games);
            Reel::Fire {
                rounds: vec![Round::new(games, command)],
            }
        }
        Record::Critters(played) => {
            cast.publish_world(played);
            Reel::Critters(World::new(played, command)?)
        }
    })
}
