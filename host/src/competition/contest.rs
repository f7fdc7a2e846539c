//! A manifest, worked out: its settings, its schedule, and the identity of each of its games.

use super::{Bout, Entry, Manifest, schedule};
use crate::error::{Error, Result};
use crate::games::{House, Role};
use crate::settings::{Commands, GameKind, Settings};

/// Beyond these, the results would no longer fit in a laptop's memory or on its disk.
const MAX_MATCH_UPS: u64 = 2_000_000;
const MAX_WOLF_HEATS: u64 = 200_000;

/// Stands for everything that a game's result depends on.
pub type Key = [u8; 16];

pub struct Contest {
    pub manifest: Manifest,
    pub settings: Settings,
    /// All but the playoff's.
    pub bouts: Vec<Bout>,
    rules: [u8; 32],
    /// For each entry, one for each role that competes.
    identities: Vec<Vec<Key>>,
}

impl Contest {
    pub fn new(manifest: Manifest) -> Result<Self> {
        let format = &manifest.format;
        let settings = Settings::from_pairs(format.game, &format.settings)
            .map_err(|problem| Error::Failed(format!("the stored run has a setting that this host cannot use ({problem}). Install a newer Matchbox.")))?;
        let (limit, what) = match format.game {
            GameKind::Fire => (MAX_MATCH_UPS, "match-ups"),
            GameKind::Critters => (MAX_WOLF_HEATS, "seats in heats"),
        };
        if schedule::size(&manifest) > limit {
            return Err(Error::Usage(format!(
                "{} {what} is more than the limit of {limit}. Lower --rounds.",
                schedule::size(&manifest)
            )));
        }
        let rules = serde_json::to_vec(&(
            format.game,
            &format.settings,
            format.referee_version,
            format.house_version,
        ));
        let rules = blake3::hash(&rules.expect("settings are strings")).into();
        let identities = |entry: &Entry| {
            format
                .roles()
                .iter()
                .map(|&role| shorten(blake3::hash(entry.identity(role).as_bytes())))
                .collect()
        };
        Ok(Self {
            settings,
            bouts: schedule::bouts(&manifest),
            rules,
            identities: manifest.entries.iter().map(identities).collect(),
            manifest,
        })
    }

    pub fn game(&self) -> GameKind {
        self.manifest.format.game
    }

    pub fn name(&self, entry: usize) -> &str {
        &self.manifest.entries[entry].name
    }

    /// Two in a match-up, and one in a heat.
    pub fn games_per_bout(&self) -> usize {
        self.manifest.format.roles().len()
    }

    /// The entry and role in each seat of one of a bout's games, in the order of a [`Summary`](super::Summary)'s parts.
    pub fn seats<'a>(
        &self,
        bout: &'a Bout,
        game: usize,
    ) -> impl Iterator<Item = (usize, Role)> + use<'a> {
        let roles = self.manifest.format.roles();
        let players = &bout.players;
        (0..players.len()).map(move |seat| {
            (
                players[(seat + game) % players.len()],
                roles[seat % roles.len()],
            )
        })
    }

    pub(super) fn key(&self, bout: &Bout, game: usize) -> Key {
        let mut hasher = blake3::Hasher::new_keyed(&self.rules);
        hasher
            .update(&bout.seed.to_le_bytes())
            .update(&(bout.fillers as u64).to_le_bytes());
        for (seat, (entry, _)) in self.seats(bout, game).enumerate() {
            hasher.update(&self.identities[entry][seat % self.games_per_bout()]);
        }
        shorten(hasher.finalize())
    }

    /// The key of each of these bouts' games, and how many play in it.
    pub(super) fn keys<'a>(&self, bouts: impl IntoIterator<Item = &'a Bout>) -> Vec<(Key, usize)> {
        let games = |bout: &'a Bout| {
            (0..self.games_per_bout()).map(move |game| (self.key(bout, game), bout.players.len()))
        };
        bouts.into_iter().flat_map(games).collect()
    }

    /// The command that plays a bout again. `commands` is the manifest's, with or without its folder.
    pub fn command(&self, bout: &Bout, commands: &Commands) -> String {
        let names = bout.players.iter().map(|&entry| self.name(entry));
        let names: Vec<&str> = names
            .chain(std::iter::repeat_n(House::Plain.name(), bout.fillers))
            .collect();
        match self.game() {
            GameKind::Fire => commands.play([names[0], names[1]], bout.seed, 1),
            GameKind::Critters => {
                let students = bout
                    .players
                    .iter()
                    .filter(|&&entry| !self.manifest.entries[entry].house);
                commands.critters(&names, bout.seed, students.count() == 1)
            }
        }
    }
}

fn shorten(hash: blake3::Hash) -> Key {
    hash.as_bytes().as_chunks().0[0]
}
