//! Where one entry's strategies lie in the plugin folder. Whatever they displace is moved, never deleted.

use crate::base::error::{OrFile, Result};
use crate::base::files;
use crate::languages::{self, Source};
use crate::seats::Role;
use crate::submissions::names::LIBRARY_EXTENSIONS;
use crate::submissions::{Around, Reach, homes};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

pub const REPLACED: &str = "replaced";

pub struct Shelf<'a> {
    pub dir: &'a Path,
    pub entry: &'a str,
}

/// A strategy that is there, and its folder.
type Placed = (PathBuf, Source);

impl Shelf<'_> {
    fn home(&self) -> PathBuf {
        homes::of(self.dir, self.entry)
    }

    /// Those under the names that an import gives or keeps.
    pub fn strategies(&self, role: Role) -> Result<Vec<Placed>> {
        let (entry, home) = (self.entry, self.home());
        let extensions = languages::extensions().chain(LIBRARY_EXTENSIONS);
        let loose = extensions.map(|extension| self.dir.join(format!("{entry}{role}.{extension}")));
        let all = loose
            .filter(|path| path.symlink_metadata().is_ok())
            .chain(homes::named_for(&home, entry, role))
            .chain(homes::apart(&home, entry, role));
        let mut found = Vec::new();
        for path in all {
            let (folder, name) = (
                path.parent().unwrap_or(self.dir),
                path.file_name().unwrap_or_default().to_string_lossy(),
            );
            // A broken link is in the way all the same.
            let bytes = path
                .is_file()
                .then(|| fs::read(&path).or_file("read", &path));
            let mut source = Source::new(&name, bytes.transpose()?.unwrap_or_default());
            if folder != self.dir && languages::of(&name).is_some() {
                source.gather(&mut Around::new(&path, &Reach::Home))?;
            }
            found.push((folder.into(), source));
        }
        Ok(found)
    }

    /// Moves these roles' strategies to `replaced/`, each with its helpers. Those that another role uses stay too.
    pub fn clear(&self, roles: &[Role]) -> Result<()> {
        let going = self.files_of(roles.iter().copied())?;
        let is_shared = going.iter().any(|path| path.starts_with(self.home()));
        let others = Role::ALL
            .into_iter()
            .filter(|role| is_shared && !roles.contains(role));
        let staying = self.files_of(others)?;
        let place = free_place(self.dir, &going);
        for path in &going {
            move_to(path, self.dir, &place, staying.contains(path))?;
        }
        Ok(())
    }

    fn files_of(&self, roles: impl Iterator<Item = Role>) -> Result<BTreeSet<PathBuf>> {
        let mut all = BTreeSet::new();
        for role in roles {
            for (folder, source) in self.strategies(role)? {
                all.extend(source.files().map(|(path, _)| folder.join(path)));
            }
        }
        Ok(all)
    }

    /// Writes a role that has been cleared: loose, or `at_home` in the entry's own folder. It has a folder
    /// to itself if a helper could change another role or pass for one, or if its name would not give it its role.
    pub fn put(&self, role: Role, source: &Source, at_home: bool) -> Result<()> {
        if !at_home {
            return source.save(self.dir);
        }
        let (home, own) = (self.home(), homes::of_role(&self.home(), role));
        if !home.is_dir() {
            set_aside(&home, self.dir)?;
        }
        // A new util.rs would hide another role's util/mod.rs.
        let stem = |path: &str| path.split(['/', '.']).next().map(str::to_lowercase);
        let there = fs::read_dir(&home).into_iter().flatten().flatten();
        let taken = BTreeSet::from_iter(there.map(|one| stem(&one.file_name().to_string_lossy())));
        let clashes = |(path, bytes): (&str, &[u8])| {
            let is_new = !files::holds(&home.join(path), bytes);
            (is_new && taken.contains(&stem(path))) || homes::could_play(path, self.entry)
        };
        if homes::is_named_for(source.main(), self.entry, role) && !source.helpers().any(clashes) {
            return source.save(&home);
        }
        set_aside(&own, self.dir)?;
        source.save(&own)
    }
}

/// Moves a file or folder, if it exists, to `replaced/N/`.
pub fn set_aside(path: &Path, dir: &Path) -> Result<()> {
    if path.symlink_metadata().is_err() {
        return Ok(());
    }
    let beside = path.parent().unwrap_or(dir);
    let is_free = |place: &PathBuf| {
        place
            .join(path.file_name().unwrap_or_default())
            .symlink_metadata()
            .is_err()
    };
    let place = places(dir).find(is_free).unwrap_or_default();
    move_to(path, beside, &place, false)
}

fn places(dir: &Path) -> impl Iterator<Item = PathBuf> {
    (1u32..).map(move |number| dir.join(REPLACED).join(number.to_string()))
}

/// The first `replaced/N/` that has none of these.
fn free_place(dir: &Path, paths: &BTreeSet<PathBuf>) -> PathBuf {
    let top = |path: &PathBuf| Some(path.strip_prefix(dir).ok()?.iter().next()?.to_owned());
    let is_free = |place: &PathBuf| {
        paths
            .iter()
            .filter_map(top)
            .all(|top| place.join(top).symlink_metadata().is_err())
    };
    places(dir).find(is_free).unwrap_or_default()
}

/// It keeps its path from the folder `from`. The folders that it leaves empty go.
fn move_to(path: &Path, from: &Path, place: &Path, is_copied: bool) -> Result<()> {
    let to = place.join(path.strip_prefix(from).unwrap_or(path));
    files::create_folder(to.parent().unwrap_or(place))?;
    if is_copied {
        return fs::copy(path, &to).map(drop).or_file("copy", path);
    }
    files::rename(path, &to).or_file("move", path)?;
    let emptied = path
        .ancestors()
        .skip(1)
        .take_while(|folder| *folder != from);
    emptied
        .take_while(|folder| fs::remove_dir(folder).is_ok())
        .for_each(drop);
    Ok(())
}
