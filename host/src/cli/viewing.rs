//! What becomes of finished games besides the report: a record.

use super::output;
use crate::error::{Error, Result};
use crate::games::record::{MAX_BYTES, Record};
use crate::{files, text};
use std::path::{Path, PathBuf};

#[derive(clap::Args, Clone, Default)]
pub struct ViewFlags {
    /// Save the games in a file that `host replay` referees again
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

impl ViewFlags {
    /// Whether any of these flags needs the games to be kept.
    pub fn any(&self) -> bool {
        self.record.is_some()
    }

    pub fn deliver(&self, record: &Record) -> Result<()> {
        self.record
            .as_deref()
            .map_or(Ok(()), |path| save_record(record, path))
    }
}

pub fn save_record(record: &Record, path: &Path) -> Result<()> {
    let json = record.to_json();
    if json.len() as u64 > MAX_BYTES {
        return Err(Error::Failed(format!(
            "the record would pass the limit of {}. Record fewer rounds or steps.",
            text::bytes(MAX_BYTES)
        )));
    }
    files::write(path, &json)?;
    output::note(format!("Recorded in {}", path.display()));
    Ok(())
}
