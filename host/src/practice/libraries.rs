//! Writes out a version of a student's work: its libraries, and the source to go back to.

use crate::base::cache::MAX_LIBRARY_BYTES;
use crate::base::console::Console;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::languages::{Builder, GameFile};
use crate::seats::{House, isolation};
use crate::submissions::{self, Plugin, Student, Submission};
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
    if let Some(fault) = plugins
        .iter()
        .find_map(|plugin| plugin.program.as_ref().err())
    {
        return Err(Error::Failed(fault.message.clone()));
    }
    // A house player's library is for handing out, and beside the source itself a copy would only confuse.
    let is_beside = |file: &Submission| files::is_same(&file.path, &folder.join(&file.file));
    let keeps_source =
        House::named(&student.name).is_none() && !student.roles.values().any(is_beside);
    files::create_folder(folder)?;
    let (mut libraries, mut copy) = (Vec::new(), None);
    for Plugin {
        role,
        program,
        source,
        ..
    } in plugins
    {
        let is_library = source
            .as_ref()
            .is_none_or(|source| source.language().builds_libraries());
        if let Some(program) = program.ok().filter(|_| is_library) {
            let path = folder.join(format!("{}{role}.{DLL_EXTENSION}", student.name));
            files::write(&path, &files::read(&program.path, MAX_LIBRARY_BYTES)?)?;
            libraries.push(path);
        }
        // What is no library plays from its source.
        if let Some(source) = source.filter(|_| keeps_source) {
            source.save(copy.insert(if is_library {
                folder.join("source")
            } else {
                folder.into()
            }))?;
        }
    }
    Ok(Written {
        libraries,
        source: copy,
    })
}
