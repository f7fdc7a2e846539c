//! The host's own failures. A student's failure is a result, never an `Error`.

use crate::system;
use std::io::{self, ErrorKind};
use std::path::Path;

/// Why the host could not do its job. The text names the cause and the remedy.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The call was wrong: exit status 2.
    #[error("{0}")]
    Usage(String),
    /// The call was right and the job failed: exit status 1.
    #[error("{0}")]
    Failed(String),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// A failure to `verb` a file or folder, as in "read" or "create".
    pub fn file(verb: &str, path: &Path, cause: &io::Error) -> Self {
        let remedy = match cause.kind() {
            ErrorKind::NotFound => " Check the name and the current folder.",
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                " Free some space and run the command again."
            }
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
                " Check its permissions, or choose another place."
            }
            ErrorKind::IsADirectory => " Name a file, not a folder.",
            ErrorKind::NotADirectory | ErrorKind::AlreadyExists => " Choose another name.",
            _ => "",
        };
        let remedy = system::advice(cause).map_or(remedy.into(), |advice| format!(" {advice}"));
        Self::Failed(format!(
            "cannot {verb} {}: {cause}.{remedy}",
            path.display()
        ))
    }
}

/// Turns an I/O error into one that names its file.
pub trait OrFile<T> {
    fn or_file(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T> OrFile<T> for io::Result<T> {
    fn or_file(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::file(verb, path, &cause))
    }
}
