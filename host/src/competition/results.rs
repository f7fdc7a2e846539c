//! A run as it stands in its store: what reports, the site and grades are made from.

use super::store::fire_played;
use super::{Bout, Contest, Out, Part, Playoff, Standings, Store, Summaries};
use crate::error::{Error, Result};
use crate::games::record::Record;
use crate::games::{Forfeit, Role};
use crate::plugins::names;
use crate::settings::GameKind;
use crate::text;
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct Results {
    pub contest: Arc<Contest>,
    pub summaries: Summaries,
    pub standings: Standings,
    /// Only once every other game has been played.
    pub playoff: Option<Playoff>,
    /// Games of the schedule that have no result, as after an interrupted run.
    pub unplayed: usize,
    pub store: Store,
}

/// All of one player's forfeits of one kind in one role.
pub struct ForfeitGroup<'a> {
    pub entry: usize,
    pub role: Role,
    pub games: usize,
    /// The first of them in the schedule.
    pub forfeit: &'a Forfeit,
    pub bout: &'a Bout,
}

impl Results {
    /// The latest run in a folder, of this game or of either.
    pub fn open(out: &Out, game: Option<GameKind>) -> Result<Self> {
        let nothing = || {
            let which = game.map_or(String::new(), |game| format!(" --game {}", game.name()));
            Error::Failed(format!(
                "there are no results in {}. Run host compete{which} first, or name its folder with --out.",
                out.path().display()
            ))
        };
        let store = Store::open(&out.store())?.ok_or_else(nothing)?;
        let contest = Contest::new(store.current_run(game)?.ok_or_else(nothing)?)?;
        let mut summaries = Summaries::default();
        store.load(&contest.keys(&contest.bouts), &mut summaries)?;
        Self::new(Arc::new(contest), summaries, store)
    }

    /// `summaries` holds what the store has of the schedule.
    pub(super) fn new(contest: Arc<Contest>, summaries: Summaries, store: Store) -> Result<Self> {
        let (standings, unplayed) = (
            Standings::new(&contest, &summaries),
            summaries.unplayed(&contest, &contest.bouts),
        );
        let mut results = Self {
            contest,
            summaries,
            standings,
            playoff: None,
            unplayed,
            store,
        };
        results.follow_playoff()?;
        Ok(results)
    }

    /// Each result decides who plays next, so the playoff is read stage by stage.
    pub(super) fn follow_playoff(&mut self) -> Result<()> {
        while self.unplayed == 0 {
            let playoff = Playoff::new(&self.contest, &self.standings, &self.summaries);
            let known = self.summaries.0.len();
            self.store.load(
                &self.contest.keys(playoff.iter().flat_map(Playoff::bouts)),
                &mut self.summaries,
            )?;
            self.playoff = playoff;
            if self.summaries.0.len() == known {
                break;
            }
        }
        Ok(())
    }

    /// If the store also holds a run of the other game, a sentence that says how to get at it.
    pub fn other_game(&self) -> Option<String> {
        let (this, other) = (self.contest.game(), self.contest.game().other());
        let held = self
            .store
            .current_run(Some(other))
            .is_ok_and(|run| run.is_some());
        held.then(|| {
            format!(
                "These are the results of --game {}; the folder also holds --game {}.",
                this.name(),
                other.name()
            )
        })
    }

    /// A player's place in the manifest.
    pub fn entry(&self, name: &str) -> Result<usize> {
        let (name, entries) = (names::normalise(name), &self.contest.manifest.entries);
        entries
            .iter()
            .position(|entry| entry.name == name)
            .ok_or_else(|| {
                let near = text::suggestion(&name, entries.iter().map(|entry| entry.name.as_str()));
                let other = self
                    .other_game()
                    .map_or(String::new(), |other| format!(" {other}"));
                Error::Usage(format!(
                    "{name} did not play in this competition.{near}{other}"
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
            let parts = self
                .summaries
                .game(&self.contest, bout, game)
                .into_iter()
                .flat_map(|summary| &summary.parts);
            self.contest
                .seats(bout, game)
                .zip(parts)
                .map(|((entry, role), part)| (entry, role, part))
        })
    }

    /// The forfeits of the schedule, in order of name.
    pub fn forfeits(&self) -> Vec<ForfeitGroup<'_>> {
        let mut groups = BTreeMap::new();
        for bout in &self.contest.bouts {
            for (entry, role, part) in self.parts(bout) {
                if let Some(forfeit) = &part.forfeit {
                    groups
                        .entry((entry, role, forfeit.kind))
                        .or_insert(ForfeitGroup {
                            entry,
                            role,
                            games: 0,
                            forfeit,
                            bout,
                        })
                        .games += 1;
                }
            }
        }
        groups.into_values().collect()
    }

    /// A bout's games in full, as far as they have been played; `None` if not at all. To read many,
    /// hold a [`Store::snapshot`].
    pub fn record(&self, bout: &Bout) -> Result<Option<Record>> {
        let mut games = Vec::new();
        for game in 0..self.contest.games_per_bout() {
            let key = self.contest.key(bout, game);
            let Some(stored) = self.summaries.0.get(&key) else {
                continue;
            };
            let detail = self.store.detail(key, stored.attempt)?;
            if self.contest.game() == GameKind::Critters {
                return Record::from_json(&detail)
                    .map(Some)
                    .map_err(|error| self.store.damaged(&format!("a heat's record {error}")));
            }
            let players =
                [game, 1 - game].map(|player| self.contest.name(bout.players[player]).to_owned());
            let played = fire_played(
                self.store.parse(&detail)?,
                &stored.summary,
                players,
                bout.seed,
                self.contest.settings.fire.steps,
            );
            games.push(
                played
                    .ok_or_else(|| self.store.damaged("a game's moves do not give its result"))?,
            );
        }
        Ok((!games.is_empty()).then_some(Record::Fire(games)))
    }

    /// Changes whenever the run or any of its results does.
    pub fn fingerprint(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&serde_json::to_vec(&self.contest.manifest).unwrap_or_default());
        for (key, _) in self.contest.keys(self.bouts()) {
            hasher.update(
                &self
                    .summaries
                    .0
                    .get(&key)
                    .map_or(u32::MAX, |stored| stored.attempt)
                    .to_le_bytes(),
            );
        }
        hasher.finalize().to_string()
    }
}
