//! Writes out a student's libraries, to keep or to give to a friend.

use crate::console::Console;
use crate::error::{Error, Result};
use crate::plugins::inspect::MAX_LIBRARY_BYTES;
use crate::plugins::{self, Builder, GameFile, Student};
use crate::{files, isolation};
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
    let builder = Builder::new(|line| console.note(line)).with_game(game);
    let plugins = plugins::prepare_all(&wanted, &builder, None, isolation::all_cores())?;
    let library = |plugin: plugins::Plugin| {
        let path = plugin
            .library
            .map_err(|fault| Error::Failed(fault.message))?;
        files::read(&path, MAX_LIBRARY_BYTES)
    };
    let libraries: Vec<_> = plugins.into_iter().map(library).collect::<Result<_>>()?;
    files::create_folder(folder)?;
    let write = |(role, bytes): (_, Vec<u8>)| {
        let path = folder.join(format!("{}{role}.{DLL_EXTENSION}", student.name));
        files::write(&path, &bytes).map(|()| path)
    };
    student.roles.keys().zip(libraries).map(write).collect()
}
