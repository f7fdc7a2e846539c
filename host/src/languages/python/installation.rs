//! The Python that this machine has: finding it, and calling it to compile or to play.

use super::{Python, RUNTIME};
use crate::base::cache::{self, Cache};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::languages::compiler::{Attempt, Compiler, Diagnosis, Workplace};
use crate::languages::{Language, Source};
use crate::system::{self, Interpreter};
use serde::Deserialize;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

const OLDEST: [u32; 2] = [3, 10];
const VARIABLE: &str = "MATCHBOX_PYTHON";

/// It runs in any Python 3, so that an old one can say what it is.
const PROBE: &str = "
import sys
del sys.path[0]
import ctypes, importlib.util, json, os
numpy = importlib.util.find_spec('numpy')
folder = numpy and numpy.origin and os.path.dirname(os.path.dirname(numpy.origin))
versions = [name[6:].split('.')[:2] for name in os.listdir(folder) if name.startswith('numpy-')] if folder else []
print(json.dumps({
    'program': os.path.realpath(getattr(sys, '_base_executable', sys.executable)),
    'prefix': sys.base_prefix,
    'version': sys.version_info[:2],
    'numpy': [folder, '.'.join(max(versions, default=['?']))] if folder else None,
}))";

#[derive(Deserialize)]
pub struct Installation {
    /// The interpreter itself, and no shim or virtual environment.
    program: PathBuf,
    prefix: PathBuf,
    version: [u32; 2],
    /// The folder that holds it, and its version.
    numpy: Option<(PathBuf, String)>,
}

impl Installation {
    /// It is looked for once.
    pub fn find() -> Result<&'static Self> {
        static FOUND: OnceLock<Result<Installation>> = OnceLock::new();
        FOUND
            .get_or_init(Self::search)
            .as_ref()
            .map_err(Error::clone)
    }

    fn search() -> Result<Self> {
        let chosen = std::env::var_os(VARIABLE).filter(|name| !name.is_empty());
        let usual = ["python3", "python", "py"].map(OsString::from);
        let names = chosen.map_or(usual.to_vec(), |name| vec![name]);
        let probe = |name: &OsString| {
            let said = system::run_tool(Command::new(name).args(["-c", PROBE])).ok()?;
            serde_json::from_slice::<Self>(&said.stdout).ok()
        };
        let mut problem = format!("there is no {} that runs", names[0].display());
        for found in names.iter().filter_map(probe) {
            if found.version >= OLDEST {
                return Ok(found);
            }
            problem = format!("{} is {}", found.program.display(), found.describe(false));
        }
        Err(Error::Failed(format!(
            "a strategy in Python needs Python {}.{} or later, and {problem}. Nobody forfeits for this. Install it, as with apt install python3 or from python.org, or name it in {VARIABLE}.",
            OLDEST[0], OLDEST[1]
        )))
    }

    /// Entries are known by this, so its spelling must not change.
    pub fn describe(&self, with_numpy: bool) -> String {
        let numpy = match &self.numpy {
            _ if !with_numpy => String::new(),
            Some((_, version)) => format!(", numpy {version}"),
            None => ", no numpy".into(),
        };
        format!("Python {}.{}{numpy}", self.version[0], self.version[1])
    }

    /// For a bundle of this tier.
    pub fn interpreter(&self, tier: u8) -> Result<Interpreter> {
        let numpy = self.numpy.as_ref().filter(|_| tier == super::WITH_NUMPY);
        let mut arguments = Vec::from(calling("start", &self.runtime_folder()?));
        arguments.push(char::from(tier).to_string().into());
        arguments.push(numpy.map_or(OsString::new(), |numpy| numpy.0.clone().into()));
        // The order of a set repeats only with the first. A library that starts threads would hang once it is forked.
        let fixed = [
            ("PYTHONHASHSEED", "0"),
            ("OPENBLAS_NUM_THREADS", "1"),
            ("OMP_NUM_THREADS", "1"),
            ("MKL_NUM_THREADS", "1"),
        ];
        let mut variables = Vec::from(fixed.map(|(name, value)| (name, value.into())));
        variables.extend(library_path());
        Ok(Interpreter {
            program: self.program.clone(),
            arguments,
            variables,
        })
    }

    /// In the cache, where Python keeps its bytecode too.
    fn runtime_folder(&self) -> Result<PathBuf> {
        static FOLDER: OnceLock<Result<PathBuf>> = OnceLock::new();
        let write = || {
            let folder = Cache::open(None)?
                .folder()
                .join(format!("sdk-{}", &Python.edition().to_hex()[..16]));
            let mut files = Vec::from_iter(RUNTIME.into_iter().chain([("lock", "")]));
            files.retain(|(path, text)| !files::holds(&folder.join(path), text.as_bytes()));
            files::write_tree(&folder, &files)?;
            cache::mark_used(&folder.join("lock"));
            self.compile_runtime(&folder);
            Ok(folder)
        };
        FOLDER.get_or_init(write).clone()
    }

    /// An interpreter that did this for itself would have other addresses than all later ones, so its sets another order.
    /// Nothing else is lost if it fails.
    fn compile_runtime(&self, folder: &Path) {
        let [major, minor] = self.version;
        let last_written = format!("__pycache__/matchbox.cpython-{major}{minor}.pyc");
        if !folder.join(last_written).exists() {
            let mut python = Command::new(&self.program);
            python.args(["-I", "-m", "compileall", "--invalidation-mode=checked-hash"]);
            let _ = system::run_tool(python.arg(folder));
        }
    }
}

/// A Python from a cluster's modules may not start without it.
fn library_path() -> Option<(&'static str, OsString)> {
    std::env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path))
}

/// The arguments that run one of the runtime's modules from this folder, with nothing of the user's on the path.
fn calling(module: &str, folder: &Path) -> [OsString; 5] {
    let code = format!(
        "import sys; sys.path[0] = sys.argv[1]; from _matchbox.{module} import main; main(*sys.argv[2:])"
    );
    [
        "-S".into(),
        "-Xutf8".into(),
        "-c".into(),
        code.into(),
        folder.into(),
    ]
}

impl Compiler for &'static Installation {
    fn id(&self) -> blake3::Hash {
        blake3::hash(self.describe(false).as_bytes())
    }

    fn compile(&self, source: &Source, place: &Workplace) -> Result<Attempt> {
        let runtime = Path::new(".runtime");
        files::write_tree(&place.folder.join(runtime), &RUNTIME)?;
        let mut python = Command::new(&self.program);
        python
            .args(["-E", "-B"])
            .args(calling("build", runtime))
            .arg(place.output());
        python
            .args(source.code().map(|(path, _)| path))
            .envs(library_path());
        place.require_open(&self.prefix, "Use a Python that every user can read")?;
        let libraries = library_path().map_or(Vec::new(), |(_, path)| {
            std::env::split_paths(&path).collect()
        });
        let readable = Vec::from_iter(
            [&self.prefix]
                .into_iter()
                .chain(&libraries)
                .filter(|path| path.is_absolute())
                .map(PathBuf::as_path),
        );
        place.run(python, source, Some(&readable), |said| Diagnosis {
            is_in_source: said.contains("Error: ")
                && !said.contains("Traceback")
                && !said.contains("Fatal"),
            lacked_memory: said.contains("MemoryError"),
            advice: "",
        })
    }

    fn prove(&self, place: &Workplace) -> Result<()> {
        self.compile(&Source::new("canary.py", "pass"), place)?.map(drop).map_err(|failure| {
            Error::Failed(format!(
                "{} cannot compile even a trivial strategy, so nobody forfeits. Name another Python in {VARIABLE}.\n{}",
                self.program.display(),
                failure.said
            ))
        })
    }
}
