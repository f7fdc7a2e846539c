//! Everything that crosses between the host and a library. Change nothing here, or every library already
//! built would be refused.
//!
//! A library exports a [`Header`]. Those of boundary 1.0.0 export a `Plugin` by way of `abi_stable`, which
//! compares this file's names, fields and version with theirs.

#![allow(missing_docs)]

#[cfg(feature = "matchbox-host")]
use abi_stable::{StableAbi, library::RootModule, sabi_types::VersionStrings};

/// The call returned.
pub const DONE: u32 = 0;
/// The call panicked, and the [`Note`] says how.
pub const PANICKED: u32 = 1;
/// The library has no such role or operation.
pub const UNSUPPORTED: u32 = 2;
/// The player chose a move that the game does not list, and the [`Note`] says which.
pub const ILLEGAL: u32 = 3;

/// The general call's operation that returns the library's label.
pub const GET_LABEL: u32 = 0;
/// Given a player and a view, it returns the three numbers of an [`Answer`].
pub const CHOOSE: u32 = 1;
/// Its bytes are the host's [`Tools`], which last as long as the process.
pub const SET_TOOLS: u32 = 2;

pub const NOTE_BYTES: usize = 1000;

/// What a library exports.
#[repr(C)]
pub struct Header {
    pub shape: Shape,
    pub entries: Entries,
}

/// The package's major version, and the sizes of [`Entries`], [`Setup`], [`Question`], [`Answer`] and [`Note`].
pub type Shape = [u32; 6];

pub const SHAPE: Shape = [
    match u32::from_str_radix(env!("CARGO_PKG_VERSION_MAJOR"), 10) {
        Ok(version) => version,
        Err(_) => 0,
    },
    size_of::<Entries>() as u32,
    size_of::<Setup>() as u32,
    size_of::<Question>() as u32,
    size_of::<Answer>() as u32,
    size_of::<Note>() as u32,
];

/// A library's entry points. Each returns [`DONE`], [`PANICKED`] or [`UNSUPPORTED`].
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Entries {
    /// Makes one player, and stores its handle.
    pub create: extern "C" fn(setup: &Setup, handle: &mut usize, note: &mut Note) -> u32,
    pub ask: unsafe extern "C" fn(
        handle: usize,
        question: &Question,
        answer: &mut Answer,
        note: &mut Note,
    ) -> u32,
    pub destroy: unsafe extern "C" fn(handle: usize, note: &mut Note) -> u32,
    /// Whatever is added later: an operation number and bytes in, bytes out through the note.
    /// The handle is 0 for an operation on the library as a whole.
    pub general: unsafe extern "C" fn(
        operation: u32,
        handle: usize,
        bytes: *mut u8,
        length: usize,
        note: &mut Note,
    ) -> u32,
}

/// What a strategy may ask of the host during a call. Texts are UTF-8.
#[repr(C)]
pub struct Tools {
    /// In nanoseconds, or `u64::MAX` for no limit.
    pub time_left: extern "C" fn() -> u64,
    pub is_watched: extern "C" fn() -> bool,
    pub mark: unsafe extern "C" fn(x: i32, y: i32, text: *const u8, length: usize),
    /// The value that was given for this name, which lasts as long as the player; null if none was.
    pub param:
        unsafe extern "C" fn(name: *const u8, length: usize, value_length: &mut usize) -> *const u8,
}

/// The same [`Entries`] in a library of boundary 1.0.0.
#[cfg(feature = "matchbox-host")]
#[repr(C)]
#[derive(StableAbi)]
#[sabi(kind(Prefix(prefix_ref = PluginRef)))]
pub struct Plugin {
    pub create: extern "C" fn(setup: &Setup, handle: &mut usize, note: &mut Note) -> u32,
    pub ask: unsafe extern "C" fn(
        handle: usize,
        question: &Question,
        answer: &mut Answer,
        note: &mut Note,
    ) -> u32,
    pub destroy: unsafe extern "C" fn(handle: usize, note: &mut Note) -> u32,
    #[sabi(last_prefix_field)]
    pub general: unsafe extern "C" fn(
        operation: u32,
        handle: usize,
        bytes: *mut u8,
        length: usize,
        note: &mut Note,
    ) -> u32,
}

#[cfg(feature = "matchbox-host")]
impl RootModule for PluginRef {
    abi_stable::declare_root_module_statics! {PluginRef}
    const BASE_NAME: &'static str = "matchbox_plugin";
    const NAME: &'static str = "matchbox_plugin";
    const VERSION_STRINGS: VersionStrings = abi_stable::package_version_strings!();
}

#[repr(C)]
#[cfg_attr(feature = "matchbox-host", derive(StableAbi))]
pub struct Setup {
    pub role: u32,
    pub seed: [u8; 32],
    pub move_time_nanos: u64,
}

/// An [`Ask`](super::Ask) as plain numbers.
#[repr(C)]
#[cfg_attr(feature = "matchbox-host", derive(StableAbi))]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Question {
    pub operation: u32,
    pub detail: u32,
    pub words: [u64; 6],
}

/// A strategy's answer as plain numbers.
#[repr(C)]
#[cfg_attr(feature = "matchbox-host", derive(StableAbi))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    pub value: u32,
    pub x: i32,
    pub y: i32,
}

/// Room for a short text, owned by the caller so that no allocation crosses the boundary.
#[repr(C)]
#[cfg_attr(feature = "matchbox-host", derive(StableAbi))]
pub struct Note {
    pub length: u32,
    pub bytes: [u8; NOTE_BYTES],
}
