//! What root has in place of Landlock: running a compiler as a user who owns nothing, and so can read
//! only what every user can.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

/// As a user and as a group. Debian reserves the number, and `nobody` may own what services left.
const STRANGER: u32 = 65_533;

pub fn can_run_as_stranger() -> bool {
    rustix::process::geteuid().is_root()
}

/// Whether every user can get into this folder.
pub fn is_open_to_strangers(folder: &Path) -> io::Result<bool> {
    for step in folder.canonicalize()?.ancestors() {
        if mode(step)? & 0o001 == 0 {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Gives the stranger `work` and the files in it, and a way to it from `outermost`, which holds it.
/// The folders on that way can be passed through and not listed.
pub fn run_as_stranger(command: &mut Command, outermost: &Path, work: &Path) -> io::Result<()> {
    let way = work.ancestors().skip(1);
    for folder in way.take_while(|folder| folder.starts_with(outermost)) {
        let mode = mode(folder)?;
        if mode & 0o001 == 0 {
            fs::set_permissions(folder, Permissions::from_mode(mode & !0o070 | 0o010))?;
            lchown(folder.canonicalize()?, None, Some(STRANGER))?;
        }
    }
    for file in walkdir::WalkDir::new(work) {
        lchown(file?.path(), Some(STRANGER), None)?;
    }
    command.uid(STRANGER).gid(STRANGER);
    Ok(())
}

fn mode(path: &Path) -> io::Result<u32> {
    Ok(path.metadata()?.permissions().mode())
}
