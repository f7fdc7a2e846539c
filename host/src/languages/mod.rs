//! The languages that a student may write in. All that is known of one lies in its own folder, behind
//! [`Language`].

mod builder;
mod c;
mod choice;
mod compiler;
mod java;
mod python;
pub mod rust;
mod source;
mod text;

pub use builder::{Author, Builder, Built};
pub use choice::{Allowed, named};
pub use java::reside;
pub use rust::{GameFile, Own, game_file};
pub use source::{Lack, MAX_SOURCE_BYTES, Neighbours, Source};

use crate::base::error::Result;
use crate::seats::Role;
use crate::seats::isolation::{Program, Runtime};
use compiler::Compiler;
use std::path::PathBuf;

/// The one list of the languages.
pub const ALL: [&dyn Language; 5] = [&rust::Rust, &python::Python, &java::Java, &c::C, &c::CPP];

/// The language of a starter, of a library that is handed in, and of the host's own sources.
pub const USUAL: &dyn Language = ALL[0];

/// Files to write, each a path and its text.
pub type Files = Vec<(String, String)>;

pub trait Language: Runtime {
    fn name(&self) -> &'static str;

    /// What its source files end in, without the dot. A new file gets the first.
    fn extensions(&self) -> &'static [&'static str];

    /// "beavisOffense.rs", for a new file or for an example in a message.
    fn file(&self, user: &str, role: Role) -> String {
        format!("{user}{role}.{}", self.extensions()[0])
    }

    /// Whether a file is named for the code in it, so that it is never renamed, and its folder may have to say whose it is.
    fn keeps_file_names(&self) -> bool {
        false
    }

    /// What its tools make of a file or a folder with this name, if they give it a meaning.
    fn tooling(&self, name: &str) -> Option<Tooling>;

    /// The roles that a source says it plays. `None` if it does not say that it is a plugin.
    fn roles_in(&self, text: &str) -> Option<Vec<Role>>;

    /// Why a source that builds cannot play this role, if its text shows that: the rest of a sentence that starts with
    /// its name.
    fn lacks(&self, _source: &Source, _role: Role) -> Option<String> {
        None
    }

    /// Whether a helper with this path is code, and not data.
    fn is_code(&self, path: &str) -> bool {
        of(path).is_some_and(|language| language.name() == self.name())
    }

    /// The other files that a build of this one reads. All paths are from the folder of the main file.
    fn helpers_in(&self, path: &str, is_main: bool, text: &str) -> Vec<Helper>;

    /// The names by which other files reach this one, as a [`Helper::Declaring`].
    fn declarations(&self, _text: &str) -> Vec<String> {
        Vec::new()
    }

    /// Without its comments, and whatever else only names its author.
    fn bare_code(&self, text: &str) -> String;

    /// The first line on which a source seems to use each thing that confinement refuses.
    fn refused_uses(&self, text: &str) -> Vec<(usize, &'static str)>;

    /// Changes whenever what was built earlier must be built again. Finding it compiles nothing.
    fn edition(&self) -> blake3::Hash;

    /// Finds its tools and readies them, which may be slow. A Player is built against its `game`.
    fn compiler(&self, builder: &Builder, game: Option<&GameFile>) -> Result<Box<dyn Compiler>>;

    /// An Offense that must build and load. If it does not, the machine is at fault and no student is. `None` if
    /// what this language builds is no library.
    fn trivial_offense(&self) -> Option<Source>;

    /// That of the runtime which is to play what was built, where results depend on one.
    fn runtime_version(&self, _built: &[u8]) -> Result<Option<String>> {
        Ok(None)
    }

    /// The source that `host new` writes for a role. A Player's is for the `own` game. `None` for a role that
    /// this language cannot play.
    fn starter(&self, user: &str, role: Role, own: Option<&Own>) -> Option<String>;

    /// All else that `host new` writes: what the student's editor and unit tests need.
    fn project(&self, user: &str, roles: &[Role], game: Option<&GameFile>) -> Files;

    /// The file or folder of a project that holds the API, and the files in such a folder.
    fn api(&self) -> (&'static str, &'static [(&'static str, &'static str)]);

    /// The strategies whose source every student can read.
    fn examples(&self) -> Vec<Example> {
        Vec::new()
    }
}

impl dyn Language {
    pub fn builds_libraries(&self) -> bool {
        self.trivial_offense().is_some()
    }
}

/// A file that a source names. One that is named by its path may have several, the likeliest first.
pub enum Helper {
    /// The build fails without it.
    Required(Vec<String>),
    /// The name may be that of something else.
    Possible(Vec<String>),
    /// Whichever declares this name, if any does.
    Declaring(String),
}

/// What a file or a folder is to a language's own tools.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tooling {
    /// Marks its folder as one student's project.
    Manifest,
    /// Belongs to a project, and holds nothing of the student's.
    Support,
    /// Is named as a unit test is, which a student's name may make a strategy too.
    Test,
    /// Would be run by the language's usual way of building.
    BuildScript,
    /// A source with a fixed name, which says nothing of whose it is.
    Root,
    /// A folder of what the tools have built.
    Output,
    /// The folder of [`Language::api`].
    Api,
}

pub struct Example {
    /// It is named as a submission is.
    pub source: Source,
    /// Whether students are told to begin with it, as they are with the starter.
    pub is_handed_out: bool,
}

/// The language of a source, by its file's name.
pub fn of(file: &str) -> Option<&'static dyn Language> {
    let extension = file.rsplit_once('.')?.1.to_ascii_lowercase();
    let has_it = |language: &&dyn Language| language.extensions().contains(&&*extension);
    ALL.into_iter().find(has_it)
}

/// See [`Language::keeps_file_names`].
pub fn keeps_its_name(file: &str) -> bool {
    of(file).is_some_and(|language| language.keeps_file_names())
}

pub fn tooling(name: &str) -> Option<Tooling> {
    ALL.iter().find_map(|language| language.tooling(name))
}

/// What to say of a source that does not say that it is a plugin.
pub fn lack_of_a_role(file: &str) -> &'static str {
    match of(file).is_some_and(|language| language.name() == USUAL.name()) {
        true => "it has no export!",
        false => "it defines no strategy",
    }
}

/// The extensions of every language.
pub fn extensions() -> impl Iterator<Item = &'static str> {
    ALL.iter()
        .flat_map(|language| language.extensions())
        .copied()
}

/// For an example in a message.
pub fn usual_file(user: &str, role: Role) -> String {
    USUAL.file(user, role)
}

/// The library at `path`, which was made from the submitted `file` or is that file.
pub fn program(file: &str, path: PathBuf) -> Program {
    Program {
        path,
        file: file.into(),
        runtime: of(file).unwrap_or(USUAL),
    }
}
