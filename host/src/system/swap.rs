//! Replacing a folder that someone may be reading.

use std::path::Path;
use std::{fs, io};

/// Moves `new` to `place`, in one step where the system can. What was there ends up at `new` or at
/// `spare`, which must be a free name on the same disk.
pub fn swap_in(new: &Path, place: &Path, spare: &Path) -> io::Result<()> {
    let rename = |from, to| super::retry_while_busy(|| fs::rename(from, to));
    if !place.exists() {
        return rename(new, place);
    }
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        // NFS, for one, cannot.
        if renameat_with(CWD, new, CWD, place, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    rename(place, spare)?;
    rename(new, place).inspect_err(|_| drop(rename(spare, place)))
}
