//! The child that plays Java: it starts a JVM, is confined, and passes each request to `Worker.java`.

use super::jdk::Classes;
use super::jvm::Value::{Boolean, Bytes, Int, Long};
use super::jvm::{Env, Method, Object};
use super::{BUILD, NO_MEMORY};
use crate::seats::isolation::protocol::{Request, Response};
use crate::seats::tools::TOOLS;
use crate::seats::worker;
use crate::system::{self, Line};
use plugin_api::abi::Answer;
use std::ffi::{CStr, OsString, c_void};
use std::path::Path;
use std::sync::OnceLock;

/// The part of the heap for new objects, at most. The student's cap is on the rest.
const YOUNG_BYTES: u64 = 32 << 20;

const OPTIONS: &[&str] = &[
    // It is small, and starts all its threads at once.
    "-XX:+UseSerialGC",
    "-Xms12m",
    "-Xss8m",
    "-XX:ReservedCodeCacheSize=48m",
    "-XX:CompressedClassSpaceSize=32m",
    "-XX:MaxMetaspaceSize=96m",
    "-XX:MaxDirectMemorySize=32m",
    "-XX:ActiveProcessorCount=1",
    "-XX:-UseDynamicNumberOfCompilerThreads",
    "-Djava.util.concurrent.ForkJoinPool.common.parallelism=0",
    // It writes no file, and leaves signals to the host.
    "-XX:-UsePerfData",
    "-XX:+SuppressFatalErrorMessage",
    "-XX:+DisableAttachMechanism",
    "-Xrs",
    // These read what `prepare` sets for `Set.of`, and compiled code would hold an earlier value.
    "-XX:CompileCommand=quiet",
    "-XX:CompileCommand=exclude,java.util.ImmutableCollections$Set12*::*",
    "-XX:CompileCommand=exclude,java.util.ImmutableCollections$SetN$*::*",
    "-XX:CompileCommand=exclude,java.util.ImmutableCollections$MapN$*::*",
    // A game goes the same way on every machine, and whatever came before it. The last makes every object's hash 1.
    "-Duser.language=en",
    "-Duser.country=US",
    "-Duser.timezone=UTC",
    "-Dfile.encoding=UTF-8",
    "-Dline.separator=\n",
    "-Djava.awt.headless=true",
    "-XX:-OmitStackTraceInFastThrow",
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:hashCode=2",
];

/// The function of a course's own game that `rust/assets/referee.rs` exports.
type Foreign = unsafe extern "C" fn(u32, usize, usize, *const u8, usize, &mut usize) -> *const u8;

static REFEREE: OnceLock<Foreign> = OnceLock::new();

/// Its arguments are the JVM's library, the file of our classes, the bundle's needs, and the library of a course's own
/// game, which may be empty.
pub fn reside(line: &mut dyn Line, memory: u64, arguments: &[OsString]) -> ! {
    let mut worker = Worker::start(memory, arguments).and_then(|worker| {
        let confined = line
            .confine()
            .map_err(|cause| format!("the JVM cannot be confined: {cause}"));
        confined.map(|()| worker)
    });
    worker::answer(line, |request, attached| match &mut worker {
        Ok(worker) => worker.handle(request, attached),
        Err(reason) => Some(Response::NotOpened(reason.clone())),
    })
}

struct Worker {
    env: Env,
    load: Method,
    create: Method,
    ask: Method,
    leave: Method,
    /// Its class, and the one that plays.
    thread: (Object, Object),
    bundle: Vec<u8>,
    returned: Vec<u8>,
}

impl Worker {
    fn start(memory: u64, arguments: &[OsString]) -> Result<Self, String> {
        let [jvm, classes, needs, game] = arguments else {
            return Err("it was started by another version of the host".into());
        };
        let classes =
            std::fs::read(classes).map_err(|cause| format!("the cache cannot be read: {cause}"))?;
        let classes = postcard::from_bytes(&classes)
            .map_err(|cause| format!("the cache is damaged: {cause}"))?;
        if !game.is_empty() {
            open_game(Path::new(game))
                .map_err(|cause| format!("the game cannot be opened: {cause}"))?;
        }
        let mut options = Vec::from_iter(OPTIONS.iter().map(ToString::to_string));
        options.push(format!("-Xmx{}k", memory.saturating_add(YOUNG_BYTES) >> 10));
        options.push(format!("-XX:MaxNewSize={YOUNG_BYTES}"));
        let env = Env::start(Path::new(jvm), &options)?;
        Self::prepare(env, &classes, needs.as_encoded_bytes())
            .ok_or_else(|| "its JVM lacks a part of Java's library".into())
    }

    fn prepare(env: Env, classes: &Classes, needs: &[u8]) -> Option<Self> {
        let is_for_builds = |file: &str| {
            BUILD
                .iter()
                .any(|source| file.starts_with(source.0.trim_end_matches(".java")))
        };
        for (_, bytes) in classes.iter().filter(|class| !is_for_builds(&class.0)) {
            env.define(bytes)?;
        }
        let class = env.class(c"Worker")?;
        let natives: [(&CStr, &CStr, *mut c_void); 6] = [
            (c"print", c"([B)V", print as _),
            (c"nanosLeft", c"()J", nanos_left as _),
            (c"isWatched", c"()Z", is_watched as _),
            (c"putMark", c"(II[B)V", put_mark as _),
            (c"valueOf", c"([B)[B", value_of as _),
            (c"referee", c"(IJJ[B)[B", referee as _),
        ];
        for (name, signature, function) in natives {
            // SAFETY: each is declared below as its signature says.
            unsafe { env.bind(class, name, signature, function) }?;
        }
        // The order of a `Set.of` goes by the time at which the JVM started, in fields whose names vary with its version.
        let sets = env.class(c"java/util/ImmutableCollections")?;
        for (name, value) in [
            (c"SALT", Int(1)),
            (c"SALT32L", Long(1)),
            (c"REVERSE", Boolean(false)),
        ] {
            env.set(sets, None, name, value);
        }
        // This starts a thread, which the first lambda would.
        env.class(c"jdk/internal/ref/CleanerFactory");
        let mut returned = Vec::new();
        env.call(
            env.method(class, c"start", c"([B)[B")?,
            [Bytes(needs)],
            &mut returned,
        )?;
        Some(Self {
            env,
            load: env.method(class, c"load", c"([B[B)[B")?,
            create: env.method(class, c"create", c"(I[B)[B")?,
            ask: env.method(class, c"ask", c"(IIIJJJJJJ[B)[B")?,
            leave: env.method(class, c"leave", c"()[B")?,
            thread: (env.class(c"java/lang/Thread")?, env.current_thread()?),
            bundle: Vec::new(),
            returned,
        })
    }

    fn handle(&mut self, request: Request, attached: &[u8]) -> Option<Response> {
        let (env, returned) = (self.env, &mut self.returned);
        let outcome = match request {
            Request::Piece => {
                self.bundle.extend(attached);
                return Some(Response::Done(Answer::NONE));
            }
            Request::Load { entropy, .. } => {
                // ThreadLocalRandom keeps its state in the thread, and seeds it only while the probe is 0.
                let ((class, thread), seed) =
                    (self.thread, u64::from_le_bytes(*entropy.first_chunk()?));
                env.set(class, Some(thread), c"threadLocalRandomSeed", Long(seed));
                env.set(class, Some(thread), c"threadLocalRandomProbe", Int(1));
                env.call(
                    self.load,
                    [Bytes(&std::mem::take(&mut self.bundle)), Bytes(&entropy)],
                    returned,
                )
            }
            Request::Create { role, seed, .. } => {
                env.call(self.create, [Int(role as u32), Bytes(&seed)], returned)
            }
            Request::Ask { instance, question } => {
                let [a, b, c, d, e, f] = question.words.map(Long);
                let (operation, detail) = (Int(question.operation), Int(question.detail));
                env.call(
                    self.ask,
                    [
                        Int(instance),
                        operation,
                        detail,
                        a,
                        b,
                        c,
                        d,
                        e,
                        f,
                        Bytes(attached),
                    ],
                    returned,
                )
            }
            Request::Leave => env.call(self.leave, [], returned),
        };
        if outcome.is_none() {
            system::print(NO_MEMORY.as_bytes());
            std::process::exit(1);
        }
        Response::decode(returned)
    }
}

fn open_game(path: &Path) -> Result<(), libloading::Error> {
    // SAFETY: the host built this library, with a function of this type. It is never closed.
    let foreign = unsafe {
        *Box::leak(Box::new(libloading::Library::new(path)?)).get::<Foreign>("matchbox_foreign")?
    };
    REFEREE.get_or_init(|| foreign);
    Ok(())
}

extern "system" fn print(env: Env, _: Object, bytes: Object) {
    system::print(&env.bytes(bytes));
}

extern "system" fn nanos_left(_: Env, _: Object) -> i64 {
    (TOOLS.time_left)() as i64
}

extern "system" fn is_watched(_: Env, _: Object) -> bool {
    (TOOLS.is_watched)()
}

extern "system" fn put_mark(env: Env, _: Object, x: i32, y: i32, text: Object) {
    let text = env.bytes(text);
    // SAFETY: the length is that of the text.
    unsafe { (TOOLS.mark)(x, y, text.as_ptr(), text.len()) }
}

extern "system" fn value_of(env: Env, _: Object, param: Object) -> Object {
    let (name, mut length) = (env.bytes(param), 0);
    // SAFETY: the length is that of the name, and it gives that of the value.
    unsafe {
        array_at(
            env,
            (TOOLS.param)(name.as_ptr(), name.len(), &mut length),
            length,
        )
    }
}

extern "system" fn referee(
    env: Env,
    _: Object,
    operation: u32,
    game: i64,
    number: i64,
    given: Object,
) -> Object {
    let (given, mut length) = (env.bytes(given), 0);
    // SAFETY: `OwnGame.java` passes only a game that it holds. The function gives the length of its answer.
    REFEREE.get().map_or(Object::NULL, |call| unsafe {
        let answer = call(
            operation,
            game as usize,
            number as usize,
            given.as_ptr(),
            given.len(),
            &mut length,
        );
        array_at(env, answer, length)
    })
}

/// # Safety
///
/// `start` is null, or so many bytes lie there.
unsafe fn array_at(env: Env, start: *const u8, length: usize) -> Object {
    match start.is_null() {
        true => Object::NULL,
        // SAFETY: the caller's promise.
        false => env.array(unsafe { std::slice::from_raw_parts(start, length) }),
    }
}
