//! Results on disk, in SQLite. Games are only ever added, until old runs are dropped.

use super::identity::{self, Key, KeyMap};
use super::out::try_sqlites_lock;
use super::summaries::Stored;
use super::{Manifest, Summaries};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::game::{Info, Summary};
use rusqlite::{
    Connection, ErrorCode, OpenFlags, OptionalExtension, Params, TransactionBehavior, params,
};
use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// "MBox", which tells a store from any other SQLite file.
const APPLICATION_ID: i32 = 0x4d42_6f78;
const FORMAT_VERSION: i32 = 2;

/// Finding one game by its key costs about as much as reading this many in order.
const ROWS_READ_FOR_A_SEARCH: usize = 8;

const SCHEMA: &str = "
    CREATE TABLE runs (
        number   INTEGER PRIMARY KEY, -- the highest is the current run
        id       TEXT NOT NULL UNIQUE,
        game     TEXT NOT NULL,
        manifest TEXT NOT NULL        -- JSON
    );
    CREATE TABLE games (
        key     BLOB NOT NULL,        -- a hash of all that the result depends on
        attempt INTEGER NOT NULL,     -- the highest counts
        summary TEXT NOT NULL,        -- JSON: scores, forfeits and times
        detail  TEXT NOT NULL,        -- JSON: moves and output
        UNIQUE (key, attempt)
    );";

/// What format 2 adds to format 1.
const SOURCES: &str = "
    CREATE TABLE sources (
        hash TEXT PRIMARY KEY,        -- BLAKE3, as in the manifest
        text BLOB NOT NULL
    );";

pub struct Store {
    connection: Connection,
    path: PathBuf,
    /// Whether the file was there before it was opened.
    existed: bool,
}

/// A game, ready to be stored.
pub(super) struct NewGame {
    pub key: Key,
    pub stored: Stored,
    pub detail: String,
}

impl Store {
    /// Opens a store to add to, making it if there is none.
    pub fn create(path: &Path) -> Result<Self> {
        let mut store = Self::connect(path, OpenFlags::SQLITE_OPEN_CREATE)?;
        files::close(path)?;
        let lacks = match store.format()? {
            0 => [SCHEMA, SOURCES].concat(),
            1 => SOURCES.into(),
            _ => return Ok(store),
        };
        let pragmas = format!(
            "PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
        );
        store.write(|connection| connection.execute_batch(&(pragmas + &lacks)))?;
        Ok(store)
    }

    /// `None` if nothing has been stored there.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        if !path.exists() {
            return Ok(None);
        }
        let store = Self::connect(path, OpenFlags::empty())?;
        Ok((store.format()? > 0).then_some(store))
    }

    fn connect(path: &Path, create: OpenFlags) -> Result<Self> {
        // Even a reader asks to write, since it may have to undo what a killed run left half done.
        // SQLite falls back to reading where it cannot.
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX | create;
        let prepare = |connection: Connection| {
            connection.busy_timeout(Duration::from_secs(120))?;
            // The default journal, since a write-ahead log needs memory shared between machines.
            connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA cache_size = -16384; SELECT count(*) FROM sqlite_schema;")?;
            Ok(connection)
        };
        // A name that starts with `file:` would be taken for a URI.
        let (name, existed) = (Path::new(".").join(path), path.exists());
        let connection = match try_sqlites_lock(path) {
            Ok(()) => Connection::open_with_flags(&name, flags),
            // Nobody gets a `Lock` there, so nobody writes.
            Err(_) => Connection::open_with_flags_and_vfs(&name, flags, "unix-none"),
        };
        let connection = connection.and_then(prepare);
        Ok(Self {
            connection: connection.map_err(|error| explain(path, &error))?,
            path: path.to_owned(),
            existed,
        })
    }

    /// 0 if it has no tables yet. Fails unless it is otherwise a store that this host can read.
    fn format(&self) -> Result<i32> {
        let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
        let facts: (i32, i32, i32) =
            self.read(|connection| connection.query_row(query, [], |row| row.try_into()))?;
        let path = self.path.display();
        match facts {
            // Standings are written only after a run is stored. Starting afresh would replace them.
            (0, 0, 0) if self.existed && self.path.with_file_name("standings.json").exists() => {
                Err(self.damaged("it has been emptied"))
            }
            (0, 0, 0) => Ok(0),
            (APPLICATION_ID, version @ 1..=FORMAT_VERSION, _) => Ok(version),
            (APPLICATION_ID, version, _) if version > FORMAT_VERSION => {
                Err(Error::Failed(format!(
                    "{path} was written by a newer Matchbox (format {version}; this one reads {FORMAT_VERSION}). It is untouched. Install the newer one, or choose another --out."
                )))
            }
            _ => Err(Error::Failed(format!(
                "{path} is not a Matchbox store. It is untouched. Choose another --out."
            ))),
        }
    }

    /// The latest run, of the game of this name or of any.
    pub fn current_run(&self, game: Option<&str>) -> Result<Option<Manifest>> {
        self.manifest(
            "SELECT manifest FROM runs WHERE ?1 IS NULL OR game = ?1 ORDER BY number DESC LIMIT 1",
            game,
        )
    }

    /// The names of the games that it holds runs of.
    pub fn games(&self) -> Result<Vec<String>> {
        self.read(|connection| {
            let mut names = connection.prepare("SELECT DISTINCT game FROM runs ORDER BY game")?;
            names.query_map([], |row| row.get(0))?.collect()
        })
    }

    /// The latest run of each game, the latest first.
    pub(super) fn current_runs(&self) -> Result<Vec<Manifest>> {
        self.manifests(
            "SELECT manifest, max(number) AS latest FROM runs GROUP BY game ORDER BY latest DESC",
            [],
        )
    }

    /// The latest run of this game on this seed.
    pub(super) fn run_on_seed(&self, game: &str, seed: u64) -> Result<Option<Manifest>> {
        let query = "SELECT manifest FROM runs WHERE game = ?1 AND manifest ->> 'seed' = ?2 ORDER BY number DESC LIMIT 1";
        Ok(self.manifests(query, params![game, seed as i64])?.pop())
    }

    pub fn run(&self, id: &str) -> Result<Option<Manifest>> {
        self.manifest("SELECT manifest FROM runs WHERE id = ?1", Some(id))
    }

    fn manifest(&self, query: &str, parameter: Option<&str>) -> Result<Option<Manifest>> {
        Ok(self.manifests(query, [parameter])?.pop())
    }

    fn manifests(&self, query: &str, parameters: impl Params) -> Result<Vec<Manifest>> {
        let all: Vec<String> = self.read(|connection| {
            let mut rows = connection.prepare(query)?;
            rows.query_map(parameters, |row| row.get(0))?.collect()
        })?;
        all.iter().map(|json| self.parse(json)).collect()
    }

    /// Keeps each of these sources, unless a whole copy is there.
    pub(super) fn add_sources(&mut self, sources: &[Vec<u8>]) -> Result<()> {
        let insert = "INSERT INTO sources VALUES (?1, ?2) ON CONFLICT DO UPDATE SET text = ?2 WHERE text != ?2";
        self.write(|connection| {
            let mut insert = connection.prepare(insert)?;
            sources.iter().try_for_each(|text| {
                let hash = blake3::hash(text).to_string();
                insert.execute(params![hash, text]).map(drop)
            })
        })
    }

    /// The source with this hash, if it is there and whole.
    pub(super) fn source(&self, hash: &str) -> Result<Option<Vec<u8>>> {
        if self.format()? < 2 {
            return Ok(None);
        }
        let query = "SELECT CAST(text AS BLOB) FROM sources WHERE hash = ?1";
        let text: Option<Vec<u8>> = self.read(|connection| {
            connection
                .query_row(query, [hash], |row| row.get(0))
                .optional()
        })?;
        Ok(text.filter(|text| blake3::hash(text).to_string() == hash))
    }

    /// Makes this the current run.
    pub fn begin_run(&mut self, manifest: &Manifest, game: &Info) -> Result<()> {
        if self.current_run(None)?.as_ref() == Some(manifest) {
            return Ok(());
        }
        let insert = "INSERT OR REPLACE INTO runs (id, game, manifest) VALUES (?1, ?2, ?3)";
        let row = params![identity::run(manifest, game), game.name, to_json(manifest)];
        self.write(|connection| connection.execute(insert, row).map(drop))
    }

    /// Changes a stored run's manifest in a way that keeps its id. Which game was played last stays as it is.
    pub(super) fn amend_run(&mut self, manifest: &Manifest, game: &Info) -> Result<()> {
        let update = "UPDATE runs SET manifest = ?2 WHERE id = ?1";
        let row = params![identity::run(manifest, game), to_json(manifest)];
        self.write(|connection| connection.execute(update, row).map(drop))
    }

    /// Adds to `summaries` what is stored of these games. Each comes with the number of its players.
    pub(super) fn load(&self, wanted: &[(Key, usize)], summaries: &mut Summaries) -> Result<()> {
        let _snapshot = self.snapshot()?;
        summaries.make_room(wanted.iter().map(|game| game.0));
        let mut add = |key, players, (attempt, json): (u32, String)| {
            let summary: Summary = self.parse(&json)?;
            if summary.parts.len() != players {
                return Err(self.damaged("a game has the wrong number of players"));
            }
            summaries.insert(key, Stored { attempt, summary });
            Ok(())
        };
        let count = "SELECT coalesce(max(rowid), 0) FROM games";
        let stored: u32 =
            self.read(|connection| connection.query_row(count, [], |row| row.get(0)))?;
        if wanted.len() < stored as usize / ROWS_READ_FOR_A_SEARCH {
            let query =
                "SELECT attempt, summary FROM games WHERE key = ?1 ORDER BY attempt DESC LIMIT 1";
            let mut search = self.read(|connection| connection.prepare_cached(query))?;
            for &(key, players) in wanted {
                let row =
                    self.read(|_| search.query_row([key], |row| row.try_into()).optional())?;
                row.map_or(Ok(()), |row| add(key, players, row))?;
            }
            return Ok(());
        }
        let wanted: KeyMap<usize> = wanted.iter().copied().collect();
        let mut all =
            self.read(|connection| connection.prepare("SELECT key, attempt, summary FROM games"))?;
        let mut rows = self.read(|_| all.query([]))?;
        while let Some(row) = self.read(|_| rows.next())? {
            let key = self.read(|_| row.get(0))?;
            if let Some(&players) = wanted.get(&key) {
                add(key, players, self.read(|_| Ok((row.get(1)?, row.get(2)?)))?)?;
            }
        }
        Ok(())
    }

    pub(super) fn detail(&self, key: Key, attempt: u32) -> Result<String> {
        let query = "SELECT detail FROM games WHERE key = ?1 AND attempt = ?2";
        self.read(|connection| {
            connection
                .prepare_cached(query)?
                .query_row(params![key, attempt], |row| row.get(0))
        })
    }

    /// Keeps one view of the store until it is dropped, which makes many small reads much cheaper.
    pub fn snapshot(&self) -> Result<impl Sized + '_> {
        let is_first = self.connection.is_autocommit();
        is_first
            .then(|| self.read(Connection::unchecked_transaction))
            .transpose()
    }

    /// Stores all of these or none.
    pub(super) fn add(&mut self, rows: &[NewGame]) -> Result<()> {
        self.write(|connection| {
            let mut insert = connection.prepare_cached(INSERT)?;
            rows.iter().try_for_each(
                |NewGame {
                     key,
                     stored,
                     detail,
                 }| {
                    let row = params![key, stored.attempt, to_json(&stored.summary), detail];
                    insert.execute(row).map(drop)
                },
            )
        })
    }

    /// Copies in every game of another store that this one lacks.
    pub fn absorb(&mut self, other: &Self) -> Result<()> {
        let path = &self.path;
        let transaction = self
            .connection
            .transaction_with_behavior(TransactionBehavior::Immediate)
            .map_err(|error| explain(path, &error))?;
        let mut select = other.read(|connection| {
            connection.prepare("SELECT key, attempt, summary, detail FROM games")
        })?;
        let mut rows = other.read(|_| select.query([]))?;
        while let Some(row) = other.read(|_| rows.next())? {
            let game: (Key, u32, String, String) = other.read(|_| row.try_into())?;
            transaction
                .prepare_cached(INSERT)
                .and_then(|mut insert| insert.execute(game))
                .map_err(|error| explain(path, &error))?;
        }
        transaction.commit().map_err(|error| explain(path, &error))
    }

    /// Deletes all but these runs and their sources, and these games from the attempt that is given on.
    /// Returns how many runs and games went.
    pub(super) fn keep_only(&mut self, runs: &[String], games: &KeyMap<u32>) -> Result<[usize; 2]> {
        let mut gone = [0; 2];
        self.write(|connection| {
            let delete = "DELETE FROM runs WHERE id NOT IN (SELECT value FROM json_each(?1))";
            gone[0] = connection.execute(delete, [to_json(&runs)])?;
            let delete = "DELETE FROM sources WHERE hash NOT IN (SELECT atom FROM runs, json_tree(manifest) WHERE key = 'hash')";
            connection.execute(delete, [])?;
            let mut all = connection.prepare("SELECT rowid, key, attempt FROM games")?;
            let rows = all.query_map([], |row| row.try_into())?;
            let mut rows: Vec<(i64, Key, u32)> = rows.collect::<rusqlite::Result<_>>()?;
            rows.retain(|(_, key, attempt)| games.get(key).is_none_or(|first| attempt < first));
            gone[1] = rows.len();
            let mut delete = connection.prepare("DELETE FROM games WHERE rowid = ?1")?;
            rows.iter()
                .try_for_each(|row| delete.execute([row.0]).map(drop))
        })?;
        if gone != [0; 2] {
            self.read(|connection| connection.execute_batch("VACUUM"))?;
        }
        Ok(gone)
    }

    fn read<'a, T>(
        &'a self,
        action: impl FnOnce(&'a Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        action(&self.connection).map_err(|error| explain(&self.path, &error))
    }

    fn write(&mut self, action: impl FnOnce(&Connection) -> rusqlite::Result<()>) -> Result<()> {
        let attempt = self
            .connection
            .transaction_with_behavior(TransactionBehavior::Immediate)
            .and_then(|transaction| {
                action(&transaction)?;
                transaction.commit()
            });
        attempt.map_err(|error| explain(&self.path, &error))
    }

    fn parse<T: DeserializeOwned>(&self, json: &str) -> Result<T> {
        serde_json::from_str(json).map_err(|error| self.damaged(&error.to_string()))
    }

    pub(super) fn damaged(&self, how: &str) -> Error {
        damaged(&self.path, how)
    }
}

const INSERT: &str =
    "INSERT OR IGNORE INTO games (key, attempt, summary, detail) VALUES (?1, ?2, ?3, ?4)";

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("stored values hold only strings, numbers and lists")
}

fn damaged(path: &Path, how: &str) -> Error {
    Error::Failed(format!(
        "{} is damaged ({how}). It is untouched. Restore it from a backup, or move it away and run the competition again with the same --seed.",
        path.display()
    ))
}

fn explain(path: &Path, error: &rusqlite::Error) -> Error {
    let remedy = match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => "Free some space and run the command again",
        Some(ErrorCode::SystemIoFailure) => {
            "Check that the disk is sound and not full, and run the command again"
        }
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            "Check that the file and its folder can be written, or choose another --out"
        }
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            "Close the other program that has it open, and run the command again"
        }
        _ => return damaged(path, &error.to_string()),
    };
    Error::Failed(format!(
        "cannot use {}: {error}. {remedy}; what was already stored is safe.",
        path.display()
    ))
}
