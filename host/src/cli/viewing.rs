//! What becomes of finished games besides the report: a record, a page, a showing in the terminal.

use super::output;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::game::page::{self, Again};
use crate::game::record::{MAX_BYTES, Record};
use crate::game::report;
use crate::{system, terminal, text};
use std::path::{Path, PathBuf};

#[derive(clap::Args, Clone, Default)]
pub struct ViewFlags {
    /// Save the games in a file that `host replay` referees again
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    #[command(flatten)]
    pub show: ShowFlags,
}

#[derive(clap::Args, Clone, Default)]
pub struct ShowFlags {
    /// Watch in the terminal, with pause, step and what each plugin printed
    #[arg(long)]
    pub watch: bool,
    /// Save a replay as one page that any browser opens
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

impl ViewFlags {
    /// Whether any of these flags needs the games to be kept.
    pub fn any(&self) -> bool {
        self.record.is_some() || self.show.watch || self.show.html.is_some()
    }

    /// Refuses what cannot work, before any game is played.
    pub fn check(&self) -> Result<()> {
        if let (Some(record), Some(page)) = (&self.record, &self.show.html) {
            refuse_same_file(record, page)?;
        }
        self.show.check()
    }

    /// Saves the files that were asked for, and then shows the games if that was. They are for the
    /// player `viewer`.
    pub fn deliver(&self, record: &Record, again: Again, viewer: &str) -> Result<()> {
        if let Some(path) = &self.record {
            save_record(record, path)?;
        }
        self.show.deliver(record, again, viewer)
    }
}

impl ShowFlags {
    pub fn check(&self) -> Result<()> {
        if self.watch && !terminal::is_available() {
            return Err(Error::Usage(
                "--watch needs a terminal, and this is not one. Run it in a terminal, or use --html FILE and open that in a browser.".into(),
            ));
        }
        Ok(())
    }

    pub fn deliver(&self, record: &Record, again: Again, viewer: &str) -> Result<()> {
        if let Some(path) = &self.html {
            files::write(path, page::replay(record, again, viewer)?.as_bytes())?;
            output::note(format!(
                "Open {} in a browser for the replay.",
                path.display()
            ));
        }
        if self.watch && !system::was_interrupted() {
            self.check()?;
            report::watch(record, viewer)?;
        }
        Ok(())
    }
}

pub fn refuse_same_file(record: &Path, page: &Path) -> Result<()> {
    let real = |path: &Path| {
        path.canonicalize()
            .or_else(|_| std::path::absolute(path))
            .ok()
    };
    if real(record).is_some_and(|record| Some(record) == real(page)) {
        return Err(Error::Usage(format!(
            "the page would replace the record {}. Give --html another name.",
            record.display()
        )));
    }
    Ok(())
}

fn save_record(record: &Record, path: &Path) -> Result<()> {
    let json = record.to_json();
    if json.len() as u64 > MAX_BYTES {
        return Err(Error::Failed(format!(
            "the record would pass the limit of {}. Record fewer rounds or steps.",
            text::bytes(MAX_BYTES)
        )));
    }
    files::write(path, json.as_bytes())?;
    output::note(format!("Recorded in {}", path.display()));
    Ok(())
}
