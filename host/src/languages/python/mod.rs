//! Python: a source is compiled into a bundle, which the user's own interpreter plays by way of `assets/_matchbox`.

mod installation;
mod source;

use super::compiler::Compiler;
use super::{Builder, Files, GameFile, Helper, Language, Own, Source, Tooling, text};
use crate::base::error::{Error, Result};
use crate::base::{cache::MAX_LIBRARY_BYTES, files};
use crate::seats::Role;
use crate::seats::isolation::{Crash, Program, Runtime};
use crate::system::{Ending, Opener};
use installation::Installation;

const API: (&str, &str) = ("matchbox.py", include_str!("assets/matchbox.py"));

macro_rules! runtime {
    ($($name:literal),+) => {
        [API, $((concat!("_matchbox/", $name, ".py"), include_str!(concat!("assets/_matchbox/", $name, ".py")))),+]
    };
}

/// By path.
const RUNTIME: [(&str, &str); 13] = runtime!(
    "__init__", "build", "failures", "loader", "mailbox", "modules", "own_game", "pipe", "start",
    "template", "tools", "worker"
);

/// The tier of modules that has numpy.
const WITH_NUMPY: u8 = b'2';

pub struct Python;

/// The digit in a bundle's first line: see `build.py`.
fn tier(bundle: &[u8]) -> Result<u8> {
    let digit = bundle
        .strip_prefix(b"matchbox-python ")
        .and_then(<[u8]>::first);
    let damaged = || Error::Failed("a bundle of Python is damaged. Run the command again.".into());
    digit.copied().ok_or_else(damaged)
}

impl Language for Python {
    fn name(&self) -> &'static str {
        "Python"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["py"]
    }

    fn tooling(&self, name: &str) -> Option<Tooling> {
        Some(match name {
            _ if name == API.0 => Tooling::Manifest,
            _ if name.starts_with("test_") && name.ends_with(".py") => Tooling::Test,
            "pyproject.toml" | "requirements.txt" => Tooling::Support,
            "__init__.py" | "main.py" => Tooling::Root,
            "__pycache__" | "venv" => Tooling::Output,
            _ => return None,
        })
    }

    fn roles_in(&self, text: &str) -> Option<Vec<Role>> {
        Some(source::roles(text)).filter(|roles| !roles.is_empty())
    }

    fn lacks(&self, source: &Source, role: Role) -> Option<String> {
        let base = source::base_of(role);
        let mut roles = source.code().flat_map(|(_, text)| source::roles(&text));
        (!roles.any(|own| source::base_of(own) == base)).then(|| {
            format!("has no {role}: no class in it derives from {base}.\nWrite class My{role}({base}):, as the file from host new does.")
        })
    }

    fn helpers_in(&self, path: &str, _: bool, text: &str) -> Vec<Helper> {
        source::imports(path, text)
    }

    fn bare_code(&self, text: &str) -> String {
        text::without_line_comments(text, "#")
    }

    fn refused_uses(&self, text: &str) -> Vec<(usize, &'static str)> {
        text::first_uses(&self.bare_code(text), &source::REFUSED)
    }

    fn edition(&self) -> blake3::Hash {
        blake3::hash(RUNTIME.map(|file| file.1).concat().as_bytes())
    }

    fn compiler(&self, _: &Builder, _: Option<&GameFile>) -> Result<Box<dyn Compiler>> {
        Ok(Box::new(Installation::find()?))
    }

    fn trivial_offense(&self) -> Option<Source> {
        None
    }

    fn runtime_version(&self, built: &[u8]) -> Result<Option<String>> {
        Ok(Some(
            Installation::find()?.describe(tier(built)? == WITH_NUMPY),
        ))
    }

    fn starter(&self, user: &str, role: Role, _: Option<&Own>) -> Option<String> {
        let template = match role {
            Role::Offense => include_str!("assets/Offense.py"),
            Role::Defense => include_str!("assets/Defense.py"),
            Role::Player => include_str!("assets/Player.py"),
            _ => include_str!("assets/Animal.py"),
        };
        Some(text::fill(template, user, role).replace("MyAnimal", &format!("My{role}")))
    }

    fn project(&self, user: &str, roles: &[Role], _: Option<&GameFile>) -> Files {
        let is_name = !user.starts_with(char::is_numeric) && !user.contains(['.', '-']);
        let mut tests = include_str!("assets/test_fire.py").to_owned();
        for role in [Role::Offense, Role::Defense] {
            let import = match is_name {
                true => format!("from {user}{role} import My{role}"),
                false => format!(
                    "My{role} = __import__(\"runpy\").run_path(\"{user}{role}.py\")[\"My{role}\"]"
                ),
            };
            tests = tests.replace(
                &format!("from {role} import My{role}  # isort: skip"),
                &import,
            );
        }
        text::project(
            self,
            user,
            roles,
            &[API],
            ("test_fire.py".into(), tests),
            "python3 -m unittest",
        )
    }

    fn api(&self) -> (&'static str, &'static [(&'static str, &'static str)]) {
        (API.0, &[])
    }
}

impl Runtime for Python {
    fn opener(&self, program: &Program) -> Result<Option<Opener>> {
        let tier = tier(&files::read(&program.path, MAX_LIBRARY_BYTES)?)?;
        Ok(Some(Opener::Interpreter(
            Installation::find()?.interpreter(tier)?,
        )))
    }

    fn constructor(&self) -> &'static str {
        "__init__"
    }

    fn ran_out_of_memory(&self, ending: Ending, last_words: &str) -> bool {
        matches!(ending, Ending::Exited(1)) && last_words.ends_with("\nMemoryError\n")
    }

    fn advice(&self, crash: Crash) -> &'static str {
        match crash {
            Crash::OutOfMemory => {
                "Look for a list or a dict that grows without end, or keep fewer positions."
            }
            Crash::Ended(Ending::Exited(_)) => {
                "A strategy must return its answer, and never call exit()."
            }
            Crash::Ended(_) => {
                "Python itself gave way. Look for very deep recursion after sys.setrecursionlimit."
            }
        }
    }
}
