//! Writes out a student's libraries, to keep or to give to a friend.

use crate::base::cache::MAX_LIBRARY_BYTES;
use crate::base::console::Console;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::languages::{Builder, GameFile};
use crate::seats::isolation;
use crate::submissions::{self, Student};
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};

/// One for each role, as `<user><Role>.so`. Nothing is written unless every role builds.
pub fn write_libraries(
    student: &Student,
    game: Option<&GameFile>,
    folder: &Path,
    console: &'static dyn Console,
) -> Result<Vec<PathBuf>> {
    let wanted = Vec::from_iter(student.roles.iter().map(|(&role, file)| (file, role)));
    let builder = Builder::new(console, game);
    let plugins = submissions::prepare_all(&wanted, &builder, None, isolation::all_cores())?;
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
    student.roles.keys().zip(libraries).map(write).collect()
}
