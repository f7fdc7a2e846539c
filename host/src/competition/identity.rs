//! The hashes by which stored runs and games are found. Every byte that goes into them is part of
//! the store's format, and is put together here.

use super::{Entry, Manifest, Status};
use crate::game::Info;
use crate::seats::Role;
use serde::Serialize;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// Stands for everything that a game's result depends on.
pub type Key = [u8; 16];

pub(super) type KeyMap<V> = HashMap<Key, V, BuildHasherDefault<KeyHasher>>;

/// A key is a hash already, so its first bytes serve.
#[derive(Default)]
pub(super) struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 ^= bytes.first_chunk().copied().map_or(0, u64::from_le_bytes);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// Gives the key of any game of one run.
pub(super) struct Keys {
    rules: [u8; 32],
    /// For each entry, one for each role that competes.
    players: Vec<Vec<Key>>,
}

impl Keys {
    pub fn new(manifest: &Manifest, game: &Info) -> Self {
        let run = &manifest.conditions;
        let rules = (
            &run.game,
            &run.settings,
            run.referee_version,
            run.house_version,
        );
        let keys = |entry| {
            let texts = player(entry, game).into_iter();
            texts
                .map(|text| shorten(blake3::hash(text.as_bytes())))
                .collect()
        };
        let own = run.own.as_ref();
        Self {
            rules: own
                .map_or_else(|| hash_json(&rules), |own| hash_json(&(rules, &own.hash)))
                .into(),
            players: manifest.entries.iter().map(keys).collect(),
        }
    }

    /// `seats` are the places in the manifest of those who play, in order.
    pub fn game(&self, seed: u64, fillers: usize, seats: impl Iterator<Item = usize>) -> Key {
        let mut hasher = blake3::Hasher::new_keyed(&self.rules);
        hasher.update(&seed.to_le_bytes());
        hasher.update(&(fillers as u64).to_le_bytes());
        for (seat, entry) in seats.enumerate() {
            let roles = &self.players[entry];
            hasher.update(&roles[seat % roles.len()]);
        }
        shorten(hasher.finalize())
    }
}

/// Equal for two runs exactly when they would play and rank the same games.
pub(super) fn run(manifest: &Manifest, game: &Info) -> String {
    let Manifest {
        conditions,
        seed,
        playoff,
        shards,
        ..
    } = manifest;
    let facts = (conditions, seed, roster(manifest, game), playoff, shards);
    hash_json(&facts).to_hex()[..16].to_owned()
}

/// What first sets two runs apart.
pub(super) fn difference(one: &Manifest, other: &Manifest, game: &Info) -> Option<String> {
    let (ours, theirs) = (roster(one, game), roster(other, game));
    let mut names = ours.keys().chain(theirs.keys());
    Some(if one.seed != other.seed {
        format!("their seeds are {} and {}", one.seed, other.seed)
    } else if one.conditions != other.conditions || one.playoff != other.playoff {
        "their rules, limits, rounds or versions differ".into()
    } else if let Some(name) = names.find(|name| ours.get(*name) != theirs.get(*name)) {
        format!("{name}'s submission is not the same in both")
    } else if one.shards != other.shards {
        "they were split into different numbers of shards".into()
    } else {
        return None;
    })
}

fn roster(manifest: &Manifest, game: &Info) -> BTreeMap<String, (bool, Vec<String>)> {
    let row = |entry: &Entry| {
        let when = if entry.status == Status::Late {
            " (late)"
        } else {
            ""
        };
        let mut facts = player(entry, game);
        facts.extend(entry.hashed.then(|| "hashed".into()));
        (format!("{}{when}", entry.name), (entry.ranked, facts))
    };
    manifest.entries.iter().map(row).collect()
}

/// What a bout's seed takes from each player. Its files are part of it, so that the seeds which were
/// published for one submission say nothing of the next one's.
pub(super) fn in_seed(entry: &Entry) -> Cow<'_, str> {
    if !entry.hashed && entry.status != Status::Late {
        return entry.name.as_str().into();
    }
    // The word is in stored keys. With it, a late entry also keeps its games when a freeze is undone.
    let start = entry.name.clone() + " late";
    entry
        .hashes()
        .fold(start, |text, file| text + file.1)
        .into()
}

/// For each role that competes, all that results depend on. Whether a source compiles can change
/// with the compiler.
fn player(entry: &Entry, game: &Info) -> Vec<String> {
    let text = |&role: &Role| match entry.file(role) {
        Some(file) => format!(
            "{} {role} {} {}{}",
            entry.name,
            file.hash,
            file.library.is_ok(),
            file.runtime.as_deref().unwrap_or_default()
        ),
        None => format!("{} {role} ", entry.name),
    };
    game.seats.iter().map(text).collect()
}

fn hash_json(facts: &impl Serialize) -> blake3::Hash {
    blake3::hash(
        &serde_json::to_vec(facts).expect("a manifest holds only strings, numbers and lists"),
    )
}

fn shorten(hash: blake3::Hash) -> Key {
    hash.as_bytes().as_chunks().0[0]
}
