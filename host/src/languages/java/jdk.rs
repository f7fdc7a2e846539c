//! The JDK that this machine has: finding it, and calling it to compile or to play.

use super::{API, BUILD, Header, Java, RUNTIME};
use crate::base::cache::Cache;
use crate::base::error::{Error, OrFile, Result};
use crate::base::files;
use crate::languages::compiler::{Attempt, Compiler, Diagnosis, Workplace};
use crate::languages::{Language, Source};
use crate::system::{self, Resident};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, OnceLock};

const OLDEST: u32 = 11;
const VARIABLE: &str = "MATCHBOX_JDK";

/// For a run that is over in a second.
const BRIEF_RUN: [&str; 5] = [
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Xmx1g",
    "-Duser.language=en",
];

/// Our own classes, each a file's name and its bytes, in the order of their sources.
pub type Classes = Vec<(String, Vec<u8>)>;

pub struct Jdk {
    home: PathBuf,
    pub version: u32,
}

impl Jdk {
    /// It is looked for once.
    pub fn find() -> Result<&'static Self> {
        static FOUND: OnceLock<Result<Jdk>> = OnceLock::new();
        FOUND
            .get_or_init(Self::search)
            .as_ref()
            .map_err(Error::clone)
    }

    /// It goes by `javac`, since the first `java` is often an older one that cannot compile.
    fn search() -> Result<Self> {
        let javac_in = |variable| {
            let home = std::env::var_os(variable).filter(|home| !home.is_empty())?;
            Some(Path::new(&home).join("bin").join("javac"))
        };
        let usual = || Vec::from_iter(["javac".into()].into_iter().chain(javac_in("JAVA_HOME")));
        let names = javac_in(VARIABLE).map_or_else(usual, |chosen| vec![chosen]);
        let mut problem = format!("there is no {} that runs", names[0].display());
        for found in names.iter().filter_map(|name| Self::of(name)) {
            if found.version >= OLDEST {
                return Ok(found);
            }
            problem = format!("{} is JDK {}", found.home.display(), found.version);
        }
        Err(Error::Failed(format!(
            "a strategy in Java needs JDK {OLDEST} or later, and {problem}. Nobody forfeits for this. Install one, as with apt install default-jdk or from adoptium.net, or name its folder in {VARIABLE}."
        )))
    }

    fn of(javac: &Path) -> Option<Self> {
        let flags = ["-J-XshowSettings:properties", "-J-version"];
        let said = system::run_tool(Command::new(javac).args(flags)).ok()?;
        let said = crate::text::decode(&said.stderr);
        let property = |name: &str| {
            said.lines()
                .find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(" = "))
        };
        Some(Self {
            home: property("java.home")?.into(),
            version: property("java.specification.version")?
                .trim_start_matches("1.")
                .parse()
                .ok()?,
        })
    }

    fn tool(&self, name: &str) -> Command {
        let mut tool = Command::new(self.home.join("bin").join(name));
        for variable in [
            "JAVA_TOOL_OPTIONS",
            "_JAVA_OPTIONS",
            "JDK_JAVA_OPTIONS",
            "JDK_JAVAC_OPTIONS",
            "CLASSPATH",
        ] {
            tool.env_remove(variable);
        }
        tool
    }

    /// Where the cache holds our [`Classes`], and their packed form.
    fn classes(&self, cache: &Cache) -> Result<(PathBuf, Vec<u8>)> {
        static TURN: Mutex<()> = Mutex::new(());
        let (_alone, key) = (TURN.lock(), Java.edition());
        if let Some(found) = cache.library(key) {
            return Ok(found);
        }
        let (work, sources) = (cache.work_folder()?, [API, RUNTIME, BUILD].concat());
        files::write_tree(work.path(), &sources)?;
        let mut javac = self.tool("javac");
        javac
            .args(BRIEF_RUN.map(|flag| format!("-J{flag}")))
            .args(["-XDstringConcat=inline", "-d", "classes"])
            .args(sources.iter().map(|file| file.0))
            .current_dir(work.path());
        let ran = system::run_tool(&mut javac).or_file("run", Path::new(javac.get_program()))?;
        if !ran.status.success() {
            return Err(self.unfit(&String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat())));
        }
        let (folder, mut classes) = (work.path().join("classes"), Classes::new());
        for file in std::fs::read_dir(&folder)
            .or_file("read", &folder)?
            .flatten()
        {
            let bytes = std::fs::read(file.path()).or_file("read", &file.path())?;
            classes.push((file.file_name().to_string_lossy().into_owned(), bytes));
        }
        let outer = |file: &str| file.split(['$', '.']).next().map(String::from);
        classes.sort_by_cached_key(|(file, _)| {
            (
                sources
                    .iter()
                    .position(|source| outer(source.0) == outer(file)),
                file.clone(),
            )
        });
        let packed = postcard::to_extend(&classes, Vec::new()).expect("a Vec takes any bytes");
        Ok((cache.add_library(key, &packed)?, packed))
    }

    pub fn compiler(&'static self, cache: &Cache) -> Result<Javac> {
        let classes = postcard::from_bytes(&self.classes(cache)?.1)
            .map_err(|cause| self.unfit(&cause.to_string()))?;
        Ok(Javac { jdk: self, classes })
    }

    /// For the bundle that was made from `file`. [`super::reside`] reads its arguments.
    pub(super) fn resident(&self, bundle: &Header, file: &str) -> Result<Resident> {
        static CLASSES: OnceLock<Result<PathBuf>> = OnceLock::new();
        if bundle.version > self.version {
            return Err(Error::Failed(format!(
                "{file} was compiled for this run by JDK {0}, and this machine has JDK {1}. Nobody forfeits for this. Name the folder of JDK {0} or later in {VARIABLE}.",
                bundle.version, self.version
            )));
        }
        let classes = CLASSES.get_or_init(|| Ok(self.classes(&Cache::open(None)?)?.0));
        let folder = self.home.join(if cfg!(windows) { "bin" } else { "lib" });
        let jvm = folder
            .join("server")
            .join(format!("{DLL_PREFIX}jvm{DLL_SUFFIX}"));
        Ok(Resident {
            arguments: vec![jvm.into(), classes.clone()?.into(), bundle.needs.into()],
            // Windows looks there for the libraries that the JVM needs.
            variables: Vec::from_iter(cfg!(windows).then(|| ("PATH", folder.into()))),
            may_stay: bundle.may_stay,
        })
    }

    fn unfit(&self, said: &str) -> Error {
        Error::Failed(format!(
            "the JDK in {} cannot compile even a trivial strategy, so nobody forfeits. Check ulimit -v, or name another JDK in {VARIABLE}.\n{said}",
            self.home.display()
        ))
    }

    /// The prefix that it is installed under, which may hold libraries that it needs; its own folder; and those where a
    /// system keeps its settings.
    fn readable(&self) -> Vec<PathBuf> {
        let prefix = self.home.ancestors().nth(2).unwrap_or(&self.home);
        let real_folder = |file| {
            Some(
                self.home
                    .join(file)
                    .canonicalize()
                    .ok()?
                    .parent()?
                    .to_owned(),
            )
        };
        let settings = ["lib/jvm.cfg", "conf/security/java.security"]
            .into_iter()
            .filter_map(real_folder);
        [prefix.into(), self.home.clone()]
            .into_iter()
            .chain(settings)
            .collect()
    }
}

pub struct Javac {
    jdk: &'static Jdk,
    classes: Classes,
}

impl Compiler for Javac {
    fn id(&self) -> blake3::Hash {
        Java.edition()
    }

    fn compile(&self, source: &Source, place: &Workplace) -> Result<Attempt> {
        const OWN: &str = ".build";
        let (own, mut count) = (place.folder.join(OWN), 0);
        files::write_tree(
            &own,
            &Vec::from_iter(self.classes.iter().map(|(file, bytes)| (&**file, bytes))),
        )?;
        for (path, text) in source.code() {
            files::write_tree(
                &own,
                &[
                    (&format!("{count}.name"), path),
                    (&format!("{count}.text"), &text),
                ],
            )?;
            count += 1;
        }
        let mut java = self.jdk.tool("java");
        java.args(BRIEF_RUN)
            .args(["-cp", OWN, "Build", OWN, &count.to_string()]);
        java.args(place.output().file_name());
        place.require_open(&self.jdk.home, "Use a JDK that every user can read")?;
        let readable = self.jdk.readable();
        place.run(
            java,
            source,
            Some(&Vec::from_iter(readable.iter().map(PathBuf::as_path))),
            diagnose,
        )
    }

    fn prove(&self, place: &Workplace) -> Result<()> {
        let attempt = self.compile(&Source::new("Canary.java", "class Canary {}"), place)?;
        attempt
            .map(drop)
            .map_err(|failure| self.jdk.unfit(&failure.said))
    }
}

fn diagnose(said: &str) -> Diagnosis {
    let lacks_class = said.contains("symbol:   class") || said.contains("does not exist");
    Diagnosis {
        is_in_source: said.contains(": error: ") && !said.contains("\tat "),
        lacked_memory: said.contains("OutOfMemoryError"),
        advice: match lacks_class {
            _ if said.contains("import static") => {
                "\nYour own classes are built without their package, so write Util.NAME in place of a static import."
            }
            true => {
                "\nA build has Java's own classes, the course's, and those of yours that are handed in with it."
            }
            false => "",
        },
    }
}
