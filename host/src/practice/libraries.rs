//! Writes out a version of a student's work: its libraries, and the source to go back to.

use crate::base::cache::MAX_LIBRARY_BYTES;
use crate::base::console::Console;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::languages::{Builder, GameFile};
use crate::seats::{House, isolation};
use crate::submissions::{self, Student, Submission};
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};

pub struct Written {
    pub libraries: Vec<PathBuf>,
    /// The folder with a copy of their source, if one was made.
    pub source: Option<PathBuf>,
}

/// One for each role, as `<user><Role>.so`. Nothing is written unless every role builds.
pub fn write_libraries(
    student: &Student,
    game: Option<&GameFile>,
    folder: &Path,
    console: &'static dyn Console,
) -> Result<Written> {
    let wanted = Vec::from_iter(student.roles.iter().map(|(&role, file)| (file, role)));
    let builder = Builder::new(console, game);
    let plugins = submissions::prepare_all(&wanted, &builder, None, isolation::all_cores())?;
    // A house player's library is for handing out, and beside the source itself a copy would only confuse.
    let is_beside = |file: &Submission| files::is_same(&file.path, &folder.join(&file.file));
    let keeps_source =
        House::named(&student.name).is_none() && !student.roles.values().any(is_beside);
    let sources = Vec::from_iter(
        plugins
            .iter()
            .filter_map(|plugin| plugin.source.clone().filter(|_| keeps_source)),
    );
    let library = |plugin: submissions::Plugin| {
        let program = plugin
            .program
            .map_err(|fault| Error::Failed(fault.message))?;
        files::read(&program.path, MAX_LIBRARY_BYTES)
    };
    let libraries: Vec<_> = plugins.into_iter().map(library).collect::<Result<_>>()?;
    files::create_folder(folder)?;
    let write = |(role, bytes): (_, Vec<u8>)| {
        let path = folder.join(format!("{}{role}.{DLL_EXTENSION}", student.name));
        files::write(&path, &bytes).map(|()| path)
    };
    let libraries = student
        .roles
        .keys()
        .zip(libraries)
        .map(write)
        .collect::<Result<_>>()?;
    let copy = folder.join("source");
    sources.iter().try_for_each(|source| source.save(&copy))?;
    Ok(Written {
        libraries,
        source: (!sources.is_empty()).then_some(copy),
    })
}
