//! What stands in for `linux` on systems where the host knows no way to confine a plugin.

use super::{BuildLimits, Child, Opener, Reside, Serve, Usage};
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Command;

pub const LIMITS_BUILDS: bool = false;

pub struct Launcher;

impl Launcher {
    pub fn new(_memory: u64) -> Self {
        Self
    }
}

pub fn launch(_: &Launcher, _: &Path, _: &Opener, _: usize) -> io::Result<Box<dyn Child>> {
    Err(io::ErrorKind::Unsupported.into())
}

pub unsafe fn start(_arguments: &[OsString], _: Serve, _: Reside) {}

pub fn print(_bytes: &[u8]) -> bool {
    false
}

pub fn can_confine_plugins() -> bool {
    false
}

pub fn can_confine_builds() -> bool {
    false
}

pub fn can_measure_usage() -> bool {
    false
}

pub fn confinement_forbids_moves() -> bool {
    false
}

pub fn own_usage(_of_process: bool) -> Option<(std::time::Duration, u64)> {
    None
}

pub fn thread_usage(_thread: u32) -> Option<Usage> {
    None
}

pub fn confine_compiler(
    _: &mut Command,
    _: Option<&[&Path]>,
    _: &Path,
    _: &BuildLimits,
) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn can_run_as_stranger() -> bool {
    false
}

pub fn is_open_to_strangers(_: &Path) -> io::Result<bool> {
    Ok(true)
}

pub fn run_as_stranger(_: &mut Command, _: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn repeat_randomness(_key: [u8; 32]) {}

pub fn ticks_if_all_asleep(_pid: u32) -> Option<u64> {
    None
}

pub fn c_library() -> String {
    String::new()
}

pub fn forbids_running(_: &Path) -> bool {
    false
}

pub fn this_thread() -> u32 {
    0
}

pub fn deprioritise(_thread: u32) {}
