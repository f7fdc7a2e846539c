//! Where a game's files lie in a folder of grades, and how a grading takes the last one's place.

use crate::base::error::{Error, OrFile, Result};
use crate::base::files;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const DRAFT: &str = "draft";
const EARLIER: &str = "earlier";

/// The bytes for each path.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

#[derive(Clone)]
pub struct Destination {
    pub folder: PathBuf,
    /// `None` for the first game that was graded there, whose files have the plain names.
    pub game: Option<&'static str>,
    /// Whether this game has a copy of the gradebook to itself, and not a column in the shared one.
    pub own_gradebook: bool,
}

impl Destination {
    /// The same within the folder for drafts.
    #[must_use]
    pub fn draft(&self) -> Self {
        Self {
            folder: self.folder.join(DRAFT),
            ..self.clone()
        }
    }

    pub fn table(&self) -> PathBuf {
        self.file("grades", self.game, Path::new(""))
    }

    pub fn feedback(&self) -> PathBuf {
        self.subfolder("feedback")
    }

    pub fn checks(&self) -> PathBuf {
        self.subfolder("checks")
    }

    /// For the filled copy of this export.
    pub fn gradebook(&self, export: &Path) -> PathBuf {
        self.file(
            "gradebook",
            self.game.filter(|_| self.own_gradebook),
            export,
        )
    }

    /// For the part of it that is uploaded.
    pub fn upload(&self, export: &Path) -> PathBuf {
        self.file("upload", self.game, export)
    }

    /// It keeps the export's ending, by which Blackboard tells its formats.
    fn file(&self, stem: &str, game: Option<&str>, export: &Path) -> PathBuf {
        let name = game.map_or(stem.into(), |game| format!("{stem}-{game}"));
        let ending = export.extension().unwrap_or("csv".as_ref());
        self.folder.join(name).with_extension(ending)
    }

    fn subfolder(&self, name: &str) -> PathBuf {
        let mut path = self.folder.join(name);
        path.extend(self.game);
        path
    }

    /// Refuses to go on if one of the instructor's own files lies where grading would write.
    pub fn spare(&self, inputs: &[&Path], export: Option<&Path>) -> Result<()> {
        let mut outputs = self.present();
        outputs.extend(export.map(|export| self.gradebook(export)));
        let is_output = |input: &Path| outputs.iter().any(|output| files::is_same(input, output));
        match inputs.iter().find(|input| is_output(input)) {
            None => Ok(()),
            Some(input) => Err(Error::Usage(format!(
                "{} would be overwritten. Rename it, or name another folder with --grades.",
                input.display()
            ))),
        }
    }

    /// The table, upload and notes of this game's last grading.
    fn present(&self) -> Vec<PathBuf> {
        let files_in = |folder: &Path| {
            let listing = fs::read_dir(folder).into_iter().flatten().flatten();
            listing
                .map(|entry| entry.path())
                .filter(|path| path.is_file())
        };
        let (table, upload) = (self.table(), self.upload(Path::new("")));
        let is_own = |path: &PathBuf| *path == table || path.file_stem() == upload.file_stem();
        let is_note = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "txt");
        let notes = Vec::from_iter(files_in(&self.feedback()).filter(is_note));
        files_in(&self.folder).filter(is_own).chain(notes).collect()
    }

    /// Copies the last grading into `earlier/`, unless `new` is the same. Returns the copy's folder.
    pub fn keep_last(&self, new: &Files, game: &str) -> Result<Option<PathBuf>> {
        let mut last = self.present();
        let stays = |path: &PathBuf| new.get(path).is_some_and(|bytes| files::holds(path, bytes));
        if last.is_empty() {
            return Ok(None);
        }
        last.extend(new.keys().filter(|path| path.exists()).cloned());
        if last.iter().all(stays) {
            return Ok(None);
        }
        let earlier = self.folder.join(EARLIER);
        files::create_private_folder(&earlier)?;
        let numbers = fs::read_dir(&earlier).or_file("read", &earlier)?.flatten();
        let numbers = numbers.filter_map(|entry| {
            entry
                .file_name()
                .to_str()?
                .split_once('-')?
                .0
                .parse::<u32>()
                .ok()
        });
        let number = numbers.max().unwrap_or(0).saturating_add(1);
        let kept = earlier.join(format!("{number:03}-{game}"));
        for path in last {
            let copy = kept.join(path.strip_prefix(&self.folder).unwrap_or(&path));
            files::create_folder(copy.parent().unwrap_or(&kept))?;
            fs::copy(&path, &copy).or_file("write", &copy)?;
        }
        Ok(Some(kept))
    }

    /// Writes a grading, and removes what is left of the last, which could be taken for part of it.
    pub fn write(&self, new: &Files) -> Result<()> {
        for path in self
            .present()
            .iter()
            .filter(|path| !new.contains_key(*path))
        {
            fs::remove_file(path).or_file("remove", path)?;
        }
        files::create_private_folder(&self.feedback())?;
        new.iter()
            .try_for_each(|(path, bytes)| files::write_private(path, bytes))
    }
}
