//! All that the site may say about who played. No other file of the site reads a username, a
//! forfeit's message or a seed, so this is the one place that has to keep a site anonymous.

use super::{Options, pseudonyms};
use crate::competition::{Bout, Contest};
use crate::error::Result;
use crate::games::{Conduct, Forfeit, ForfeitKind, Role, critters, fire};
use crate::settings::Commands;
use std::fmt::Write;
use std::path::Path;

/// Names that Windows keeps for devices, whatever follows the first dot.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
const MAX_FILE_NAME_BYTES: usize = 120;

pub struct Cast<'a> {
    contest: &'a Contest,
    commands: Commands,
    /// As published, for each entry of the manifest.
    pub names: Vec<String>,
    pub anonymous: bool,
    pub output: bool,
}

impl<'a> Cast<'a> {
    pub fn new(contest: &'a Contest, out: &Path, options: &Options) -> Result<Self> {
        let entries = &contest.manifest.entries;
        let students = entries.iter().filter(|entry| !entry.house);
        let students: Vec<&str> = students.map(|entry| entry.name.as_str()).collect();
        let key = options
            .anonymous
            .then(|| pseudonyms::assign(&students, out))
            .transpose()?
            .unwrap_or_default();
        let names = entries.iter().map(|entry| {
            key.get(&entry.name)
                .filter(|_| !entry.house)
                .unwrap_or(&entry.name)
        });
        Ok(Self {
            contest,
            commands: contest.manifest.commands.without_dir(),
            names: names.cloned().collect(),
            anonymous: options.anonymous,
            output: options.output && !options.anonymous,
        })
    }

    /// The name of a player's page, without `.html`.
    pub fn file(&self, entry: usize) -> String {
        let name = &self.names[entry];
        let stem = name.split('.').next().unwrap_or("");
        if name.len() > MAX_FILE_NAME_BYTES {
            format!("~{}", &blake3::hash(name.as_bytes()).to_hex()[..16])
        } else if DEVICES.contains(&stem.trim_end_matches(|c: char| c.is_ascii_digit())) {
            format!("~{name}")
        } else {
            name.clone()
        }
    }

    /// [`Cast::file`], as a link spells it.
    pub fn address(&self, entry: usize) -> String {
        self.file(entry)
            .bytes()
            .fold(String::new(), |mut address, byte| {
                if byte.is_ascii_alphanumeric() || b"._-~".contains(&byte) {
                    address.push(byte.into());
                } else {
                    let _ = write!(address, "%{byte:02X}");
                }
                address
            })
    }

    /// An anonymous site has none: it holds usernames, and a seed that was hashed from them.
    pub fn command(&self, bout: &Bout) -> Option<String> {
        (!self.anonymous).then(|| self.contest.command(bout, &self.commands))
    }

    /// "beavis (Offense) forfeits at step 12: …"
    pub fn explain(&self, entry: usize, role: Role, forfeit: &Forfeit) -> String {
        let mut forfeit = forfeit.clone();
        self.censor(&mut forfeit);
        forfeit.explain(&self.names[entry], role)
    }

    fn censor(&self, forfeit: &mut Forfeit) {
        let plain = match forfeit.kind {
            _ if !self.anonymous => return,
            // The referee's own words, with nothing of the student's in them but a cell.
            ForfeitKind::IllegalMove => return,
            ForfeitKind::Timeout => "took longer than the time limit.",
            ForfeitKind::Panic => "panicked.",
            ForfeitKind::Crash => "crashed.",
            ForfeitKind::Load => "its library could not be built or loaded.",
            ForfeitKind::Missing => "it was not submitted.",
        };
        forfeit.message =
            format!("{plain}\nThe instructor can see the whole message with host show.");
    }

    fn hush(&self, conduct: &mut [Conduct]) {
        if !self.output {
            conduct.fill(Conduct::default());
        }
    }

    /// Makes a match-up's games fit to publish. The player whose published name is first attacks first.
    pub fn publish_games(&self, games: &mut [fire::Played]) {
        for played in games.iter_mut() {
            played.players.iter_mut().for_each(|name| self.rename(name));
            played
                .game
                .forfeits
                .iter_mut()
                .for_each(|forfeit| self.censor(forfeit));
            self.hush(&mut played.conduct);
        }
        games.sort_by(|a, b| a.players.cmp(&b.players));
    }

    /// Makes a world fit to publish.
    pub fn publish_world(&self, critters::Played { game, conduct }: &mut critters::Played) {
        self.hush(conduct);
        game.setup
            .species
            .iter_mut()
            .for_each(|species| self.rename(&mut species.owner));
        let forfeits = game
            .standings
            .iter_mut()
            .filter_map(|standing| standing.forfeit.as_mut());
        forfeits.for_each(|forfeit| self.censor(forfeit));
        if self.anonymous {
            // A symbol may be its author's initial, and a pack's symbols may spell a name.
            let usual = |species: &critters::Species| {
                let initial = species.kind.to_string().chars().next().unwrap_or('?');
                std::iter::repeat_n(initial, game.setup.rules.count(species.kind) as usize)
            };
            game.symbols = game.setup.species.iter().flat_map(usual).collect();
        }
    }

    fn rename(&self, name: &mut String) {
        let entries = &self.contest.manifest.entries;
        if self.anonymous
            && let Some(entry) = entries.iter().position(|entry| entry.name == *name)
        {
            name.clone_from(&self.names[entry]);
        }
    }

    /// The username to look a homepage up by.
    pub fn username(&self, entry: usize) -> Option<&str> {
        let entry = &self.contest.manifest.entries[entry];
        (!self.anonymous && !entry.house).then_some(&entry.name)
    }
}
