//! All that the site may say about who played. No other file of the site reads a username, a
//! forfeit's message or a seed, so this is the one place that has to keep a site anonymous.

use super::pseudonyms;
use crate::competition::{Bout, Contest, Entry, Out, Publishing, Status};
use crate::error::Result;
use crate::game::record::Record;
use crate::game::{Commands, Redact};
use crate::seat::{Conduct, Forfeit, ForfeitKind, Role};
use crate::{files, text};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::collections::{BTreeMap, HashMap};

const MAX_FILE_NAME_BYTES: usize = 120;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'.')
    .remove(b'_')
    .remove(b'-')
    .remove(b'~');

pub struct Public<'a> {
    contest: &'a Contest,
    commands: Commands,
    /// As published, for each entry of the manifest.
    pub names: Vec<String>,
    /// By username; empty unless it is anonymous.
    pseudonyms: HashMap<String, String>,
    /// Likewise a team's members, as in "ann and bo".
    pub members: Vec<Option<String>>,
    pub anonymous: bool,
    pub output: bool,
}

impl<'a> Public<'a> {
    pub fn new(
        contest: &'a Contest,
        out: &Out,
        options: Publishing,
        teams: &BTreeMap<String, Vec<String>>,
    ) -> Result<Self> {
        let entries = &contest.manifest.entries;
        let students = entries.iter().filter(|entry| !entry.house);
        let students: Vec<&str> = students.map(|entry| entry.name.as_str()).collect();
        let key = options
            .anonymous
            .then(|| pseudonyms::assign(&students, &out.pseudonyms()))
            .transpose()?
            .unwrap_or_default();
        let pseudonyms = HashMap::from_iter(
            key.into_iter()
                .filter(|(name, _)| students.contains(&&**name)),
        );
        let name = |entry: &Entry| {
            let name = pseudonyms.get(&entry.name).unwrap_or(&entry.name);
            // No username has a tilde, and its author may have a late entry under the name itself.
            let mark = if entry.status == Status::Gone {
                "~frozen"
            } else {
                ""
            };
            format!("{name}{mark}")
        };
        let shown = |entry: &Entry| teams.get(&entry.name).filter(|_| !options.anonymous);
        let members = entries.iter().map(|entry| shown(entry).map(text::list));
        Ok(Self {
            members: members.collect(),
            contest,
            commands: contest.manifest.commands.without_dir(),
            names: entries.iter().map(name).collect(),
            pseudonyms,
            anonymous: options.anonymous,
            output: options.output && !options.anonymous,
        })
    }

    /// The name of a player's page, without `.html`.
    pub fn file(&self, entry: usize) -> String {
        let name = &self.names[entry];
        if name.len() > MAX_FILE_NAME_BYTES {
            format!("~{}", &blake3::hash(name.as_bytes()).to_hex()[..16])
        } else if files::is_device_name(name) {
            format!("~{name}")
        } else {
            name.clone()
        }
    }

    /// [`Public::file`], as a link spells it.
    pub fn address(&self, entry: usize) -> String {
        utf8_percent_encode(&self.file(entry), ESCAPED).to_string()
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

    /// Makes a bout's games fit to publish. The player whose published name is first goes first.
    pub fn publish(&self, record: &mut Record) {
        record.games.iter_mut().for_each(|game| game.redact(self));
        record
            .games
            .sort_by(|a, b| a.players()[0].name.cmp(b.players()[0].name));
    }

    /// The username to look a homepage up by.
    pub fn username(&self, entry: usize) -> Option<&str> {
        let entry = &self.contest.manifest.entries[entry];
        (!self.anonymous && !entry.house && entry.status != Status::Gone).then_some(&entry.name)
    }
}

impl Redact for Public<'_> {
    fn player(&self, name: &mut String, forfeit: Option<&mut Forfeit>, conduct: &mut Conduct) {
        if let Some(pseudonym) = self.pseudonyms.get(name) {
            name.clone_from(pseudonym);
        }
        forfeit.into_iter().for_each(|forfeit| self.censor(forfeit));
        if !self.output {
            *conduct = Conduct::default();
        }
    }

    fn is_anonymous(&self) -> bool {
        self.anonymous
    }
}
