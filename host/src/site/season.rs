//! The ranks that the site has shown so far, kept in a file of their own so that they outlast the
//! runs in the store.

use super::public::Public;
use super::table::Cell;
use crate::base::error::Result;
use crate::base::stored::{self, Stored};
use crate::competition::{Results, Row, Status};
use crate::game::record;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;

/// For each game. The oldest go first.
const MAX_POINTS: usize = 200;

pub struct Season {
    /// Those that showed these students under these names, ending with the present standings.
    points: Vec<Point>,
    /// [`Public::alias`] of each entry.
    aliases: Vec<String>,
    /// With the present standings, if they are new.
    unsaved: Option<File>,
}

#[derive(Default, Serialize, Deserialize)]
struct File {
    games: BTreeMap<String, Vec<Point>>,
}

impl Stored for File {
    const VERSION: u64 = 1;
    const REMEDY: &'static str = "delete it to start the season afresh";
}

/// One edition of the standings.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Point {
    /// In RFC 3339, UTC.
    pub made: String,
    digest: String,
    /// By [`Public::alias`].
    ranks: BTreeMap<String, u32>,
}

impl Season {
    /// What the file holds for this game, and the present standings if they are not its latest.
    pub fn read(
        path: &Path,
        results: &Results,
        public: &Public,
        note: &dyn Fn(&str),
    ) -> Result<Self> {
        let contest = &results.contest;
        let mut file: File = stored::load_or_put_aside(path, note)?.unwrap_or_default();
        let aliases = Vec::from_iter((0..public.names.len()).map(|entry| public.alias(entry)));
        let present = Point::of(results, &aliases);
        let students = contest.manifest.entries.iter().zip(&aliases);
        let students = Vec::from_iter(students.filter(|one| !one.0.house).map(|one| one.1));
        let is_ours = |point: &&Point| {
            point.digest == present.digest
                || students.iter().any(|&one| point.ranks.contains_key(one))
        };
        let all = file.games.entry(contest.game.name.into()).or_default();
        let is_new = all
            .iter()
            .rfind(is_ours)
            .is_none_or(|last| last.digest != present.digest);
        if is_new {
            all.push(present.clone());
            all.drain(..all.len().saturating_sub(MAX_POINTS));
        }
        Ok(Self {
            points: all.iter().filter(is_ours).cloned().collect(),
            aliases,
            unsaved: is_new.then_some(file),
        })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        self.unsaved
            .as_ref()
            .map_or(Ok(()), |file| stored::save(path, file))
    }

    pub fn points(&self) -> &[Point] {
        &self.points
    }

    pub fn present(&self) -> &Point {
        &self.points[self.points.len() - 1]
    }

    pub fn previous(&self) -> Option<&Point> {
        self.points.iter().nth_back(1)
    }

    /// Since the previous standings, if there are any.
    pub fn movement(&self, row: &Row) -> Option<Cell> {
        let previous = self.previous()?;
        // Its author's line goes on with their new version.
        if row.status == Status::Gone {
            return Some(Cell::new("–").class("muted").key(0.0));
        }
        let Some(&then) = previous.ranks.get(&self.aliases[row.entry]) else {
            return Some(Cell::new("new").class("muted"));
        };
        let places = i64::from(then) - row.rank as i64;
        let cell = match places {
            0 => Cell::new("–").class("muted"),
            1.. => Cell::new(format!("▲ {places}")).class("good"),
            _ => Cell::new(format!("▼ {}", -places)).class("bad"),
        };
        Some(cell.key(places as f64))
    }

    /// `Ranks` in `assets/pages/season.js`.
    pub fn ranks(&self, entry: usize) -> Vec<(&str, u32)> {
        let ranks = self.points.iter().filter_map(|point| {
            let rank = *point.ranks.get(&self.aliases[entry])?;
            Some((&*point.made, rank))
        });
        ranks.collect()
    }
}

impl Point {
    fn of(results: &Results, aliases: &[String]) -> Self {
        // A resubmission makes new standings even if it changes no figure, so that its author sees it counted.
        let facts = results.standings.iter().map(|row| {
            let files = results.contest.manifest.entries[row.entry].files.values();
            let figures = (
                row.rank,
                row.tally.wins,
                row.tally.draws,
                row.tally.count(),
                row.tally.scores.sum(),
            );
            (
                &aliases[row.entry],
                figures,
                Vec::from_iter(files.map(|file| &file.hash)),
            )
        });
        let rank = |row: &Row| (aliases[row.entry].clone(), row.rank as u32);
        let now = SystemTime::now().max(SystemTime::UNIX_EPOCH);
        Self {
            made: humantime::format_rfc3339_seconds(now).to_string(),
            digest: blake3::hash(record::raw(&Vec::from_iter(facts)).get().as_bytes()).to_string(),
            ranks: results.standings.iter().map(rank).collect(),
        }
    }

    /// For a reader without JavaScript, which puts it in local time.
    pub fn when(&self) -> String {
        self.made.replace('T', " ").replace('Z', " UTC")
    }
}
