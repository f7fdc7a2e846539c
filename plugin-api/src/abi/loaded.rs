//! The host's side of the boundary: a safe face for an opened library.

#![allow(missing_docs)]

use super::boundary::{DONE, NOTE_BYTES, Note, PANICKED, PluginRef, Setup};
use super::{Answer, Question, Role};
use abi_stable::library::{AbiHeaderRef, LibHeader, LibraryError};
use std::ffi::c_void;
use std::time::Duration;

/// The symbol that `export!` defines.
pub const HEADER_SYMBOL: &str = "MATCHBOX_PLUGIN";

/// A library's entry points, and room for what they say.
pub struct Loaded {
    plugin: PluginRef,
    note: Note,
}

/// One player inside a library.
pub struct Handle(usize);

/// A call that gave no answer: `file:line`, a newline, and the message.
pub struct Panic(pub String);

impl Loaded {
    /// Takes the entry points from the address of [`HEADER_SYMBOL`]. The error says how the library
    /// differs from this crate.
    ///
    /// # Safety
    ///
    /// The library stays open for ever. `check_layout` is false only for a file that passed before.
    pub unsafe fn new(header: *const c_void, check_layout: bool) -> Result<Self, String> {
        let plugin = if check_layout {
            // SAFETY: an `AbiHeaderRef` is a pointer to the start of a header, and `upgrade` looks
            // at its magic bytes before it trusts the rest.
            let header: AbiHeaderRef = unsafe { std::mem::transmute(header) };
            let header = header.upgrade().map_err(explain)?;
            if header.layout().is_none() {
                return Err("it does not describe its interface".into());
            }
            header.init_root_module().map_err(explain)?
        } else {
            // SAFETY: the caller has seen this file pass the check above.
            unsafe { (*header.cast::<LibHeader>()).unchecked_layout() }
                .map_err(|error| error.to_string())?
        };
        Ok(Self {
            plugin,
            note: Note {
                length: 0,
                bytes: [0; NOTE_BYTES],
            },
        })
    }

    pub fn create(
        &mut self,
        role: Role,
        seed: [u8; 32],
        move_time: Option<Duration>,
    ) -> Result<Handle, Panic> {
        let setup = Setup {
            role: role as u32,
            seed,
            move_time_nanos: crate::limit::to_nanos(move_time),
        };
        let mut handle = 0;
        let status = self.plugin.create()(&setup, &mut handle, &mut self.note);
        self.outcome(status).map(|()| Handle(handle))
    }

    /// # Safety
    ///
    /// `handle` was made by this library.
    #[inline]
    pub unsafe fn ask(
        &mut self,
        handle: &mut Handle,
        question: &Question,
    ) -> Result<Answer, Panic> {
        let mut answer = Answer::NONE;
        // SAFETY: a `Handle` is alive until `destroy` consumes it, and this one is borrowed uniquely.
        let status = unsafe { self.plugin.ask()(handle.0, question, &mut answer, &mut self.note) };
        self.outcome(status).map(|()| answer)
    }

    /// # Safety
    ///
    /// `handle` was made by this library.
    pub unsafe fn destroy(&mut self, handle: Handle) -> Result<(), Panic> {
        // SAFETY: as in `ask`, and the handle cannot be used again.
        let status = unsafe { self.plugin.destroy()(handle.0, &mut self.note) };
        self.outcome(status)
    }

    #[inline]
    fn outcome(&self, status: u32) -> Result<(), Panic> {
        match status {
            DONE => Ok(()),
            PANICKED => {
                let text = &self.note.bytes[..NOTE_BYTES.min(self.note.length as usize)];
                Err(Panic(String::from_utf8_lossy(text).into_owned()))
            }
            _ => Err(Panic("\nthe library does not play this role".into())),
        }
    }
}

fn explain(error: LibraryError) -> String {
    match error {
        LibraryError::IncompatibleVersionNumber {
            expected_version,
            actual_version,
            ..
        } => {
            format!("it uses version {actual_version}, and this host has {expected_version}")
        }
        _ => "its interface differs from this host's".into(),
    }
}
