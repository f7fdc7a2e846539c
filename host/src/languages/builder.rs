//! Builds a student's source into a library and remembers the outcome, blaming the source only once
//! the machine is shown to work.

use super::compiler::{Attempt, Compiler, LIMITS, Workplace};
use super::{Allowed, GameFile, Language, Source};
use crate::base::cache::Cache;
use crate::base::console::Console;
use crate::base::error::{Error, OrFile, Result};
use crate::seats::isolation::Program;
use crate::system::{self, Compiled};
use std::collections::HashMap;
use std::fs::{self, File};
use std::hash::Hash;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Once, OnceLock, PoisonError, RwLock};

/// With less room than this in the cache, a build may have failed for want of it.
const ROOM_BYTES: u64 = 32 << 20;

pub struct Built {
    pub program: Program,
    pub bytes: Vec<u8>,
}

/// The host's own sources are built in silence, and need no confinement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Student,
    Host,
}

type SharedCompiler = Arc<dyn Compiler>;

#[derive(Default)]
pub struct Builder {
    /// Told whenever something slow begins.
    console: Option<&'static dyn Console>,
    /// `None` for the usual place.
    cache_folder: Option<PathBuf>,
    cache: OnceLock<Result<Cache>>,
    /// Whether to refuse where the compiler cannot be confined.
    must_confine: bool,
    /// The one folder that holds anything secret, if the compiler is to be kept out of it by running as
    /// another user.
    course: Option<PathBuf>,
    pub allowed: Allowed,
    /// What a Player is built against.
    game: Option<GameFile>,
    /// By language, and by whether it builds against the game.
    compilers: Shared<(&'static str, bool), OnceLock<Result<SharedCompiler>>>,
    /// By a compiler's id: set once it has built a source that is known to be good.
    proofs: Shared<blake3::Hash, OnceLock<()>>,
    /// A lock for each source, so that one with several roles is built once.
    building: Shared<blake3::Hash, Mutex<()>>,
    /// Shared by builds, but for one that must be tried with the machine to itself.
    turn: RwLock<()>,
}

impl Builder {
    /// For the user's own sources. Players are built against `game`.
    pub fn new(console: &'static dyn Console, game: Option<&GameFile>) -> Self {
        Self {
            console: Some(console),
            ..Self::silent(game)
        }
    }

    pub fn silent(game: Option<&GameFile>) -> Self {
        Self {
            game: game.cloned(),
            ..Self::default()
        }
    }

    /// For sources that are not the user's own.
    #[must_use]
    pub fn for_class(self, allow_unconfined: bool) -> Self {
        Self {
            must_confine: !allow_unconfined,
            ..self
        }
    }

    /// For a container that holds one submission, and nothing secret outside `course`. Root can build
    /// safely there without Landlock.
    #[must_use]
    pub fn in_container(self, course: &Path) -> Self {
        let is_needed = self.must_confine && !system::builds_are_confined();
        let course = (is_needed && system::can_run_as_stranger()).then(|| course.to_owned());
        Self { course, ..self }
    }

    #[must_use]
    pub fn with_cache(self, folder: &Path) -> Self {
        Self {
            cache_folder: Some(folder.to_owned()),
            ..self
        }
    }

    pub fn game(&self) -> Option<&GameFile> {
        self.game.as_ref()
    }

    /// The library with which the host referees its game.
    pub fn referee(&self) -> Result<Built> {
        let no_game = || Error::Failed("the game's file is not at hand.".into());
        let game = self.game().ok_or_else(no_game)?;
        let built = self.build(&game.referee(), Author::Host, Some(game))?;
        let mut built =
            built.map_err(|why| Error::Failed(format!("the referee of {} {why}", game.name)))?;
        built.program.file = game.file_name();
        Ok(built)
    }

    /// An Offense that is known to be good, if this machine builds.
    pub fn known_good(&self, language: &dyn Language) -> Option<Built> {
        // Against the game, if there is one, so that it needs no second compiler.
        let built = self.build(&language.trivial_offense()?, Author::Host, self.game());
        built.ok()?.ok()
    }

    /// The inner error is the source's own: the rest of a sentence that starts with its name.
    pub fn build(
        &self,
        source: &Source,
        author: Author,
        game: Option<&GameFile>,
    ) -> Result<Result<Built, String>> {
        let built = |(path, bytes)| Built {
            program: super::program(source.main(), path),
            bytes,
        };
        if let Some(refusal) = self
            .allowed
            .refusal(source.language())
            .filter(|_| author == Author::Student)
        {
            return Ok(Err(refusal));
        }
        let cache = self.cache()?;
        let key = library_key(source, game, system::builds_are_confined());
        let own_turn = self.building.get(key);
        let _only_one = own_turn.lock();
        let confined = || cache.library(library_key(source, game, true));
        if let Some(library) = cache.library(key).or_else(confined) {
            return Ok(Ok(built(library)));
        }
        if author == Author::Student {
            self.require_confinement(source.main())?;
        }
        let compiler = self.compiler(source.language(), game)?;
        // Another compiler, or other limits, may accept what was refused.
        let refusal = format!("{key} {LIMITS:?}");
        let refusal_key = blake3::keyed_hash(compiler.id().as_bytes(), refusal.as_bytes());
        if let Some(explanation) = cache.note(refusal_key) {
            return Ok(Err(explanation));
        }
        if author == Author::Student {
            self.say(&format!("Building {}", source.main()));
        }
        match self.compile_fairly(&*compiler, source)? {
            Ok(bytes) => Ok(Ok(built((cache.add_library(key, &bytes)?, bytes)))),
            Err(failure) => {
                if failure.will_recur() {
                    cache.add_note(refusal_key, &failure.explanation())?;
                }
                Ok(Err(failure.explanation()))
            }
        }
    }

    pub(super) fn say(&self, line: &str) {
        if let Some(console) = self.console {
            console.note(line);
        }
    }

    pub(super) fn cache(&self) -> Result<&Cache> {
        let open = || Cache::open(self.cache_folder.as_deref());
        self.cache.get_or_init(open).as_ref().map_err(Error::clone)
    }

    fn compiler(&self, language: &dyn Language, game: Option<&GameFile>) -> Result<SharedCompiler> {
        let slot = self.compilers.get((language.name(), game.is_some()));
        let make = || language.compiler(self, game).map(Arc::from);
        slot.get_or_init(make).clone()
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
        if self.must_confine {
            return Err(Error::Failed(format!(
                "cannot build {file}: {LACK}. So a source could copy in any file that you can read, such as a classmate's.\nBuild on Linux 5.13 or RHEL 9.6 or later, since libraries and Slurm's shards need no Landlock, or add --allow-unconfined."
            )));
        }
        ONCE.call_once(|| self.say(&format!("Note: {LACK}. Build only sources that you trust.")));
        Ok(())
    }

    /// A failure that comes back from here is the source's own.
    pub(super) fn compile_fairly(
        &self,
        compiler: &dyn Compiler,
        source: &Source,
    ) -> Result<Attempt> {
        let cache = self.cache()?;
        let work = cache.work_folder()?;
        let place = &Workplace {
            cache: cache.folder(),
            folder: work.path(),
            as_stranger: self.course.is_some(),
        };
        let shared = self.turn.read();
        let failure = match compiler.compile(source, place)? {
            Ok(bytes) => return Ok(Ok(bytes)),
            Err(failure) => failure,
        };
        drop(shared);
        if failure.may_be_for_want_of_room()
            && let Some(shortfall) = system::withheld_from_builds(&LIMITS)
        {
            return Err(Error::Failed(format!(
                "cannot build {} with all that a build may use, so nobody forfeits: {shortfall}",
                source.main()
            )));
        }
        let _alone = failure.was_crowded().then(|| self.turn.write());
        if !failure.is_plain_error() {
            require_room(place)?;
        }
        let proof = self.proofs.get(compiler.id());
        if !failure.is_plain_error() || proof.get().is_none() {
            compiler.prove(place)?;
            let _ = proof.set(());
        }
        // Other builds, or a file server that stalled, may have been the cause.
        if failure.was_crowded() || failure.ending == Compiled::Stuck {
            return compiler.compile(source, place);
        }
        Ok(Err(failure))
    }
}

/// The files' names are part of it, because panics and compile errors quote them. The compiler is not:
/// any compiler's library will do, and so a cached one plays without running any tool.
fn library_key(source: &Source, game: Option<&GameFile>, is_confined: bool) -> blake3::Hash {
    let mut key = blake3::Hasher::new_keyed(source.language().edition().as_bytes());
    let game = game.map(|game| (game.hash(), &game.name));
    key.update(format!("{is_confined} {game:?} {}\0", source.main()).as_bytes());
    for (path, bytes) in source.files() {
        key.update(format!("{path}\0{}\0", bytes.len()).as_bytes());
        key.update(bytes);
    }
    key.finalize()
}

fn require_room(place: &Workplace) -> Result<()> {
    let probe = place.folder.join(".room");
    File::create(&probe)
        .and_then(|mut probe| io::copy(&mut io::repeat(1).take(ROOM_BYTES), &mut probe))
        .and_then(|_| fs::remove_file(&probe))
        .or_file("write in", place.cache)
}

/// A value for each key, made when it is first wanted, which threads use without holding the map.
struct Shared<K, V>(Mutex<HashMap<K, Arc<V>>>);

impl<K, V> Default for Shared<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Default> Shared<K, V> {
    fn get(&self, key: K) -> Arc<V> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.entry(key).or_default().clone()
    }
}
