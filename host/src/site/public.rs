//! All that the site may say about who played. No other file of the site shows a username, a
//! forfeit's message or a seed as it finds them, so this is the one place that keeps a site anonymous.

use super::pseudonyms;
use crate::base::error::Result;
use crate::base::files;
use crate::competition::{Bout, Contest, Entry, Out, Publishing, Results, Status};
use crate::game::record::Record;
use crate::game::{Commands, Player, Redact};
use crate::seats::{Conduct, Forfeit, ForfeitKind};
use crate::text;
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
    /// As published, for each entry of the manifest. A frozen entry and a late one may share one.
    pub names: Vec<String>,
    /// Each entry's place in the order of those names.
    pub places: Vec<usize>,
    /// By username; empty unless it is anonymous.
    pseudonyms: HashMap<String, String>,
    /// For each entry that is a team, its members, as in "ann and bo".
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
        let plain = |entry: &Entry| pseudonyms.get(&entry.name).unwrap_or(&entry.name).clone();
        let mut order = Vec::from_iter(0..entries.len());
        order.sort_by_cached_key(|&entry| plain(&entries[entry]));
        let mut places = vec![0; order.len()];
        (0..).zip(order).for_each(|(at, entry)| places[entry] = at);
        let shown = |entry: &Entry| teams.get(&entry.name).filter(|_| !options.anonymous);
        let members = entries.iter().map(|entry| shown(entry).map(text::list));
        Ok(Self {
            members: members.collect(),
            contest,
            places,
            commands: contest.manifest.commands.without_dir(),
            names: entries.iter().map(plain).collect(),
            pseudonyms,
            anonymous: options.anonymous,
            output: options.output,
        })
    }

    /// In order of published name.
    pub fn sorted(&self, entries: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|&entry| self.places[entry]);
        entries
    }

    /// What a player's ranks are remembered under, and never published. Ranks that were shown under
    /// one name would tell who has another, so each name has a history of its own.
    pub fn alias(&self, entry: usize) -> String {
        match (&self.entry(entry).name, &self.names[entry]) {
            (user, shown) if user == shown => user.clone(),
            (user, shown) => format!("{user} as {shown}"),
        }
    }

    /// Tells a bout from any that takes its address later. It too differs from name to name.
    pub fn id(&self, results: &Results, bout: &Bout) -> u32 {
        let names = String::from_iter(bout.players.iter().map(|&entry| &*self.names[entry]));
        let hash = blake3::keyed_hash(results.fingerprint_of(bout).as_bytes(), names.as_bytes());
        u32::from_le_bytes(hash.as_bytes().as_chunks().0[0]) % 1_000_000
    }

    /// The name of a player's page, without `.html`.
    pub fn file(&self, entry: usize) -> String {
        let is_replaced =
            self.entry(entry).status == Status::Gone && self.other_version(entry).is_some();
        // No username has a tilde.
        file_name(&self.names[entry]) + if is_replaced { "~frozen" } else { "" }
    }

    /// Of a frozen entry and the late one that replaces it, the other.
    pub fn other_version(&self, entry: usize) -> Option<usize> {
        let entries = &self.contest.manifest.entries;
        let is_namesake =
            |&other: &usize| other != entry && entries[other].name == entries[entry].name;
        (entries[entry].status != Status::OnTime).then(|| (0..entries.len()).find(is_namesake))?
    }

    /// What follows a name where it is not simply that player's one entry.
    pub fn remark(&self, entry: usize) -> Option<String> {
        let words = match (self.entry(entry).status, self.other_version(entry)) {
            (Status::OnTime, _) => return None,
            (Status::Gone, _) => "frozen version",
            (Status::Late, Some(_)) => "new version",
            (Status::Late, None) => "new entry",
        };
        Some(words.into())
    }

    /// A sentence on whom a bout counts for, unless that is everyone in it as they now are.
    pub fn standing_of(&self, bout: &Bout) -> Option<String> {
        let with = |status| {
            self.sorted(
                bout.players
                    .iter()
                    .copied()
                    .filter(|&at| self.entry(at).status == status),
            )
        };
        let names = |entries: Vec<usize>| text::list(entries.into_iter().map(|at| &self.names[at]));
        match [with(Status::Late), with(Status::Gone)].map(names) {
            [late, _] if !late.is_empty() => Some(format!(
                "{late} plays here with files that came after the freeze, so this counts for {late} alone."
            )),
            [_, gone] if !gone.is_empty() => Some(format!(
                "This counts in the frozen standings, where the frozen version of {gone} still plays."
            )),
            _ => None,
        }
    }

    /// Only if a student could run it, which takes every player's file. An anonymous site has none:
    /// it holds usernames, and a seed that was hashed from them.
    pub fn command(&self, bout: &Bout) -> Option<String> {
        let students = bout.players.iter().filter(|&&at| !self.entry(at).house);
        (!self.anonymous && students.count() <= 1)
            .then(|| self.contest.command(bout, &self.commands))
    }

    /// The scores of the house players in a heat's spare seats. Only the game in full has them.
    pub fn spare_scores(&self, results: &Results, bout: &Bout) -> Result<Vec<u64>> {
        let record = (bout.fillers > 0).then(|| results.record(&[bout]));
        let games = record
            .transpose()?
            .map_or(Vec::new(), |record| record.games);
        let is_spare = |player: &Player| {
            player.role == self.contest.game.seats[0]
                && bout
                    .players
                    .iter()
                    .all(|&at| self.entry(at).name != player.name)
        };
        let players = games.iter().flat_map(|game| game.players());
        Ok(players
            .filter(is_spare)
            .map(|player| player.score)
            .collect())
    }

    pub fn censored(&self, forfeit: &Forfeit) -> Forfeit {
        let plain = |what: &str| {
            format!(
                "{what}\nThe instructor has the whole message. Running host check on your own files may show it too."
            )
        };
        let message = match forfeit.kind {
            // The text of a failed `assert!` is a line of the source.
            ForfeitKind::Panic if !self.output => plain("panicked."),
            _ if !self.anonymous => forfeit.message.clone(),
            // The referee's own words, with nothing of the student's in them but a cell.
            ForfeitKind::IllegalMove if self.contest.game.own.is_none() => forfeit.message.clone(),
            ForfeitKind::IllegalMove => plain("chose a move that is not legal."),
            ForfeitKind::Timeout => plain("took longer than the time limit."),
            ForfeitKind::Crash => plain("crashed."),
            ForfeitKind::Panic => plain("panicked."),
            ForfeitKind::Load => plain("its library could not be built or loaded."),
            ForfeitKind::Missing => "it was not submitted.".into(),
        };
        Forfeit {
            message,
            ..*forfeit
        }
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
        let entry = self.entry(entry);
        (!self.anonymous && entry.is_student()).then_some(&entry.name)
    }

    fn entry(&self, entry: usize) -> &Entry {
        &self.contest.manifest.entries[entry]
    }
}

/// The name of the page of the player who is published under this name, without `.html`.
pub fn file_name(name: &str) -> String {
    if name.len() > MAX_FILE_NAME_BYTES {
        format!("~{}", &blake3::hash(name.as_bytes()).to_hex()[..16])
    } else if files::is_device_name(name) {
        format!("~{name}")
    } else {
        name.into()
    }
}

/// A name as a link spells it.
pub fn escaped(name: &str) -> String {
    utf8_percent_encode(name, ESCAPED).to_string()
}

impl Redact for Public<'_> {
    fn player(&self, name: &mut String, forfeit: Option<&mut Forfeit>, conduct: &mut Conduct) {
        if let Some(pseudonym) = self.pseudonyms.get(name) {
            name.clone_from(pseudonym);
        }
        if let Some(forfeit) = forfeit {
            *forfeit = self.censored(forfeit);
        }
        conduct.marks.clear();
        if !self.output {
            *conduct = Conduct::default();
        }
    }

    fn is_anonymous(&self) -> bool {
        self.anonymous
    }
}
