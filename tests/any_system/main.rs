//! The end-to-end tests that run on Linux, macOS and Windows alike.
//!
//! Where `MATCHBOX_RESULTS` names a folder, they save their seeded results in it, so that those of
//! two systems can be compared.

mod forfeits;
mod instructor;
mod languages;
mod machine;
mod student;

#[allow(dead_code, reason = "shared with the tests that need Linux")]
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;

/// Keeps something that must be the same on every system.
fn save_result(name: &str, result: impl ToString) {
    if let Some(folder) = std::env::var_os("MATCHBOX_RESULTS") {
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(Path::new(&folder).join(name), result.to_string()).unwrap();
    }
}

/// A name for a library on this system.
fn library_name(stem: &str) -> String {
    format!("{stem}.{}", std::env::consts::DLL_EXTENSION)
}
