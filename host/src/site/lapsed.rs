//! Replays that the last edition of a site had and this one does not list. They are carried over while there
//! is room, so that a saved link still shows its game.

use super::games::{CALL, FILE_BYTES, Replay, order_of};
use super::links::Address;
use super::{BUDGET_BYTES, Site, save};
use crate::base::error::Result;
use crate::base::files;
use crate::game::page;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::collections::HashSet;
use std::path::Path;

const DIRECTORY: &str = "games/directory.js";
const DIRECTORY_CALL: [&str; 2] = ["receiveDirectory(", ");\n"];
const NO_LONGER: &str =
    "This game no longer counts: the standings have been made again since it was played.";

/// `directory` in `assets/pages/address.js`.
#[derive(Serialize, Deserialize)]
struct Directory {
    edition: String,
    /// Equal for two editions if the games of one may be shown in the other.
    kind: String,
    /// The first key in each of the files `N.js`, and in each of the files `old-N.js`.
    firsts: Vec<String>,
    olds: Vec<String>,
}

type Kept = Replay<Box<RawValue>>;

/// `script` is the replay page's, `live` the folder of the last edition, and `room` in bytes.
pub fn write_with_directory(
    site: &Site,
    firsts: Vec<String>,
    script: &str,
    live: &Path,
    room: usize,
) -> Result<()> {
    let facts = format!("{script} {} {}", site.public.anonymous, site.public.output);
    let kind = blake3::hash(facts.as_bytes()).to_hex()[..16].to_owned();
    let last =
        read::<Directory>(&live.join(DIRECTORY), DIRECTORY_CALL).filter(|last| last.kind == kind);
    let mut kept = last.map_or(Vec::new(), |last| worth_keeping(site, live, &last, room));
    note_which_count(site, &mut kept);
    kept.sort_by_cached_key(|replay| (order_of(&replay.key), replay.age));

    let (mut olds, mut rest) = (Vec::new(), &kept[..]);
    while let Some(first) = rest.first() {
        let file;
        (file, rest) = rest.split_at((FILE_BYTES / size(first)).clamp(1, rest.len()));
        let path = site.folder.join(format!("games/old-{}.js", olds.len()));
        save(&path, &CALL.join(&page::script_json(&file)))?;
        olds.push(first.key.clone());
    }
    let directory = Directory {
        edition: site.edition.clone(),
        kind,
        firsts,
        olds,
    };
    save(
        &site.folder.join(DIRECTORY),
        &DIRECTORY_CALL.join(&page::script_json(&directory)),
    )
}

/// The playoff's first, and then the latest to lapse. Nobody who has left the site, or has a new name, is shown.
fn worth_keeping(site: &Site, live: &Path, last: &Directory, mut room: usize) -> Vec<Kept> {
    let listed = site.index.bouts.iter().filter(|listed| listed.has_replay);
    let present: HashSet<_> = listed
        .map(|one| (Address::of(one.bout, &site.public).key(), one.id))
        .collect();
    let names: HashSet<&str> = site.public.names.iter().map(String::as_str).collect();
    let is_wanted = |replay: &Kept| {
        let mut players = replay.key.rsplit(' ').skip(2);
        players.all(|name| names.contains(name))
            && !present.contains(&(replay.key.clone(), replay.id))
    };
    let files = (0..last.firsts.len()).map(|number| format!("games/{number}.js"));
    let files = files.chain((0..last.olds.len()).map(|number| format!("games/old-{number}.js")));
    let all = files
        .filter_map(|file| read::<Vec<Kept>>(&live.join(file), CALL))
        .flatten();
    let mut kept = Vec::from_iter(all.filter(is_wanted));
    kept.sort_by_key(|replay| (replay.stage.is_none(), replay.age, round_of(replay)));
    kept.retain(|replay| {
        room.checked_sub(size(replay))
            .map(|left| room = left)
            .is_some()
    });
    kept
}

/// One may only have lost its place to others, and still count.
fn note_which_count(site: &Site, kept: &mut [Kept]) {
    let (results, public) = (site.results, &site.public);
    let last_round = kept.iter().map(round_of).max().unwrap_or(0);
    let ids: HashSet<u32> = kept.iter().map(|replay| replay.id).collect();
    let bouts = results.bouts().filter(|bout| bout.round <= last_round);
    let with_ids = bouts
        .map(|bout| (bout, public.id(results, bout)))
        .filter(|(_, id)| ids.contains(id));
    let counting: HashSet<_> = with_ids
        .map(|(bout, id)| (Address::of(bout, public).key(), id))
        .collect();
    for replay in kept {
        replay.age += 1;
        replay.note =
            (!counting.contains(&(replay.key.clone(), replay.id))).then(|| NO_LONGER.into());
    }
}

fn round_of(replay: &Kept) -> u32 {
    replay
        .key
        .rsplit(' ')
        .next()
        .and_then(|number| number.parse().ok())
        .unwrap_or(0)
}

fn size(replay: &Kept) -> usize {
    replay.rounds.get().len() + replay.key.len() + 2 * NO_LONGER.len()
}

/// What a script passes to its one call. A damaged one is as good as none.
fn read<T: for<'a> Deserialize<'a>>(path: &Path, [start, end]: [&str; 2]) -> Option<T> {
    let script = files::read_text(path, BUDGET_BYTES as u64).ok()?;
    serde_json::from_str(script.strip_prefix(start)?.strip_suffix(end)?).ok()
}
