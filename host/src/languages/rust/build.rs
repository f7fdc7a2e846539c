//! Builds a student's source into a library and remembers the outcome, blaming the source only once
//! the machine is shown to work.

use super::compile::{Bench, FLAGS, Failure, LIMITS, Target, compile};
use super::sdk::{self, Sdk};
use super::{GameFile, toolchain};
use crate::base::cache::Cache;
use crate::base::console::Console;
use crate::base::error::{Error, OrFile, Result};
use crate::system::{self, Compiled};
use crate::text;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once, OnceLock, RwLock};

pub const MAX_SOURCE_BYTES: u64 = 2 << 20;

/// With less room than this in the cache, a build may have failed for want of it.
const ROOM_BYTES: u64 = 32 << 20;

/// A source that must build and load. If it does not, the machine is at fault and no student is.
const CANARY_FILE: &str = "canary.rs";
const CANARY: &str = "use plugin_api::prelude::*;
#[derive(Default)]
struct Idle;
impl Offense for Idle {
    fn next_move(&mut self, _: &Board, _: &mut GameRng) -> Option<PyroMove> { None }
}
export! { offense: Idle }";

/// The library and its bytes, or the rest of a sentence that starts with the source's name and says
/// why there is none.
type Built = Result<(PathBuf, Vec<u8>), String>;

const REFEREE_FILE: &str = "referee.rs";

/// The host's own sources are built in silence, and need no confinement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Student,
    Host,
}

pub struct Builder {
    say: Box<dyn Fn(&str) + Send + Sync>,
    /// `None` for the usual place.
    folder: Option<PathBuf>,
    api: blake3::Hash,
    /// Whether to build even where the compiler cannot be confined.
    allow_unconfined: bool,
    /// The one folder that holds anything secret, if the compiler is to be kept out of it by running as
    /// another user.
    course: Option<PathBuf>,
    cache: OnceLock<Result<Cache>>,
    /// Without the part for a course's own game, and with it.
    sdks: [OnceLock<Result<Sdk>>; 2],
    /// What a Player is built against, and the crate that it becomes.
    game: Option<(GameFile, OnceLock<Result<Vec<u8>>>)>,
    has_built_canary: AtomicBool,
    /// Shared by builds, but for one that must be tried with the machine to itself.
    turn: RwLock<()>,
    /// A lock for each source, so that one with several roles is built once.
    building: Mutex<HashMap<blake3::Hash, Arc<Mutex<()>>>>,
}

impl Builder {
    /// `say` is given a line whenever something slow begins.
    pub fn new(say: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self {
            say: Box::new(say),
            folder: None,
            api: sdk::api_hash(),
            allow_unconfined: true,
            course: None,
            cache: OnceLock::new(),
            sdks: Default::default(),
            game: None,
            has_built_canary: AtomicBool::new(false),
            turn: RwLock::new(()),
            building: Mutex::default(),
        }
    }

    /// For sources that are not the user's own.
    pub fn for_class(console: &'static dyn Console, allow_unconfined: bool) -> Self {
        Self {
            allow_unconfined,
            ..Self::new(|line| console.note(line))
        }
    }

    /// For a container that holds one submission, and nothing secret outside `course`. Root can build
    /// safely there without Landlock.
    #[must_use]
    pub fn in_container(self, course: &Path) -> Self {
        let is_needed = !self.allow_unconfined && !system::builds_are_confined();
        let course = (is_needed && system::can_run_as_stranger()).then(|| course.to_owned());
        Self { course, ..self }
    }

    #[must_use]
    pub fn with_cache(self, cache: &Path) -> Self {
        Self {
            folder: Some(cache.to_owned()),
            ..self
        }
    }

    /// For the Players of a course's own game.
    #[must_use]
    pub fn with_game(self, game: Option<&GameFile>) -> Self {
        let game = game.map(|game| (game.clone(), OnceLock::new()));
        Self { game, ..self }
    }

    pub fn game(&self) -> Option<&GameFile> {
        self.game.as_ref().map(|game| &game.0)
    }

    /// The library with which the host referees its game, and its bytes.
    pub fn referee(&self) -> Result<(PathBuf, Vec<u8>)> {
        let name = self.game().map(GameFile::crate_name).unwrap_or_default();
        let source = format!("plugin_api::export_referee!({name}::MatchboxGame);");
        let built = self.build(REFEREE_FILE, source.as_bytes(), Author::Host, true)?;
        built.map_err(|objection| Error::Failed(format!("the referee of {name} {objection}")))
    }

    /// The library of an Offense that is known to be good, and its bytes, if this machine builds.
    pub fn known_good(&self) -> Option<(PathBuf, Vec<u8>)> {
        // With a game, so that it needs no second build of `plugin-api`.
        self.build(
            CANARY_FILE,
            CANARY.as_bytes(),
            Author::Host,
            self.game.is_some(),
        )
        .ok()?
        .ok()
    }

    pub fn build(
        &self,
        file: &str,
        source: &[u8],
        author: Author,
        is_for_game: bool,
    ) -> Result<Built> {
        let game = self.game.as_ref().filter(|_| is_for_game);
        // The name is part of the key because panics and compile errors quote it. The compiler is
        // not: any compiler's library will do, and so a cached one plays without running rustc.
        let key = |confined: bool| {
            let mut key = blake3::Hasher::new_keyed(self.api.as_bytes());
            key.update(format!("{FLAGS:?} {confined} {file}\0").as_bytes());
            game.iter()
                .for_each(|(game, _)| _ = key.update((game.hash() + &game.name + "\0").as_bytes()));
            key.update(source).finalize()
        };
        let library_key = key(system::builds_are_confined());
        let cache = self
            .cache
            .get_or_init(|| Cache::open(self.folder.as_deref()));
        let cache = cache.as_ref().map_err(Error::clone)?;
        let own_turn = self
            .building
            .lock()
            .ok()
            .map(|mut all| all.entry(library_key).or_default().clone());
        let _only_one = own_turn.as_ref().map(|turn| turn.lock());
        if let Some(library) = cache
            .library(library_key)
            .or_else(|| cache.library(key(true)))
        {
            return Ok(Ok(library));
        }
        if author == Author::Student {
            self.require_confinement(file)?;
        }
        let features = game.map_or("", |_| "game");
        let sdk = self.sdks[usize::from(game.is_some())]
            .get_or_init(|| Sdk::obtain(cache.folder(), features, &self.say));
        let sdk = sdk.as_ref().map_err(Error::clone)?;
        // Another compiler, or other limits, may accept what was refused.
        let refusal = format!("{library_key} {LIMITS:?}");
        let refusal_key = blake3::keyed_hash(sdk.id.as_bytes(), refusal.as_bytes());
        if let Some(objection) = cache.note(refusal_key) {
            return Ok(Err(objection));
        }

        let target = match game {
            Some((game, rules)) => {
                let rules = rules.get_or_init(|| self.build_rules(sdk, cache, game));
                Target::PluginFor(game, rules.as_ref().map_err(Error::clone)?)
            }
            None => Target::Plugin,
        };
        if author == Author::Student {
            (self.say)(&format!("Building {file}"));
        }
        match self.compile_fairly(sdk, cache, file, &text::decode(source), target)? {
            Ok(bytes) => Ok(Ok((cache.add_library(library_key, &bytes)?, bytes))),
            Err(failure) => {
                if failure.will_recur() {
                    cache.add_note(refusal_key, &failure.objection())?;
                }
                Ok(Err(failure.objection()))
            }
        }
    }

    fn build_rules(&self, sdk: &Sdk, cache: &Cache, game: &GameFile) -> Result<Vec<u8>> {
        let key = blake3::keyed_hash(
            sdk.contents()?.as_bytes(),
            (game.hash() + &game.name).as_bytes(),
        );
        if let Some((_, bytes)) = cache.library(key) {
            return Ok(bytes);
        }
        let (file, root) = (game.file_name(), game.crate_root(""));
        (self.say)(&format!("Building {file}"));
        let bytes = self.compile_fairly(sdk, cache, "lib.rs", &root, Target::Rules(game))?;
        let bytes = bytes.map_err(|failure| {
            let objection = match game.source.contains("export_game!") {
                true => failure.objection(),
                false => "has no export_game!.\nEnd it as host new-game does: export_game! { game: YourGame, house: Random }".into(),
            };
            Error::Failed(format!("{file} {objection}\nNobody forfeits for this."))
        })?;
        cache.add_library(key, &bytes).map(|_| bytes)
    }

    /// Where plugins are not confined either, the user has been asked or told already.
    fn require_confinement(&self, file: &str) -> Result<()> {
        const LACK: &str =
            "this system confines running plugins, but lacks Landlock, which confines the compiler";
        static ONCE: Once = Once::new();
        if system::builds_are_confined() || !system::plugins_are_confined() {
            return Ok(());
        }
        if let Some(course) = &self.course {
            if !system::is_open_to_strangers(course).or_file("read", course)? {
                return Ok(());
            }
            let course = course.display();
            return Err(Error::Failed(format!(
                "cannot build {file}: {LACK}. So a source could copy in any file that every user can read, and {course} is open to them.\nRun this in a folder that holds only the course's files, and close it with chmod 700."
            )));
        }
        if !self.allow_unconfined {
            return Err(Error::Failed(format!(
                "cannot build {file}: {LACK}. So a source could copy in any file that you can read, such as a classmate's.\nBuild on Linux 5.13 or RHEL 9.6 or later, since libraries and Slurm's shards need no Landlock, or add --allow-unconfined."
            )));
        }
        ONCE.call_once(|| (self.say)(&format!("Note: {LACK}. Build only sources that you trust.")));
        Ok(())
    }

    /// A failure that comes back from here is the source's own.
    fn compile_fairly(
        &self,
        sdk: &Sdk,
        cache: &Cache,
        file: &str,
        source: &str,
        target: Target,
    ) -> Result<Result<Vec<u8>, Failure>> {
        let work = cache.work_folder()?;
        let bench = &Bench {
            sdk,
            cache: cache.folder(),
            work: work.path(),
            as_stranger: self.course.is_some(),
        };
        let shared = self.turn.read();
        let failure = match compile(bench, file, source, target)? {
            Ok(bytes) => return Ok(Ok(bytes)),
            Err(failure) => failure,
        };
        drop(shared);
        if failure.may_be_for_want_of_room()
            && let Some(shortfall) = system::withheld_from_builds(&LIMITS)
        {
            return Err(Error::Failed(format!(
                "cannot build {file} with all that a build may use, so nobody forfeits: {shortfall}"
            )));
        }
        let _alone = failure.was_crowded().then(|| self.turn.write());
        if !failure.is_plain_error() {
            let probe = work.path().join("room");
            File::create(&probe)
                .and_then(|mut probe| io::copy(&mut io::repeat(1).take(ROOM_BYTES), &mut probe))
                .and_then(|_| fs::remove_file(&probe))
                .or_file("write in", cache.folder())?;
        }
        if !(failure.is_plain_error() && self.has_built_canary.load(Relaxed)) {
            let (canary, target) = match target {
                Target::PluginFor(game, _) => {
                    (format!("use {} as _;\n{CANARY}", game.crate_name()), target)
                }
                _ => (CANARY.into(), Target::Plugin),
            };
            compile(bench, CANARY_FILE, &canary, target)?.map_err(|failure| {
                let what = "this machine cannot build even a trivial plugin, so nobody forfeits";
                toolchain::failure(
                    what,
                    &format!("{}\nThe compiler {}.", failure.said, failure.ending),
                )
            })?;
            self.has_built_canary.store(true, Relaxed);
        }
        // Other builds, or a file server that stalled, may have been the cause.
        if failure.was_crowded() || failure.ending == Compiled::Stuck {
            return compile(bench, file, source, target);
        }
        Ok(Err(failure))
    }
}
