//! A run as it stands in its store: what reports, the site and grades are made from.

use super::{Bout, Contest, Out, Playoff, Row, Scores, Status, Store, Summaries, standings};
use crate::base::error::{Error, Result};
use crate::game::record::Record;
use crate::game::{Games, Part};
use crate::seats::{Forfeit, Role, Side};
use crate::submissions::names;
use crate::text;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct Results {
    pub contest: Arc<Contest>,
    pub summaries: Summaries,
    /// Best first.
    pub standings: Vec<Row>,
    /// The rows of frozen entries that were withdrawn or replaced, which keep their ranks.
    pub gone: Vec<Row>,
    /// Only once every other game has been played.
    pub playoff: Option<Playoff>,
    /// Games of the schedule that have no result, as after an interrupted run.
    pub unplayed: usize,
    pub store: Store,
    /// The students who may be in the playoff, best first. House players are only yardsticks.
    contenders: Vec<usize>,
    scores: OnceCell<Scores>,
}

/// One player's forfeit in one game.
#[derive(Clone, Copy)]
pub struct Forfeited<'a> {
    pub entry: usize,
    pub role: Role,
    /// `None` in a heat.
    pub side: Option<Side>,
    pub forfeit: &'a Forfeit,
    pub bout: &'a Bout,
}

impl Results {
    /// The latest run in a folder, of the game of this name or of any.
    pub fn open(out: &Out, game: Option<&str>, games: &Games) -> Result<Self> {
        let nothing = || {
            let which = game.map_or(String::new(), |game| format!(" --game {game}"));
            Error::Failed(format!(
                "there are no results in {}. Run host compete{which} first, or name its folder with --out.",
                out.path().display()
            ))
        };
        let store = Store::open(&out.store())?.ok_or_else(nothing)?;
        let contest = Contest::new(store.current_run(game)?.ok_or_else(nothing)?, games)?;
        Self::load(contest, store)
    }

    pub(super) fn load(contest: Contest, store: Store) -> Result<Self> {
        let mut summaries = Summaries::default();
        store.load(&contest.keys(&contest.bouts), &mut summaries)?;
        Self::new(Arc::new(contest), summaries, store)
    }

    /// `summaries` holds what the store has of the schedule.
    pub(super) fn new(contest: Arc<Contest>, summaries: Summaries, store: Store) -> Result<Self> {
        let mut standings = standings::rank(&contest, &summaries);
        let contends = |row: &&Row| !row.house && row.status != Status::Late;
        let contenders = standings
            .iter()
            .filter(contends)
            .map(|row| row.entry)
            .collect();
        let gone = Vec::from_iter(standings.extract_if(.., |row| row.status == Status::Gone));
        let mut results = Self {
            standings,
            gone,
            contenders,
            scores: OnceCell::new(),
            unplayed: summaries.unplayed(&contest, &contest.bouts),
            playoff: None,
            contest,
            summaries,
            store,
        };
        results.follow_playoff()?;
        Ok(results)
    }

    /// Each result decides who plays next, so the playoff is read stage by stage.
    pub(super) fn follow_playoff(&mut self) -> Result<()> {
        while self.unplayed == 0 {
            let playoff = Playoff::new(&self.contest, &self.contenders, &self.summaries);
            let known = self.summaries.len();
            self.store.load(
                &self.contest.keys(playoff.iter().flat_map(Playoff::bouts)),
                &mut self.summaries,
            )?;
            self.playoff = playoff;
            if self.summaries.len() == known {
                break;
            }
        }
        Ok(())
    }

    /// If the store also holds runs of other games, a sentence that says how to get at them.
    pub fn other_games(&self) -> Option<String> {
        let this = self.contest.game.name;
        let others = self
            .store
            .games()
            .ok()?
            .into_iter()
            .filter(|name| name != this);
        let others = text::list(others.map(|name| format!("--game {name}")));
        let note =
            format!("These are the results of --game {this}; the folder also holds {others}.");
        (!others.is_empty()).then_some(note)
    }

    /// By the measure that ranks.
    pub fn scores(&self) -> &Scores {
        self.scores
            .get_or_init(|| Scores::new(&self.contest, &self.summaries, self.contest.measure()))
    }

    /// The widest ± among the listed students' game scores, in points out of 100, if it is known.
    pub fn precision(&self) -> Option<f64> {
        let entries = &self.contest.manifest.entries;
        self.scores()
            .precision(|entry| entries[entry].status != Status::Gone)
    }

    /// `None` for a player that is not listed in the standings.
    pub fn row(&self, entry: usize) -> Option<&Row> {
        self.standings.iter().find(|row| row.entry == entry)
    }

    /// A player's place in the manifest: that of its late entry, if it has one.
    pub fn entry(&self, name: &str) -> Result<usize> {
        let (name, entries) = (names::normalise(name), &self.contest.manifest.entries);
        let names = || entries.iter().map(|entry| entry.name.as_str());
        names().rposition(|known| known == name).ok_or_else(|| {
            let near = text::suggestion(&name, names());
            let others = self
                .other_games()
                .map_or(String::new(), |note| format!(" {note}"));
            Error::Usage(format!(
                "{name} did not play in this competition.{near}{others}"
            ))
        })
    }

    /// The schedule, and then the playoff.
    pub fn bouts(&self) -> impl Iterator<Item = &Bout> {
        self.contest
            .bouts
            .iter()
            .chain(self.playoff.iter().flat_map(Playoff::bouts))
    }

    /// Every player's part in each game of a bout that has been played: the entry, its role and how it did.
    pub fn parts<'a>(&'a self, bout: &'a Bout) -> impl Iterator<Item = (usize, Role, &'a Part)> {
        (0..self.contest.games_per_bout()).flat_map(move |game| {
            let summary = self.summaries.game(&self.contest, bout, game);
            let parts = summary.into_iter().flat_map(|summary| &summary.parts);
            let seats = self.contest.seats(bout, game).zip(parts);
            seats.map(|((entry, role), part)| (entry, role, part))
        })
    }

    /// The listed players' forfeits before the playoff, in order of name: a group for each role and kind.
    pub fn forfeits(&self) -> Vec<Vec<Forfeited<'_>>> {
        let groups = self.forfeits_by(&self.contest.bouts, |one| {
            let is_listed = self.contest.manifest.entries[one.entry].status != Status::Gone;
            is_listed.then_some((one.entry, one.role, one.forfeit.kind))
        });
        groups.into_values().collect()
    }

    /// The forfeits that count in these bouts, in order, under each one's `cause`. One with none is left out.
    pub fn forfeits_by<'a, K: Ord>(
        &'a self,
        bouts: impl IntoIterator<Item = &'a Bout>,
        cause: impl Fn(&Forfeited<'a>) -> Option<K>,
    ) -> BTreeMap<K, Vec<Forfeited<'a>>> {
        let mut groups: BTreeMap<K, Vec<Forfeited>> = BTreeMap::new();
        for bout in bouts {
            for ((entry, role, part), side) in self.parts(bout).zip(Side::BOTH.into_iter().cycle())
            {
                let Some(forfeit) = part.forfeit.as_deref() else {
                    continue;
                };
                let one = Forfeited {
                    entry,
                    role,
                    side: self.contest.game.match_ups().map(|_| side),
                    forfeit,
                    bout,
                };
                if self.contest.counts_for(bout, entry)
                    && let Some(cause) = cause(&one)
                {
                    groups.entry(cause).or_default().push(one);
                }
            }
        }
        groups
    }

    /// These bouts' games in full, as far as they have been played.
    pub fn record(&self, bouts: &[&Bout]) -> Result<Record> {
        let (contest, mut games) = (&self.contest, Vec::new());
        let _snapshot = self.store.snapshot()?;
        for bout in bouts {
            for game in 0..contest.games_per_bout() {
                let key = contest.key(bout, game);
                let Some(stored) = self.summaries.get(key) else {
                    continue;
                };
                let detail = self.store.detail(key, stored.attempt)?;
                let names =
                    Vec::from_iter(contest.seats(bout, game).map(|seat| contest.name(seat.0)));
                let played =
                    contest
                        .settings
                        .game
                        .restore(&detail, &stored.summary, &names, bout.seed);
                games.push(played.map_err(|error| self.store.damaged(&format!("a game {error}")))?);
            }
        }
        let info = contest.game;
        Ok(Record { info, games })
    }

    /// Changes whenever one of a bout's games is played again.
    pub fn fingerprint_of(&self, bout: &Bout) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        for (key, _) in self.contest.keys([bout]) {
            let attempt = self.summaries.get(key).map_or(0, |stored| stored.attempt);
            hasher.update(&key).update(&attempt.to_le_bytes());
        }
        hasher.finalize()
    }

    /// Changes whenever the run or any of its results does.
    pub fn fingerprint(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&serde_json::to_vec(&self.contest.manifest).unwrap_or_default());
        for (key, _) in self.contest.keys(self.bouts()) {
            let attempt = self.summaries.get(key).map(|stored| stored.attempt);
            hasher.update(&attempt.unwrap_or(u32::MAX).to_le_bytes());
        }
        hasher.finalize().to_string()
    }
}
