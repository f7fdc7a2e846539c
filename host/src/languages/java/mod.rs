//! Java: a source is compiled into a bundle of classes, which a JVM inside a child of the host plays.

mod jdk;
mod jvm;
mod resident;
mod source;

pub use resident::reside;

use super::compiler::Compiler;
use super::{Builder, Files, GameFile, Helper, Language, Own, Source, Tooling, text};
use crate::base::error::{Error, Result};
use crate::base::{cache::MAX_LIBRARY_BYTES, files};
use crate::seats::Role;
use crate::seats::isolation::{Crash, Program, Runtime};
use crate::system::{Ending, Opener};
use jdk::Jdk;
use plugin_api::abi::Ask;

macro_rules! sources {
    ($folder:literal: $($name:ident)+) => {
        &[$((
            concat!(stringify!($name), ".java"),
            include_str!(concat!("assets/", $folder, "/", stringify!($name), ".java")),
        )),+]
    };
}

type Sources = &'static [(&'static str, &'static str)];

/// Here and in the next, a class comes after those that it extends or implements.
const API: Sources = sources!("api": Offense Defense Critter PyroMove FighterMove Game UniformRandom CritterModel Matchbox);
const RUNTIME: Sources = sources!("runtime": Bird Frog Mouse Turtle Wolf Worker Loader Failures MatchboxChance Needs OwnGame);
const BUILD: Sources = sources!("runtime": Build ClassFile Harmless);

/// The file of the API that is not the handouts'.
const OWN_API: &str = "Matchbox.java";
const TESTS: &str = "FireTest.java";

/// What the courses hand out besides the API.
const SIMULATORS: [&str; 9] = [
    "GameGui",
    "HouseOffense",
    "HouseDefense",
    "DemoOffense",
    "DemoDefense",
    "CritterFrame",
    "CritterGameParameters",
    "CritterPanel",
    "CritterMain",
];

/// The last words of a child whose heap is full.
const NO_MEMORY: &str = "\nOutOfMemoryError\n";

pub struct Java;

/// Whether a class of this name is the course's, so that a student's copy is never used.
fn is_the_courses(class: &str) -> bool {
    API.iter()
        .any(|(file, _)| file.strip_suffix(".java") == Some(class))
        || SIMULATORS
            .iter()
            .any(|name| name.eq_ignore_ascii_case(class))
}

/// A bundle's first line: see `Build.java`.
struct Header<'a> {
    version: u32,
    may_stay: bool,
    needs: &'a str,
}

impl<'a> Header<'a> {
    fn of(bundle: &'a [u8]) -> Result<Self> {
        let read = || {
            let line = str::from_utf8(bundle.split(|&byte| byte == b'\n').next()?).ok()?;
            let mut words = line.strip_prefix("matchbox-java ")?.splitn(3, ' ');
            Some(Self {
                version: words.next()?.parse().ok()?,
                may_stay: words.next()? == "keep",
                needs: words.next().unwrap_or_default(),
            })
        };
        read().ok_or_else(|| {
            Error::Failed("a bundle of Java is damaged. Run the command again.".into())
        })
    }
}

/// How a class that is named for this user starts.
fn class_name(user: &str) -> String {
    let start = if user.starts_with(char::is_numeric) {
        "_"
    } else {
        ""
    };
    format!("{start}{}", user.replace(['.', '-'], "_"))
}

impl Language for Java {
    fn name(&self) -> &'static str {
        "Java"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["java"]
    }

    fn file(&self, user: &str, role: Role) -> String {
        format!("{}{role}.java", role.kind().map_or(user, |_| ""))
    }

    fn keeps_file_names(&self) -> bool {
        true
    }

    fn tooling(&self, name: &str) -> Option<Tooling> {
        Some(match name.rsplit_once('.')? {
            _ if name == OWN_API => Tooling::Manifest,
            _ if name == TESTS => Tooling::Support,
            (class, "java") if is_the_courses(class) || class.ends_with("-info") => {
                Tooling::Support
            }
            (_, "class" | "iml" | "ctxt" | "gradle") | ("pom", "xml") => Tooling::Support,
            _ => return None,
        })
    }

    fn roles_in(&self, text: &str) -> Option<Vec<Role>> {
        Some(source::roles(text)).filter(|roles| !roles.is_empty())
    }

    fn lacks(&self, source: &Source, role: Role) -> Option<String> {
        let interface = source::interface_of(role);
        let has_it = source
            .code()
            .any(|(_, text)| source::derives_from(&text, interface));
        (!has_it).then(|| {
            format!("has no {role}: no class in it implements {interface}.\nAdd implements {interface} after its class's name, as the file from host new does.")
        })
    }

    fn helpers_in(&self, _: &str, _: bool, text: &str) -> Vec<Helper> {
        let names = source::mentions(text).into_iter();
        names
            .filter(|name| !is_the_courses(name))
            .map(Helper::Declaring)
            .collect()
    }

    fn declarations(&self, text: &str) -> Vec<String> {
        source::declarations(text)
    }

    fn bare_code(&self, text: &str) -> String {
        source::without_author(text)
    }

    fn refused_uses(&self, text: &str) -> Vec<(usize, &'static str)> {
        text::first_uses(&source::code(text, false), &source::REFUSED)
    }

    /// A later JDK's classes would not load in an earlier one.
    fn edition(&self) -> blake3::Hash {
        let texts = [API, RUNTIME, BUILD]
            .concat()
            .into_iter()
            .map(|file| file.1);
        let version = Jdk::find().map_or(0, |jdk| jdk.version);
        blake3::hash(format!("{version} {}", String::from_iter(texts)).as_bytes())
    }

    fn compiler(&self, builder: &Builder, _: Option<&GameFile>) -> Result<Box<dyn Compiler>> {
        Ok(Box::new(Jdk::find()?.compiler(builder.cache()?)?))
    }

    fn trivial_offense(&self) -> Option<Source> {
        None
    }

    fn runtime_version(&self, _: &[u8]) -> Result<Option<String>> {
        Ok(Some(format!("Java {}", Jdk::find()?.version)))
    }

    fn starter(&self, user: &str, role: Role, _: Option<&Own>) -> Option<String> {
        let template = match role {
            Role::Offense => include_str!("assets/starter/Offense.java"),
            Role::Defense => include_str!("assets/starter/Defense.java"),
            Role::Player => include_str!("assets/starter/Player.java"),
            _ => include_str!("assets/starter/Animal.java"),
        };
        let owner = role.kind().map_or(user, |_| "");
        // javac wants a public class in a file of its own name.
        let public = if class_name(owner) == owner {
            "public "
        } else {
            ""
        };
        let class = format!("{public}class {}{role}", class_name(owner));
        Some(text::fill(template, user, role).replace("{class}", &class))
    }

    fn project(&self, user: &str, roles: &[Role], _: Option<&GameFile>) -> Files {
        let tests =
            include_str!("assets/starter/FireTest.java").replace("{name}", &class_name(user));
        let run = "javac *.java && java FireTest";
        text::project(self, user, roles, API, (TESTS.into(), tests), run)
    }

    fn api(&self) -> (&'static str, &'static [(&'static str, &'static str)]) {
        (OWN_API, &[])
    }
}

impl Runtime for Java {
    fn opener(&self, program: &Program) -> Result<Option<Opener>> {
        let bundle = files::read(&program.path, MAX_LIBRARY_BYTES)?;
        let resident = Jdk::find()?.resident(&Header::of(&bundle)?, &program.file)?;
        Ok(Some(Opener::Resident(resident)))
    }

    fn has_residents(&self) -> bool {
        true
    }

    fn constructor(&self) -> &'static str {
        "the one with no arguments"
    }

    fn method(&self, ask: &Ask) -> Option<&'static str> {
        Some(match ask {
            Ask::Start(..) => "getInitialPosition",
            Ask::Move(..) | Ask::Turn(_) => "move",
            Ask::Symbol => "getChar",
            Ask::Walk(_) => "getMove",
            Ask::Decide { .. } => "decide",
            Ask::Ended(_) => "dilemmaEnded",
        })
    }

    fn ran_out_of_memory(&self, ending: Ending, last_words: &str) -> bool {
        matches!(ending, Ending::Exited(1)) && last_words.ends_with(NO_MEMORY)
    }

    fn advice(&self, crash: Crash) -> &'static str {
        match crash {
            Crash::OutOfMemory => {
                "Look for a list or a map that grows without end, or keep fewer positions."
            }
            Crash::Ended(Ending::Exited(_)) => {
                "A strategy must return its answer, and never call System.exit."
            }
            Crash::Ended(_) => {
                "The JVM itself gave way. Look for code that reaches into it, as by Unsafe."
            }
        }
    }
}
