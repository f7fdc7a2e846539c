//! The addresses of the site's pages and replays. `assets/pages/address.js` reads the latter.
//!
//! Each carries the edition, so that a new page never leads to a browser's copy of an old one.

use super::Site;
use super::public::{self, Public};
use crate::competition::Bout;
use crate::seats::Side;

/// What a replay is found by, in any edition that has it. Its [id](Public::id) tells apart those that share one.
pub struct Address<'a> {
    /// As published, in order.
    players: Vec<&'a str>,
    /// "round", or "playoff" for a try at settling a tie.
    kind: &'static str,
    number: u32,
}

impl<'a> Address<'a> {
    pub fn of(bout: &Bout, public: &'a Public) -> Self {
        let players = public.sorted(bout.players.iter().copied()).into_iter();
        Self {
            players: players.map(|entry| &*public.names[entry]).collect(),
            kind: if bout.playoff { "playoff" } else { "round" },
            number: bout.round,
        }
    }

    /// As the files of games spell it: "ann bob round 2".
    pub fn key(&self) -> String {
        format!("{} {} {}", self.players.join(" "), self.kind, self.number)
    }

    /// As a link spells it: "players=ann+bob&round=2".
    pub fn fragment(&self) -> String {
        let players = Vec::from_iter(self.players.iter().map(|name| public::escaped(name)));
        format!(
            "players={}&{}={}",
            players.join("+"),
            self.kind,
            self.number
        )
    }
}

impl Site<'_> {
    /// From the folder `students`.
    pub fn page_of(&self, entry: usize) -> String {
        format!(
            "{}.html?{}",
            public::escaped(&self.public.file(entry)),
            self.edition
        )
    }

    /// The id, on a player's page, of its rounds against this opponent.
    pub fn anchor(&self, opponent: usize) -> String {
        format!("vs-{}", self.public.names[opponent])
    }

    /// From the site's folder, for the bout in this place of the index.
    pub fn replay(&self, place: usize) -> Option<String> {
        let listed = Some(&self.index.bouts[place]).filter(|listed| listed.has_replay)?;
        Some(format!(
            "replay.html?{}#{}&id={}",
            self.edition,
            Address::of(listed.bout, &self.public).fragment(),
            listed.id
        ))
    }

    /// [`Site::replay`] from a player's page, at the game in which it has this side, if there are sides.
    pub fn replay_as(&self, place: usize, entry: usize, side: Option<Side>) -> Option<String> {
        let leads = self.index.bouts[place].players[0] == entry;
        let game = side.map_or("", |side| {
            ["&game=1", "&game=2"][usize::from(leads == (side == Side::Second))]
        });
        let viewer = public::escaped(&self.public.names[entry]);
        Some(format!("../{}&as={viewer}{game}", self.replay(place)?))
    }
}
